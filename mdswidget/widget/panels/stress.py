"""The trace of stress over the maps that were shown."""

import numpy as np
from bqplot import LinearScale, Lines

from mdswidget.widget.panels.charts import BLUE, axis, chart
from mdswidget.widget.panels.panel import Panel

_LEAST_FRAMES = 60
_TOPS = np.array([0.002, 0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1])


class StressPanel(Panel[None]):
    title, place, follows_drag = "Stress", 0, True
    question = "How has stress changed as the map moved?"

    def build(self) -> None:
        self._stress = LinearScale(min=0, max=_TOPS[0])
        scales = {"x": LinearScale(min=0, max=1), "y": self._stress}
        self.line = Lines(
            scales=scales, colors=[BLUE], stroke_width=1.5, fill="bottom", fill_opacities=[0.12]
        )
        self._axis = axis(self._stress, side="left", tick_format=".2~%")
        margin = {"top": 10, "bottom": 8, "left": 44, "right": 2}
        self.view = chart([self.line], [self._axis], height=84, fig_margin=margin)

    def view_inputs(self) -> tuple[object, ...]:
        return self.live.inputs

    def draw(self) -> None:
        trace = np.array(self.live.trace, np.float32)
        if not len(trace):
            return
        # The newest value is at the right, and the oldest runs on to the left edge.
        trace = np.pad(trace, (max(0, _LEAST_FRAMES - len(trace)), 0), "edge")
        top = _TOPS[np.searchsorted(_TOPS[:-1], 1.05 * trace.max())]
        self._stress.max = top
        self._axis.tick_values = np.linspace(0, top, 3)
        with self.line.hold_sync():
            self.line.x, self.line.y = np.linspace(0, 1, len(trace), dtype=np.float32), trace
