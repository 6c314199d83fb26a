"""Legends, one for each grouping, beside the axes or below them."""

import re
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from mdswidget.arrays import Floats
from mdswidget.cached import Cached
from mdswidget.figures import style
from mdswidget.figures.text import printable

type Entries = Sequence[tuple[str, Any]]
"""Each a text and its handle."""

_MOST_ROWS = 20
# Inches that the ticks and the title of an axis take.
_MARGIN = 0.6


def _lines(lengths: Floats, room: float) -> list[int]:
    """The number of the line that each box goes in, if lines are `room` long."""
    lines, used = [0], lengths[0]
    for length in lengths[1:]:
        fits = used + length <= room
        lines.append(lines[-1] + (not fits))
        used = used * fits + length
    return lines


def _corners(sizes: Floats, lines: list[int], below: bool) -> Floats:
    """Across and down from the first, in rows if they go `below`, and otherwise in columns."""
    lengths, depths = sizes.T if below else sizes.T[::-1]
    of = np.array(lines)
    along = [lengths[:i][of[:i] == line].sum() for i, line in enumerate(lines)]
    across = [sum(depths[of == earlier].max() for earlier in range(line)) for line in lines]
    return np.column_stack([along, across] if below else [across, along])


class _Group:
    """The legends of one map, which are arranged anew for each size of figure."""

    def __init__(self, ax: Axes, below: bool) -> None:
        self.ax, self.only_below = ax, below
        self.legends: list[Any] = []
        # Text is not quite the same size at every resolution, which must not rearrange them.
        self._arrangement = Cached[tuple[list[int], bool]]()

    def _arranged(self, sizes: Floats) -> tuple[list[int], bool]:
        """In a narrow figure they go below the map if that leaves it larger."""
        ax, whole = self.ax, style.room_of(self.ax)
        room = np.subtract(whole, _MARGIN * ax.figure.dpi)
        columns, rows = _lines(sizes[:, 1], 0.92 * whole[1]), _lines(sizes[:, 0], room[0])
        width = (_corners(sizes, columns, False) + sizes)[:, 0].max()
        height = (_corners(sizes, rows, True) + sizes)[:, 1].max()
        extent = np.maximum(ax.dataLim.size, 1e-300)
        larger = ((room - [0, height]) / extent).min() > ((room - [width, 0]) / extent).min()
        return (
            (rows, True)
            if self.only_below or (larger and style.is_narrow(ax))
            else (columns, False)
        )

    def corner_of(self, legend: Legend) -> Floats:
        ax = self.ax
        renderer = ax.figure.figure._get_renderer()  # type: ignore[attr-defined]
        shown = [
            each for each in self.legends if each is legend or (each.axes and each.get_visible())
        ]
        sizes = np.array([each._legend_box.get_bbox(renderer).size for each in shown])
        inches = np.round(np.divide(style.room_of(ax), ax.figure.dpi), 2)
        lines, below = self._arrangement.get((*inches, *shown), lambda: self._arranged(sizes))
        offset = _corners(sizes, lines, below)[shown.index(legend)] * [1, -1]
        if below:
            return np.add(offset, [ax.bbox.x0, (ax.xaxis.get_tightbbox(renderer) or ax.bbox).y0])
        return offset + ax.bbox.max


def _wrapped(name: str, width: int, longest_word: int | None = None) -> str:
    """A word beyond `longest_word` letters loses its middle."""
    if len(name) <= width:
        return name
    if longest_word:
        half = longest_word // 2
        name = re.sub(rf"(\S{{{half - 1}}})\S{{2,}}(\S{{{half}}})", r"\1…\2", name)
    return fill(name, width, break_long_words=False)


