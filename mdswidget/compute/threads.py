"""Spread kernel calls over the cores.

Work is cut by its size alone, never by the number of cores, so sums are taken in the same order
and a seed gives the same map on a laptop and on a server.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import pairwise
from time import monotonic
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import LibController, ThreadpoolController

from mdswidget.arrays import Ints, pair_count, row_starts
from mdswidget.compute.interrupts import interrupts_deferred

Span = tuple[int, int]

# In pair visits of about 0.3 ns. Handing out less work than this costs more than it saves.
_LEAST_BLOCK = 300_000
_MOST_BLOCKS = 16
_SECONDS_OF_REST = 0.1
_resting = {"until": 0.0}


@cache
def _thread_count() -> int:
    """The cores that this process may use, container quotas included."""
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS", 0)) or cpu_count())


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_thread_count() - 1, thread_name_prefix="mdswidget")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def run_all[Item, Result](task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[task(item) for item in items]` on all cores. The task must release the GIL to gain."""
    if len(items) < 2 or _thread_count() == 1:
        return [task(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = iter(list(enumerate(items)))

    def work() -> None:
        for position, item in waiting:
            results[position] = task(item)

    helpers = [_pool().submit(work) for _ in range(min(len(items), _thread_count()) - 1)]
    try:
        work()
    finally:
        # After an interrupt, leave nothing for the helpers to go on with.
        for _ in waiting:
            pass
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return results


def start_helpers(task: Callable[[], object], most: int) -> None:
    """Run a task on up to this many other cores, with no waiting for it to begin or end."""
    for _ in range(min(most, _thread_count() - 1) if monotonic() > _resting["until"] else 0):
        _pool().submit(task)


def rest_helpers() -> None:
    """Start none for a while. One has kept others waiting, so the cores have other work."""
    _resting["until"] = monotonic() + _SECONDS_OF_REST


def _block_count(work: float) -> int:
    """A power of two, which shares evenly among the usual numbers of cores."""
    return min(_MOST_BLOCKS, 1 << (max(1, int(work // _LEAST_BLOCK)).bit_length() - 1))


def spans(count: int, cost: float) -> list[Span]:
    """Cut range(count) into (first, last) spans; `cost` is one item's work in pair visits."""
    parts = max(1, min(count, _block_count(count * cost)))
    if parts == 1:
        return [(0, count)]
    return list(pairwise(count * part // parts for part in range(parts + 1)))


def shares(count: int, cost: float) -> list[slice]:
    """Like `spans`, but one to a core: for items whose results do not depend on their company."""
    parts = max(1, min(count, _thread_count(), int(count * cost // _LEAST_BLOCK)))
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@lru_cache(maxsize=64)
def row_blocks(n: int, cost: float = 1) -> tuple[Span, ...]:
    """Cut the rows of a condensed vector into (first, last) spans of equally many pairs."""
    shares = np.linspace(0, pair_count(n), _block_count(pair_count(n) * cost) + 1)
    cuts = np.searchsorted(row_starts(n), shares[:-1]).tolist()
    return tuple(pairwise(sorted({*cuts, n})))


@lru_cache(maxsize=64)
def block_edges(n: int) -> Ints:
    """The first rows of the blocks that threads share inside a kernel, and the end of the last.

    Handing out such a block costs a microsecond, so they are smaller than those of `row_blocks`.
    """
    return np.array([*(first for first, _ in row_blocks(n, 5)), n])


@cache
def _blas() -> list[LibController]:
    # It lists the libraries through a callback, in which an interrupt would be lost.
    with interrupts_deferred():
        return ThreadpoolController().select(user_api="blas").lib_controllers


_blas_owner = threading.Lock()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on the calling thread: its own spin after each product and starve the kernels.

    The limit holds for the whole process, and only the thread that set it can lift it, so the
    first to come does both and the others go by its setting.
    """
    if not _blas_owner.acquire(blocking=False):
        yield
        return
    before: list[tuple[LibController, int]] = []
    try:
        # The controller's own `limit` asks each library for its whole description.
        before = [(library, library.num_threads) for library in _blas()]
        for library, _ in before:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in before:
            library.set_num_threads(count)
        _blas_owner.release()
