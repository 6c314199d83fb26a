"""What a fit says as it goes, and when it is done."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from mdswidget.arrays import Floats, pieces
from mdswidget.compute import run_all


@dataclass(frozen=True)
class Update:
    activity: str
    progress: float
    best: Callable[[], Floats] | None = None
    """Makes the best map so far, which costs nothing unless someone is watching."""


type Work[Result] = Generator[Update, None, Result]
"""A computation that can be paused wherever it yields."""


def relayed[Item, Result](
    work: Generator[Item, None, Result], change: Callable[[Item], Update]
) -> Work[Result]:
    """The same work and result, with each thing that it yields made into an update."""
    while True:
        try:
            item = next(work)
        except StopIteration as stop:
            return stop.value
        yield change(item)


def staged[Result](work: Work[Result], begin: float, end: float) -> Work[Result]:
    """Pass on the updates of one stage, with its progress running from `begin` to `end`."""
    span = end - begin
    return relayed(work, lambda now: Update(now.activity, begin + span * now.progress, now.best))


def in_waves[Item, Result](
    task: Callable[[Item], Result], items: Sequence[Item], size: int, activity: str
) -> Work[list[Result]]:
    """`run_all`, with a pause before each wave of `size` items."""
    results: list[Result] = []
    for wave in pieces(len(items), size):
        yield Update(activity, wave.start / len(items))
        results += run_all(task, items[wave])
    return results


def finish[Result](work: Work[Result]) -> Result:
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
