"""What panels and overlays share: they are built on demand, and work only while the map rests."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar

from ipywidgets import IntSlider

from mdswidget.diagnostics.study import Study
from mdswidget.fitting import Problem

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_NOT_BEGUN = object()
_MOST_FITTED, _MOST_PLACED = 3_000, 20_000


def is_quick(problem: Problem) -> bool:
    """Whether a pass over all the fitted pairs is short enough to keep the pointer waiting."""
    return len(problem.rows) <= _MOST_FITTED


def is_quick_by_point(problem: Problem) -> bool:
    """The same, for a figure of every object, landmark or not."""
    return is_quick(problem) and problem.dataset.n <= _MOST_PLACED


def has_minima(problem: Problem) -> bool:
    return problem.method.fit == "stress" and is_quick(problem) and not problem.has_landmarks


def stepped(study: Study) -> Iterator[None]:
    """Runs a study in its smallest steps, which keeps its `progress` up to date."""
    while not study.done:
        study.step(0)
        yield


class Component:
    title: ClassVar[str]

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.live = explorer, explorer.live
        self.version = 0
        """Rises with each slice of work and each callback, which has the extra drawn again."""
        self._subject: object = _NOT_BEGUN
        self._work: Iterator[object] | None = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        """Whether it suits these data and settings."""
        return True

    @classmethod
    def offered(cls, explorer: Explorer) -> bool:
        """`applies`, for one that also needs a colour, `variables` or a `target`."""
        return cls.applies(explorer.live.problem)

    def subject(self) -> object:
        """What `work` depends on. When this compares unequal, the work begins again."""
        return self.live.problem

    def work(self) -> Iterator[object]:
        """Slow work, as a generator that yields every few milliseconds and keeps its results."""
        return iter(())

    def callback(self, action: Callable[..., object]) -> Callable[..., None]:
        """Wrap a handler of a control or chart: it takes the lock, shows errors and redraws."""

        def handle(*arguments: Any) -> None:
            with self.explorer.reporting():
                self.version += 1
                action(*arguments)

        return handle

    def slider(self, name: str, value: int, most: int) -> IntSlider:
        """A count from 1, whose every change has the extra drawn again."""
        slider = IntSlider(min(value, most), min=1, max=most, description=name)
        slider.observe(self.callback(lambda _: None), "value")
        return slider

    @property
    def busy(self) -> bool:
        return self._work is not None or self._subject != self.subject()

    def pursue(self, seconds: float) -> None:
        if not self.busy:
            return
        if self._subject != (subject := self.subject()):
            self._subject, self._work = subject, self.work()
        deadline = perf_counter() + seconds
        # Work that fails is not tried again for the same subject.
        work, self._work = self._work, None
        self.version += 1
        for _ in work or ():
            if perf_counter() >= deadline:
                self._work = work
                return
