"""The face that code sees: traits and methods, with objects named by their labels."""

from collections.abc import Iterable
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from mdswidget.api import coordinates_of
from mdswidget.arrays import Ints
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import Problem
from mdswidget.model.live import LiveMap
from mdswidget.model.observed import Derived, Observed
from mdswidget.model.state import State
from mdswidget.progress import run_with_progress
from mdswidget.solution import Solution


def _setting(name: str) -> Derived:
    def read(model: Traits) -> Any:
        state = model.live.state
        return getattr(state if name in ("metric", "scale") else state.settings, name)

    return Derived(read, lambda model, value: model.live.change(**{name: value}))


class _Finishing:
    """Pending work, in the shape that a progress bar wants."""

    def __init__(self, live: LiveMap) -> None:
        self.live, self.done = live, False
        self.progress, self.activity = 0.0, "Relaxing"

    def step(self, seconds: float) -> None:
        self.done = self.live.finish(seconds)
        if search := self.live.search:
            self.progress, self.activity = search.progress, search.activity


class Traits(Observed):
    """A bad value raises `InputError` and changes nothing. Fits wait until they are needed."""

    method = _setting("method")
    n_components = _setting("n_components")
    n_neighbors = _setting("n_neighbors")
    radius = _setting("radius")
    perplexity = _setting("perplexity")
    ties = _setting("ties")
    metric = _setting("metric")
    scale = _setting("scale")
    color = Derived(lambda self: self._color, lambda self, name: self._color_by(name))
    paused = Derived(lambda self: self.live.paused, lambda self, on: self.live.pause(bool(on)))
    selected = Derived(
        lambda self: self._labels(self.live.selected),
        lambda self, labels: setattr(self.live, "selected", self._rows(labels)),
    )
    pinned = Derived(
        lambda self: self._labels(self.live.state.pinned),
        lambda self, labels: self._pin(self._rows(labels)),
    )
    left_out = Derived(
        lambda self: self._labels(np.array(sorted(self.live.state.settings.omitted_points), int)),
        lambda self, labels: self._omit_points(self._rows(labels)),
    )
    stress = Derived(lambda self: self._exact_stress())

    def __init__(self, problem: Problem, **kwargs: Any) -> None:
        self._color = problem.dataset.color
        super().__init__(problem, **kwargs)

    def _labels(self, rows: Ints) -> list[Any]:
        labels = self.live.problem.dataset.labels
        return [labels[row] for row in rows.tolist()]

    def _rows(self, labels: Any) -> Ints:
        index_of = self.live.problem.dataset.index_of
        if isinstance(labels, str) or not isinstance(labels, Iterable):
            labels = [] if labels is None else [labels]
        return np.array(list(dict.fromkeys(map(index_of, labels))), int)

    def _color_by(self, name: str | None) -> None:
        check_choice("color", name, (None, *self.live.problem.dataset.colors))
        self._color = name

    def _pin(self, rows: Ints) -> None:
        self._finish()
        self.live.pin(rows)

    def _omit_points(self, rows: Ints) -> None:
        self._finish()
        self.live.omit(frozenset(rows.tolist()), self.live.state.settings.omitted_pairs)

    def _pairs(self, pairs: Iterable[Any]) -> list[tuple[int, int]]:
        found = []
        for pair in pairs:
            if len(ends := self._rows(pair).tolist()) != 2:
                raise InputError(f"A pair is two different labels, not {pair!r}.")
            found.append((ends[0], ends[1]))
        return found

    def _named(self, labels: tuple[Any, ...]) -> list[int]:
        """One list of labels, such as `selected`, serves as well as the labels themselves."""
        listed = len(labels) == 1 and np.iterable(labels[0]) and not isinstance(labels[0], tuple)
        return self._rows(labels[0] if listed else labels).tolist()

    def _finish(self) -> None:
        run_with_progress(_Finishing(self.live))

    def _exact_stress(self) -> float:
        stress = self.solution.stress
        self.tell("stress", stress)
        return stress

    @property
    def solution(self) -> Solution:
        """The current map and its figures, once pending work is finished."""
        with self.acting(wait=False):
            self._finish()
            return self.live.solution

    @property
    def state(self) -> State:
        """Settings, coordinates, pins and view as one value, once pending work is finished."""
        with self.acting(wait=False):
            self._finish()
            return self.live.state

    def restore(self, state: State) -> None:
        """Go back to a `state` that was taken earlier."""
        with self.acting():
            self.live.restore(state)

    def change(self, **settings: Any) -> None:
        """Change several settings as one step."""
        with self.acting():
            self.live.change(**settings)

    def show(self, coordinates: Any) -> None:
        """Put up another map of the same objects, as it is."""
        with self.acting():
            self.live.show(coordinates_of(coordinates, self.live.problem.dataset))

    def move(self, label: Any, position: Any) -> None:
        """Drag an object to a position and leave it pinned there."""
        with self.acting():
            point, k = self.live.problem.dataset.index_of(label), self.n_components
            numbers = list(position) if np.iterable(position) else [position]
            if len(numbers) != k or not all(isinstance(x, Real) and isfinite(x) for x in numbers):
                raise InputError(f"A position here is {k} finite numbers, not {position!r}.")
            self._finish()
            self.live.drop()
            self.live.hold(point, np.array(numbers, float), np.array([point]))
            self.live.drop()

    def release(self, *labels: Any) -> None:
        """Unpin these objects, or all of them."""
        with self.acting():
            self.live.release(self._rows(labels) if labels else None)

    def shuffle(self) -> None:
        """Scatter the free points, from where they find their way down again."""
        with self.acting():
            self._finish()
            self.live.shuffle()

    def step(self) -> None:
        """Pause, and take one step downhill."""
        with self.acting():
            if self.live.state.pending == "fit":
                self._finish()
            self.live.step()

    def leave_out(self, *labels: Any, pairs: Iterable[Any] = ()) -> None:
        """Let the map settle without these objects, and without these pairs of labels."""
        with self.acting():
            points, ends = self._named(labels), self._pairs(pairs)
            self._finish()
            self.live.leave_out(points, ends)

    def bring_back(self, *labels: Any, pairs: Iterable[Any] | None = None) -> None:
        """Fit these objects and pairs again; with no arguments, all that were left out."""
        with self.acting():
            points, ends = self._named(labels), self._pairs(() if pairs is None else pairs)
            self._finish()
            if labels or pairs is not None:
                self.live.bring_back(points, ends)
            else:
                self.live.omit()

    def scramble(self) -> float:
        """Scatter the points and pause, to `move` them by hand. Returns the stress to reach."""
        with self.acting():
            self._finish()
            self.live.scramble()
            assert self.live.state.challenge is not None
            return self.live.state.challenge.goal

    def solve(self) -> float:
        """Play, and return the stress at which the solver comes to rest."""
        with self.acting():
            self.live.pause(False)
            return self.stress

    def reset(self) -> None:
        """Back to the fitted map: no pins, no cut edges and nothing left out."""
        with self.acting():
            self.live.reset()

    def undo(self) -> None:
        with self.acting():
            self.live.undo()
