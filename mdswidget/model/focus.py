"""What the user is pointing at. None of it is undone or saved."""

from dataclasses import dataclass

from mdswidget.arrays import Ints
from mdswidget.diagnostics.shepard import Region


@dataclass
class Focus:
    hovered: int | None = None
    held: int | None = None
    pair: tuple[int, int] | None = None
    """The pair that is hovered in the Shepard diagram."""
    probe: Region | None = None
    """Where the pointer is over a density, in which only Python can find the pair."""
    brush: Region | None = None
    chosen_pair: tuple[int, int] | None = None
    """A pair that was clicked or picked from a list. It lasts until the selection changes."""
    sought: Ints | None = None
    """The rows that the last search found, which are to be brought into view."""

    @property
    def point(self) -> int | None:
        """The point that is held, or else hovered."""
        return self.hovered if self.held is None else self.held
