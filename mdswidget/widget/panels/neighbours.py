"""How many neighbours? Isomap's fit against k, between a broken graph and a short-circuited one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from bqplot import LinearScale, Lines
from ipywidgets import Button

from mdswidget.diagnostics.neighbourhoods import Neighbourhoods
from mdswidget.fitting import Problem
from mdswidget.widget.component import is_quick, stepped
from mdswidget.widget.layout import remark, row, styled
from mdswidget.widget.overlays.meaning.graph import ShortCuts
from mdswidget.widget.panels.charts import BLUE, GREEN, GREY, ORANGE, Chooser, Key, beside, plot
from mdswidget.widget.panels.panel import Panel, activity

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer


def _verdict(study: Neighbourhoods) -> str:
    least, first = study.least_connected or 0, study.first_shortcut
    words = [f"Below {least} neighbours the graph falls apart."] * (least > study.sizes[0])
    words.append(f"Short cuts appear at {first}." if first else "No short cut appears.")
    if study.best:
        words.append(f"The best sound fit is at {study.best}.")
    return " ".join((*words, *study.notes))


class NeighboursPanel(Panel):
    title = "Neighbours"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.study: Neighbourhoods | None = None
        self.chooser = Chooser("Neighbours", self.callback(self._choose))
        self.unexplained, self.stress = self.chooser.curve(GREEN), self.chooser.curve(BLUE)
        self.zones = Lines(
            scales={"x": self.chooser.across, "y": LinearScale(min=0, max=1)},
            colors=[GREY, ORANGE],
            stroke_width=0,
            fill="inside",
            fill_opacities=[0.25, 0.12],
        )
        key, self.remark = Key(), remark()
        key.show(
            ("●", BLUE, "stress"),
            ("●", GREEN, "residual variance"),
            ("■", GREY, "in pieces"),
            ("■", ORANGE, "short cuts"),
        )
        switches = map(explorer.layers.switch, ("graph", "path", "shortcuts", "original"))
        cut = Button(description="Cut flagged", tooltip="Cut every suspected short cut")
        cut.on_click(self.callback(self._cut))
        figure = self.chooser.chart(under=[self.zones])
        self.view = beside([figure], [key, self.remark, styled(row(*switches, cut), "chips")])

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return problem.method.uses_graph and problem.settings.radius is None and is_quick(problem)

    def _choose(self, k: int) -> None:
        self.live.change(n_neighbors=k)

    def _cut(self, _: Button) -> None:
        flagged = self.explorer.layers["shortcuts"]
        assert isinstance(flagged, ShortCuts)
        flagged.cut_all()

    def subject(self) -> object:
        return self.live.problem.dataset, replace(self.live.problem.settings, n_neighbors=None)

    def work(self) -> Iterator[object]:
        self.study = study = Neighbourhoods(self.live.problem)
        yield from stepped(study)

    def refresh(self) -> None:
        if (study := self.study) is None:
            return
        curves = {
            curve: np.array(
                [study.rows[k][name] if k in study.rows else np.nan for k in study.sizes]
            )
            for curve, name in ((self.stress, "stress"), (self.unexplained, "residual_variance"))
        }
        self.chooser.draw(np.array(study.sizes), curves, self.live.problem.n_neighbors)
        low, high = study.sizes[0], study.sizes[-1] + 1
        zones = [(low, study.least_connected or low), (study.first_shortcut or high, high)]
        corners = np.clip(zones, low, high)[:, [0, 1, 1, 0]] - 0.5
        plot(self.zones, corners, [[0, 0, 1, 1]] * 2)
        self.remark.value = activity(study) or _verdict(study)
