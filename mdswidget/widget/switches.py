"""The switches of the overlays, with their settings and buttons: in the tray, and beside panels."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ipywidgets import Button, Dropdown, HBox, IntSlider, ToggleButton, VBox, Widget

from mdswidget.cached import Cached
from mdswidget.layers.drawing import Action
from mdswidget.layers.layer import GROUPS, Layer, Unmet
from mdswidget.layers.overlays import LAYERS
from mdswidget.layers.settings import Choice, Count
from mdswidget.model import Model
from mdswidget.widget.layout import close_all, remark, reveal, styled


class Switch(HBox):
    """One overlay. If it does not apply, it is disabled and pointing at it shows why."""

    def __init__(self, model: Model, layer: Layer) -> None:
        super().__init__()
        self.model, self.layer = model, layer
        self.toggle = styled(ToggleButton(description=layer.title), "switch")
        self.toggle.observe(self._handler(self._toggled), "value")
        self._inputs: dict[str, Widget] = {}
        self._buttons: dict[str, Button] = {}
        self._actions: dict[str, Action] = {}
        self._reason = styled(HBox([remark()]), "reason")
        self._shown = Cached[None]()
        self._syncing = False
        styled(self, "overlay")

    def _handler(self, act: Callable[[Any], object]) -> Callable[[Any], None]:
        def handle(event: Any) -> None:
            if not self._syncing:
                with self.model.reporting():
                    act(event)

        return handle

    def _toggled(self, change: Any) -> None:
        self.model.overlay_set.turn(self.layer.name, change.new)
        self._shown.forget()

    def _set(self, key: str, change: Any) -> None:
        self.model.overlay_set.set(self.layer.name, **{key: change.new})

    def _input(self, key: str, setting: Count | Choice, value: Any) -> Widget:
        if key not in self._inputs:
            made = IntSlider(min=1) if isinstance(setting, Count) else Dropdown()
            made.description = setting.label
            made.observe(self._handler(partial(self._set, key)), "value")
            self._inputs[key] = made
        control, dataset = self._inputs[key], self.model.dataset
        if isinstance(setting, Count):
            control.max, control.value = max(1, setting.most(dataset)), value
            return control
        options = setting.options(dataset)
        listed = tuple((text, option) for option, text in options.items())
        if control.options != listed:
            control.options = listed
        control.index = list(options).index(value)
        return control

    def _button(self, action: Action) -> Button:
        label = action.label
        if label not in self._buttons:
            self._buttons[label] = Button(description=label, tooltip=action.tooltip)
            self._buttons[label].on_click(
                self._handler(lambda _: self._actions[label].run(self.model))
            )
        self._actions[label] = action
        self._buttons[label].disabled = not action.enabled
        return self._buttons[label]

    def _remedied(self, remedy: Action, model: Model) -> None:
        remedy.run(model)
        model.overlay_set.turn(self.layer.name, True)

    def _explanation(self, unmet: Unmet) -> Widget:
        text, remedy = self._reason.children[0], unmet.remedy
        text.value, self._reason.children = unmet.reason, (text,)
        if remedy is not None:
            run = partial(self._remedied, remedy)
            self._reason.children += (self._button(Action(remedy.label, remedy.tooltip, run)),)
        return self._reason

    def sync(self, on: bool, actions: tuple[Action, ...]) -> None:
        ready = self.model.live.has_map
        inputs = self.model.overlay_set.inputs, on, actions, ready
        self._syncing = True
        try:
            self._shown.get(inputs, partial(self._show, on, actions, ready))
        finally:
            self._syncing = False

    def _show(self, on: bool, actions: tuple[Action, ...], ready: bool) -> None:
        layer, toggle = self.layer, self.toggle
        settings, unmet = self.model.overlay_set.offer(layer.name)
        toggle.value, toggle.disabled = on, unmet is not None
        toggle.tooltip = unmet.reason if unmet else layer.hint
        beside = [self._explanation(unmet)] if unmet else []
        if on:
            offered = ((key, each) for key, each in layer.settings.items() if each.label)
            beside += [self._input(key, each, settings[key]) for key, each in offered]
            beside += [self._button(action) for action in actions]
            for action in () if ready else actions:
                self._buttons[action.label].disabled = True
        self.children = (toggle, *beside)

    def close(self) -> None:
        """Also what is not showing."""
        super().close()
        close_all([self._inputs, self._buttons, self._reason])


def _sync(model: Model, switches: list[Switch]) -> None:
    overlays = model.overlay_set
    names, drawings = overlays.names, {}
    try:
        drawings = overlays.drawings()
    except Exception as error:
        model.live.report(error)
    for switch in switches:
        drawing = drawings.get(switch.layer.name)
        switch.sync(switch.layer.name in names, tuple(drawing.actions) if drawing else ())


class Switches(HBox):
    """Those that belong beside a panel."""

    def __init__(self, model: Model, panel: str) -> None:
        switches = [Switch(model, layer) for layer in LAYERS.values() if layer.panel == panel]
        super().__init__(switches)
        styled(self, "row", "chips")

        def sync() -> None:
            if self.comm is not None:
                _sync(model, switches)

        sync()
        model.watch(sync)


class Tray:
    """All the switches, by group. They are made when it is first opened."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.button = ToggleButton(description="Overlays", tooltip="Draw more on the map")
        self.view = styled(VBox(), "tray")
        self.switches: dict[str, Switch] = {}
        self.button.observe(self._toggled, "value")
        self._sync()
        model.watch(self._sync)

    def _toggled(self, _: object) -> None:
        with self.model.reporting():
            if not self.switches:
                self.switches = {name: Switch(self.model, layer) for name, layer in LAYERS.items()}
                self.view.children = [self._row(group) for group in GROUPS]

    def _row(self, group: str) -> HBox:
        own = [switch for switch in self.switches.values() if switch.layer.group == group]
        return HBox([styled(remark(group), "group"), styled(HBox(own), "row", "chips")])

    def _sync(self) -> None:
        if self.button.comm is None:
            return
        count = len(self.model.overlay_set.names)
        self.button.description = f"Overlays ({count})" if count else "Overlays"
        reveal(self.view, self.button.value)
        if self.button.value:
            _sync(self.model, list(self.switches.values()))
