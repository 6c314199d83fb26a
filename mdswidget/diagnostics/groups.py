"""The user's groups: their outlines on a map, and whether they differ in the data (PERMANOVA)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.compute import kernel
from mdswidget.data import Dataset
from mdswidget.data.pairs import among
from mdswidget.diagnostics import outlines
from mdswidget.diagnostics.permutation import PermutationTest
from mdswidget.diagnostics.samples import landmark_notes
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.diagnostics.variables import one_variable
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.geometry.pairs import power_of_two_above

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Groups:
    names: list[Any]
    codes: Ints
    """Each object's place in `names`, or -1 if it is in no group."""

    @classmethod
    def of(cls, by: Any, dataset: Dataset) -> Groups:
        """By a column's name or a value for each object; None stands for the data's colour."""
        if by is None and (by := dataset.color) is None:
            raise InputError("The data have no groups. Give a group for each object.")
        codes, names = one_variable(by, dataset).factorize(sort=True)
        return cls([int(x) if isinstance(x, float) and x.is_integer() else x for x in names], codes)

    @property
    def members(self) -> list[Ints]:
        order = np.argsort(self.codes, kind="stable")
        firsts = np.searchsorted(self.codes[order], np.arange(len(self.names)))
        return [*np.split(order, firsts)[1:]]

    def centroids(self, coordinates: Floats) -> Floats:
        centroids = [coordinates[rows].mean(axis=0) for rows in self.members]
        return np.reshape(centroids, (-1, coordinates.shape[1]))

    def hulls(self, coordinates: Floats) -> list[Ints]:
        """The row numbers of each group's corners."""
        return [rows[outlines.hull(coordinates[rows])] for rows in self.members]

    def ellipse_axes(self, coordinates: Floats) -> tuple[Floats, Floats, Floats]:
        unit = power_of_two_above(np.abs(coordinates).max())
        flat, covariances = outlines.plane(coordinates) / unit, np.zeros((len(self.names), 2, 2))
        for covariance, rows in zip(covariances, self.members, strict=True):
            covariance[:] = np.cov(flat[rows].T) if len(rows) > 1 else 0
        major, minor, angle = outlines.ellipse_axes(covariances)
        return major * unit, minor * unit, angle

    def ellipses(self, coordinates: Floats) -> Floats:
        return outlines.ellipses(self.centroids(coordinates), *self.ellipse_axes(coordinates))

    def to_frame(self, coordinates: Floats) -> pd.DataFrame:
        columns = {
            "count": [len(rows) for rows in self.members],
            **by_axis(self.centroids(coordinates)),
            "hull_area": [outlines.area(coordinates[rows]) for rows in self.hulls(coordinates)],
            **dict(zip(("major", "minor", "angle"), self.ellipse_axes(coordinates), strict=True)),
        }
        return table(columns, self.names, "group")


@kernel
def _within(squares: Floats, groupings: Ints, sizes: Ints, sums: Floats) -> None:
    """For each grouping, the sum of δ² within each group over its size."""
    n = groupings.shape[1]
    at = 0
    for i in range(n - 1):
        row = squares[at : at + n - 1 - i]
        at += len(row)
        for g in range(len(groupings)):
            own, later, total = groupings[g, i], groupings[g, i + 1 :], 0.0
            for j in range(len(row)):
                total += row[j] * (later[j] == own)
            sums[g] += total / sizes[own]


@dataclass(frozen=True, eq=False)
class _Explained:
    squares: Floats
    """Scaled so that the total sum of squares is 1."""
    codes: Ints

    def __call__(self, orders: Ints) -> Floats:
        groupings, sizes, sums = self.codes[orders], np.bincount(self.codes), np.zeros(len(orders))
        _within(self.squares, groupings, sizes, sums)
        return 1 - sums[:, None]


class Permanova(PermutationTest):
    """Anderson's test, on the direct dissimilarities. The map has no part in it."""

    def __init__(
        self, problem: Problem, groups: Groups, permutations: int = 999, n_jobs: int | None = None
    ) -> None:
        codes, pairs = groups.codes[problem.rows], problem.subset.filled
        known = np.flatnonzero(codes >= 0)
        names, codes = np.unique(codes[known], return_inverse=True)
        n, count = len(known), len(names)
        if not 1 < count < n:
            raise InputError(
                "PERMANOVA needs at least two groups, and fewer groups than objects, but these "
                f"{n:,} objects are in {count:,}."
            )
        values = pairs.values if n == pairs.n else among(pairs.values, pairs.n, known)
        squares = (values / pairs.unit) ** 2
        squares *= n / (squares.sum() or 1)
        self._freedom, self.notes = (n - count) / (count - 1), landmark_notes(problem)
        statistic, seed = _Explained(squares, codes), problem.settings.random_state
        super().__init__(statistic, n, pair_count(n), permutations, n_jobs, seed)

    def to_series(self) -> pd.Series:
        r2 = self.observed
        with np.errstate(divide="ignore"):
            columns = {"F": self._freedom * r2 / (1 - r2), "r2": r2, "p": self.p}
        return table(columns, ["PERMANOVA"], permutations=self.tried, notes=self.notes).iloc[0]
