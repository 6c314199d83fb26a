"""A row of small maps to click on. Drawn by js/src/gallery/."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import anywidget
import numpy as np
from traitlets import Any, Unicode

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.shepard import Region, Shepard, count_cells
from mdswidget.display import messages
from mdswidget.display.bundle import bundle
from mdswidget.display.messages import Message
from mdswidget.geometry.alignment import align

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_POINTS, _CELLS = 2_000, 56


def density(shepard: Shepard, coordinates: Floats) -> Message:
    """A small Shepard diagram, from zero on both axes."""
    pairs = shepard.sample(coordinates)
    window = Region((0, 1.03 * pairs.x.max()), (0, 1.03 * pairs.y.max() or 1))
    return messages.density(count_cells(pairs.x, pairs.y, window, _CELLS))


def card(
    name: str,
    title: str,
    coordinates: Floats | None = None,
    figures: Sequence[tuple[str, str]] = (),
    current: bool = False,
    shepard: Message | None = None,
    marked: Ints | None = None,
) -> Message:
    """With no coordinates, a place for a map that is still to come."""
    return {
        "name": name,
        "title": title,
        "points": coordinates,
        "figures": figures,
        "current": current,
        "shepard": shepard,
        "marked": marked,
    }


class Gallery(anywidget.AnyWidget):
    _esm = Unicode().tag(sync=True)
    gallery = Any().tag(sync=True)

    def __init__(self, explorer: Explorer, choose: Callable[[str], None]) -> None:
        super().__init__(_esm=bundle(), gallery=messages.pack({"cards": [], "coloring": None}))
        self._explorer = explorer
        self._colored: str | None = None
        self._coloring: Message | None = None
        self.on_msg(lambda _, content, buffers: choose(content["name"]))

    def show(self, cards: list[Message]) -> None:
        """Each map is laid over the live one, and seen from the same side."""
        live, color = self._explorer.live, self._explorer.color
        dataset = live.problem.dataset
        rows = np.linspace(0, dataset.n - 1, min(dataset.n, _MOST_POINTS)).astype(int)
        seen = live.coordinates[rows] @ live.state.view[:, :2]

        def drawn(card: Message) -> Message:
            if card["points"] is None:
                return card
            own = np.pad(card["points"][rows], [(0, 0), (0, 1)])
            flat = align(own, seen)[:, :2]
            flat -= (flat.min(axis=0) + flat.max(axis=0)) / 2
            marked = np.isin(rows, () if card["marked"] is None else card["marked"])
            return card | {
                "points": flat / (np.abs(flat).max() or 1),
                "marked": marked.nonzero()[0],
            }

        if self._colored != color:
            self._colored, self._coloring = color, None
            if color is not None:
                whole = messages.coloring(color, dataset.colors[color])
                self._coloring = whole | {"codes": whole["codes"][rows]}
        self.gallery = messages.pack({"cards": list(map(drawn, cards)), "coloring": self._coloring})
