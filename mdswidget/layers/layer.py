"""What a layer declares, and how it is kept up to date.

A layer is a function that returns a `Drawing`. Its positional parameters name the attributes of
`ShownMap` that it reads, and its keyword-only ones are settings. Together they are its inputs: it
is called again when one of them has changed. A slow layer is a generator, which runs as a `Task`
while the map rests. So does a `study`, whose result the layer takes as its parameter `study`.
The parameter `cache` is a `Cached` of the layer's own.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from inspect import isgeneratorfunction
from time import perf_counter
from typing import Any

from mdswidget.cached import Cached, same
from mdswidget.errors import InputError
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.settings import Setting
from mdswidget.layers.shown import POINTER, POSITIONS, ShownMap
from mdswidget.tasks import Task

type Settings = Mapping[str, Any]

GROUPS = ("Causes", "Misfit", "Structure", "Groups", "Variables", "Graph")
# While the map moves, drawing a layer again takes no more than this share of the time.
_DUTY = 0.08


@dataclass(frozen=True)
class Unmet:
    """Why a layer does not apply."""

    reason: str
    remedy: Action | None = None
    only_live: bool = False
    """Whether it would merely keep the pointer waiting, which does not matter in a figure."""


@cache
def _parameters(function: Callable[..., Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return names[: code.co_argcount], names[code.co_argcount :]


def _arguments(
    function: Callable[..., Any], shown: ShownMap, settings: Settings, **own: Any
) -> dict[str, Any]:
    positional, keywords = _parameters(function)
    given = {name: own[name] if name in own else getattr(shown, name) for name in positional}
    return given | {name: settings[name] for name in keywords if name in settings}


def _as_it_is(study: Drawing) -> Drawing:
    return study


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    title: str
    group: str
    """The row of the tray that holds its switch: one of `GROUPS`."""
    hint: str
    """Its switch's tooltip, and its caption until there is something to draw."""
    draw: Callable[..., Drawing]
    study: Callable[..., Any] | None = None
    needs: Sequence[Callable[..., Unmet | None]] = ()
    """Functions that take their parameters as a layer does."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    panel: str | None = None
    """The panel that also offers its switch."""
    on_switch: Callable[[Any, bool], object] | None = None
    """Called with the model when the layer goes on or off."""
    wanted: Callable[..., bool] | None = None
    """When this becomes true the layer switches itself on, and off again when it is false."""
    anchored: bool = False
    """Whether its marks stay true as the points move, though they were placed by one map."""

    def resolved(self, settings: Settings, shown: ShownMap) -> dict[str, Any]:
        """The settings, with a value that suits these data for each declared one."""
        dataset, declared = shown.problem.dataset, self.settings.items()
        return {**settings} | {
            name: setting.resolve(settings.get(name), dataset) for name, setting in declared
        }

    def unmet(self, shown: ShownMap, settings: Settings, live: bool = True) -> Unmet | None:
        answers = (need(**_arguments(need, shown, settings)) for need in self.needs)
        return next((unmet for unmet in answers if unmet and (live or not unmet.only_live)), None)

    def is_wanted(self, shown: ShownMap) -> bool:
        return self.wanted is not None and self.wanted(**_arguments(self.wanted, shown, {}))

    def _reads(self, names: frozenset[str]) -> bool:
        functions = filter(None, (self.draw, self.study))
        return any(names.intersection(_parameters(function)[0]) for function in functions)

    @property
    def follows(self) -> bool:
        """Whether its drawing stays true when points move, with no help from Python."""
        return self.anchored or not self._reads(POSITIONS)

    def stamped(self, drawing: Drawing) -> Drawing:
        return replace(
            drawing,
            title=self.title,
            follows=self.follows,
            at_rest=not self.follows and self._reads(frozenset({"measures"})),
            needs_pointer=self._reads(POINTER),
        )

    def drawn(self, shown: ShownMap, settings: Settings) -> Drawing:
        """The finished drawing of a map at rest. These settings are taken as they are."""
        settings = self.resolved({}, shown) | dict(settings)
        if unmet := self.unmet(shown, settings, live=False):
            raise InputError(f"{self.title} cannot be drawn. {unmet.reason}")
        found = None
        if self.study:
            found = Task(partial(self.study, **_arguments(self.study, shown, settings))).run()
        given = _arguments(self.draw, shown, settings, study=found, cache=Cached())
        return self.stamped(self.draw(**given))


def layer(title: str, group: str, hint: str, **more: Any) -> Callable[[Callable[..., Any]], Layer]:
    """Makes a function into the `Layer` of the same name. `more` are its other attributes."""

    def declare(function: Callable[..., Any]) -> Layer:
        if isgeneratorfunction(function):
            return Layer(function.__name__, title, group, hint, _as_it_is, function, **more)
        return Layer(function.__name__, title, group, hint, function, **more)

    return declare


class LiveLayer:
    """A layer on a map that changes. An old study stays in use while the next one is made."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self._blank = Cached[Drawing]()
        self._drawing = Cached[Drawing]()
        self._task = Cached[Task[Any]]()
        self._found: Any = None
        self._found_on: object = None
        self._results = 0
        self._cache = Cached[Any]()
        self._besides_positions: object = None
        self._due = self._last_cost = 0.0
        self._is_behind = False

    def _map_of(self, shown: ShownMap) -> object:
        """A study of one map says nothing about a map that has replaced it."""
        return shown.problem, None if self.layer.follows else shown.epoch

    def task(self, shown: ShownMap, settings: Settings) -> Task[Any] | None:
        """The study that is due, if it is not done."""
        if (study := self.layer.study) is None:
            return None
        given = _arguments(study, shown, settings)
        task = self._task.get(tuple(given.values()), lambda: Task(partial(study, **given)))
        if task.done and self._found is not None:
            self._found_on = self._map_of(shown)
        return None if task.done else task

    def work(self, shown: ShownMap, settings: Settings, seconds: float) -> None:
        if (task := self.task(shown, settings)) is None:
            return
        try:
            task.step(seconds)
            found = task.result if task.done else task.take_best()
        except Exception:
            self._found = None
            raise
        if found is not None:
            self._found, self._found_on = found, self._map_of(shown)
            self._results += 1

    def _waiting(self) -> Drawing:
        """No marks. The last key and buttons keep their room, so that the layout does not jump."""
        last = self._drawing.value or Drawing("")

        def blank() -> Drawing:
            kept: dict[str, Any] = {"key": last.key, "key_title": last.key_title}
            kept["actions"] = [replace(action, enabled=False) for action in last.actions]
            return self.layer.stamped(Drawing(self.layer.hint, **kept))

        return self._blank.get(self._drawing.value, blank)

    def drawing(self, shown: ShownMap, settings: Settings) -> Drawing:
        layer, self._is_behind = self.layer, False
        if layer.study and shown.settled:
            self.task(shown, settings)
        found = self._found if same(self._found_on, self._map_of(shown)) else None
        given = _arguments(layer.draw, shown, settings, study=found, cache=self._cache)
        if any(given.get(name, True) is None for name in ("study", "measures")):
            return self._waiting()
        inputs = (*given.values(), self._results)
        if self._drawing.value is not None:
            if self._drawing.holds_for(inputs):
                return self._drawing.value
            moved_only = same(self._besides_positions, _besides_positions(given, shown))
            if moved_only and not shown.settled and perf_counter() < self._due:
                self._is_behind = True
                return self._drawing.value
        began, self._besides_positions = perf_counter(), _besides_positions(given, shown)
        try:
            return self._drawing.get(inputs, lambda: layer.stamped(layer.draw(**given)))
        except Exception:
            # So that it is reported once, and not in every frame.
            self._drawing.get(inputs, lambda: layer.stamped(Drawing(layer.hint)))
            raise
        finally:
            # One slow drawing, such as the one that compiles a kernel, says nothing of the next.
            cost = perf_counter() - began
            self._due, self._last_cost = began + min(cost, self._last_cost) / _DUTY, cost

    def refresh_due(self) -> float | None:
        """Seconds until a drawing that lags behind the points is made again."""
        return max(0.0, self._due - perf_counter()) if self._is_behind else None


def _besides_positions(given: Mapping[str, Any], shown: ShownMap) -> object:
    return shown.epoch, *(value for name, value in given.items() if name != "coordinates")
