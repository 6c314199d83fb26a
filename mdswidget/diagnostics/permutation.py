"""Permutation tests: how often shuffled objects give a statistic as large as the real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from mdswidget.arrays import Bools, Floats, Ints, pieces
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
    """`p` is that of the permutations so far. With `blocks`, objects stay in their own.

    Where there are no more permutations than were asked for, it `is_complete`: each is tried once.
    """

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
        self._choices = np.arange(n) + 1 - self._firsts
        self.is_complete = bool(np.log(self._choices).sum() <= np.log(permutations.count + 1.5))
        self.count = int(self._choices.prod()) - 1 if self.is_complete else permutations.count
        self.observed = statistic(np.arange(n)[None])[0]
        self.tried, self._counts = 0, np.zeros((2, len(self.observed)), int)

    def _draws(self, batch: slice) -> Floats:
        """They follow from the batch's place alone, so the workers have no say in them."""
        if not self.is_complete:
            random = np.random.default_rng([self._permutations.seed, batch.start])
            return random.random((batch.stop - batch.start, len(self._members)))
        # A permutation's number, in mixed radix. The last, which is not tried, moves nothing.
        numbers, choices = np.arange(batch.start, batch.stop)[:, None], self._choices
        return (numbers // (choices.cumprod() // choices) % choices + 0.5) / choices

    def _batch(self, batch: slice) -> Ints:
        """How many of its permutations reach the observed values, and how many exceed them."""
        uniform = self._draws(batch)
        orders = np.zeros(uniform.shape, np.int32)
        _shuffle(uniform, self._members, self._firsts, orders)
        values, slack = self._statistic(orders), _ROUNDING * np.sign(self.observed)
        reached = values >= self.observed * (1 - slack) - 1e-12
        return np.sum([reached, values > self.observed * (1 + slack) + 1e-12], axis=1)

    def work(self) -> Work[Self]:
        total, n_jobs = self.count, self._permutations.n_jobs
        workers = effective_n_jobs(n_jobs)
        batches = pieces(total, self._size)[-(-self.tried // self._size) :]
        for wave in pieces(len(batches), _BATCHES_A_WAVE * workers):
            yield Update("Permuting", self.tried / total)
            if n_jobs is None and workers == 1:
                counts = run_all(self._batch, batches[wave])
            else:
                jobs = map(delayed(self._batch), batches[wave])
                counts = Parallel(n_jobs, prefer="threads")(jobs)
            self.tried, self._counts = batches[wave][-1].stop, self._counts + sum(counts)
        return self

    @property
    def p(self) -> Floats:
        unknown = np.isnan(self.observed) | (not self.tried)
        return np.where(unknown, np.nan, (self._counts[0] + 1) / (self.tried + 1))

    @property
    def has_too_few_objects(self) -> Bools:
        """Whether so many permutations give the observed value again that p cannot be small."""
        return self._counts[0] - self._counts[1] > LEVEL * self.tried


def holm(p: Floats) -> Floats:
    """P values adjusted for their number by Holm's method. NaN is not counted."""
    order = np.argsort(p)
    factors = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * factors), 1)
    return adjusted
