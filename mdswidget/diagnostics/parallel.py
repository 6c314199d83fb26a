"""Numbered tasks, such as refits or batches of permutations, on joblib's workers."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs, wrap_non_picklable_objects

from mdswidget.compute import serial_blas
from mdswidget.errors import InputError
from mdswidget.tasks import Update, Work, finish, relayed, staged

_TASKS_A_WORKER = 8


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
