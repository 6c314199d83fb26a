"""bqplot charts in the widget's style. Axes and text follow the theme through CSS."""

from collections.abc import Sequence
from typing import Any

from bqplot import Axis, Figure, Mark, Scale
from ipywidgets import Layout

from mdswidget.widget.layout import styled

# Okabe and Ito's colours and a grey, all legible on light and dark grounds.
BLUE, ORANGE, GREEN, PURPLE, GREY = "#2b8fcc", "#e8702a", "#009e73", "#cc79a7", "#8a8a8a"


def axis(scale: Scale, label: str = "", side: str = "bottom", **options: Any) -> Axis:
    upright = side in ("left", "right")
    defaults = {
        "grid_lines": "solid" if upright else "none",
        "label_offset": "42px" if upright else "30px",
    }
    return Axis(scale=scale, label=label, side=side, **defaults | options)


def chart(marks: Sequence[Mark], axes: Sequence[Axis], height: int = 170, **options: Any) -> Figure:
    """As wide as its place allows; several in an `HBox` share the width."""
    defaults = {
        "fig_margin": {"top": 10, "bottom": 36, "left": 56, "right": 14},
        "layout": Layout(width="auto", height=f"{height}px", flex="1 1 auto", min_width="0"),
        "padding_y": 0,
        "display_toolbar": False,
    }
    return styled(Figure(marks=list(marks), axes=list(axes), **defaults | options), "chart")
