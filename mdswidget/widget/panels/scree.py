"""How many dimensions? Stress against dimension, over Kruskal's bands and beside chance."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from bqplot import Label, LinearScale, Lines, Scatter
from ipywidgets import Dropdown

from mdswidget.diagnostics.scree import Scree
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import QUALITY
from mdswidget.widget.component import is_quick, stepped
from mdswidget.widget.layout import remark, reveal, row
from mdswidget.widget.panels import charts
from mdswidget.widget.panels.charts import BLUE, GREEN, GREY, ORANGE, Chooser, Key, plot
from mdswidget.widget.panels.panel import Panel, activity
from mdswidget.widget.panels.spectrum import Spectrum

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_USUAL_DIMENSIONS, _MOST_DIMENSIONS = 6, 10


class _Bands:
    """Kruskal's words, in the margin to the right of the last dimension."""

    def __init__(self, up: LinearScale) -> None:
        self._edge = LinearScale(min=0, max=1)
        self.shades = Lines(
            scales={"x": self._edge, "y": up},
            colors=[GREY],
            stroke_width=0,
            fill="inside",
            fill_opacities=[0.22, 0.16, 0.1, 0.05],
        )
        self.words = Label(
            scales={"x": self._edge, "y": up},
            colors=[GREY],
            default_size=10,
            font_weight="normal",
            x_offset=4,
            apply_clip=False,
        )

    def draw(self, formula: int, top: float) -> None:
        limits = np.minimum([0, *(formula * limit for limit, _ in QUALITY[1:])], top)
        low, high = limits[:-1], limits[1:]
        plot(self.shades, [0, 1, 1, 0], np.column_stack([low, low, high, high]))
        roomy = np.flatnonzero(high - low > 0.06 * top)
        with self.words.hold_sync():
            plot(self.words, np.ones(len(roomy)), (low + high)[roomy] / 2)
            self.words.text = [QUALITY[1 + band][1] for band in roomy]


class ScreePanel(Panel):
    title = "Scree"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.study: Scree | None = None
        self.chooser = Chooser("Dimensions", self.callback(self._choose))
        self._bands = _Bands(self.chooser.up)
        self.chance = self.chooser.curve(GREY, line_style="dashed")
        self.unexplained = self.chooser.curve(GREEN)
        self.stress = self.chooser.curve(BLUE)
        self.elbow = Scatter(
            scales=self.chooser.scales,
            colors=[ORANGE],
            fill=False,
            default_size=260,
            stroke_width=2,
        )
        self.formula = Dropdown(description="Formula", options=[1, 2])
        self.formula.observe(self.callback(lambda _: None), "value")
        self.key, self.remark, self.spectrum = Key(), remark(), Spectrum(self)
        bands = [self._bands.shades, self._bands.words]
        figure = self.chooser.chart(under=bands, over=[self.elbow], right=52)
        self.view = charts.beside(
            [figure, self.spectrum.chart],
            [row(self.formula, self.spectrum.switch), self.key, self.remark],
        )

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return is_quick(problem)

    def _choose(self, dimensions: int) -> None:
        self.live.change(n_components=dimensions)

    def _count(self) -> int:
        return _USUAL_DIMENSIONS if self.live.problem.k <= _USUAL_DIMENSIONS else _MOST_DIMENSIONS

    def subject(self) -> object:
        problem = self.live.problem
        return problem.dataset, replace(problem.settings, n_components=None), self._count()

    def work(self) -> Iterator[object]:
        own = self.live.problem
        # A given first map has one number of dimensions, so it cannot start them all.
        problem = own if own.init is None else Problem(own.dataset, own.settings, None, own.subset)
        self.study = study = Scree(problem, self._count())
        self.spectrum.measure(own)
        yield from stepped(study)

    def refresh(self) -> None:
        if (study := self.study) is None:
            return
        problem, formula, columns = self.live.problem, self.formula.value, study.columns
        stress, chance = (columns[name + "2" * (formula - 1)] for name in ("stress", "chance"))
        unexplained = columns.get("residual_variance", stress * np.nan)
        dimensions = np.arange(1, study.count + 1)
        curves = {self.stress: stress, self.chance: chance, self.unexplained: unexplained}
        top = self.chooser.draw(dimensions, curves, problem.k, least_top=0.06 * formula)
        self._bands.draw(formula, top)
        elbow = np.array([study.elbow] if study.elbow else [], int)
        plot(self.elbow, elbow, (unexplained if problem.method.uses_graph else stress)[elbow - 1])
        self.key.show(
            ("●", BLUE, "stress"),
            ("●", GREY, "chance"),
            *[("●", GREEN, "residual variance")] * problem.method.uses_graph,
            *[("○", ORANGE, "elbow")] * len(elbow),
        )
        reveal(self.spectrum.chart, not problem.method.iterative)
        words = (study.verdict, activity(study), self.spectrum.draw(study), *study.notes)
        self.remark.value = " ".join(filter(None, words))
