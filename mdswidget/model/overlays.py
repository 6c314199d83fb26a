"""The overlays of a live map: which are on, their settings, their work and their drawings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from numbers import Real
from typing import Any, NamedTuple, Protocol

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.cached import Cached, same
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.orientation import ROTATIONS
from mdswidget.errors import InputError
from mdswidget.io.variables import variable_of
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import LiveLayer, Unmet
from mdswidget.layers.overlays import LAYERS, checked_settings, requested
from mdswidget.layers.shown import ShownMap
from mdswidget.model.focus import Focus
from mdswidget.model.live import LiveMap


class Owner(Protocol):
    """What is read of the model."""

    live: LiveMap
    focus: Focus
    exercises: Any
    color: Any
    palette: Any
    target: Any
    unit: str

    def watch(self, watcher: Callable[[], object]) -> None: ...


class Offer(NamedTuple):
    settings: dict[str, Any]
    """The values in use."""
    unmet: Unmet | None


class Overlays:
    """One that stops applying, as under another method, is off until it applies again."""

    def __init__(self, model: Owner) -> None:
        self._model = model
        self._chosen: dict[str, LiveLayer] = {}
        self._settings: dict[str, dict[str, Any]] = {}
        self._offers = Cached[dict[str, Offer]]()
        self._self_chosen: set[str] = set()
        self._switched: list[str] = []
        self._plane = Cached[Floats]()
        self._rested: tuple[object, Measures | None] = (None, None)
        self._drawings: dict[str, Drawing] = {}
        model.watch(self._follow)

    def shown(self) -> ShownMap:
        model, live = self._model, self._model.live
        state, focus, this_map = live.state, model.focus, (live.problem, live.epoch)
        if live.settled and self._chosen:
            self._rested = this_map, live.solution.measures
        return ShownMap(
            problem=live.problem,
            coordinates=state.coordinates,  # type: ignore[arg-type]
            measures=self._rested[1] if same(self._rested[0], this_map) else None,
            reading=live.reading,
            plane=self._plane.get(state.view, lambda: state.view[:, :2]),
            epoch=live.epoch,
            settled=live.settled,
            color=model.color,
            palette=model.palette,
            unit=model.unit,
            target=model.target,
            selected=live.selected,
            pointed=focus.hovered if live.held is None else live.held,
            pair=focus.pair,
            chosen_pair=focus.chosen_pair,
            brush=focus.brush,
            half=model.exercises.half,
            challenge=state.challenge,
        )

    # Which are on

    @property
    def inputs(self) -> tuple[object, ...]:
        """All that decides whether a layer applies, and what its settings come to."""
        model = self._model
        return model.live.problem, model.color, model.target is None, self._settings_inputs()

    def _settings_inputs(self) -> tuple[object, ...]:
        return tuple((name, *given.items()) for name, given in self._settings.items())

    def _known_offers(self) -> dict[str, Offer]:
        if not self._offers.holds_for(inputs := self.inputs):
            shown = self.shown()
            wanted = {name for name, layer in LAYERS.items() if layer.is_wanted(shown)}
            for name in wanted ^ self._self_chosen:
                self._choose(name, name in wanted)
            self._self_chosen = wanted
        return self._offers.get(inputs, dict)

    def offer(self, name: str) -> Offer:
        if name not in (offers := self._known_offers()):
            layer, shown = LAYERS[name], self.shown()
            settings = layer.resolved(self._settings.get(name, {}), shown)
            offers[name] = Offer(settings, layer.unmet(shown, settings))
        return offers[name]

    @property
    def names(self) -> list[str]:
        self._known_offers()
        return [name for name in list(self._chosen) if self.offer(name).unmet is None]

    def _choose(self, name: str, on: bool) -> None:
        if on:
            self._chosen.setdefault(name, LiveLayer(LAYERS[name]))
        else:
            self._chosen.pop(name, None)

    def _follow(self) -> None:
        before, self._switched = self._switched, self.names
        for name in sorted({*before} ^ {*self._switched}):
            if (on_switch := LAYERS[name].on_switch) is not None:
                on_switch(self._model, name in self._switched)

    def turn(self, name: str, on: bool) -> None:
        self._known_offers()
        self._choose(name, on)
        self._follow()

    def choose(self, given: Any) -> None:
        """Have exactly these on: a name, a list of names, or a dict of settings by name."""
        self._known_offers()
        shown, asked = self.shown(), requested(given, self._model.live.problem.dataset)
        settings = {name: self._settings.get(name, {}) | own for name, own in asked.items()}
        for name, own in settings.items():
            if unmet := LAYERS[name].unmet(shown, LAYERS[name].resolved(own, shown)):
                raise InputError(f"The overlay {name!r} does not apply here. {unmet.reason}")
        self._settings |= {name: own for name, own in settings.items() if own}
        self._chosen = {name: self._chosen.get(name) or LiveLayer(LAYERS[name]) for name in asked}
        self._follow()

    # Settings

    def set(self, name: str, **settings: Any) -> None:
        self._put(name, **checked_settings(name, settings, self._model.live.problem.dataset))

    def _put(self, name: str, **settings: Any) -> None:
        self._settings[name] = self._settings.get(name, {}) | settings

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """Those that have been set, as plain JSON."""
        declared = {
            name: {key: given[key] for key in LAYERS[name].settings if given.get(key) is not None}
            for name, given in self._settings.items()
        }
        return {name: given for name, given in declared.items() if given}

    def restore(self, names: Any, settings: Any = None) -> None:
        """From a saved file. What no longer applies is skipped, lest it cost the user the map."""
        for name, given in settings.items() if isinstance(settings, Mapping) else ():
            for key, value in given.items() if isinstance(given, Mapping) else ():
                with suppress(InputError):
                    self.set(name, **{key: value})
        self.choose([])
        for name in names if isinstance(names, list) else ():
            with suppress(InputError):
                self.choose([*self.names, name])

    # What other actions have to show

    def rotated(self, how: Any) -> None:
        """Draw the oblique axes of promax, or the variable that the map was turned towards."""
        self.turn("promax", isinstance(how, str) and how == "promax")
        self._put("vectors", towards=None, given=None)
        if isinstance(how, Real) or (isinstance(how, str) and how in ROTATIONS):
            return
        dataset = self._model.live.problem.dataset
        variable = variable_of(how, dataset)
        self._put("vectors", given=variable)
        # One of the data set's own goes by its name, which can be saved.
        with suppress(InputError):
            if np.array_equal(dataset.variable(variable.name).values, variable.values, True):
                self.set("vectors", towards=variable.name)
                self._put("vectors", given=None)
        self.turn("vectors", True)

    def aligned(self) -> None:
        self.turn("residuals", True)

    def changed_minimum(self, before: Floats) -> None:
        self._put("moved", maps=(before, self._model.live.coordinates))
        self.turn("moved", True)

    # Drawing

    def _each(self) -> list[tuple[str, LiveLayer, dict[str, Any]]]:
        return [(name, self._chosen[name], self.offer(name).settings) for name in self.names]

    @property
    def busy(self) -> bool:
        """Whether `work` has anything to do. It has not while the map moves."""
        if not self._model.live.settled or not (each := self._each()):
            return False
        shown = self.shown()
        return any(layer.task(shown, settings) for _, layer, settings in each)

    def work(self, seconds: float) -> None:
        if self.busy:
            shown = self.shown()
            for _, layer, settings in self._each():
                layer.work(shown, settings, seconds)

    def drawings(self) -> dict[str, Drawing]:
        """Each is the same object until it changes. The old ones stay while the old map does."""
        each, last = self._each(), self._drawings
        if each and self._model.live.has_map:
            shown = self.shown()
            self._drawings = {name: layer.drawing(shown, given) for name, layer, given in each}
        else:
            self._drawings = {name: last[name] for name, _, _ in each if name in last}
        return self._drawings

    def refresh_due(self) -> float | None:
        """Seconds until one that lags behind the points will catch up."""
        if not self._model.live.has_map:
            return None
        waits = (layer.refresh_due() for _, layer, _ in self._each())
        return min((wait for wait in waits if wait is not None), default=None)

    def finished(self) -> dict[str, Drawing]:
        self.work(inf)
        return self.drawings()

    def click(self, name: str, mark: str, item: int) -> None:
        """A click on marks that have since been replaced is dropped."""
        clicked = self._drawings.get(name)
        if self._model.live.has_map and clicked and clicked is self.drawings().get(name):
            known = any(each.name == mark and 0 <= item < len(each) for each in clicked.marks)
            if known and clicked.click is not None:
                clicked.click(self._model, mark, item)
