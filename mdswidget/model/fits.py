"""The fits of one data set: those that are remembered, and the one under way."""

from collections import OrderedDict
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.cached import same
from mdswidget.data import Dataset
from mdswidget.data.table import Labels
from mdswidget.errors import InputError
from mdswidget.fitting import Problem, Report, fitting
from mdswidget.geometry.alignment import align, on_principal_axes
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.model.orientation import carried
from mdswidget.model.state import State, view_along
from mdswidget.tasks import Task

_MAP_BYTES, _PROBLEM_BYTES = 100e6, 400e6
_BYTES_A_PAIR = 14
# A map whose size changes by more than this factor is in other units.
_SAME_UNITS = 1.5
_WATCHED_SECONDS = 0.15
_FINGERPRINT_PAIRS = 1_000
_MOST_TAUGHT_THOROUGHLY = 500

MEASURE = ("metric", "scale", "feature_weights")
"""The options that decide the dissimilarities, and belong to the data set."""

type Fit = tuple[Floats, Report]


class Recent[Value]:
    """Forgets the least recently used values beyond a total size, but never the newest."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[object, tuple[Value, float]] = OrderedDict()

    def get(self, key: object) -> Value | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: object, value: Value, size: float) -> None:
        self._entries[key] = value, size
        self._entries.move_to_end(key)
        total = sum(size for _, size in self._entries.values())
        while total > self._most_bytes and len(self._entries) > 1:
            total -= self._entries.popitem(last=False)[1][1]


class Fits:
    """Maps are small and many are kept. Problems hold their pairs, so fewer are."""

    def __init__(self) -> None:
        self.maps: Recent[Fit] = Recent(_MAP_BYTES)
        self._problems: Recent[Problem] = Recent(_PROBLEM_BYTES)
        self.unusual: set[object] = set()
        """The keys of maps that were found another way, and so may not be what `fit` gives."""
        self.before_line: Floats | None = None

    def problem_for(self, state: State, near: Problem) -> Problem:
        """The problem of a state, sharing what it can with one nearby. May raise `InputError`."""
        if (problem := self._problems.get(state.key)) is None:
            measure = state.metric, state.scale, state.feature_weights
            if (dataset := near.dataset.remeasured(*measure)) is near.dataset:
                problem = near.changed(**vars(state.settings))
            else:
                problem = Problem(dataset, state.settings, near.init)
            # With its defaults filled in, it may be one that has already done some work.
            problem = self._problems.get(state_of(problem).key) or problem
        if problem.dataset.variables is not near.dataset.variables:
            known = {"variables": near.dataset.variables, "color": near.dataset.color}
            problem = problem.with_dataset(replace(problem.dataset, **known))
        return self.keep(problem)

    def holds_data_of(self, state: State, near: Problem) -> bool:
        """Whether a state that was handed to the user is one of these data."""
        if state.fingerprint is None or not same(state.fingerprint[0], near.dataset.labels):
            return False
        try:
            dataset = self.problem_for(state, near).dataset
        except InputError:
            return False
        return np.allclose(state.fingerprint[1], fingerprint(dataset)[1], atol=0, equal_nan=True)

    def fitted(self, problem: Problem) -> Fit | None:
        return self.maps.get(state_of(problem).key)

    def remember(self, problem: Problem, coordinates: Floats, report: Report) -> None:
        minima = 0 if report.local_minima is None else report.local_minima.nbytes
        self.maps.put(state_of(problem).key, (coordinates, report), coordinates.nbytes + minima)

    def keep(self, problem: Problem) -> Problem:
        size = _BYTES_A_PAIR * pair_count(len(problem.rows))
        self._problems.put(state_of(problem).key, problem, size)
        return problem


def state_of(problem: Problem) -> State:
    dataset = problem.dataset
    measure = {name: getattr(dataset, name) for name in MEASURE}
    return State(problem.settings, **measure, pending="fit")


def fingerprint(dataset: Dataset) -> tuple[Labels, Floats]:
    """The labels and a sample of the dissimilarities, which tell one data set from another."""
    rows = np.arange(1, dataset.n, 1 + dataset.n // _FINGERPRINT_PAIRS)
    return dataset.labels, dataset.paired(rows - 1, rows)


def spread(coordinates: Floats) -> float:
    unit = power_of_two_above(np.abs(coordinates).max())
    return float(np.linalg.norm((coordinates / unit).std(axis=0))) * unit


class Refit:
    """Finds the map that a state calls for, and lays it over the map before."""

    def __init__(
        self, problem: Problem, before: State, fits: Fits, warm: bool, anchors: Ints
    ) -> None:
        """With `warm` it goes on from the map before. `anchors` alone, if any, say how it lies."""
        self._problem, self._before, self._fits, self._anchors = problem, before, fits, anchors
        self._has_shown = False
        # Further starts on a large map would make each round of learning slow.
        one_start = len(anchors) > 0 and len(problem.rows) > _MOST_TAUGHT_THOROUGHLY
        one_start &= "n_init" in problem.method.options and problem.settings.n_init is None
        self._is_usual = not warm and not one_start
        searched = problem.changed(n_init=1) if one_start else problem
        self.task = Task(partial(fitting, searched, before.coordinates if warm else None))

    def step(self, seconds: float) -> State | None:
        """The state with the best map so far, if that is a new one."""
        if (found := self._fits.fitted(self._problem)) is None:
            best = self._search_for(seconds)
            if not self.task.done:
                if best is not None and self._before.coordinates is None:
                    # With no map before, it stands as the finished fit will.
                    best = on_principal_axes(best)
                return None if best is None else self._overlaid(best)
            found = self.task.result
            self._fits.remember(self._problem, *found)
            if not self._is_usual:
                self._fits.unusual.add(self._before.key)
        state = self._overlaid(found[0])
        relaxes = len(state.pinned) and self._problem.method.iterative
        return replace(state, pending="relax" if relaxes else None)

    def _search_for(self, seconds: float) -> Floats | None:
        """Someone who asks for short slices is watching, and gets the first map without delay."""
        task, deadline = self.task, perf_counter() + seconds
        hurried = not self._has_shown and seconds <= _WATCHED_SECONDS
        while True:
            task.step(0 if hurried else seconds)
            best = task.take_best()
            if best is not None or task.done or perf_counter() >= deadline:
                self._has_shown |= best is not None
                return best

    def _overlaid(self, fitted: Floats) -> State:
        before, k = self._before, fitted.shape[1]
        old, view = before.coordinates, before.view
        if old is None:
            return replace(before, coordinates=fitted, home=fitted, view=view_along(k))
        if len(rows := self._anchors):
            home = carried(fitted, fitted[rows], old[rows])
            return replace(before, coordinates=home, home=home)
        if old.shape[1] != k:
            # The new map takes over from what was on the screen.
            old = old if np.array_equal(view, view_along(len(view))) else old @ view
            view = view_along(k)
        # A line cannot say which way up a plane was, so the map before the line says.
        if old.shape[1] > k == 1:
            self._fits.before_line = old
        elif k > old.shape[1] == 1 and not len(before.pinned):
            old = old if self._fits.before_line is None else self._fits.before_line
        shared = min(k, old.shape[1])
        growth = spread(fitted) / (spread(old) or 1)
        if not 1 / _SAME_UNITS < growth < _SAME_UNITS and before.home is None:
            old = old * growth
        home = coordinates = align(fitted, old if before.home is None else before.home)
        if k > shared + 1:
            home[:, shared:] = on_principal_axes(home[:, shared:])
        if len(before.pinned):
            coordinates = home.copy()
            coordinates[before.pinned, :shared] = old[before.pinned, :shared]
        return replace(before, coordinates=coordinates, home=home, view=view)
