"""The row of tabs, and the one panel that is open."""

from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from time import monotonic
from typing import Any

from ipywidgets import Button, HBox, ToggleButton, VBox, Widget

from mdswidget.cached import Cached
from mdswidget.errors import InputError, check_choice
from mdswidget.model import Model
from mdswidget.widget import panels
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.panels.panel import Obstacle, Panel
from mdswidget.widget.panels.text import Words

# bqplot redrawn in every frame would slow the map by a third.
_REFRESH_SECONDS = 0.2
_MOST_DRAGGED_FREELY = 1_000


def _find_panels() -> dict[str, type[Panel[Any]]]:
    for module in iter_modules(panels.__path__):
        import_module(f"{panels.__name__}.{module.name}")
    found = sorted(Panel.__subclasses__(), key=lambda panel: panel.place)
    return {panel.__module__.rpartition(".")[2]: panel for panel in found}


PANELS = _find_panels()


class Tabs:
    """Follows `model.panel`, which only ever names a panel that applies.

    The tab of one that does not is dimmed, and shows the reason and the remedy in its place.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.live = model, model.live
        self._built: dict[str, Panel[Any]] = {}
        self._waiting: str | None = None
        """The tab that is open while its panel is disabled."""
        self._run_anyway: set[str] = set()
        self._shown: Cached[None] = Cached()
        self._drawn_at = 0.0
        self._tabs = {name: ToggleButton(description=tab.title) for name, tab in PANELS.items()}
        for name, tab in self._tabs.items():
            tab.observe(partial(self._pressed, name), "value")
        self._listed: set[str] = set()
        self._more = Button(description="More", tooltip="Show the tabs of all panels")
        self._more.on_click(self._list_all)
        self._reason, self._remedy = Words(), Button()
        self._remedy.on_click(self._enable)
        self._notice = styled(row(self._reason, self._remedy), "notice")
        self.bar = styled(HBox([*self._tabs.values(), self._more]), "panel-tabs")
        self.body = styled(VBox(), "panel")
        model.watch(self.sync)
        self.sync()

    def __getitem__(self, name: str) -> Panel[Any]:
        if name not in self._built:
            self._built[name] = PANELS[name](self.model)
        return self._built[name]

    @property
    def widgets(self) -> list[Widget]:
        """Those that may be off the page, and must be closed all the same."""
        return [self._notice, *(panel.view for panel in self._built.values())]

    def _obstacle(self, name: str) -> Obstacle | None:
        obstacle = PANELS[name].obstacle(self.model)
        waived = obstacle and obstacle.remedy and not obstacle.changes and name in self._run_anyway
        return None if waived else obstacle

    def check(self, name: str | None) -> None:
        """Raise `InputError`, with the reason, unless this panel can be opened."""
        check_choice("panel", name, (*PANELS, None))
        if name is not None and (obstacle := self._obstacle(name)):
            raise InputError(f"The panel {name!r} is disabled. {obstacle.reason}")

    def _pressed(self, name: str, change: Any) -> None:
        """Pressing the open tab closes it."""
        with self.model.reporting():
            if change.new != (name == (self.model.panel or self._waiting)):
                self._choose(name if change.new else None)

    def _choose(self, name: str | None) -> None:
        self._waiting = name if name and self._obstacle(name) else None
        if self.model.panel != (applicable := None if self._waiting else name):
            self.model.panel = applicable

    def _list_all(self, _: Button) -> None:
        with self.model.reporting():
            self._listed.update(PANELS)

    def _enable(self, _: Button) -> None:
        with self.model.reporting():
            if self._waiting and (obstacle := self._obstacle(self._waiting)):
                if obstacle.changes:
                    self.live.change(**obstacle.changes)
                else:
                    self._run_anyway.add(self._waiting)

    def sync(self) -> None:
        model, name = self.model, self.model.panel or self._waiting
        obstacles = {tab: self._obstacle(tab) for tab in self._tabs}
        self._choose(name)
        # A tab that has once been shown stays, so that the others keep their places.
        self._listed.update(tab for tab in obstacles if tab == name or PANELS[tab].is_listed(model))
        self._shown.get((name, obstacles, len(self._listed)), partial(self._show, name, obstacles))

    def _show(self, name: str | None, obstacles: dict[str, Obstacle | None]) -> None:
        for other, tab in self._tabs.items():
            obstacle = obstacles[other]
            tab.value = other == name
            tab.tooltip = obstacle.reason if obstacle else PANELS[other].question
            (tab.add_class if obstacle else tab.remove_class)("mds-disabled")
            reveal(tab, other in self._listed)
        reveal(self._more, len(self._listed) < len(self._tabs))
        if name is not None and (obstacle := obstacles.get(name)):
            self._reason.say(obstacle.reason)
            self._remedy.description = obstacle.remedy
            reveal(self._remedy, obstacle.remedy)
            self.body.children = (self._notice,)
        else:
            self.body.children = () if name is None else (self[name].view,)

    @property
    def _open(self) -> Panel[Any] | None:
        """The open panel, if it applies. `sync` runs only at the end of an action."""
        name = self.model.panel
        return None if name is None or self._obstacle(name) else self[name]

    @property
    def busy(self) -> bool:
        return (panel := self._open) is not None and not panel.task.done

    def work(self, seconds: float) -> None:
        if panel := self._open:
            panel.step(seconds)

    def refresh_due(self) -> float | None:
        """In how many seconds the panel is to be drawn again; None if there is no need."""
        panel, held = self._open, self.live.held is not None
        if not panel or not self.live.has_map or (held and not panel.follows_drag):
            return None
        if panel.is_drawn:
            return None
        # A large map that is being dragged needs the page to itself.
        crowded = held and self.model.dataset.n > _MOST_DRAGGED_FREELY
        return max(0.0, self._drawn_at + _REFRESH_SECONDS * (1 + 2 * crowded) - monotonic())

    def update(self) -> None:
        if (panel := self._open) and self.refresh_due() == 0:
            self._drawn_at = monotonic()
            panel.refresh()
