"""What if it weren't there? The map settles without some objects or pairs."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from mdswidget.display.readout import left_out
from mdswidget.model.live import MOST_PAIRS_LEFT_OUT, check_pair_count
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark, segments

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_DRAWN = 100


class LeavingOut(Cause):
    title = "Leave out"
    caption = (
        "What if it weren't there? Select points, or brush pairs in the Shepard diagram, and "
        "leave them out."
    )
    watches = ("selection", "brush")

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.controls = (
            self.button("Leave out selected", "Fit without the selected points", self._selected),
            self.button("Leave out brushed", "Fit without the brushed pairs", self._brushed),
            self.button("Bring back", "Fit all objects and pairs again", self.live.omit),
        )

    def _selected(self) -> None:
        self.live.leave_out(self.live.selected.tolist())
        self.live.selected = self.live.selected[:0]

    def _brushed(self) -> None:
        live, loop = self.live, self.explorer.loop
        brush, diagram = loop.focus.brush, loop.builder.diagram
        if brush is None or diagram is None or not loop.builder.is_current:
            return
        # Thinned only far beyond the limit, so that a huge brush is counted and never listed.
        found, count = diagram.shepard.within(live.coordinates, brush, 2 * MOST_PAIRS_LEFT_OUT)
        check_pair_count(count)
        live.leave_out(pairs=zip(found.first.tolist(), found.second.tolist(), strict=True))

    def marks(self, focus: Focus) -> list[Mark]:
        problem = self.live.problem
        out, pairs = left_out(problem), problem.settings.omitted_pairs
        usable = (len(self.live.selected), focus.brush, out)
        for button, can in zip(self.controls, usable, strict=True):
            button.disabled = not can
        self.caption = LeavingOut.caption
        if not out:
            return []
        looks = ["hollow points pull on nothing"]
        looks = looks * bool(problem.settings.omitted_points)
        if pairs:
            looks.append(f"dashes mark {'some of ' * (len(pairs) > _MOST_DRAWN)}the pairs")
        self.caption = f"Fitted without {out}: {', and '.join(looks)}."
        ends = np.array(list(islice(pairs, _MOST_DRAWN)), int).reshape(-1, 2)
        return [segments(ends, dashed=True, opacity=0.9 if len(ends) < 20 else 0.4)]
