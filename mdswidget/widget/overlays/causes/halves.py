"""Non-metric scaling takes turns: fit the steps to the map, then the map to the steps."""

from typing import TYPE_CHECKING

import numpy as np

from mdswidget.fitting import Problem
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark, segments

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_TRAILS = 200
# The springs of every point are summed, one point at a time.
_MOST_OBJECTS = 2_000
# On a wholly random map the best steps are flat, and there is little to see.
_SHAKE = 0.4
_CAPTIONS = {
    None: "Shake the map, then press Step: each press now shows one of the two halves of a step.",
    "regression": (
        "1 of 2, monotone regression: the points stand still, and the steps move as near the dots "
        "as they can without falling."
    ),
    "move": (
        "2 of 2, moving the points: the steps stand still, and the points move on the map to bring "
        "the dots nearer to them."
    ),
}


class Halves(Cause):
    title = "One step at a time"
    caption = _CAPTIONS[None]
    watches = ("map",)

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.controls = (self.button("Shake", "Pause, and disturb the map", self._start),)

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return problem.method.model == "ordinal" and problem.dataset.n <= _MOST_OBJECTS

    def _start(self) -> None:
        self.live.pause(True)
        self.live.shuffle(_SHAKE)

    def marks(self, focus: Focus) -> list[Mark]:
        half = self.live.half
        self.caption = _CAPTIONS[half.name if half else None]
        if half is None or half.name != "move":
            return []
        back = half.coordinates - self.live.coordinates
        rows = np.argsort(-np.abs(back).max(axis=1))[:_MOST_TRAILS]
        trails = np.stack([back[rows], 0 * back[rows]], axis=1)
        return [segments(trails, color="highlight", weight=1.5, opacity=0.7).around(rows)]
