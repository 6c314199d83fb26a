"""The menus, sliders and buttons above the plots."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import Button, Dropdown, HBox, IntSlider

from mdswidget.fitting import METHODS, Problem, offered_methods
from mdswidget.model import Model
from mdswidget.model.state import view_along
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.parts import Same

# The sliders reach further when code has set a higher value.
_SLIDER_ENDS = {"n_components": 10, "n_neighbors": 40, "perplexity": 100}
# A dropdown takes None for no choice at all.
_NONE = ()


def _offer(menu: Dropdown, choices: list[tuple[str, Any]], value: Any) -> None:
    options = tuple((title, _NONE if choice is None else choice) for title, choice in choices)
    if tuple(menu.options) != options:
        menu.options = options
    menu.value = _NONE if value is None else value


class Controls:
    def __init__(self, model: Model, answer: Callable[[], None]) -> None:
        self.model, self.live, self._answer = model, model.live, answer
        live = self.live
        self._shown: object = None
        self._syncing = False
        self.settings = {
            "method": Dropdown(description="Method"),
            "n_components": IntSlider(min=1, description="Dimensions"),
            "n_neighbors": IntSlider(min=1, description="Neighbours"),
            # Not a which sends back its value with a rounding error when it is drawn.
            "perplexity": IntSlider(min=1, description="Perplexity"),
            "metric": Dropdown(description="Metric"),
            "scale": Dropdown(description="Scale"),
        }
        for name, control in self.settings.items():
            self._watch(control, lambda value, name=name: live.change(name, **{name: value}))
        self.color = Dropdown(description="Colour")
        self._watch(self.color, lambda name: setattr(model, "color", name))
        self.axes = [Dropdown(description=name) for name in ("Across", "Up", "Depth")]
        for place, menu in enumerate(self.axes):
            self._watch(menu, lambda axis, place=place: self._show_axis(place, axis))

        self.play = self._button("Pause", "Stop or start the descent", self._toggle_pause)
        self.step = self._button("Step", "Take one step downhill", model.exercises.step)
        self.shuffle = self._button("Shuffle", "Start from a random map", live.shuffle)
        self.undo = self._button("Undo", "Take back the last change", live.undo)
        reset = self._button("Reset", "Back to the fitted map, with no pins", live.reset)
        buttons = HBox([styled(self.play, "play"), self.step, self.shuffle, self.undo, reset])
        *fitting, metric, scale = self.settings.values()
        self.rows = [
            row(*fitting, styled(buttons, "right")),
            row(metric, scale, self.color, *self.axes),
        ]
        model.watch(self.sync)

    def _watch(self, control: Any, act: Callable[..., None]) -> None:
        def changed(change: Any) -> None:
            if not self._syncing:
                with self.model.reporting():
                    # A refused value must go back to what it was.
                    self._shown = None
                    act(None if change.new == _NONE else change.new)
                    self._answer()

        control.observe(changed, "value")

    def _button(self, name: str, tooltip: str, act: Callable[[], None]) -> Button:
        def clicked(_: Button) -> None:
            with self.model.reporting():
                act()

        button = Button(description=name, tooltip=tooltip)
        button.on_click(clicked)
        return button

    def _toggle_pause(self) -> None:
        self.live.pause(not self.live.paused)

    def _nearest_axes(self) -> list[int]:
        """The different axes that point most nearly across, up and out."""
        view = np.abs(self.live.state.view)
        axes: list[int] = []
        for direction in view.T:
            axes.append(next(int(a) for a in np.argsort(-direction) if a not in axes))
        return axes

    def _show_axis(self, place: int, axis: int) -> None:
        axes = self._nearest_axes()
        if axis in axes:
            axes[axes.index(axis)] = axes[place]
        axes[place] = axis
        self.live.look(view_along(len(self.live.state.view), tuple(axes)))

    def sync(self) -> None:
        live, color = self.live, self.model.color
        shown = (live.problem, Same(live.state.view), live.paused, bool(live.history), color)
        if self._shown == shown:
            return
        self._shown, self._syncing = shown, True
        try:
            self._sync_fitting(live.problem)
            self._sync_data(live.problem)
            self._sync_axes()
        finally:
            self._syncing = False

    def _sync_fitting(self, problem: Problem) -> None:
        live, method = self.live, problem.method
        methods = [(METHODS[name].title, name) for name in offered_methods(problem.dataset)]
        _offer(self.settings["method"], methods, problem.settings.method)
        for name, end in _SLIDER_ENDS.items():
            slider, value = self.settings[name], round(getattr(problem.settings, name))
            slider.max = max(value, min(end, len(problem.rows) - 1))
            slider.value = value
        reveal(self.settings["n_neighbors"], method.uses_graph)
        reveal(self.settings["perplexity"], "perplexity" in method.options)
        self.play.description = "Play" if live.paused else "Pause"
        self.play.disabled = not (method.iterative or live.paused)
        self.step.disabled = self.shuffle.disabled = not method.iterative
        self.undo.disabled = not live.history

    def _sync_data(self, problem: Problem) -> None:
        dataset = problem.dataset
        for name, choices in (("metric", dataset.metrics), ("scale", dataset.scales)):
            menu, value = self.settings[name], getattr(dataset, name)
            titled = [(_title(choice), choice) for choice in dict.fromkeys([*choices, value])]
            _offer(menu, titled, value)
            reveal(menu, len(titled) > 1)
        colors = [(_title(name), name) for name in (None, *dataset.colors)]
        _offer(self.color, colors, self.model.color)
        reveal(self.color, dataset.colors)

    def _sync_axes(self) -> None:
        k = len(self.live.state.view)
        for menu, needed in zip(self.axes, (3, 3, 4), strict=True):
            reveal(menu, k >= needed)
        if k > 2:
            for menu, axis in zip(self.axes, self._nearest_axes(), strict=True):
                _offer(menu, [(str(a + 1), a) for a in range(k)], axis)


def _title(choice: Any) -> str:
    return "none" if choice is None else getattr(choice, "__name__", str(choice))
