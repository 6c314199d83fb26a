"""What a layer gives to the canvas, to matplotlib and to the exported page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mdswidget.arrays import Floats
from mdswidget.layers.encoding import Colors, Sizes
from mdswidget.layers.marks import Mark


@dataclass(frozen=True)
class Action:
    """A button. `run` is called with the model."""

    label: str
    tooltip: str
    run: Callable[[Any], object]
    enabled: bool = True


@dataclass(frozen=True, eq=False)
class Drawing:
    caption: str
    """One or two sentences, shown under the plots."""
    marks: Sequence[Mark] = ()
    key: Sequence[tuple[str, Mark]] = ()
    """The entries of a legend: each a text, and a mark of the kind that it explains.

    They must not depend on the pointer: a legend that grows takes room from the map, and moves it.
    """
    key_title: str = ""
    colors: Colors | None = None
    """These two take the place of the points' own."""
    sizes: Sizes | None = None
    cloud: Floats | None = None
    """A place in the unit ball for each point, to show in a view beside the map."""
    in_cloud: bool = False
    """Whether the marks, which must then all join points, also go in that view."""
    actions: Sequence[Action] = ()
    click: Callable[[Any, str, int], object] | None = None
    """Called with the model, the name of the mark that was clicked, and the number of its item."""
    title: str = ""
    """These four are filled in from the layer."""
    follows: bool = True
    at_rest: bool = False
    needs_pointer: bool = False

    def message(self) -> dict[str, Any]:
        """As `Layer` in js/src/overlays/types.ts."""
        key = [
            {"text": text, "kind": mark.kind, "color": mark.color}
            | {"dash": mark.dash, "symbol": mark.symbol}
            for text, mark in self.key
        ]
        return {
            "title": self.title,
            "caption": self.caption,
            "marks": [mark.message() for mark in self.marks],
            "key": key,
            "keyTitle": self.key_title,
            "colors": self.colors and self.colors.message(),
            "sizes": self.sizes and self.sizes.message(),
            "cloud": self.cloud,
            "inCloud": self.in_cloud,
            "follows": self.follows,
            "atRest": self.at_rest,
            "needsPointer": self.needs_pointer,
        }
