"""Permutation tests: how often shuffled objects give a statistic as large as the real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from mdswidget.arrays import Floats, Ints, pieces
from mdswidget.compute import kernel, run_all
from mdswidget.diagnostics.parallel import check_jobs
from mdswidget.errors import whole_number
from mdswidget.tasks import Update, Work

type Statistic = Callable[[Ints], Floats]
"""Takes orders of the objects, one to a row, and gives a row of values for each."""

LEVEL = 0.05
"""Sentences speak of a difference where p is no more than this."""
MOST_PERMUTATIONS = 1_000_000
# A batch holds up to this many permutations, and this many entries in all.
_A_BATCH, _ENTRIES_A_BATCH = 256, 1_000_000
_BATCHES_A_WAVE = 4
# Values this close to the observed one differ by rounding alone.
_ROUNDING = 1e-6


@kernel
def _shuffle(uniform: Floats, members: Ints, firsts: Ints, orders: Ints) -> None:
    """Fisher and Yates' shuffle within blocks. `firsts` is where each member's block begins."""
    for p in range(len(orders)):
        order, draws = orders[p], uniform[p]
        for place in range(len(members)):
            other = firsts[place] + int(draws[place] * (place + 1 - firsts[place]))
            order[members[place]] = order[members[other]]
            order[members[other]] = members[place]


@dataclass(frozen=True)
class Permutations:
    """How many permutations to try, from which seed, and on how many workers."""

    count: int = 999
    n_jobs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        whole_number("permutations", self.count, 0, MOST_PERMUTATIONS)
        check_jobs(self.n_jobs)


class PermutationTest:
    """`p` is that of the permutations so far. With `blocks`, objects stay in their own."""

    def __init__(
        self,
        statistic: Statistic,
        n: int,
        permutations: Permutations,
        blocks: Ints | None = None,
    ) -> None:
        self._statistic, self._permutations = statistic, permutations
        blocks = np.zeros(n, int) if blocks is None else blocks
        self._members = np.argsort(blocks, kind="stable")
        self._firsts = np.searchsorted(blocks[self._members], blocks[self._members])
        self._size = int(np.clip(_ENTRIES_A_BATCH // n, 1, _A_BATCH))
        self.observed = statistic(np.arange(n)[None])[0]
        self.tried, self._reached = 0, np.zeros(len(self.observed), int)

    def _batch(self, batch: slice) -> Ints:
        """Its random numbers follow from its place alone, so the workers have no say in them."""
        random = np.random.default_rng([self._permutations.seed, batch.start])
        uniform = random.random((batch.stop - batch.start, len(self._members)))
        orders = np.zeros(uniform.shape, np.int32)
        _shuffle(uniform, self._members, self._firsts, orders)
        least = self.observed * (1 - _ROUNDING * np.sign(self.observed)) - 1e-12
        return (self._statistic(orders) >= least).sum(axis=0)

    def work(self) -> Work[Self]:
        total, n_jobs = self._permutations.count, self._permutations.n_jobs
        workers = effective_n_jobs(n_jobs)
        batches = pieces(total, self._size)[-(-self.tried // self._size) :]
        for wave in pieces(len(batches), _BATCHES_A_WAVE * workers):
            yield Update("Permuting", self.tried / total)
            if n_jobs is None and workers == 1:
                counts = run_all(self._batch, batches[wave])
            else:
                jobs = map(delayed(self._batch), batches[wave])
                counts = Parallel(n_jobs, prefer="threads")(jobs)
            self.tried, self._reached = batches[wave][-1].stop, self._reached + sum(counts)
        return self

    @property
    def p(self) -> Floats:
        unknown = np.isnan(self.observed) | (not self.tried)
        return np.where(unknown, np.nan, (self._reached + 1) / (self.tried + 1))


def holm(p: Floats) -> Floats:
    """P values adjusted for their number by Holm's method. NaN is not counted."""
    order = np.argsort(p)
    factors = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * factors), 1)
    return adjusted
