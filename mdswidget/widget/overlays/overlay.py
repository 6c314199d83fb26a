"""What an overlay must say, and what it is told."""

from typing import ClassVar, Literal

from ipywidgets import Widget

from mdswidget.arrays import Floats
from mdswidget.diagnostics.shepard import PairList
from mdswidget.widget.component import Component
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.marks import Mark

Watched = Literal["map", "rest", "epoch", "view", "point", "held", "pair", "brush", "selection"]


class Overlay(Component):
    caption: str
    """One sentence, shown while the overlay is on. It is read after `marks`, which may set it."""
    group: ClassVar[str] = "Causes"
    """The row of the tray that holds its switch."""
    in_cloud: ClassVar[bool] = False
    """Whether its marks, which must then all join points, also go in the view of the data."""
    watches: ClassVar[tuple[Watched, ...]] = ()
    """What calls for new marks, besides other settings, a slice of `work` and a `callback`.

    "map" is every move of the points, "rest" every map that has settled, and "epoch" every map
    that replaces another. Marks that are anchored to points follow them with none of these.
    """
    controls: tuple[Widget, ...] = ()
    """Shown beside the overlay's switch while it is on."""

    def marks(self, focus: Focus) -> list[Mark]:
        return []

    def sizes(self) -> Floats | None:
        """Each point's radius, as a multiple of the usual."""
        return None

    def cloud(self) -> Floats | None:
        """A place in the unit ball for each point, to show in a view beside the map."""
        return None

    def click(self, name: str, item: int) -> None:
        """Called with the `name` of the mark that was clicked, and the number of its item."""

    def brushed_pairs(self) -> PairList | None:
        """All the pairs under the brush of the Shepard diagram."""
        brush, diagram = self.explorer.loop.focus.brush, self.explorer.loop.builder.diagram
        if brush is None or diagram is None:
            return None
        return diagram.shepard.within(self.live.coordinates, brush)[0]
