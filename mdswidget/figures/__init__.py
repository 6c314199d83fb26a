"""Figures for papers, in matplotlib. Nothing here touches pyplot or changes its settings."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import InputError, check_choice
from mdswidget.figures import style
from mdswidget.figures.configuration import Screen, draw_map
from mdswidget.figures.dimensions import draw_scree, draw_spectrum
from mdswidget.figures.legends import wrap_legends
from mdswidget.figures.points import SIZE_SAMPLE
from mdswidget.figures.requests import LAYER_OPTIONS
from mdswidget.figures.shepard import draw_shepard
from mdswidget.figures.text import has_fallback

_KINDS: dict[str, tuple[Callable[..., None], tuple[float, float]]] = {
    "map": (draw_map, (6.5, 5.0)),
    "shepard": (draw_shepard, (5.0, 4.2)),
    "scree": (draw_scree, (5.0, 3.8)),
    "spectrum": (draw_spectrum, (5.0, 3.8)),
}
_TITLES = 1.2
# Text stays text, which an editor can change.
_SAVING = {"pdf.fonttype": 42, "svg.fonttype": "none", "savefig.dpi": 300}


def _resize(ax: Axes, old_text: float, area: float) -> None:
    """`old_text` is the size that small text had, and `area` the factor for points."""
    for text in ax.findobj(Text):
        if np.isclose(text.get_fontsize(), [old_text, _TITLES * old_text]).any():
            text.set_fontsize(float(text.get_fontsize()) * style.small_text(ax) / old_text)
    for points in ax.findobj(PathCollection):
        # An overlay's dots have an id, and a size of their own.
        if not points.get_gid():
            points.set_sizes(points.get_sizes() * area)
    for line in ax.findobj(Line2D):
        if line.get_label() == SIZE_SAMPLE:
            line.set_markersize(line.get_markersize() * area**0.5)
    wrap_legends(ax)


class _MapAxes(Axes):
    def apply_aspect(self, position: Any = None) -> None:
        # Each pass of the layout widens the limits to suit its own shape, and none narrows them.
        self.autoscale_view()
        super().apply_aspect(position)


class Sheet(Figure):
    """A figure that shows in a notebook without pyplot, and saves as journals ask."""

    def savefig(self, *args: Any, **options: Any) -> None:
        chosen: Any = {name: style.preferred(name, ours) for name, ours in _SAVING.items()}
        # Type 42 cannot hold OpenType outlines, which most fonts for East Asia have.
        if any(map(has_fallback, self.findobj(Text))):
            del chosen["pdf.fonttype"]
        with rc_context(chosen):
            super().savefig(*args, **options)

    def set_size_inches(self, *args: Any, **options: Any) -> None:
        """Text and points change to the sizes that they would have in a figure of this width."""
        before = [(style.small_text(ax), style.point_scale(ax)) for ax in self.axes]
        super().set_size_inches(*args, **options)
        for ax, (text_size, scale) in zip(self.axes, before, strict=True):
            if style.point_scale(ax) != scale:
                _resize(ax, text_size, style.point_scale(ax) / scale)

    def _repr_png_(self) -> bytes:
        buffer = BytesIO()
        self.savefig(buffer, format="png", dpi=110)
        return buffer.getvalue()


def tidy(ax: Axes) -> None:
    """For axes of our own making."""
    for side in ("top", "right"):
        ax.spines[side].set_visible(style.preferred(f"axes.spines.{side}", False))
    for axis in ("x", "y"):
        size = style.preferred(f"{axis}tick.labelsize", style.small_text(ax))
        ax.tick_params(axis, labelsize=size)
    for title in (ax.xaxis.label, ax.yaxis.label):
        title.set_fontsize(style.preferred("axes.labelsize", _TITLES * style.small_text(ax)))


def draw(
    measures: Measures,
    kind: str,
    ax: Axes | None,
    options: dict[str, Any],
    screen: Screen | None = None,
) -> Figure:
    """An option that is None counts as not given."""
    check_choice("kind of figure", kind, _KINDS)
    painter, size = _KINDS[kind]
    known = ["ax", *(painter.__kwdefaults__ or ()), *LAYER_OPTIONS * (kind == "map")]
    options = {name: value for name, value in options.items() if value is not None}
    for name in options:
        check_choice(f"{kind} option", name, known)
    if ax is None:
        sheet = Sheet(style.preferred("figure.figsize", size), layout="constrained")
        ax = sheet.add_subplot(axes_class=_MapAxes if kind == "map" else Axes)
        tidy(ax)
    elif not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    painter(ax, measures, *[screen] * (kind == "map"), **options)
    return ax.figure.figure
