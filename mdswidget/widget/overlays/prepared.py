"""Overlays whose marks take time, and so are made while the map rests."""

from collections.abc import Iterator

from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.marks import Mark
from mdswidget.widget.overlays.overlay import Overlay


class Prepared(Overlay):
    """Marks that join points. They hold for any map of the same `subject`."""

    _marks: tuple[Mark, ...] = ()
    _basis: object = None

    def prepare(self) -> Iterator[list[Mark] | None]:
        """Yields the marks so far, or None merely to pause."""
        raise NotImplementedError

    def basis(self) -> object:
        """The old marks stay up while new ones are made, unless this has changed."""
        return self.subject()

    def work(self) -> Iterator[object]:
        for made in self.prepare():
            if made is not None:
                self._marks, self._basis = tuple(made), self.basis()
            yield None

    @property
    def is_current(self) -> bool:
        return self._basis == self.basis()

    def marks(self, focus: Focus) -> list[Mark]:
        return list(self._marks) if self.is_current else []


class Placed(Prepared):
    """Marks that depend on where the points are. A drag leaves them be until it is over."""

    watches = ("epoch",)

    def options(self) -> object:
        """What else the marks depend on."""
        return None

    def subject(self) -> object:
        return self.basis(), self.live.revision, self.options()

    def basis(self) -> object:
        return self.live.problem, self.live.epoch
