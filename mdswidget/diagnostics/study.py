"""Long computations that can be run to the end, or a slice at a time while results come in."""

from collections.abc import Callable, Sequence
from numbers import Integral
from time import perf_counter
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs, wrap_non_picklable_objects

from mdswidget.compute import serial_blas
from mdswidget.errors import InputError
from mdswidget.progress import run_with_progress
from mdswidget.tasks import Update, Work, finish, relayed, staged

_TASKS_A_WORKER = 8


class Study:
    """Subclasses keep their results so far in attributes, and go on from those in `working`."""

    activity = "Starting"
    progress = 0.0
    done = False
    _work: Work[None] | None = None

    def working(self) -> Work[None]:
        raise NotImplementedError

    def step(self, seconds: float = np.inf) -> None:
        """Work for about this long, and at least one step."""
        deadline = perf_counter() + seconds
        # An interrupt ends a generator for good, so it is kept only after a clean pause.
        work, self._work = self._work or self.working(), None
        with serial_blas():
            for update in work:
                self.activity = update.activity
                self.progress = max(self.progress, update.progress)
                if perf_counter() >= deadline:
                    self._work = work
                    return
        self.done, self.progress = True, 1.0

    def run(self) -> Self:
        run_with_progress(self)
        return self


def part(work: Work[Any], place: int, count: int) -> Work[Any]:
    """One of `count` equal stages."""
    return staged(work, place / count, (place + 1) / count)


def check_jobs(n_jobs: Any) -> int | None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or not n_jobs):
        raise InputError(f"n_jobs must be a number of workers, or -1 for all, not {n_jobs!r}.")
    return None if n_jobs is None else int(n_jobs)


def _finished(task: Callable[[int], Work[Any]], number: int) -> Any:
    with serial_blas():
        return finish(task(number))


def distributed(
    task: Callable[[int], Work[Any]],
    numbers: Sequence[int],
    deliver: Callable[[Any], None],
    n_jobs: int | None,
    activity: str,
) -> Work[None]:
    """Deliver the result of `task(number)` for each number, in order.

    A task draws its random numbers from its number alone, so the workers have no say in them.
    A single worker is this thread, which can then pause inside a task.
    """
    workers = effective_n_jobs(n_jobs)
    if workers == 1:
        for place, number in enumerate(numbers):
            deliver((yield from part(_renamed(task(number), activity), place, len(numbers))))
            yield Update(activity, (place + 1) / len(numbers))
        return
    # A user's metric may be a lambda, which the plain pickle of some backends refuses.
    portable, size = wrap_non_picklable_objects(task), _TASKS_A_WORKER * workers
    for first in range(0, len(numbers), size):
        yield Update(activity, first / len(numbers))
        wave = numbers[first : first + size]
        for result in Parallel(n_jobs)(delayed(_finished)(portable, number) for number in wave):
            deliver(result)


def _renamed(work: Work[Any], activity: str) -> Work[Any]:
    return relayed(work, lambda update: Update(activity, update.progress))
