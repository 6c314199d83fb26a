"""Draws the marks of layers with matplotlib. It knows nothing of what they mean."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch

from mdswidget.arrays import Floats
from mdswidget.figures import style
from mdswidget.figures.labels import Labels
from mdswidget.figures.points import MARKERS, marker
from mdswidget.layers.marks import Mark

_FILL = 0.12


def _dashes(mark: Mark, width: float) -> Any:
    """matplotlib counts dashes in widths of the line."""
    lengths = [length * style.POINTS_A_PIXEL / width for length in mark.dash]
    return (0, lengths) if lengths else "solid"


def draw_mark(ax: Axes, mark: Mark, vertices: Floats, gid: str) -> None:
    """`vertices` are where the mark's own lie on the axes: m × 2. Its artists get the `gid`."""
    if not len(mark) or mark.kind == "text":
        return
    items: Any = np.split(vertices, mark.starts[1:-1])
    widths = np.broadcast_to(mark.weight, len(mark)) * style.POINTS_A_PIXEL
    colors = np.tile(to_rgba(style.color_on(ax, mark.color)), (len(mark), 1))
    colors[:, 3] = mark.opacity
    many = len(mark) > style.MOST_AS_VECTORS
    look: dict[str, Any] = {"gid": gid, "rasterized": many, "zorder": 4 if mark.over else 2}
    if mark.kind == "dots":
        shape, factor = MARKERS[mark.symbol]
        areas = (2 * factor * widths) ** 2
        look |= {"zorder": 4, "facecolors": colors, "marker": shape, "linewidths": 0}
        ax.scatter(vertices[:, 0], vertices[:, 1], areas, **look)
    elif mark.kind == "arrows":
        # An arrow to a point stops short of it.
        look |= {
            "zorder": 4,
            "arrowstyle": "-|>",
            "shrinkA": 0,
            "shrinkB": 2.5 * (mark.offsets is None),
        }
        for (tail, tip), width, color in zip(items, widths, colors, strict=True):
            head = 4.5 + 3 * width
            ax.add_artist(
                FancyArrowPatch(tail, tip, mutation_scale=head, lw=width, color=color, **look)
            ).set_in_layout(False)
        ax.update_datalim(vertices)
    else:
        look |= {
            "edgecolors": colors,
            "linewidths": widths,
            "linestyles": [_dashes(mark, widths[0])],
        }
        if mark.kind == "polygons":
            ax.add_collection(PolyCollection(items, facecolors=colors * [1, 1, 1, _FILL], **look))
        else:
            ax.add_collection(LineCollection(items, **look))


def label_mark(labels: Labels, mark: Mark, vertices: Floats) -> None:
    """Text goes beyond an arrow's tip, beside a dot, and in the middle of anything else."""
    if not mark.texts:
        return
    items, texts = np.split(vertices, mark.starts[1:-1])[: len(mark.texts)], mark.texts
    color = style.color_on(labels.ax, mark.color)
    ground = {"boxstyle": "round,pad=0.1", "fc": labels.ax.get_facecolor(), "lw": 0, "alpha": 0.75}
    if mark.kind == "arrows":
        tails, tips = np.stack(items, axis=1)
        labels.add(texts, tips, away=tips - tails, color=color, bbox=ground)
    elif mark.kind == "dots":
        labels.avoid_points(
            vertices, np.broadcast_to(mark.weight, len(mark)) * style.POINTS_A_PIXEL
        )
        labels.add(texts, vertices[: len(texts)], color=color)
    else:
        middles = np.array([item.mean(axis=0) for item in items])
        labels.add(texts, middles, centred=True, color=color, weight="bold", bbox=ground)


def sample(ax: Axes, mark: Mark) -> Any:
    """The mark's handle in a legend."""
    color = style.color_on(ax, mark.color)
    if mark.kind == "dots":
        return marker(color, mark.symbol, 4)
    look: dict[str, Any] = {"linewidth": 1.0, "linestyle": _dashes(mark, 1.0)}
    if mark.kind == "polygons":
        return Patch(edgecolor=color, facecolor=to_rgba(color, _FILL), **look)
    head: dict[str, Any] = {"marker": 5, "markersize": 4, "mew": 0} if mark.kind == "arrows" else {}
    return Line2D([], [], color=color, **look, **head)
