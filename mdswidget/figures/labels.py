"""Labels that keep clear of each other and of the points.

Their room depends on the size of the axes, so they are placed each time the figure is drawn.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from mdswidget.arrays import Floats
from mdswidget.figures.style import AS_TYPED, FAINT

# In order of preference. Beyond the first gap, in points, a line leads to the label.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_GAPS = (4.5, 12.0, 21.0, 32.0)
_POINT_RADIUS = 2.5
# Costs, in places down the order of preference.
_COVERING_A_POINT, _CROSSING_A_LINE, _OUTWARD = 30, 7, 12
_MOST_LINES, _DOTS_A_LINE = 200, 40


def _overlaps(boxes: Floats, others: Floats) -> Floats:
    """How many of the others each box meets. A box is its least corner, then its greatest."""
    apart = (boxes[:, None, :2] >= others[:, 2:]) | (boxes[:, None, 2:] <= others[:, :2])
    return (~apart.any(axis=2)).sum(axis=1)


class Labels(LineCollection):
    """Draws the leader lines, and first moves the labels. One that finds no room is hidden."""

    def __init__(self, ax: Axes, points: Floats) -> None:
        super().__init__([], colors=FAINT, linewidths=0.5, transform=IdentityTransform(), zorder=4)
        self._ax, self._points, self._labels = ax, points, list[tuple[Annotation, Floats]]()
        self._lines = np.empty((0, 2))
        self.set_in_layout(False)
        ax.add_collection(self, autolim=False)

    def avoid_points(self, points: Floats) -> None:
        self._points = np.vstack([self._points, points])

    def avoid_lines(self, ends: Floats) -> None:
        """Where there are few enough for that to be possible."""
        if len(ends) <= _MOST_LINES:
            dots = np.linspace(ends[:, 0], ends[:, 1], _DOTS_A_LINE)
            self._lines = np.vstack([self._lines, dots.reshape(-1, 2)])

    def add(
        self, names: Sequence[Any], positions: Floats, origin: Floats | None = None, **style: Any
    ) -> None:
        """Earlier labels have first choice. Those of arrows prefer the side far from `origin`."""
        style = {"fontsize": "small", "ha": "center", "va": "center", **AS_TYPED, **style}
        for name, position in zip(names, positions, strict=True):
            label = self._ax.annotate(
                str(name), position, (0, 0), textcoords="offset points", zorder=5, **style
            )
            label.set_in_layout(False)
            away = np.zeros(2) if origin is None else position - origin
            self._labels.append((label, away / (np.hypot(*away) or 1)))

    def draw(self, renderer: Any) -> None:
        pixels, to_screen = renderer.points_to_pixels(1.0), self._ax.transData.transform
        frame, spots = self._ax.bbox.extents, to_screen(self._points)
        spots = np.hstack([spots - _POINT_RADIUS * pixels, spots + _POINT_RADIUS * pixels])
        lines = np.tile(to_screen(self._lines), 2)
        sides, gaps = np.tile(_SIDES, (len(_GAPS), 1)), np.repeat(_GAPS, len(_SIDES))
        units = sides / np.linalg.norm(sides, axis=1, keepdims=True)
        steps = units * (gaps * pixels)[:, None]
        taken, leaders = np.empty((0, 4)), []
        for label, away in self._labels:
            label.set_visible(True)
            anchor = to_screen(label.xy)
            half = np.divide(label.get_window_extent(renderer).size, 2) + 0.5 * pixels
            centres = anchor + steps + sides * half
            boxes = np.hstack([centres - half, centres + half])
            inside = (boxes[:, :2] >= frame[:2]).all(1) & (boxes[:, 2:] <= frame[2:]).all(1)
            reach = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
            near = spots[_overlaps(spots, reach[None]) > 0]
            costs = np.arange(len(boxes)) + _COVERING_A_POINT * _overlaps(boxes, near)
            costs = costs - _OUTWARD * (units @ away)
            costs += _CROSSING_A_LINE * (_overlaps(boxes, lines) > 0)
            midway = np.tile(anchor + steps / 2, 2)
            costs += _COVERING_A_POINT * _overlaps(midway, taken)
            free = np.flatnonzero(inside & (_overlaps(boxes, taken) == 0))
            label.set_visible(len(free) > 0)
            if len(free):
                best = free[costs[free].argmin()]
                label.set_position(tuple((centres[best] - anchor) / pixels))
                taken = np.vstack([taken, boxes[best]])
                if best >= len(_SIDES):
                    taken = np.vstack([taken, midway[best]])
                    leaders.append([anchor + steps[best] * 0.2, anchor + steps[best]])
        self.set_segments(leaders)
        super().draw(renderer)
