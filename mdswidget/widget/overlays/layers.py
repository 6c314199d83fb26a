"""The overlays that are on: their switches, and the layers of marks that they make."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ipywidgets import HBox, ToggleButton, VBox, Widget

from mdswidget.display.messages import Message
from mdswidget.errors import InputError, check_choice
from mdswidget.widget.focus import Focus
from mdswidget.widget.layout import remark, reveal, row, styled
from mdswidget.widget.overlays import OVERLAYS
from mdswidget.widget.overlays.overlay import Overlay
from mdswidget.widget.parts import Parts, Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer


class Layers:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.parts = Parts()
        self.button = ToggleButton(description="Overlays", tooltip="Draw more on the map")
        self.tray = styled(VBox(), "tray")
        self._wanted: list[str] = []
        self._built: dict[str, Overlay] = {}
        self._switches: list[tuple[str, ToggleButton]] = []
        self._slots: dict[str, HBox] = {}
        self._rows: dict[str, HBox] = {}
        self._offered: dict[str, tuple[object, bool]] = {}
        self._shown: object = None
        self._last_rest = -1
        self.button.observe(self._toggled, "value")

    def __getitem__(self, name: str) -> Overlay:
        if name not in self._built:
            self._built[name] = OVERLAYS[name](self.explorer)
        return self._built[name]

    def _circumstances(self) -> object:
        explorer = self.explorer
        given = Same(explorer.variables), Same(explorer.target)
        return explorer.live.problem, explorer.color, given

    def _offers(self, name: str) -> bool:
        """Remembered, since the answer may take a look at the data and is needed in each frame."""
        now = self._circumstances()
        if name not in self._offered or self._offered[name][0] != now:
            self._offered[name] = now, OVERLAYS[name].offered(self.explorer)
        return self._offered[name][1]

    @property
    def names(self) -> list[str]:
        """One that does not apply to a method is off until a method to which it does."""
        return [name for name in self._wanted if self._offers(name)]

    @property
    def widgets(self) -> list[Widget]:
        return [control for overlay in self._built.values() for control in overlay.controls]

    def choose(self, names: Any) -> None:
        names = [names] if isinstance(names, str) else list(names or ())
        for name in names:
            check_choice("overlay", name, OVERLAYS)
            if not self._offers(name):
                raise InputError(f"The overlay {name!r} does not apply to these data and method.")
        self._wanted = list(dict.fromkeys(names))

    def _toggled(self, _: object) -> None:
        with self.explorer.reporting():
            self._shown = None

    def _switched(self, name: str, change: Any) -> None:
        with self.explorer.reporting():
            if change.new != (name in self.names):
                self.turn(name, change.new)

    def turn(self, name: str, on: bool) -> None:
        self._wanted = [other for other in self._wanted if other != name] + [name] * on

    def switch(self, name: str) -> ToggleButton:
        """A new button for an overlay, which is hidden while that is not offered."""
        overlay, caption = OVERLAYS[name], getattr(OVERLAYS[name], "caption", "")
        tooltip = caption if isinstance(caption, str) else ""
        switch = ToggleButton(name in self.names, description=overlay.title, tooltip=tooltip)
        switch.observe(partial(self._switched, name), "value")
        reveal(switch, self._offers(name))
        self._switches.append((name, switch))
        return styled(switch, "switch")

    def _fill_tray(self) -> None:
        for name, overlay in OVERLAYS.items():
            self._slots[name] = HBox([self.switch(name)])
            if overlay.group not in self._rows:
                self._rows[overlay.group] = styled(row(), "chips")
            self._rows[overlay.group].children += (self._slots[name],)
        self.tray.children = [
            HBox([styled(remark(group), "group"), chips]) for group, chips in self._rows.items()
        ]

    def sync(self) -> None:
        names = self.names
        if self._shown == (shown := (names, self._circumstances())):
            return
        self._shown = shown
        reveal(self.tray, self.button.value)
        self.button.description = f"Overlays ({len(names)})" if names else "Overlays"
        if self.button.value and not self._slots:
            self._fill_tray()
        for name, switch in self._switches:
            switch.value = name in names
            reveal(switch, self._offers(name))
        for name, slot in self._slots.items():
            slot.children = (slot.children[0], *(self[name].controls if name in names else ()))
            reveal(slot, self._offers(name))
        offered = {OVERLAYS[name].group for name in self._slots if self._offers(name)}
        for group, line in zip(self._rows, self.tray.children, strict=True):
            reveal(line, group in offered)

    def click(self, layer: str, name: str, item: int) -> None:
        if layer in self.names and self.explorer.live.has_map:
            self[layer].version += 1
            self[layer].click(name, item)

    @property
    def busy(self) -> bool:
        return any(self[name].busy for name in self.names)

    def work(self, seconds: float) -> None:
        for name in self.names:
            self[name].pursue(seconds)

    def update(self, focus: Focus) -> None:
        live, names = self.explorer.live, self.names
        if live.settled:
            self._last_rest = live.revision
        for name in self.parts.values.keys() - names:
            self.parts.forget(name)
        watched = {
            "map": live.revision,
            "rest": self._last_rest,
            "epoch": live.epoch,
            "view": Same(live.state.view),
            "point": focus.point,
            "held": focus.held,
            "pair": focus.pair,
            "brush": focus.brush,
            "selection": Same(live.selected),
        }
        for name in names:
            overlay = self[name]
            key = (live.problem, overlay.version, *(watched[what] for what in overlay.watches))
            self.parts.keep(name, key, partial(_layer, overlay, focus))


def _layer(overlay: Overlay, focus: Focus) -> Message:
    marks = [mark.message() for mark in overlay.marks(focus)]
    sizes = overlay.sizes()
    return {
        "marks": marks,
        "sizes": None if sizes is None else sizes.astype(float),
        "caption": overlay.caption,
        "cloud": overlay.cloud(),
        "inCloud": overlay.in_cloud,
    }
