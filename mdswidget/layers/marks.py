"""The shapes that a layer can put on the map. js/src/overlays/types.ts mirrors them.

A place is given by integers, for row numbers of points, which it then follows as they move; or
by floats, whose last axis holds map coordinates.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.layers.colors import Color, Role

type Kind = Literal["segments", "arrows", "lines", "polygons", "dots", "text"]

SOLID, DASHED = (), (4.0, 3.0)
DASHES = (SOLID, DASHED, (1.0, 2.5), (8.0, 3.0, 1.5, 3.0), (11.0, 4.0), (5.0, 2.0, 1, 2, 1, 2))


class Style(TypedDict, total=False):
    color: Role | Color
    weight: ArrayLike
    opacity: ArrayLike
    dash: tuple[float, ...]
    symbol: int
    over: bool
    framed: bool
    texts: Sequence[Any]
    name: str


@dataclass(frozen=True, eq=False)
class Mark:
    """Items of one kind and colour. A vertex lies at its point, if any, plus its offset, if any."""

    kind: Kind
    points: Ints | None
    offsets: Floats | None
    starts: Ints
    """Where each item's vertices begin; one more entry marks the end."""
    color: Role | Color = "muted"
    weight: ArrayLike = 1.0
    """The width of a line or the radius of a dot in pixels: one for all, or one for each item."""
    opacity: ArrayLike = 1.0
    dash: tuple[float, ...] = SOLID
    """Pixels on and off, by turns."""
    symbol: int = 0
    """The shape of dots, by its place in `encoding.SYMBOLS`."""
    over: bool = False
    """Draws lines over the points, where arrows, dots and text always are."""
    framed: bool = False
    """Whether the view of the whole map makes room for it."""
    texts: Sequence[Any] | None = None
    """For the first items, or all: beyond an arrow's tip, beside a dot, or at an item's middle."""
    name: str | None = None
    """Makes the items clickable."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def around(self, points: ArrayLike) -> Mark:
        """The same shapes, with their coordinates taken as offsets from one point for each item."""
        each = np.broadcast_to(np.asarray(points, int), len(self))
        return replace(self, points=np.repeat(each, np.diff(self.starts)))

    def vertices(self, coordinates: Floats) -> Floats:
        """Where the vertices of all the items lie on this map: m × k."""
        anchors = 0.0 if self.points is None else coordinates[self.points]
        offsets = 0.0 if self.offsets is None else self.offsets.reshape(-1, coordinates.shape[1])
        return np.asarray(anchors + offsets)

    def message(self) -> dict[str, Any]:
        return vars(self) | {
            "weight": np.array(self.weight, float, ndmin=1),
            "opacity": np.array(self.opacity, float, ndmin=1),
            "texts": None if self.texts is None else [str(text) for text in self.texts],
        }


def _mark(kind: Kind, places: Any, sizes: Any, style: Style) -> Mark:
    starts = np.append(0, np.cumsum(sizes)).astype(int)
    if places.dtype.kind in "iu":
        return Mark(kind, places.ravel(), None, starts, **style)
    return Mark(kind, None, places, starts, **style)


def _even(kind: Kind, places: ArrayLike, size: int, style: Style) -> Mark:
    places = np.asarray(places)
    return _mark(kind, places, np.full(len(places), size), style)


def _ragged(kind: Kind, paths: Sequence[ArrayLike], style: Style) -> Mark:
    arrays = [np.asarray(path) for path in paths]
    places = np.concatenate(arrays) if arrays else np.zeros(0)
    return _mark(kind, places, [len(path) for path in arrays], style)


def segments(ends: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`ends` is m × 2 places."""
    return _even("segments", ends, 2, style)


def arrows(ends: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`ends` is m × 2 places, tail and tip."""
    return _even("arrows", ends, 2, style)


def dots(places: ArrayLike, **style: Unpack[Style]) -> Mark:
    return _even("dots", places, 1, style)


def text(places: ArrayLike, **style: Unpack[Style]) -> Mark:
    """`texts` in bold, as near to their places as there is room."""
    return _even("text", places, 1, style)


def lines(paths: Sequence[ArrayLike], **style: Unpack[Style]) -> Mark:
    return _ragged("lines", paths, style)


def polygons(outlines: Sequence[ArrayLike], **style: Unpack[Style]) -> Mark:
    """Outlined, and faintly filled."""
    return _ragged("polygons", outlines, style)


def rings(outlines: Sequence[ArrayLike], **style: Unpack[Style]) -> Mark:
    """Polygons with no fill."""
    return lines([np.concatenate([ring, ring[:1]]) for ring in map(np.asarray, outlines)], **style)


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
