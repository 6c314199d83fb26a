"""The row of tabs, and the one panel that is open."""

from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

from ipywidgets import HBox, ToggleButton, VBox, Widget

from mdswidget.errors import InputError, check_choice
from mdswidget.widget.layout import reveal
from mdswidget.widget.panels import PANELS
from mdswidget.widget.panels.panel import Panel

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

# bqplot redrawn in every frame would slow the map by a third.
_REFRESH_SECONDS = 0.2


class Tabs:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.name: str | None = next(iter(PANELS))
        self._built: dict[str, Panel] = {}
        self._tabs = {name: ToggleButton(description=tab.title) for name, tab in PANELS.items()}
        for name, tab in self._tabs.items():
            tab.observe(partial(self._pressed, name), "value")
        self.bar = HBox(list(self._tabs.values()), layout={"flex_flow": "row wrap"})
        self.body = VBox()
        self._shown: object = None
        self._drawn: object = None
        self._drawn_at = 0.0

    def __getitem__(self, name: str) -> Panel:
        if name not in self._built:
            self._built[name] = PANELS[name](self.explorer)
        return self._built[name]

    @property
    def widgets(self) -> list[Widget]:
        return [panel.view for panel in self._built.values()]

    def choose(self, name: str | None) -> None:
        check_choice("panel", name, (*PANELS, None))
        if name is not None and not PANELS[name].applies(self.explorer.live.problem):
            raise InputError(f"The panel {name!r} does not apply to these data and method.")
        self.name = name

    def _pressed(self, name: str, change: Any) -> None:
        """Pressing the open tab closes it."""
        with self.explorer.reporting():
            if change.new != (name == self.name):
                self.name = name if change.new else None

    def sync(self) -> None:
        problem = self.explorer.live.problem
        if self.name is not None and not PANELS[self.name].applies(problem):
            self.name = next(iter(PANELS))
        if self._shown == (self.name, problem):
            return
        self._shown = self.name, problem
        for name, tab in self._tabs.items():
            tab.value = name == self.name
            reveal(tab, PANELS[name].applies(problem))
        self.body.children = () if self.name is None else (self[self.name].view,)

    @property
    def busy(self) -> bool:
        return self.name is not None and self[self.name].busy

    def work(self, seconds: float) -> None:
        if self.name is not None:
            self[self.name].pursue(seconds)

    def _showing(self) -> object:
        panel = self[self.name] if self.name else None
        return panel and (panel, panel.version, panel.showing())

    def refresh_due(self) -> float | None:
        """In how many seconds the panel is to be drawn again; None if it is up to date."""
        if self.name is None or not self.explorer.live.has_map or self._showing() == self._drawn:
            return None
        live = self.explorer.live
        # A large map that is being dragged needs the page to itself.
        crowded = live.held is not None and live.problem.dataset.n > 1_000
        return max(0.0, self._drawn_at + _REFRESH_SECONDS * (1 + 2 * crowded) - monotonic())

    def update(self) -> None:
        if self.name is not None and self.refresh_due() == 0:
            self._drawn, self._drawn_at = self._showing(), monotonic()
            self[self.name].refresh()
