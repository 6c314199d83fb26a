"""Outside variables as arrows over a map, with r² and a permutation test, as in vegan's envfit."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.data.variables import Variable
from mdswidget.diagnostics.design import (
    circular_note,
    fixed_note,
    is_fixed_by,
    permutations_text,
    steering_notes,
    why_circular,
)
from mdswidget.diagnostics.permutation import Permutations, PermutationTest
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.diagnostics.trust import mapped_rows
from mdswidget.diagnostics.variables import (
    centred_map,
    default_variables,
    directions,
    standardised,
    title_of,
    variables_of,
)
from mdswidget.errors import InputError, name_some
from mdswidget.fitting import Problem
from mdswidget.io.variables import variable_of
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class _Batch:
    """Variables that are known for the same objects. r² = |axes[order] · contrast|², summed."""

    columns: list[int]
    known: Bools
    axes: Floats
    contrasts: Any
    pooled: bool
    """Whether the contrasts are the levels of one variable."""

    def r2(self, orders: Ints) -> Floats:
        if not self.known.all():
            # A shuffle of all the objects holds a shuffle of any few, block by block.
            places = np.cumsum(self.known) - 1
            orders = places[orders[self.known[orders]]].reshape(len(orders), -1)
        shares = sum((axis.take(orders) @ self.contrasts) ** 2 for axis in self.axes)
        return np.sum(shares, axis=1, keepdims=True) if self.pooled else np.asarray(shares)


def _numbers(columns: list[int], known: Bools, points: Floats, values: Floats) -> _Batch:
    axes, sizes, _ = np.linalg.svd(centred_map(points), full_matrices=False)
    filled = axes * (sizes > 1e-10 * sizes[0])
    return _Batch(columns, known, np.ascontiguousarray(filled.T), standardised(values), False)


def _levels(column: int, known: Bools, points: Floats, codes: Ints) -> _Batch:
    from scipy.sparse import csc_array

    members = (np.bincount(codes)[codes] ** -0.5, (np.arange(len(codes)), codes))
    axes = centred_map(points).T
    axes = np.ascontiguousarray(axes / (np.linalg.norm(axes) or 1))
    return _Batch([column], known, axes, csc_array(members), True)


@dataclass(frozen=True, eq=False)
class _Shares:
    batches: list[_Batch]
    count: int

    def __call__(self, orders: Ints) -> Floats:
        r2 = np.full((len(orders), self.count), np.nan)
        for batch in self.batches:
            r2[:, batch.columns] = np.minimum(batch.r2(orders), 1)
        return r2


class Vectors:
    """`names`, unit `arrows` and `r2` are there from the start, and `work` finds `p`.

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
        blocks: Any = None,
    ) -> None:
        self._dataset, rows = problem.dataset, np.sort(mapped_rows(problem))
        self._variables = variables_of(variables, problem.dataset)
        self._of_features = variables is None and not default_variables(problem.dataset)
        self.names = [variable.name for variable in self._variables]
        self.arrows = np.full((len(self.names), coordinates.shape[1]), np.nan)
        self.notes = [*dict.fromkeys(note for each in self._variables for note in each.notes)]
        self.notes += steering_notes(problem.dataset)
        self._blocked_by, codes = None, None
        self._fixed = np.zeros(len(self.names), bool)
        if blocks is not None:
            self._blocked_by = variable_of(blocks, problem.dataset, "the blocks")
            rows, codes = self._by_block(rows, self._blocked_by)
        statistic = _Shares(self._batches(rows, coordinates[rows]), len(self.names))
        shuffles = Permutations(permutations, n_jobs, problem.settings.random_state)
        self._permutations = permutations
        self._test = PermutationTest(statistic, len(rows), shuffles, codes)
        self.r2 = self._test.observed
        self._testable = np.zeros(len(self.names), bool)

    def _by_block(self, rows: Ints, blocks: Variable) -> tuple[Ints, Ints]:
        """The rows, block after block, and their blocks. Also finds what those make `_fixed`."""
        if blocks.missing[rows].any():
            lacking = [self._dataset.labels[row] for row in rows[blocks.missing[rows]]]
            raise InputError(
                f"Every object needs a block, and there is none for {name_some(lacking)}."
            )
        self.notes += [note for note in blocks.notes if note not in self.notes]
        rows = rows[np.argsort(blocks.values[rows], kind="stable")]
        codes = np.unique(blocks.values[rows], return_inverse=True)[1]
        for place, variable in enumerate(self._variables):
            known = ~variable.missing[rows]
            self._fixed[place] = is_fixed_by(codes[known], variable.values[rows[known]])
        return rows, codes

    def _batches(self, rows: Ints, points: Floats) -> list[_Batch]:
        """Also fills in the `arrows`."""
        batches, alike = [], defaultdict(list)
        for place, variable in enumerate(self._variables):
            known = ~variable.missing[rows]
            values = variable.values[rows[known]]
            if not variable.is_numeric:
                codes = np.unique(values, return_inverse=True)[1]
                if 0 < codes.max(initial=0) < len(codes) - 1:
                    batches.append(_levels(place, known, points[known], codes))
            elif np.isinf(values).any():
                raise InputError(
                    f"There is an infinite value in {title_of(variable)}. Make it NaN."
                )
            elif len(values) > points.shape[1] + 1 and values.min() < values.max():
                alike[known.tobytes()].append((place, values))
        for pattern, members in alike.items():
            known, columns = np.frombuffer(pattern, bool), [place for place, _ in members]
            values = np.column_stack([values for _, values in members])
            self.arrows[columns] = directions(points[known], values)
            batches.append(_numbers(columns, known, points[known], values))
        return batches

    def work(self) -> Work[Self]:
        if not self._permutations:
            return self
        for place, variable in enumerate(self._variables if not self._of_features else ()):
            if not place % 200:
                yield Update("Checking the variables", 0.0)
            self._testable[place] = not why_circular(variable, self._dataset)
        if self._testable.any():
            yield from self._test.work()
        return self

    @property
    def p(self) -> Floats:
        return np.where(self._testable & ~self._fixed, self._test.p, np.nan)

    def to_frame(self) -> pd.DataFrame:
        notes, count = list(self.notes), self._permutations
        if count and not self._testable.all():
            names = name_some([self.names[place] for place in np.flatnonzero(~self._testable)])
            notes.append(circular_note(f"{names} helped to make the map, or came from it"))
        if count and self._fixed.any():
            notes.append(
                fixed_note(name_some([self.names[i] for i in np.flatnonzero(self._fixed)]))
            )
        columns = {**by_axis(self.arrows), "r2": self.r2, "p": self.p}
        how = permutations_text(self._test.count, self._test.is_complete, self._blocked_by)
        done = f"Variables were regressed on the map's axes, and tested with {how}."
        return table(
            columns,
            self.names,
            "variable",
            permutations=self._test.count,
            notes=tuple(notes),
            methods_text=done,
        )
