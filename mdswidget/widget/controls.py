"""The menus, sliders and buttons above the plots."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Button, Dropdown, FloatText, HBox, IntSlider

from mdswidget.cached import Cached
from mdswidget.data import Dataset
from mdswidget.data.features.metrics import properties_of
from mdswidget.data.features.scaling import scale_title
from mdswidget.fitting import METHODS, Problem
from mdswidget.layers.encoding import SYMBOLS, categorical
from mdswidget.model import Model
from mdswidget.model.state import view_along
from mdswidget.options import checked
from mdswidget.widget.layout import reveal, row, styled

# The sliders reach further when code has set a higher value.
_SLIDER_ENDS = {"n_components": 10, "n_neighbors": 40, "perplexity": 100}
# A dropdown takes None for no choice at all.
_NONE = ()
_TIPS = {
    "Pause": "Stop the descent",
    "Play": "Let the solver go on",
    "Step": "Take one step downhill",
    "Shuffle": "Start from a random map",
    "Undo": "Take back the last change",
    "Reset": "Back to the fitted map, with no pins and nothing left out",
    "Use neighbours": "Join each object to its nearest, in place of all within the radius",
}


def _offer(menu: Dropdown, choices: list[tuple[str, Any]], value: Any) -> None:
    options = tuple((title, _NONE if choice is None else choice) for title, choice in choices)
    if tuple(menu.options) != options:
        menu.options = options
    menu.value = _NONE if value is None else value


def _disable(button: Button, reason: str | None) -> None:
    button.disabled, button.tooltip = bool(reason), reason or _TIPS[button.description]


def _has_few_values(dataset: Dataset, name: Any) -> bool:
    variable = dataset.variables[name]
    if len(np.unique(variable.values[:1_000])) > len(SYMBOLS) + 1:
        return False
    return 1 < len(categorical(variable).levels or ()) <= len(SYMBOLS)


class Controls:
    """`answer` is called after a control has changed the model, to show the result at once."""

    def __init__(self, model: Model, answer: Callable[[], None]) -> None:
        self._model, self._live, self._answer = model, model.live, answer
        live = model.live
        self._shown = Cached[None]()
        self._shapes = Cached[list[Any]]()
        self._syncing = False
        self.settings = {
            "method": Dropdown(description="Method"),
            "n_components": IntSlider(min=1, description="Dimensions"),
            "n_neighbors": IntSlider(min=1, description="Neighbours"),
            "radius": FloatText(description="Radius"),
            # Not a FloatSlider, which sends back its value with a rounding error when it is drawn.
            "perplexity": IntSlider(min=1, description="Perplexity"),
            "metric": Dropdown(description="Metric"),
            "scale": Dropdown(description="Scale"),
        }
        for name, control in self.settings.items():
            self._watch(control, partial(self._change, name))
        titles = {"color": "Colour", "shape": "Shape", "size": "Size"}
        self.roles = {role: Dropdown(description=title) for role, title in titles.items()}
        for role, menu in self.roles.items():
            self._watch(menu, partial(setattr, model, role))
        self.axes = [Dropdown(description=name) for name in ("Across", "Up", "Depth")]
        for place, menu in enumerate(self.axes):
            self._watch(menu, partial(self._show_axis, place))

        self.play = styled(self._button("Pause", lambda: live.pause(not live.paused)), "play")
        self.step = self._button("Step", model.exercises.step)
        self.shuffle = self._button("Shuffle", live.shuffle)
        self.undo = self._button("Undo", live.undo)
        self.no_radius = self._button("Use neighbours", lambda: live.change(radius=None))
        buttons = [self.play, self.step, self.shuffle, self.undo, self._button("Reset", live.reset)]
        *fitting, metric, scale = self.settings.values()
        self.rows = [
            row(*fitting, self.no_radius, styled(HBox(buttons), "right")),
            row(metric, scale, *self.roles.values(), *self.axes),
        ]
        model.watch(self._sync)

    def _watch(self, control: Any, act: Callable[..., None]) -> None:
        def changed(change: Any) -> None:
            if not self._syncing:
                with self._model.reporting():
                    # A refused value must go back to what it was.
                    self._shown.forget()
                    act(None if change.new == _NONE else change.new)
                    self._answer()

        control.observe(changed, "value")

    def _button(self, name: str, act: Callable[[], None]) -> Button:
        def clicked(_: Button) -> None:
            with self._model.reporting():
                act()

        button = Button(description=name, tooltip=_TIPS[name])
        button.on_click(clicked)
        return button

    def _change(self, name: str, value: Any) -> None:
        self._live.change(name, **checked({name: value}))

    def _nearest_axes(self) -> list[int]:
        """The different axes that point most nearly across, up and out."""
        view = np.abs(self._live.state.view)
        axes: list[int] = []
        for direction in view.T:
            axes.append(next(int(a) for a in np.argsort(-direction) if a not in axes))
        return axes

    def _show_axis(self, place: int, axis: int) -> None:
        axes = self._nearest_axes()
        if axis in axes:
            axes[axes.index(axis)] = axes[place]
        axes[place] = axis
        self._live.look(view_along(len(self._live.state.view), tuple(axes)))

    def _sync(self) -> None:
        live, state = self._live, self._live.state
        motion = (live.paused, live.halted, state.pending == "fit", bool(live.history))
        inputs = (live.problem, state.view, state.outside, self._model.appearance, motion)
        self._shown.get(inputs, self._show)

    def _show(self) -> None:
        self._syncing = True
        try:
            self._show_fitting(self._live.problem)
            self._show_buttons()
            self._show_measure(self._model.dataset)
            self._show_roles(self._model.dataset)
            self._show_axes()
        finally:
            self._syncing = False

    def _show_fitting(self, problem: Problem) -> None:
        settings, used, outside = problem.settings, problem.method.options, self._live.state.outside
        # Those that don't apply come last, out of the way of the arrow keys. Choosing one says why.
        refused = {name for name, method in METHODS.items() if method.refusal(problem.dataset)}
        methods: list[tuple[str, Any]] = [(outside, None)] if outside else []
        for name in sorted(METHODS, key=refused.__contains__):
            methods.append(
                (METHODS[name].title + " (not for these data)" * (name in refused), name)
            )
        _offer(self.settings["method"], methods, None if outside else settings.method)
        for name, end in _SLIDER_ENDS.items():
            slider, value = self.settings[name], round(getattr(settings, name))
            slider.max = max(value, min(end, len(problem.rows) - 1))
            slider.value = value
        by_radius = "radius" in used and settings.radius is not None
        self.settings["radius"].value = settings.radius or 0.0
        reveal(self.settings["radius"], by_radius)
        reveal(self.no_radius, by_radius)
        reveal(self.settings["n_neighbors"], "n_neighbors" in used and not by_radius)
        reveal(self.settings["perplexity"], "perplexity" in used and not outside)

    def _show_buttons(self) -> None:
        live = self._live
        no_descent = live.problem.method.why_not("descent")
        self.play.description = "Play" if live.paused else "Pause"
        _disable(self.play, None if live.paused or live.state.pending == "fit" else no_descent)
        _disable(self.step, no_descent)
        _disable(self.shuffle, no_descent)
        _disable(self.undo, None if live.history else "There is nothing to undo")

    def _show_measure(self, dataset: Dataset) -> None:
        for name, choices, title in (
            ("metric", dataset.metrics, lambda metric: metric and properties_of(metric).title),
            ("scale", dataset.scales, scale_title),
        ):
            menu, value = self.settings[name], getattr(dataset, name)
            titled = [(str(title(choice)), choice) for choice in dict.fromkeys([*choices, value])]
            _offer(menu, titled, value)
            reveal(menu, dataset.kind == "features" and len(titled) > 1)

    def _show_roles(self, dataset: Dataset) -> None:
        """A menu shows once it has something to offer besides what the colours already say."""
        model, names = self._model, dataset.offered_variables
        shapes = self._shapes.get(
            tuple(dataset.variables.values()),
            lambda: [name for name in names if _has_few_values(dataset, name)],
        )
        sizes = [name for name in names if dataset.variables[name].is_numeric]
        shown = {"color": names, "shape": len(names) > 1 and shapes, "size": False}
        for role, offered in (("color", names), ("shape", shapes), ("size", sizes)):
            menu, value = self.roles[role], getattr(model, role)
            choices = dict.fromkeys([None, *offered, value])
            _offer(menu, [("none" if name is None else str(name), name) for name in choices], value)
            reveal(
                menu, shown[role] or value is not None or (role in model.origin.traits and offered)
            )

    def _show_axes(self) -> None:
        k = len(self._live.state.view)
        for menu, needed in zip(self.axes, (3, 3, 4), strict=True):
            reveal(menu, k >= needed)
        if k > 2:
            for menu, axis in zip(self.axes, self._nearest_axes(), strict=True):
                _offer(menu, [(str(a + 1), a) for a in range(k)], axis)
