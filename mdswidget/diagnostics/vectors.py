"""Outside variables as arrows over a map, with r² and a permutation test, as in vegan's envfit."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.diagnostics.permutation import PermutationTest
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.diagnostics.variables import centred_map, directions, standardised, variables_of
from mdswidget.errors import InputError
from mdswidget.fitting import Problem

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class _Block:
    """Variables that are known for the same objects. r² = |axes[order] · contrast|², summed."""

    columns: list[int]
    known: Bools
    axes: Floats
    contrasts: Any
    pooled: bool
    """Whether the contrasts are the levels of one variable."""

    def r2(self, orders: Ints) -> Floats:
        if not self.known.all():
            # A shuffle of all the objects holds a shuffle of any few.
            orders = orders[orders < len(self.axes[0])].reshape(len(orders), -1)
        shares = sum((axis.take(orders) @ self.contrasts) ** 2 for axis in self.axes)
        return np.sum(shares, axis=1, keepdims=True) if self.pooled else np.asarray(shares)


def _numbers(columns: list[int], known: Bools, points: Floats, values: Floats) -> _Block:
    axes, sizes, _ = np.linalg.svd(centred_map(points), full_matrices=False)
    filled = axes * (sizes > 1e-10 * sizes[0])
    return _Block(columns, known, np.ascontiguousarray(filled.T), standardised(values), False)


def _levels(column: int, known: Bools, points: Floats, codes: Ints) -> _Block:
    from scipy.sparse import csc_array

    members = (np.bincount(codes)[codes] ** -0.5, (np.arange(len(codes)), codes))
    axes = centred_map(points).T
    axes = np.ascontiguousarray(axes / (np.linalg.norm(axes) or 1))
    return _Block([column], known, axes, csc_array(members), True)


@dataclass(frozen=True, eq=False)
class _Shares:
    blocks: list[_Block]
    count: int

    def __call__(self, orders: Ints) -> Floats:
        r2 = np.full((len(orders), self.count), np.nan)
        for block in self.blocks:
            r2[:, block.columns] = np.minimum(block.r2(orders), 1)
        return r2


class Vectors(PermutationTest):
    """`names`, unit `arrows` and r² (`observed`) are there from the start.

    A category has no arrow, and its r² is the share of the map's variance between its groups.
    A variable that does not vary, or is known for too few objects to test, has NaN throughout.
    """

    def __init__(
        self,
        problem: Problem,
        coordinates: Floats,
        variables: Any = None,
        permutations: int = 999,
        n_jobs: int | None = None,
    ) -> None:
        frame, (n, k) = variables_of(variables, problem.dataset), coordinates.shape
        self.names = list(frame.columns)
        self.arrows = np.full((len(self.names), k), np.nan)
        blocks, alike = [], defaultdict(list)
        for place, (name, column) in enumerate(frame.items()):
            known = column.notna().to_numpy()
            if column.dtype.kind != "f":
                codes = column[known].factorize()[0]
                if 0 < codes.max(initial=0) < len(codes) - 1:
                    blocks.append(_levels(place, known, coordinates[known], codes))
            elif np.isinf(column).any():
                raise InputError(f"The variable {name!r} has an infinite value. Make it NaN.")
            elif known.sum() > k + 1 and column.min() < column.max():
                alike[known.tobytes()].append(place)
        for pattern, columns in alike.items():
            known = np.frombuffer(pattern, bool)
            values = frame.iloc[:, columns].to_numpy(float)[known]
            self.arrows[columns] = directions(coordinates[known], values)
            blocks.append(_numbers(columns, known, coordinates[known], values))
        cost = n * k * (len(self.names) + 10 * len(blocks))
        seed = problem.settings.random_state
        super().__init__(_Shares(blocks, len(self.names)), n, cost, permutations, n_jobs, seed)

    def to_frame(self) -> pd.DataFrame:
        columns = {**by_axis(self.arrows), "r2": self.observed, "p": self.p}
        return table(columns, self.names, "variable", permutations=self.tried)
