"""Traits that mirror a live map, and the one lock that guards it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from traitlets import Bunch, HasTraits, TraitError, TraitType

from mdswidget.fitting import Problem
from mdswidget.model.live import LiveMap
from mdswidget.model.motion import explained


class Derived(TraitType[Any, Any]):
    """A trait with no value of its own: it reads the live map, and writes through to it."""

    def __init__(
        self, read: Callable[[Any], Any], write: Callable[[Any, Any], None] | None = None
    ) -> None:
        super().__init__()
        self.read, self.write = read, write

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        if self.write is None:
            raise TraitError(f'The "{self.name}" trait is read-only.')
        with obj.acting():
            self.write(obj, value)


class Observed(HasTraits):
    """Tells observers of its `Derived` traits what each action changed."""

    stress: Derived

    def __init__(self, problem: Problem, **kwargs: Any) -> None:
        self.live = LiveMap(problem)
        self._lock = RLock()
        self._depth = 0
        self._told: dict[str, Any] = {}
        super().__init__(**kwargs)
        traits = self.traits().items()
        self._settable = [name for name, t in traits if isinstance(t, Derived) and t.write]
        self._told = {name: getattr(self, name) for name in self._settable}
        self._selected = self._pinned = self.live.selected

    @contextmanager
    def acting(self, wait: bool = True) -> Iterator[None]:
        """Keeps other threads out, and afterwards tells observers what changed.

        With `wait`, pending work is finished if anyone observes `stress`, who would otherwise
        never hear of it where there is no browser.
        """
        with self._lock:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
                if not self._depth:
                    self._announce()
            if wait and not self._depth and self._trait_notifiers.get("stress", {}).get("change"):
                self.tell("stress", self.stress)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """`acting` for callbacks of the screen, where an error is to be shown and not raised."""
        with self.acting(wait=False):
            try:
                yield
            except (Exception, KeyboardInterrupt) as error:
                self.live.error = explained(error)

    def _announce(self) -> None:
        live = self.live
        # Lists of labels can be long, and this runs in every frame.
        same = {
            "selected": live.selected is self._selected,
            "pinned": live.state.pinned is self._pinned,
        }
        self._selected, self._pinned = live.selected, live.state.pinned
        for name in self._settable:
            if not same.get(name):
                self.tell(name, getattr(self, name))

    def tell(self, name: str, new: Any) -> None:
        """Notify the observers of a trait, unless they have heard this value already."""
        old, self._told[name] = self._told.get(name), new
        if new != old:
            self.notify_change(Bunch(name=name, old=old, new=new, owner=self, type="change"))
