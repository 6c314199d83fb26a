"""How many neighbours? Isomap's fit against k, between a broken graph and a short-circuited one."""

from dataclasses import replace

import numpy as np
from bqplot import LinearScale, Lines

from mdswidget.diagnostics.neighbourhoods import Neighbourhoods
from mdswidget.model import Model
from mdswidget.tasks import Work
from mdswidget.widget.panels.charts import BLUE, GREEN, GREY, ORANGE, ChoiceChart, Key, beside, plot
from mdswidget.widget.panels.panel import Obstacle, Panel, too_large, wrong_method
from mdswidget.widget.panels.text import Words
from mdswidget.widget.switches import Switches


class NeighboursPanel(Panel[Neighbourhoods]):
    title, place = "Neighbours", 20
    question = "How many neighbours should Isomap join?"

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        problem = model.live.problem
        if problem.method.uses_graph and problem.settings.radius is not None:
            return Obstacle(
                "The graph joins the points within a radius, not a number of neighbours.",
                f"Use {problem.n_neighbors} neighbours",
                {"n_neighbors": problem.n_neighbors},
            )
        slow = "Neighbours fits a map for each number of neighbours"
        return wrong_method(model, "graph") or too_large(model, slow, "mdswidget.neighbors")

    @classmethod
    def is_listed(cls, model: Model) -> bool:
        return model.live.problem.method.uses_graph

    def build(self) -> None:
        self.sweep: Neighbourhoods | None = None
        choose = self.handler(lambda k: self.live.change(n_neighbors=k))
        self.chart = ChoiceChart("Neighbours", choose)
        self.unexplained = self.chart.curve("residual variance", GREEN)
        self.stress = self.chart.curve("stress", BLUE)
        self.zones = Lines(
            scales={"x": self.chart.across, "y": LinearScale(min=0, max=1)},
            colors=[GREY, ORANGE],
            stroke_width=0,
            fill="inside",
            fill_opacities=[0.25, 0.12],
        )
        key, self.words = Key(), Words()
        key.show(
            ("●", BLUE, "stress"),
            ("●", GREEN, "residual variance"),
            ("■", GREY, "graph in pieces"),
            ("■", ORANGE, "short cuts"),
        )
        side = [key, self.words, Switches(self.model, panel="neighbours")]
        self.view = beside([self.chart.chart(under=[self.zones])], side)

    def work_inputs(self) -> tuple[object, ...]:
        return self.model.dataset, replace(self.live.problem.settings, n_neighbors=None)

    def work(self) -> Work[Neighbourhoods]:
        self.sweep = Neighbourhoods(self.live.problem)
        return (yield from self.sweep.work())

    def view_inputs(self) -> tuple[object, ...]:
        return (self.live.problem,)

    def draw(self) -> None:
        done = self.result
        self.words.say(*(done.verdict, *done.notes) if done else (self.status,))
        if (sweep := self.sweep) is None:
            return
        curves = {
            curve: np.array([sweep.rows.get(k, {}).get(name, np.nan) for k in sweep.sizes])
            for curve, name in ((self.stress, "stress"), (self.unexplained, "residual_variance"))
        }
        self.chart.draw(np.array(sweep.sizes), curves, self.live.problem.n_neighbors)
        low, high = sweep.sizes[0], sweep.sizes[-1] + 1
        zones = [(low, sweep.least_connected or low), (sweep.first_shortcut or high, high)]
        corners = np.clip(zones, low, high)[:, [0, 1, 1, 0]] - 0.5
        plot(self.zones, corners, [[0, 0, 1, 1]] * 2)
