"""The overlays that are on: their switches, and the layers of marks that they make."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ipywidgets import HBox, ToggleButton, Widget

from mdswidget.errors import InputError, check_choice
from mdswidget.widget.focus import Focus
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.messages import Message
from mdswidget.widget.overlays import OVERLAYS
from mdswidget.widget.overlays.overlay import Overlay
from mdswidget.widget.parts import Parts, Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer


class Layers:
    def __init__(self, explorer: "Explorer") -> None:
        self.explorer = explorer
        self.parts = Parts()
        self.button = ToggleButton(description="Overlays", tooltip="Draw more on the map")
        self.tray = styled(row(), "tray")
        self._wanted: list[str] = []
        self._built: dict[str, Overlay] = {}
        self._switches: dict[str, tuple[ToggleButton, HBox]] = {}
        self._shown: object = None
        self._last_rest = -1
        self.button.observe(self._toggled, "value")

    def __getitem__(self, name: str) -> Overlay:
        if name not in self._built:
            self._built[name] = OVERLAYS[name](self.explorer)
        return self._built[name]

    @property
    def names(self) -> list[str]:
        """One that does not apply to a method is off until a method to which it does."""
        return [name for name in self._wanted if OVERLAYS[name].applies(self.explorer.live.problem)]

    @property
    def widgets(self) -> list[Widget]:
        return [control for overlay in self._built.values() for control in overlay.controls]

    def choose(self, names: Any) -> None:
        names = [names] if isinstance(names, str) else list(names or ())
        for name in names:
            check_choice("overlay", name, OVERLAYS)
            if not OVERLAYS[name].applies(self.explorer.live.problem):
                raise InputError(f"The overlay {name!r} does not apply to these data and method.")
        self._wanted = list(dict.fromkeys(names))

    def _toggled(self, _: object) -> None:
        with self.explorer.reporting():
            self._shown = None

    def _switched(self, name: str, change: Any) -> None:
        with self.explorer.reporting():
            if change.new != (name in self.names):
                self._wanted = [other for other in self._wanted if other != name]
                self._wanted += [name] * change.new

    def sync(self) -> None:
        names, problem = self.names, self.explorer.live.problem
        if self._shown == (names, problem):
            return
        self._shown = names, problem
        reveal(self.tray, self.button.value)
        if not self.button.value:
            return
        for name, overlay in OVERLAYS.items():
            if name not in self._switches:
                switch = ToggleButton(description=overlay.title)
                switch.observe(partial(self._switched, name), "value")
                self._switches[name] = switch, HBox([switch])
                self.tray.children += (self._switches[name][1],)
            switch, box = self._switches[name]
            switch.value = name in names
            box.children = (switch, *(self[name].controls if name in names else ()))
            reveal(box, overlay.applies(problem))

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
    }
