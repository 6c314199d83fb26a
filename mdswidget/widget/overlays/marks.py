"""The shapes that an overlay can put on the map.

A place is given by integers, for row numbers of points, which it then follows as they move; or
by floats, whose last axis holds map coordinates.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.display.messages import Message

Role = Literal["ink", "muted", "accent", "highlight", "long", "short"]


class Style(TypedDict, total=False):
    color: Role | int
    """A role that follows the theme, or the number of a category as in the legend."""
    weight: ArrayLike
    """The width of a line or the radius of a dot in pixels: one for all, or one for each item."""
    opacity: ArrayLike
    dashed: bool
    over: bool
    """Draws lines over the points, where arrows, dots and text always are."""
    texts: Sequence[str]
    """One for each item."""
    name: str
    """Makes the items clickable."""


@dataclass(frozen=True, eq=False)
class Mark:
    """A vertex lies at its point, if any, plus its offset, if any."""

    kind: str
    points: Ints | None
    offsets: Floats | None
    starts: Ints
    style: Style

    def around(self, points: ArrayLike) -> Mark:
        """The same shapes, with their coordinates taken as offsets from one point for each item."""
        each = np.broadcast_to(np.asarray(points, int), len(self.starts) - 1)
        return replace(self, points=np.repeat(each, np.diff(self.starts)))

    def message(self) -> Message:
        style = self.style
        return {
            "kind": self.kind,
            "points": self.points,
            "offsets": self.offsets,
            "starts": self.starts,
            "color": style.get("color", "muted"),
            "weight": np.array(style.get("weight", 1), float, ndmin=1),
            "opacity": np.array(style.get("opacity", 1), float, ndmin=1),
            "dash": [4, 3] if style.get("dashed") else [],
            "symbol": 0,
            "over": style.get("over", False),
            "texts": [str(text) for text in style["texts"]] if "texts" in style else None,
            "name": style.get("name"),
        }


def _mark(kind: str, places: Any, sizes: Any, style: Style) -> Mark:
    starts = np.append(0, np.cumsum(sizes)).astype(int)
    if places.dtype.kind in "iu":
        return Mark(kind, places.ravel(), None, starts, style)
    return Mark(kind, None, places, starts, style)


def _even(kind: str, places: ArrayLike, size: int, style: Style) -> Mark:
    places = np.asarray(places)
    return _mark(kind, places, np.full(len(places), size), style)


def _ragged(kind: str, paths: Sequence[ArrayLike], style: Style) -> Mark:
    arrays = [np.asarray(path) for path in paths]
    places = np.concatenate(arrays) if arrays else np.zeros(0)
    return _mark(kind, places, [len(path) for path in arrays], style)


def segments(ends: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`ends` is m × 2 places."""
    return _even("segments", ends, 2, style)


def arrows(ends: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`ends` is m × 2 places, tail and tip. Texts go beyond the tips."""
    return _even("arrows", ends, 2, style)


def dots(places: ArrayLike, **style: Unpack[Style]) -> Mark:
    return _even("dots", places, 1, style)


def text(places: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`texts`, centred on their places."""
    return _even("text", places, 1, style)


def lines(paths: Sequence[ArrayLike], **style: Unpack[Style]) -> Mark:
    return _ragged("lines", paths, style)


def polygons(outlines: Sequence[ArrayLike], **style: Unpack[Style]) -> Mark:
    """Outlined, and faintly filled."""
    return _ragged("polygons", outlines, style)


def contours(grid: Floats, values: Floats, levels: Sequence[float], **style: Unpack[Style]) -> Mark:
    """Lines of equal value over a regular grid of rows × columns × k map coordinates.

    Here `weight` and `opacity` may have one value for each level.
    """
    from contourpy import contour_generator

    tracer = contour_generator(z=values, line_type="Separate")
    traced = [tracer.lines(level) for level in levels]
    steps = np.array([grid[0, 1], grid[1, 0]]) - grid[0, 0]
    counts = [len(paths) for paths in traced]
    style["weight"] = np.repeat(np.broadcast_to(style.get("weight", 1), len(levels)), counts)
    style["opacity"] = np.repeat(np.broadcast_to(style.get("opacity", 1), len(levels)), counts)
    return lines([grid[0, 0] + path @ steps for paths in traced for path in paths], **style)
