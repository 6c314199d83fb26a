"""Labels that keep clear of each other and of the points, inside the axes.

Their room depends on the size of the axes, so they are placed each time the figure is drawn.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from mdswidget.arrays import Floats, Ints
from mdswidget.figures import style
from mdswidget.layers.placing import lengths

# In order of preference. Beyond the first gap, in points, a line leads to the label.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_GAPS = (4.0, 10.0, 18.0, 28.0)
# Costs, in places down the order of preference.
_COVERING_A_POINT, _CROSSING_A_LINE, _OUTWARD = 30, 7, 12
# In a crowd every place covers points, and a far one is no better for covering fewer.
_MOST_COUNTED = 2
# Among more points than these, a centred label may hide some.
_FEW_POINTS = 90
_MOST_LINES, _DOTS_A_LINE = 200, 40


def _overlaps(boxes: Floats, others: Floats) -> Ints:
    """How many of the others each box meets. A box is its least corner, then its greatest."""
    apart = (boxes[:, None, :2] >= others[:, 2:]) | (boxes[:, None, 2:] <= others[:, :2])
    return (~apart.any(axis=2)).sum(axis=1)


class _Label(NamedTuple):
    text: Annotation
    away: Floats
    centred: bool
    optional: bool


class Labels(LineCollection):
    """Draws the leader lines, and first moves the labels. One that finds no room is hidden."""

    def __init__(self, ax: Axes) -> None:
        color = style.color_on(ax, "muted")
        super().__init__([], colors=color, linewidths=0.5, transform=IdentityTransform(), zorder=4)
        self.ax, self._labels = ax, list[_Label]()
        self._points, self._radii, self._lines = np.empty((0, 2)), np.empty(0), np.empty((0, 2))
        self.set_in_layout(False)
        ax.add_collection(self, autolim=False)

    @property
    def texts(self) -> list[Annotation]:
        return [label.text for label in self._labels]

    def avoid_points(self, points: Floats, radii: Floats) -> None:
        self._points, self._radii = np.vstack([self._points, points]), np.append(self._radii, radii)

    def avoid_lines(self, ends: Floats) -> None:
        """Where there are few enough for that to be possible."""
        if len(ends) <= _MOST_LINES:
            dots = np.linspace(ends[:, 0], ends[:, 1], _DOTS_A_LINE)
            self._lines = np.vstack([self._lines, dots.reshape(-1, 2)])

    def add(
        self,
        names: Sequence[Any],
        positions: Floats,
        away: Floats | None = None,
        centred: bool = False,
        optional: bool = False,
        **look: Any,
    ) -> None:
        """Earlier labels have first choice. Each prefers its side `away`, or to lie `centred`.

        An `optional` one is shown only right beside its anchor, and where it covers no point.
        """
        look = {"fontsize": style.small_text(self.ax), "ha": "center", "va": "center", **look}
        sides = 0 * positions if away is None else away
        for name, position, side in zip(names, positions, sides, strict=True):
            text = self.ax.annotate(
                str(name), position, (0, 0), textcoords="offset points", zorder=5, **look
            )
            text.set_in_layout(False)
            self._labels.append(_Label(text, side / (lengths(side) or 1), centred, optional))

    def draw(self, renderer: Any) -> None:
        if self._labels:
            self.set_segments(self._place(renderer))
            super().draw(renderer)

    def _place(self, renderer: Any) -> list[Any]:
        """Returns the leader lines."""
        pixels, to_screen = renderer.points_to_pixels(1.0), self.ax.transData.transform
        frame, spots = self.ax.bbox.extents, to_screen(self._points)
        spots = np.hstack(
            [spots - self._radii[:, None] * pixels, spots + self._radii[:, None] * pixels]
        )
        lines = np.tile(to_screen(self._lines), 2)
        # The first place is on the anchor itself.
        sides = np.vstack([[0, 0], np.tile(_SIDES, (len(_GAPS), 1))])
        units = sides / np.maximum(np.linalg.norm(sides, axis=1, keepdims=True), 1)
        steps = units * np.append(0, np.repeat(_GAPS, len(_SIDES)))[:, None] * pixels
        taken, leaders = np.empty((0, 4)), []
        for text, away, centred, optional in self._labels:
            text.set_visible(True)
            anchor = to_screen(text.xy)
            half = np.divide(text.get_window_extent(renderer).size, 2) + 0.5 * pixels
            centres = anchor + steps + sides * half
            boxes = np.hstack([centres - half, centres + half])
            free = (boxes[:, :2] >= frame[:2]).all(1) & (boxes[:, 2:] <= frame[2:]).all(1)
            free &= _overlaps(boxes, taken) == 0
            free[0] &= centred
            rings = 1 if optional else 2 if centred else len(_GAPS)
            free[1 + rings * len(_SIDES) :] = False
            midway = np.tile(anchor + steps / 2, 2)
            costs = np.arange(len(boxes)) - _OUTWARD * (units @ away)
            costs += _COVERING_A_POINT * _overlaps(midway, taken)
            if not centred or len(spots) <= _FEW_POINTS:
                reach = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
                covered = _overlaps(boxes, spots[_overlaps(spots, reach[None]) > 0])
                if optional:
                    # The corners of a box may reach that of its own point.
                    own = (np.abs(spots[:, :2] + spots[:, 2:] - 2 * anchor) < 1e-6).all(axis=1)
                    free &= covered == _overlaps(boxes, spots[own])
                # In a crowd an arrow's label had better stay by its tip.
                excuse = 6 if away.any() and len(spots) > _FEW_POINTS else 1
                costs += _COVERING_A_POINT * np.minimum(covered, _MOST_COUNTED) / excuse
                costs += _CROSSING_A_LINE * (_overlaps(boxes, lines) > 0)
            text.set_visible(bool(free.any()))
            if free.any():
                best = np.where(free, costs, np.inf).argmin()
                text.set_position(tuple((centres[best] - anchor) / pixels))
                taken = np.vstack([taken, boxes[best]])
                if best > len(_SIDES):
                    taken = np.vstack([taken, midway[best]])
                    leaders.append([anchor + steps[best] * 0.15, anchor + steps[best]])
        return leaders
