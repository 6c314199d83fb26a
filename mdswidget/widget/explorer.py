"""The widget: a model, and the screen around it."""

from typing import Any

from ipywidgets import VBox

from mdswidget.api import prepare
from mdswidget.fitting import Problem
from mdswidget.model import Model
from mdswidget.model.observed import Derived
from mdswidget.widget import messages
from mdswidget.widget.canvas import Canvas
from mdswidget.widget.controls import Controls
from mdswidget.widget.layout import close_all, row, styled
from mdswidget.widget.loop import FrameLoop
from mdswidget.widget.overlays.layers import Layers
from mdswidget.widget.panels.tabs import Tabs


class Explorer(Model, VBox):
    """A map to pull about, with its Shepard diagram. Made by `explore`."""

    overlays = Derived(lambda self: self.layers.names, lambda self, on: self.layers.choose(on))
    panel = Derived(lambda self: self.panels.name, lambda self, name: self.panels.choose(name))

    def __init__(self, problem: Problem, unit: str = "") -> None:
        self.unit = unit
        """Of the dissimilarities, such as "km"."""
        self.layers, self.panels = Layers(self), Tabs(self)
        super().__init__(problem)
        self._colored_by = self.color
        self.canvas = Canvas(messages.scene(problem.dataset, self.color))
        self.loop = FrameLoop(self, unit)
        self.controls = Controls(self, self.loop.push)
        self.tab_bar = styled(row(self.panels.bar, styled(self.layers.button, "right")), "tabs")
        self.children = [
            *self.controls.rows,
            self.canvas,
            self.tab_bar,
            self.layers.tray,
            self.panels.body,
        ]
        styled(self, "explorer")
        self._announce()

    def __repr__(self) -> str:
        problem = self.live.problem
        return f"<Explorer: {problem.method.title} of {problem.dataset.description}>"

    def _announce(self) -> None:
        if self.comm is not None:
            if self._colored_by != self.color:
                self._colored_by = self.color
                scene = messages.scene(self.live.problem.dataset, self.color)
                self.canvas.scene = messages.pack(scene)
            self.controls.sync()
            self.layers.sync()
            self.panels.sync()
            self.loop.wake()
        super()._announce()

    def close(self) -> None:
        """Take the widget off the page and free it. Its map can still be read."""
        if self.comm is not None:
            held = [self.children, self.layout, self.layers.widgets, self.panels.widgets]
            super().close()
            close_all(held)


def explore(data: Any, method: str = "metric", **options: Any) -> Explorer:
    """A live map of `data`, with the options of `fit`.

    Drag a point, and watch the others, the Shepard diagram and the stress answer.
    """
    problem = prepare(data, method=method, **options)
    given_as_pairs = problem.dataset.kind == "distances"
    unit = getattr(data, "attrs", {}).get("unit", "") if given_as_pairs else ""
    return Explorer(problem, str(unit))
