"""How many dimensions? Stress against dimension, over Kruskal's bands and beside chance."""

from dataclasses import replace

import numpy as np
from bqplot import Label, LinearScale, Lines, Scatter
from ipywidgets import Dropdown

from mdswidget.diagnostics.headline import percent
from mdswidget.diagnostics.scree import Scree
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import QUALITY
from mdswidget.model import Model
from mdswidget.tasks import Work
from mdswidget.widget.layout import reveal, row
from mdswidget.widget.panels.charts import BLUE, GREEN, GREY, ORANGE, ChoiceChart, Key, beside, plot
from mdswidget.widget.panels.eigenvalues import EigenvalueChart
from mdswidget.widget.panels.panel import Obstacle, Panel, too_large
from mdswidget.widget.panels.text import Words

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

    def draw(self, formula: int, top: float, shown: bool) -> None:
        self.shades.visible = self.words.visible = shown
        limits = np.minimum([0, *(formula * limit for limit, _ in QUALITY[1:])], top)
        low, high = limits[:-1], limits[1:]
        plot(self.shades, [0, 1, 1, 0], np.column_stack([low, low, high, high]))
        roomy = np.flatnonzero(high - low > 0.06 * top)
        with self.words.hold_sync():
            plot(self.words, np.ones(len(roomy)), (low + high)[roomy] / 2)
            self.words.text = [QUALITY[1 + band][1] for band in roomy]


class ScreePanel(Panel[Scree]):
    title, place = "Scree", 10
    question = "How many dimensions are needed?"

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        return too_large(model, "Scree fits a map in each dimension", "mdswidget.scree")

    def build(self) -> None:
        self.scree: Scree | None = None
        choose = self.handler(lambda k: self.live.change(n_components=k))
        self.chart = chart = ChoiceChart("Dimensions", choose)
        self._bands = _Bands(chart.up)
        self.chance = chart.curve("chance", GREY, line_style="dashed")
        self.unexplained = chart.curve("residual variance", GREEN)
        self.stress = chart.curve("stress", BLUE)
        self.elbow = Scatter(
            scales=chart.scales, colors=[ORANGE], fill=False, default_size=260, stroke_width=2
        )
        self.formula = self.watched(Dropdown(description="Stress formula", options=[1, 2]))
        self.key, self.words, self.eigenvalues = Key(), Words(), EigenvalueChart(self)
        self.release = self.button("Release pins", "Let the map settle freely", self.live.release)
        figure = chart.chart([self._bands.shades, self._bands.words], [self.elbow], right=52)
        controls = row(self.formula, self.eigenvalues.switch, self.release)
        self.view = beside([figure, self.eigenvalues.chart], [controls, self.key, self.words])

    def _count(self) -> int:
        return _USUAL_DIMENSIONS if self.live.problem.k <= _USUAL_DIMENSIONS else _MOST_DIMENSIONS

    def work_inputs(self) -> tuple[object, ...]:
        problem = self.live.problem
        return problem.dataset, replace(problem.settings, n_components=None), self._count()

    def work(self) -> Work[Scree]:
        own = self.live.problem
        # A given first map has one number of dimensions, so it cannot start them all.
        problem = own if own.init is None else Problem(own.dataset, own.settings, None, own.subset)
        self.scree = Scree(problem, self._count())
        self.eigenvalues.measure(own)
        return (yield from self.scree.work())

    def view_inputs(self) -> tuple[object, ...]:
        return self.live.problem, self.map_at_rest

    def draw(self) -> None:
        reveal(self.release, len(self.live.state.pinned))
        if (scree := self.scree) is None:
            self.words.say(self.status)
            return
        problem, formula, columns = self.live.problem, self.formula.value, scree.columns
        stress, chance = (columns[name + "2" * (formula - 1)] for name in ("stress", "chance"))
        unexplained = columns.get("residual_variance", stress * np.nan)
        curves = {self.stress: stress, self.chance: chance, self.unexplained: unexplained}
        top = self.chart.draw(np.arange(1, scree.count + 1), curves, problem.k, 0.06 * formula)
        # Kruskal's words are for the methods that are judged by stress.
        self._bands.draw(formula, top, problem.method.headline == "stress")
        elbow = np.array([scree.elbow] if scree.elbow else [], int)
        plot(self.elbow, elbow, (unexplained if problem.method.uses_graph else stress)[elbow - 1])
        self.key.show(
            ("●", BLUE, "stress"),
            *[("●", GREY, "chance")] * bool(np.isfinite(chance).any()),
            *[("●", GREEN, "residual variance")] * problem.method.uses_graph,
            *[("○", ORANGE, "elbow")] * len(elbow),
        )
        negative = self.eigenvalues.draw(scree)
        findings = scree.verdict, self._difference(), negative, *scree.notes
        self.words.say(*findings if self.task.done else (), self.status)

    def _difference(self) -> str:
        """Why the map on show has another stress than the chart gives for its dimension."""
        live, scree = self.live, self.result
        if scree is None or not live.settled or live.problem.k > scree.count:
            return ""
        charted = percent(scree.columns["stress"][live.problem.k - 1])
        if (shown := percent(live.solution.stress)) == charted:
            return ""
        if pins := len(live.state.pinned):
            cause = f"it is held by {counted(pins, 'pin')}"
        elif not live.state.untouched:
            cause = "it is not as the fit left it"
        elif live.problem.has_landmarks:
            cause = "the chart scores a sample"
        else:
            cause = "it came from other starts"
        return f"The map above has stress {shown}, not the chart's {charted}, because {cause}."
