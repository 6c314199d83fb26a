"""bqplot charts in the widget's style. Axes and text follow the theme through CSS."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from bqplot import Axis, Bars, Figure, LinearScale, Lines, Mark, Scale
from ipywidgets import HTML, HBox, Layout, VBox, Widget
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.headline import percent
from mdswidget.widget.layout import styled

# Okabe and Ito's colours and a grey, all legible on light and dark grounds.
BLUE, ORANGE, GREEN, GREY = "#2b8fcc", "#e8702a", "#009e73", "#8a8a8a"


def axis(scale: Scale, label: str = "", side: str = "bottom", **options: Any) -> Axis:
    upright = side in ("left", "right")
    defaults = {
        "grid_lines": "solid" if upright else "none",
        "label_offset": "42px" if upright else "30px",
    }
    return Axis(scale=scale, label=label, side=side, **defaults | options)


def chart(marks: Sequence[Mark], axes: Sequence[Axis], height: int = 200, **options: Any) -> Figure:
    """As wide as its place allows; several in an `HBox` share the width."""
    defaults = {
        "fig_margin": {"top": 10, "bottom": 36, "left": 56, "right": 14},
        "layout": Layout(width="auto", height=f"{height}px", flex="1 1 auto", min_width="0"),
        "padding_y": 0,
        "display_toolbar": False,
    }
    return styled(Figure(marks=list(marks), axes=list(axes), **defaults | options), "chart")


def beside(figures: Sequence[Figure], side: Sequence[Widget]) -> HBox:
    """Charts, with a column of controls and words to their right."""
    for figure in figures:
        figure.layout.flex, figure.layout.min_width = "3 1 0", "260px"
    return styled(HBox([*figures, styled(VBox(side), "side")]), "columns")


def plot(mark: Mark, x: ArrayLike, y: ArrayLike) -> None:
    """Sends nothing if the values are those on show."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if not (np.array_equal(x, mark.x) and np.array_equal(y, mark.y)):
        with mark.hold_sync():
            mark.x, mark.y = x, y


class Key(HTML):
    """The legend of a chart. Its words are ours, and are not escaped."""

    def show(self, *entries: tuple[str, str, str]) -> None:
        """Each entry is a symbol, its colour and its meaning."""
        spans = (f'<span><b style="color:{c}">{s}</b> {words}</span>' for s, c, words in entries)
        self.value = f'<div class="mds-key">{"".join(spans)}</div>'


class ChoiceChart:
    """Curves of shares against a whole number. A hover gives their values; a click chooses it."""

    def __init__(self, title: str, choose: Callable[[int], None]) -> None:
        self._title = title
        self._values: dict[int, list[str]] = {}
        self.tooltip = styled(HTML(), "chart-tooltip")
        self.across, self.up = LinearScale(allow_padding=False), LinearScale(min=0, max=1)
        self.scales = {"x": self.across, "y": self.up}
        self._curves: dict[Lines, str] = {}
        self._numbers = axis(self.across, title, tick_format="d")
        self._shares = axis(self.up, side="left", tick_format=".2~%")
        self.columns = Bars(
            scales={"x": self.across, "y": LinearScale(min=0, max=1)},
            colors=[BLUE],
            padding=0,
            stroke="transparent",
            tooltip=self.tooltip,
            tooltip_style={"opacity": 1},
        )
        self.columns.on_element_click(lambda _, event: choose(self._number(event)))
        self.columns.on_hover(lambda _, event: self._describe(self._number(event)))

    def _number(self, event: Any) -> int:
        return int(self.columns.x[event["data"]["index"]])

    def _describe(self, number: int) -> None:
        values = self._values.get(number) or ["not computed"]
        self.tooltip.value = "<br>".join([f"<b>{self._title}: {number}</b>", *values])

    def curve(self, name: str, color: str, **look: Any) -> Lines:
        line = Lines(scales=self.scales, colors=[color], marker="circle", marker_size=36, **look)
        self._curves[line] = name
        return line

    def chart(self, under: Sequence[Mark], over: Sequence[Mark] = (), right: int = 8) -> Figure:
        marks = [*under, *self._curves, *over, self.columns]
        margin = {"top": 10, "bottom": 36, "left": 44, "right": right}
        return styled(chart(marks, [self._numbers, self._shares], fig_margin=margin), "chooser")

    def draw(
        self, numbers: Ints, curves: Mapping[Lines, Floats], chosen: int, least_top: float = 0.01
    ) -> float:
        """Values that are not known yet are NaN. Returns the top of the chart."""
        top, self._values = least_top, {}
        for line, values in curves.items():
            known = np.isfinite(values)
            plot(line, numbers[known], values[known])
            for number, value in zip(numbers[known].tolist(), values[known], strict=True):
                self._values.setdefault(number, []).append(f"{self._curves[line]} {percent(value)}")
            top = max(top, 1.08 * float(values[known].max(initial=0)))
        every = np.arange(numbers[0], numbers[-1] + 1)
        with self.across.hold_sync():
            self.across.min, self.across.max = every[0] - 0.5, every[-1] + 0.5
        ticks = every[:: 1 + len(every) // 13]
        if not np.array_equal(ticks, self._numbers.tick_values):
            self._numbers.tick_values = ticks
        if top != self.up.max:
            from matplotlib.ticker import MaxNLocator

            self.up.max = top
            shares = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top)
            self._shares.tick_values = np.array([share for share in shares if share <= top])
        plot(self.columns, every, np.ones(len(every)))
        self.columns.opacities = np.where(every == chosen, 0.16, 0.001).tolist()
        return top
