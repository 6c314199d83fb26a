"""Permutation tests: how often shuffled objects give a statistic as large as the real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all
from mdswidget.diagnostics.parallel import check_jobs, distributed
from mdswidget.diagnostics.study import Study
from mdswidget.fitting.settings import whole_number
from mdswidget.tasks import Update, Work

Statistic = Callable[[Ints], Floats]
"""Takes orders of the objects, one to a row, and gives a row of values from 0 to 1 for each."""

_A_TASK = 250
# In pair visits: a few milliseconds.
_A_BATCH, _BATCHES_A_SLICE = 10_000_000, 4


@dataclass(frozen=True, eq=False)
class Shuffles:
    """A task: how many shuffles it tried, and how many of them reached each observed value."""

    statistic: Statistic
    observed: Floats
    n: int
    cost: float
    total: int
    seed: int

    def __call__(self, number: int) -> Work[tuple[int, Ints]]:
        count = min(_A_TASK, self.total - number * _A_TASK)
        size = int(np.clip(_A_BATCH // self.cost, 1, count))

        def batch(first: int) -> Ints:
            random = np.random.default_rng([self.seed, number, first])
            orders = np.tile(np.arange(self.n), (min(size, count - first), 1))
            values = self.statistic(random.permuted(orders, axis=1, out=orders))
            return (values >= self.observed - 1e-12).sum(axis=0)

        reached, firsts = np.zeros(len(self.observed), int), range(0, count, size)
        for at in range(0, len(firsts), _BATCHES_A_SLICE):
            reached += np.sum(run_all(batch, firsts[at : at + _BATCHES_A_SLICE]), axis=0)
            yield Update("Permuting", at / len(firsts))
        return count, reached


class PermutationTest(Study):
    """`observed` is there from the start, and `p` is that of the shuffles so far."""

    def __init__(
        self,
        statistic: Statistic,
        n: int,
        cost: float,
        permutations: int,
        n_jobs: int | None,
        seed: int,
    ) -> None:
        total = whole_number("permutations", permutations, 0, inf)
        self.n_jobs = check_jobs(n_jobs)
        self.observed = statistic(np.arange(n)[None])[0]
        self._task = Shuffles(statistic, self.observed, n, cost + 60 * n, total, seed)
        self.tried, self._reached = 0, np.zeros(len(self.observed), int)

    def work(self) -> Work[Self]:
        numbers = range(-(-self.tried // _A_TASK), -(-self._task.total // _A_TASK))
        yield from distributed(self._task, numbers, self._add, self.n_jobs, "Permuting")
        return self

    def _add(self, result: tuple[int, Ints]) -> None:
        self.tried, self._reached = self.tried + result[0], self._reached + result[1]

    @property
    def p(self) -> Floats:
        unknown = np.isnan(self.observed) | (not self.tried)
        return np.where(unknown, np.nan, (self._reached + 1) / (self.tried + 1))
