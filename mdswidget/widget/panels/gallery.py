"""A row of small maps to click on. Drawn by js/src/panels/gallery.ts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from traitlets import Any, Unicode

from mdswidget.arrays import Floats, Ints
from mdswidget.cached import Cached
from mdswidget.display.codec import Message, pack
from mdswidget.geometry.alignment import align
from mdswidget.layers.encoding import encode
from mdswidget.model import Model
from mdswidget.widget.channel import Channel

SAME_MAP = 1e-6
"""Two maps are one if their Procrustes disparity is below this."""
_MOST_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Card:
    name: str
    """What a click reports."""
    title: str
    coordinates: Floats | None = None
    """None while the map is still to come."""
    figures: Sequence[tuple[str, str]] = ()
    current: bool = False
    shepard: Message | None = None
    ringed: Ints | None = None
    """Row numbers."""


class Gallery(Channel):
    kind = Unicode("gallery").tag(sync=True)
    gallery = Any().tag(sync=True)

    def __init__(self, model: Model, choose: Callable[[str], None]) -> None:
        super().__init__("panels.js", gallery=pack({"cards": [], "colors": None}))
        self._model = model
        self._colors: Cached[Message | None] = Cached()
        self.on_msg(lambda _, content, buffers: choose(content["name"]))

    @property
    def inputs(self) -> tuple[object, ...]:
        """What the colours depend on."""
        return self._model.dataset, self._model.color, self._model.palette

    def show(self, cards: Sequence[Card]) -> None:
        """Each map is laid over the live one, and seen from the same side."""
        model, live = self._model, self._model.live
        dataset = live.problem.dataset
        rows = np.linspace(0, dataset.n - 1, min(dataset.n, _MOST_POINTS)).astype(int)
        seen = live.coordinates[rows] @ live.state.view[:, :2]

        def points(coordinates: Floats) -> Floats:
            flat = align(np.pad(coordinates[rows], [(0, 0), (0, 1)]), seen)[:, :2]
            flat -= (flat.min(axis=0) + flat.max(axis=0)) / 2
            return flat / (np.abs(flat).max() or 1)

        def colors() -> Message | None:
            whole = encode(dataset, model.color, palette=model.palette).message()["colors"]
            return whole and whole | {"codes": whole["codes"][rows]}

        drawn = [
            {
                "name": card.name,
                "title": card.title,
                "points": None if card.coordinates is None else points(card.coordinates),
                "figures": card.figures,
                "current": card.current,
                "shepard": card.shepard,
                "ringed": None if card.ringed is None else np.isin(rows, card.ringed).nonzero()[0],
            }
            for card in cards
        ]
        self.gallery = pack({"cards": drawn, "colors": self._colors.get(self.inputs, colors)})
