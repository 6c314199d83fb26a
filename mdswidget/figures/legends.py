"""Legends, one for each grouping, stacked beside the axes."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from mdswidget.arrays import Floats
from mdswidget.figures import style

type Entries = Sequence[tuple[str, Any]]
"""Each a text and its handle."""

_MOST_ROWS = 20


class _Stacked(Legend):
    """After the legends before it: in columns beside the axes, or in rows below them."""

    earlier: Sequence[Legend] = ()
    below = False

    def get_bbox_to_anchor(self) -> Any:
        # A place that the user gave comes first.
        if self._bbox_to_anchor is not None:  # type: ignore[attr-defined]
            return super().get_bbox_to_anchor()
        ax, renderer = self.axes, self.figure.figure._get_renderer()  # type: ignore[attr-defined]
        assert ax is not None
        shown: list[Any] = [
            *(each for each in self.earlier if each.axes and each.get_visible()),
            self,
        ]
        sizes = np.array([each._legend_box.get_bbox(renderer).size for each in shown])
        width, height = style.room_of(ax)
        if self.below:
            across, down = _packed(sizes, 0.8 * width)
            ticks = ax.xaxis.get_tightbbox(renderer) or ax.bbox
            corner = ax.bbox.x0 + across, ticks.y0 - down
        else:
            down, across = _packed(sizes[:, ::-1], 0.92 * height)
            corner = ax.bbox.x1 + across, ax.bbox.y1 - down
        return Bbox([corner, corner])


def _packed(sizes: Floats, room: float) -> tuple[float, float]:
    """Where the last box begins, along lines that are `room` long, and across them."""
    along = across = depth = 0.0
    for length, thickness in sizes.tolist():
        if along and along + length > room:
            along, across = 0.0, depth
        start, along, depth = along, along + length, max(depth, across + thickness)
    return start, across


def go_below(ax: Axes, legends: Sequence[tuple[str, Entries]]) -> bool:
    """Whether that leaves more room for the map than putting them beside it."""
    across, up = style.room_of(ax)
    short = all(len(entries) <= 2 for _, entries in legends)
    return style.is_narrow(ax) and (short or up > 0.95 * across)


def add_legends(ax: Axes, legends: Sequence[tuple[str, Entries]]) -> list[Text]:
    """Each has a title and entries. Returns their texts."""
    size, below = style.preferred("legend.fontsize", style.small_text(ax)), go_below(ax, legends)
    width = 15 if style.is_narrow(ax) else 24
    width = 40 if below and len(legends) == 1 else width
    made: list[Legend] = []
    for title, entries in legends:
        legend = _Stacked(
            ax,
            [handle for _, handle in entries],
            # Named afterwards, since matplotlib drops an entry that begins with an underscore.
            [""] * len(entries),
            title=fill(title, width + 4, break_long_words=False),
            loc="upper left",
            ncols=min(3, -(-len(entries) // 4)) if below else -(-len(entries) // _MOST_ROWS),
            fontsize=size,
            title_fontproperties={
                "size": style.preferred("legend.title_fontsize", size),
                "weight": "bold",
            },
            alignment="left",
            frameon=style.preferred("legend.frameon", False),
            handlelength=style.preferred("legend.handlelength", 1.7),
            handletextpad=style.preferred("legend.handletextpad", 0.4),
            labelspacing=style.preferred("legend.labelspacing", 0.25),
            columnspacing=style.preferred("legend.columnspacing", 0.6),
            borderaxespad=0.2,
        )
        for text, (name, _) in zip(legend.get_texts(), entries, strict=True):
            text.set_text(name if len(name) <= width else fill(name, width, break_long_words=False))
        legend.earlier, legend.below = tuple(made), below
        if not made and ax.get_legend() is None:
            ax.legend_, legend._remove_method = legend, ax._remove_legend  # type: ignore[attr-defined]
        else:
            ax.add_artist(legend).set_clip_on(False)
        made.append(legend)
    return [text for legend in made for text in (legend.get_title(), *legend.get_texts())]
