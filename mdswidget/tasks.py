"""Long computations, written as generators so that they can pause, and the one way to run them."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, cast

from mdswidget.arrays import pieces
from mdswidget.compute import run_all, serial_blas
from mdswidget.progress import progress_bar

_SECONDS_BEFORE_BAR = 4.0


@dataclass(frozen=True)
class Update:
    activity: str
    progress: float
    best: Callable[[], Any] | None = None
    """Makes the result so far, which costs nothing unless someone is watching."""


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


class Task[Result]:
    """Runs `work()` to its end, or a slice at a time.

    An exception is raised to whoever stepped the task. After an interrupt the next step begins
    the work again. After any other the task is done, and `result` raises the same error.
    """

    def __init__(self, work: Callable[[], Work[Result]]) -> None:
        self.activity = "Starting"
        self.progress = 0.0
        """From 0 to 1. It never falls."""
        self.done = False
        self.error: Exception | None = None
        self._begin = work
        self._work: Work[Result] | None = None
        self._best: Callable[[], Any] | None = None
        self._result: Result | None = None

    def step(self, seconds: float = inf) -> None:
        """Work for about this long, and at least until the next pause."""
        if self.done:
            return
        deadline = perf_counter() + seconds
        # An exception ends a generator for good, so it is kept only after a clean pause.
        work, self._work = self._work or self._begin(), None
        try:
            with serial_blas():
                while self._work is None:
                    update = next(work)
                    self.activity = update.activity
                    self.progress = max(self.progress, update.progress)
                    self._best = update.best or self._best
                    if perf_counter() >= deadline:
                        self._work = work
        except StopIteration as stop:
            self._result, self._best, self.progress, self.done = stop.value, None, 1.0, True
        except Exception as error:
            self.error, self.done = error, True
            raise

    def run(self) -> Result:
        """Finish the work, with a progress bar if it turns out to be long."""
        self.step(_SECONDS_BEFORE_BAR)
        if not self.done:
            with progress_bar() as show:
                while not self.done:
                    show(self.activity, self.progress)
                    self.step(0.2)
        return self.result

    @property
    def result(self) -> Result:
        """What the work returned. Whatever is left of it is done first."""
        self.step()
        if self.error is not None:
            raise self.error
        return cast(Result, self._result)

    def take_best(self) -> Any:
        """The result so far, if the work has offered a new one since the last call; or None."""
        best, self._best = self._best, None
        return None if best is None else best()
