"""A map with its figures: what a solution is before it is turned or read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mdswidget.arrays import Floats, frozen, pair_members
from mdswidget.compute import require_memory, serial_blas
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.minima import Census, census
from mdswidget.diagnostics.notes import notes_on
from mdswidget.diagnostics.spectrum import spectrum
from mdswidget.diagnostics.summary import summary
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.fitting import Curve, Problem, Report
from mdswidget.fitting.placement import with_the_rest
from mdswidget.fitting.scores import quality
from mdswidget.geometry.alignment import align
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.tasks import Work, finish

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Scored:
    """A map and its figures. It never changes, and each figure is computed when first read."""

    problem: Problem
    coordinates: Floats
    """One row for each object, in the order of the input."""
    report: Report | None = None
    found: int | None = field(default=None, kw_only=True)
    """Among `minima`: how many starts came to this one."""

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "coordinates", frozen(np.array(self.coordinates, float, order="C"))
        )

    def __repr__(self) -> str:
        n, k = self.coordinates.shape
        return f"<Solution: {self.method}, {n:,} × {k}, stress {self.stress:.2%} ({self.quality})>"

    @property
    def method(self) -> str:
        return self.problem.settings.method

    @property
    def labels(self) -> list[Any]:
        return list(self.problem.dataset.labels)

    @property
    def dissimilarities(self) -> Floats:
        """The condensed vector that was fitted: geodesics for Isomap, landmarks' pairs if any."""
        return self.problem.pairs.dissimilarities

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.problem, self.coordinates)

    @property
    def stress(self) -> float:
        """Kruskal's formula 1."""
        return self.measures.score.stress

    @property
    def stress2(self) -> float:
        """Kruskal's formula 2."""
        return self.measures.score.stress2

    @property
    def raw_stress(self) -> float:
        return self.measures.score.raw

    @property
    def quality(self) -> str:
        """Kruskal's word for the stress."""
        return quality(self.stress)

    @property
    def curve(self) -> Curve:
        """The line or steps of the Shepard diagram."""
        return self.measures.score.curve

    @property
    def spearman(self) -> float:
        """The rank correlation of dissimilarity and distance."""
        return self.measures.spearman

    @property
    def point_stress(self) -> Floats:
        """Each point's share of raw stress."""
        return frozen(self.measures.point_stress)

    @property
    def eigenvalues(self) -> Floats | None:
        """Of the map's axes, for the methods that have them."""
        values = self.report.eigenvalues if self.report else None
        return None if values is None else frozen(values)

    @cached_property
    def spectrum(self) -> Floats:
        """All the classical eigenvalues of `dissimilarities`, largest first, negative ones too."""
        return frozen(spectrum(self.problem))

    @property
    def kl_divergence(self) -> float | None:
        """What t-SNE minimises."""
        return self.report.divergence if self.report else None

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Whatever was assumed, converted or looks wrong."""
        return notes_on(self.measures, self.report)

    def to_frame(self) -> pd.DataFrame:
        """The coordinates, by label."""
        return table(by_axis(self.coordinates), self.problem.dataset.labels)

    def pairs(self) -> pd.DataFrame:
        """Every pair that the figures cover, in `pdist` order. A residual is d − disparity."""
        import pandas as pd

        rows, pairs = self.measures.scored
        require_memory(100 * pairs.count, f"A table of {pairs.count:,} pairs", "Fit fewer objects.")
        labels = pd.Index(self.problem.dataset.labels, tupleize_cols=False)
        first, second = (labels[rows[end]] for end in pair_members(pairs.n, np.arange(pairs.count)))
        unit = power_of_two_above(np.abs(self.coordinates).max())
        points = np.ascontiguousarray(self.coordinates[rows].T) / unit
        distances = pairs.distances(points, 0, pairs.n) * unit
        disparities = self.curve.disparities(pairs.dissimilarities, distances)
        columns = {
            "first": first,
            "second": second,
            "dissimilarity": pairs.dissimilarities,
            "distance": distances,
            "disparity": disparities,
            "residual": distances - disparities,
        }
        return pd.DataFrame(
            columns if pairs.weights is None else columns | {"weight": pairs.weights}
        )

    def counting(self) -> Work[Census | None]:
        """The census behind `minima`, a little at a time."""
        if "_census" not in self.__dict__:
            local_minima = self.report.local_minima if self.report else None
            work = (
                None
                if local_minima is None
                else census(self.problem, local_minima, self.coordinates)
            )
            self.__dict__["_census"] = work and (yield from work)
        return self.__dict__["_census"]

    @cached_property
    @serial_blas()
    def minima(self) -> tuple[Self, ...]:
        """The distinct local minima among the starts, best first, each aligned to this map."""
        counted = finish(self.counting())
        if counted is None or self.report is None:
            return (replace(self, found=1),)
        report = replace(self.report, local_minima=None)
        return tuple(
            type(self)(
                self.problem,
                align(finish(with_the_rest(self.problem, minimum.coordinates)), self.coordinates),
                report,
                found=minimum.found,
            )
            for minimum in counted.minima
        )

    @serial_blas()
    def summary(self) -> str:
        """A report of the fit, ending in a sentence for a methods section."""
        counted = finish(self.counting())
        successes = counted.successes if counted else None
        return summary(self.measures, self.report, successes, self.notes)
