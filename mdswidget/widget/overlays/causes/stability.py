"""How far each point moves when the map is fitted again without some of the objects."""

from collections.abc import Iterator

import numpy as np

from mdswidget.diagnostics.stability import FEWEST_FOR_OUTLINES, Stability
from mdswidget.fitting import Problem
from mdswidget.model.fits import spread
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark, lines, polygons, segments
from mdswidget.widget.parts import Same

# More ellipses than this would hide the map and slow it.
_MOST_DRAWN, _MOST_FILLED, _WIDEST = 200, 40, 50
_CORNERS = 28
# A spread below this share of the map's size makes an ellipse no larger than a dot.
_HIDDEN = 0.015


class Ellipses(Cause):
    title = "Stability"
    caption = "Refits the map, each time without a fifth of the objects, to see which points move."
    watches = ("rest", "view", "point", "selection")
    _study: Stability | None = None
    _frame: object = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return len(problem.rows) >= problem.k + 3

    def subject(self) -> object:
        return self.live.problem, Same(self.live.state.coordinates)

    def _current_frame(self) -> object:
        """Ellipses follow a drag, but a flat map that was turned or replaced needs new ones."""
        live = self.live
        return live.problem, live.epoch if live.problem.k <= 2 else Same(live.state.home)

    def work(self) -> Iterator[object]:
        study, frame = Stability(self.live.problem, self.live.coordinates), self._current_frame()
        while not study.done:
            study.step(0)
            # Until then the last ellipses stay, which spares a blink after each drag.
            if study.count >= FEWEST_FOR_OUTLINES:
                self._study, self._frame = study, frame
            yield None

    def marks(self, focus: Focus) -> list[Mark]:
        study, live = self._study, self.live
        if study is None or self._frame != self._current_frame():
            self.caption = Ellipses.caption
            return []
        rows = np.argsort(-study.spread)
        rows = rows if len(rows) <= _MOST_DRAWN else rows[:_WIDEST]
        which = "Ellipses" if len(rows) == len(study.labels) else f"The {len(rows)} widest ellipses"
        so_far = f"{study.count} of " * (study.count < study.replicates)
        hidden = study.spread.max() < _HIDDEN * spread(live.coordinates)
        self.caption = (
            f"{which} show how loosely the data hold each point, from {so_far}{study.replicates} "
            "refits without a fifth of the objects"
            + ("; here they hide under the dots." if hidden else ".")
        )
        axes = live.state.view.T[:2]
        outlines = study.outlines(rows, axes, _CORNERS)
        if live.problem.k == 1:
            ends = np.stack([outlines.min(axis=1), outlines.max(axis=1)], axis=1)
            marks = [segments(ends, color="ink", weight=14, opacity=0.15)]
        elif len(rows) <= _MOST_FILLED:
            marks = [polygons(list(outlines), color="accent", opacity=0.9)]
        else:
            marks = [lines(list(outlines[:, np.r_[:_CORNERS, 0]]), color="ink", opacity=0.5)]
        marks = [marks[0].around(rows)]
        if (point := self.chosen(focus)) is not None:
            own = study.outlines(np.array([point]), axes, _CORNERS)
            marks.append(polygons(list(own), color="highlight", weight=1.5).around(point))
        return marks
