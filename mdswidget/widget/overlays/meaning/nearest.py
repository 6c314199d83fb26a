"""A map can part objects that are close in the data. This shows where they went."""

import numpy as np

from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.marks import Mark, segments
from mdswidget.widget.overlays.overlay import Overlay

_COUNT = 5


class Nearest(Overlay):
    title, group = "Nearest in the data", "Structure"
    caption = (
        "Point at an object to join it to its five nearest in the data: a long line is a "
        "neighbour that the map has torn away."
    )
    watches = ("point",)

    def marks(self, focus: Focus) -> list[Mark]:
        if focus.point is None:
            return []
        dataset = self.live.problem.dataset
        given = np.array(dataset.between([focus.point], np.arange(dataset.n))[0])
        given[focus.point] = np.nan
        nearest = np.argpartition(given, min(_COUNT, dataset.n - 1))[:_COUNT]
        ends = [(focus.point, other) for other in nearest if not np.isnan(given[other])]
        return [segments(ends, color="highlight", weight=1.5)]
