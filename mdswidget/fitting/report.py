"""What a fit says as it goes, and when it is done."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mdswidget.arrays import Floats, pieces
from mdswidget.compute import run_all

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Update:
    activity: str
    progress: float
    best: Callable[[], Floats] | None = None
    """Makes the best map so far, which costs nothing unless someone is watching."""


Work = Generator[Update, None, Result]
"""A computation that can be paused wherever it yields."""


def relayed(work: Generator[Item, None, Result], change: Callable[[Item], Update]) -> Work[Result]:
    """The same work and result, with each thing that it yields made into an update."""
    while True:
        try:
            item = next(work)
        except StopIteration as stop:
            return stop.value
        yield change(item)


def staged(work: Work[Result], begin: float, end: float) -> Work[Result]:
    """Pass on the updates of one stage, with its progress running from `begin` to `end`."""
    span = end - begin
    return relayed(work, lambda now: Update(now.activity, begin + span * now.progress, now.best))


def in_waves(
    task: Callable[[Item], Result], items: Sequence[Item], size: int, activity: str
) -> Work[list[Result]]:
    """`run_all`, with a pause before each wave of `size` items."""
    results: list[Result] = []
    for wave in pieces(len(items), size):
        yield Update(activity, wave.start / len(items))
        results += run_all(task, items[wave])
    return results


def finish(work: Work[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value


@dataclass(frozen=True, eq=False)
class Report:
    eigenvalues: Floats | None = None
    starts: int = 0
    """How many independent starts were tried."""
    reason: str = ""
    """Why the descent to the returned map stopped."""
    endings: Floats | None = None
    """Roughly where each start came to, with one row per axis, in multiples of the pairs' unit."""
    divergence: float | None = None
