"""What a fit says as it goes, and when it is done."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

from mdswidget.arrays import Floats

Result = TypeVar("Result")


@dataclass(frozen=True)
class Update:
    activity: str
    progress: float
    best: Callable[[], Floats] | None = None
    """Makes the best map so far, which costs nothing unless someone is watching."""


Work = Generator[Update, None, Result]
"""A computation that can be paused wherever it yields."""


def staged(work: Work[Result], begin: float, end: float) -> Work[Result]:
    """Pass on the updates of one stage, with its progress running from `begin` to `end`."""
    while True:
        try:
            update = next(work)
        except StopIteration as stop:
            return stop.value
        yield Update(update.activity, begin + (end - begin) * update.progress, update.best)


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
