"""The points of a map, with the legends and the colour bar that explain them."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.text import Text

from mdswidget.arrays import Floats, Ints
from mdswidget.figures import style
from mdswidget.figures.legends import Entries
from mdswidget.layers.encoding import Colors, Encoding

MARKERS = (
    ("o", 1),
    ("^", 1.15),
    ("s", 0.88),
    ("D", 0.82),
    ("v", 1.15),
    ("P", 1.15),
    ("X", 1.15),
    ("*", 1.5),
)
"""For each of `SYMBOLS`: matplotlib's marker, and the width that gives it a circle's weight."""
SIZE_SAMPLE = "_size"
"""The label of the markers in a legend of sizes, which must stay as large as the points."""
_MISSING = "#bbbbbb"


def point_area(n: int, ax: Axes) -> float:
    """In points squared, and smaller in a crowd."""
    area = np.clip(350 / np.sqrt(n), 1, 28) * style.point_scale(ax)
    return float(area * (rcParams["lines.markersize"] / 6) ** 2)


def marker(color: Any, symbol: int = 0, width: float = 5.0, hollow: bool = False) -> Line2D:
    """For a legend."""
    shape, factor = MARKERS[symbol]
    face = "none" if hollow else color
    return Line2D(
        [], [], ls="", marker=shape, ms=width * factor, mfc=face, mec=color, mew=0.8 * hollow
    )


def face_colors(ax: Axes, colors: Colors | None, n: int) -> Floats:
    """n × 4."""
    if colors is None:
        return np.tile(to_rgba_array(style.color_on(ax, "accent")), (n, 1))
    return to_rgba_array([*(style.color_on(ax, c) for c in colors.colors), _MISSING])[colors.codes]


def draw_points(ax: Axes, points: Floats, encoding: Encoding, left_out: Ints) -> Floats:
    """Those that are left out are hollow. Returns each one's radius in points."""
    n, shapes, sizes = len(points), encoding.shapes, encoding.sizes
    faces, symbols = face_colors(ax, encoding.colors, n), np.zeros(n, int)
    areas = point_area(n, ax) * (np.ones(n) if sizes is None else sizes.radii**2)
    if shapes is not None:
        symbols = np.array([*shapes.symbols, 0])[shapes.codes]
        areas[shapes.codes < 0] /= 4
    fitted = np.ones(n, bool)
    fitted[left_out] = False
    # Small points go over large ones.
    order = np.argsort(-areas, kind="stable")
    for symbol in np.unique(symbols).tolist():
        shape, factor = MARKERS[symbol]
        for filled in (True, False):
            rows = order[((symbols == symbol) & (fitted == filled))[order]]
            look: dict[str, Any] = {
                "facecolors": "none",
                "edgecolors": faces[rows],
                "linewidths": 0.8,
            }
            if filled:
                rim = 0.3 * (n <= 500)
                look = {
                    "facecolors": faces[rows],
                    "edgecolors": [ax.get_facecolor()],
                    "linewidths": rim,
                }
            if len(rows):
                many = n > style.MOST_AS_VECTORS
                ax.scatter(
                    points[rows, 0],
                    points[rows, 1],
                    areas[rows] * factor**2,
                    marker=shape,
                    zorder=3,
                    rasterized=many,
                    **look,
                )
    return np.sqrt(areas) / 2


def point_legends(ax: Axes, encoding: Encoding, n: int, most: int) -> list[tuple[str, Entries]]:
    """Colours with more than `most` categories get none."""
    colors, shapes, sizes = encoding.colors, encoding.shapes, encoding.sizes
    legends: list[tuple[str, Entries]] = []
    grey, merged = style.color_on(ax, "muted"), shapes is not None and shapes.repeats(colors)
    if colors and colors.categories and len(colors.categories) <= most:
        symbols = shapes.symbols if shapes and merged else [0] * len(colors.categories)
        each = zip(colors.categories, colors.colors, symbols, strict=True)
        entries = [
            (name, marker(style.color_on(ax, color), symbol)) for name, color, symbol in each
        ]
        legends.append(
            (colors.name, entries + [("Missing", marker(_MISSING))] * bool(colors.codes.min() < 0))
        )
    elif colors and colors.limits and colors.codes.min() < 0:
        legends.append((colors.name, [("Missing", marker(_MISSING))]))
    if shapes and shapes.categories and not merged:
        pairs = zip(shapes.categories, shapes.symbols, strict=True)
        entries = [(name, marker(grey, symbol)) for name, symbol in pairs]
        legends.append(
            (
                shapes.name,
                entries + [("Missing", marker(grey, width=2.5))] * bool(shapes.codes.min() < 0),
            )
        )
    if sizes and sizes.key:
        usual = point_area(n, ax) ** 0.5
        entries = [(text, marker(grey, 0, usual * radius)) for text, radius in sizes.key]
        for _, sample in entries:
            sample.set_label(SIZE_SAMPLE)
        legends.append((sizes.name, entries))
    return legends


def add_color_bar(ax: Axes, colors: Colors, below: bool) -> Text:
    """Returns its title."""
    ramp = ListedColormap([style.color_on(ax, color) for color in colors.colors])
    scale = ScalarMappable(Normalize(*colors.limits or ()), ramp)
    bar = ax.figure.colorbar(scale, ax=ax, shrink=0.6, location="bottom" if below else "right")
    bar.set_label(colors.name, size=style.small_text(ax))
    bar.ax.tick_params(labelsize=style.small_text(ax))
    return (bar.ax.xaxis if below else bar.ax.yaxis).label
