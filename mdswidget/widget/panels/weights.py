"""What matters? A weight for each feature, learned from dragged points or set by its bar."""

from ipywidgets import VBox
from traitlets import List, Unicode

from mdswidget.model import Model
from mdswidget.widget.channel import Channel
from mdswidget.widget.layout import row
from mdswidget.widget.panels.panel import Obstacle, Panel
from mdswidget.widget.panels.text import Words

_LEAST_PINS, _MOST_BARS = 3, 5_000


class WeightBars(Channel):
    """Drawn by js/src/panels/weight_bars.ts, which sets `weights` as a bar is dragged."""

    kind = Unicode("weight_bars").tag(sync=True)
    names = List(Unicode()).tag(sync=True)
    weights = List[float]().tag(sync=True)


class WeightsPanel(Panel[None]):
    title, place = "Weights", 80
    question = "Which features matter? Weight them, or teach the map by dragging points."

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        dataset = model.dataset
        if dataset.features is None:
            return Obstacle("These data are dissimilarities, so there are no features to weight.")
        if dataset.metric != "euclidean":
            reason = "Features can be weighted only under the Euclidean metric."
            if "euclidean" not in dataset.metrics:
                return Obstacle(reason)
            return Obstacle(reason, "Use the Euclidean metric", {"metric": "euclidean"})
        if (count := dataset.features.shape[1]) > _MOST_BARS:
            return Obstacle(
                f"There are bars for up to {_MOST_BARS:,} features, not {count:,}. From code, use "
                "w.learn_weights() and w.feature_weights."
            )
        return None

    @classmethod
    def is_listed(cls, model: Model) -> bool:
        state = model.live.state
        taught = len(state.pinned) >= _LEAST_PINS or state.feature_weights is not None
        return taught and model.dataset.features is not None

    def build(self) -> None:
        self._names = list(self.model.dataset.feature_names or ())
        self.bars = WeightBars(
            "panels.js", names=list(map(str, self._names)), weights=self._weights
        )
        self.bars.observe(self.handler(self._dragged), "weights")
        self.learn = self.button(
            "Learn",
            "Find the weights that best explain where the pinned points are, and fit again",
            self.live.learn_weights,
        )
        self.equal = self.button(
            "Equal weights",
            "Give every feature the weight 1",
            lambda: self.live.change(feature_weights=None),
        )
        self.words = Words()
        self.view = VBox([row(self.learn, self.equal, self.words), self.bars])

    @property
    def _weights(self) -> list[float]:
        return list(self.live.state.feature_weights or [1.0] * len(self._names))

    def _dragged(self, _: object) -> None:
        weights = dict(zip(self._names, self.bars.weights, strict=True))
        self.live.change("feature_weights", feature_weights=weights)

    def view_inputs(self) -> tuple[object, ...]:
        return self.live.state.feature_weights, len(self.live.state.pinned)

    def draw(self) -> None:
        pins = len(self.live.state.pinned)
        self.bars.weights = self._weights
        self.learn.disabled = pins < _LEAST_PINS
        self.equal.disabled = self.live.state.feature_weights is None
        self.words.say(
            f"Learn finds the weights that explain where the {pins:,} pinned points are."
            if pins >= _LEAST_PINS
            else f"Drag a bar. Or drag {_LEAST_PINS} or more points (a dozen is better) to where "
            "they belong, and press Learn."
        )
