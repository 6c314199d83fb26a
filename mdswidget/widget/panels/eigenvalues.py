"""The eigenvalues of a classical fit (PCoA, PCA or Isomap), beside its scree plot."""

from typing import Any

import numpy as np
from bqplot import Bars, LinearScale
from ipywidgets import ToggleButton

from mdswidget.arrays import Floats
from mdswidget.diagnostics.scree import Scree
from mdswidget.diagnostics.spectrum import spectrum
from mdswidget.fitting import Problem
from mdswidget.layers.words import length_text
from mdswidget.widget.layout import reveal, styled
from mdswidget.widget.panels.charts import BLUE, ORANGE, axis, chart, plot
from mdswidget.widget.panels.panel import Panel

# Every eigenvalue is found in one go, which beyond this would keep the pointer waiting.
_MOST_DECOMPOSED = 1_000
_MOST_OF_A_SIGN = 15


class EigenvalueChart:
    def __init__(self, panel: Panel[Any]) -> None:
        self.live = panel.live
        self._values: Floats | None = None
        self._axes = 0
        self._constant = 0.0
        self._across = across = LinearScale(min=0, max=1, allow_padding=False)
        self._up = up = LinearScale(min=0, max=1)
        self.bars = Bars(scales={"x": across, "y": up}, padding=0.2, stroke="transparent")
        self.bars.on_element_click(panel.handler(self._clicked))
        self._title = axis(across, tick_format="d")
        self._shares = axis(up, side="left", tick_format=".0%")
        margin = {"top": 10, "bottom": 36, "left": 44, "right": 4}
        self.chart = chart([self.bars], [self._title, self._shares], fig_margin=margin)
        self.switch = styled(ToggleButton(description="Cailliez's correction"), "switch")
        self.switch.tooltip = "Add the least constant that leaves no eigenvalue negative"
        panel.watched(self.switch, lambda on: self.live.change(cailliez=on))

    def _clicked(self, _: Bars, event: Any) -> None:
        if (index := event["data"]["index"]) < self._axes:
            self.live.change(n_components=index + 1)

    def measure(self, problem: Problem) -> None:
        narrow = problem.by_components and problem.dataset.features.shape[1] <= 100
        quick = narrow or len(problem.rows) <= _MOST_DECOMPOSED
        self._values = spectrum(problem) if quick and problem.method.has_eigenvalues else None
        self._constant = problem.added_constant

    def draw(self, study: Scree) -> str:
        """Returns a sentence on the negative eigenvalues, if there is one to say."""
        problem = self.live.problem
        correctable = "cailliez" in problem.method.options and not problem.by_components
        reveal(self.chart, problem.method.has_eigenvalues)
        reveal(self.switch, correctable and len(problem.rows) <= _MOST_DECOMPOSED)
        self.switch.value = problem.settings.cailliez
        values = study.columns.get("eigenvalue") if self._values is None else self._values
        if values is None or not values[0] > 0:
            return ""
        positive, negative = values[values > 0], values[values < 0]
        shown = np.append(positive[:_MOST_OF_A_SIGN], negative[-_MOST_OF_A_SIGN:]) / values[0]
        self._axes = min(len(positive), _MOST_OF_A_SIGN)
        self._across.min, self._across.max = 0.4, len(shown) + 0.6
        self._up.min = min(0, 1.1 * shown[-1])
        self._shares.tick_values = np.arange(np.ceil(4 * self._up.min), 5) / 4
        self._title.tick_values = np.arange(1, self._axes + 1, 1 + len(shown) // 12)
        with self.bars.hold_sync():
            plot(self.bars, 1 + np.arange(len(shown)), shown)
            self.bars.colors = [BLUE if value > 0 else ORANGE for value in shown]
        some = "Leading" if self._values is None else "Largest"
        whole = self._values is not None and len(shown) == len(positive) + len(negative)
        self._title.label = (
            f"{'Eigenvalues' if whole else f'{some} eigenvalues'}, against the first"
        )
        if self._constant:
            return f"Cailliez's constant is {length_text(self._constant)}."
        if not len(negative):
            return ""
        return (
            f"Negative eigenvalues reach {-shown[-1]:.1%} of the first: no flat space fits exactly."
        )