class _Member(Legend):
    group: _Group
    typed_title: str
    names: list[str]

    def wrap(self) -> None:
        """Fit the texts to the width of the figure. Names that differ stay different."""
        narrow = style.is_narrow(self.group.ax)
        width = 15 if narrow and len(self.group.legends) > 1 else 24
        names = [_wrapped(name, width, 22 if narrow else 44) for name in self.names]
        if len(set(names)) < len(set(self.names)):
            names = [_wrapped(name, width) for name in self.names]
        for text, name in zip(self.get_texts(), names, strict=True):
            text.set_text(name)
        self.get_title().set_text(_wrapped(self.typed_title, width + 5))

    def get_bbox_to_anchor(self) -> Any:
        # A place that the user gave comes first.
        if self._bbox_to_anchor is not None:  # type: ignore[attr-defined]
            return super().get_bbox_to_anchor()
        return Bbox([self.group.corner_of(self)] * 2)


def add_legends(ax: Axes, legends: Sequence[tuple[str, Entries]], below: bool) -> list[Legend]:
    """Each has a title and entries. With `below` they keep off the right side."""
    size = style.preferred("legend.fontsize", style.small_text(ax))
    group = _Group(ax, below)
    for title, entries in legends:
        dots_only = all(handle.get_linestyle() == "None" for _, handle in entries)
        legend = _Member(
            ax,
            [handle for _, handle in entries],
            # Named afterwards, since matplotlib drops an entry that begins with an underscore.
            [""] * len(entries),
            title=title,
            loc="upper left",
            ncols=-(-len(entries) // _MOST_ROWS),
            fontsize=size,
            title_fontproperties={
                "size": style.preferred("legend.title_fontsize", size),
                "weight": "bold",
            },
            alignment="left",
            frameon=style.preferred("legend.frameon", False),
            handlelength=style.preferred("legend.handlelength", 0.8 if dots_only else 1.7),
            handletextpad=style.preferred("legend.handletextpad", 0.4),
            labelspacing=style.preferred("legend.labelspacing", 0.25 if dots_only else 0.45),
            columnspacing=style.preferred("legend.columnspacing", 0.6),
            borderaxespad=0.2,
        )
        legend.group, legend.typed_title = group, printable(title)
        legend.names = [printable(name) for name, _ in entries]
        if not group.legends and ax.get_legend() is None:
            ax.legend_, legend._remove_method = legend, ax._remove_legend  # type: ignore[attr-defined]
        else:
            ax.add_artist(legend).set_clip_on(False)
        group.legends.append(legend)
    wrap_legends(ax)
    return group.legends


def wrap_legends(ax: Axes) -> None:
    for legend in ax.findobj(_Member):
        legend.wrap()


def make_room(ax: Axes) -> None:
    """Unless a layout engine will, widen the margins until the legends cover no other axes.

    Moving the axes alone would mislead a later `tight_layout`, which measures from their cell.
    """
    figure: Any = ax.figure
    spec, legends = ax.get_subplotspec(), ax.findobj(_Member)
    if figure.figure.get_layout_engine() is not None or spec is None or not legends:
        return
    cell, whole, margins = spec.get_topmost_subplotspec(), figure.bbox, figure.subplotpars
    room, gaps = whole.padded(-4), cell.get_geometry()[1] - 1
    for _ in range(3):
        taken = ax.get_tightbbox() or ax.bbox
        over = np.maximum([room.min - taken.min, taken.max - room.max], 0)
        if (over.sum(axis=0) > np.multiply(0.7, ax.bbox.size)).any():
            return
        (left, bottom), (right, top) = over / whole.size
        width, wspace = cell.get_position(figure).width * whole.width, margins.wspace
        if not cell.is_last_col():
            needed = taken.x1 - ax.bbox.x1 + _MARGIN * figure.dpi
            left_over = width + (wspace * width - needed) * gaps / (gaps + 1)
            wspace = max(wspace, needed / max(left_over, width / 3))
        figure.subplots_adjust(
            margins.left + left,
            margins.bottom + bottom,
            margins.right - right,
            margins.top - top,
            wspace,
        )
