"""What panels and overlays share: they are built on demand, and work only while the map rests."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar

from mdswidget.fitting import Problem

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_NOT_BEGUN = object()


class Extra:
    title: ClassVar[str]

    def __init__(self, explorer: "Explorer") -> None:
        self.explorer, self.live = explorer, explorer.live
        self.version = 0
        """Rises with each slice of work and each callback, which has the extra drawn again."""
        self._subject: object = _NOT_BEGUN
        self._work: Iterator[object] | None = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        """Whether it is offered."""
        return True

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
