"""The fits of one data set: those that are remembered, and the one under way."""

from collections import OrderedDict
from dataclasses import replace
from time import perf_counter

import numpy as np

from mdswidget.arrays import Floats, pair_count
from mdswidget.fitting import Problem, Report, Search
from mdswidget.geometry.alignment import align, on_principal_axes
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.model.state import State, view_along

_MAP_BYTES, _PROBLEM_BYTES = 100e6, 400e6
_BYTES_A_PAIR = 14
# A map whose size changes by more than this factor is in other units.
_SAME_UNITS = 1.5
_WATCHED_SECONDS = 0.15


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
        self.maps: Recent[tuple[Floats, Report]] = Recent(_MAP_BYTES)
        self._problems: Recent[Problem] = Recent(_PROBLEM_BYTES)
        self.before_line: Floats | None = None

    def problem_for(self, state: State, near: Problem) -> Problem:
        """The problem of a state, sharing what it can with one nearby. May raise `InputError`."""
        dataset = near.dataset
        same = (state.metric, state.scale) == (dataset.metric, dataset.scale)
        if same:
            # Made first, since it checks the settings, which may be anything.
            problem = near.changed(**vars(state.settings))
        elif (known := self._known(state)) is not None:
            return known
        else:
            dataset = dataset.remeasured(metric=state.metric, scale=state.scale)
            problem = Problem(dataset, state.settings, near.init)
        return self.kept(problem)

    def _known(self, state: State) -> Problem | None:
        try:
            return self._problems.get(state.key)
        except TypeError:
            return None

    def kept(self, problem: Problem) -> Problem:
        """This problem, or its equal that has already done some work."""
        key = state_of(problem).key
        problem = self._problems.get(key) or problem
        self._problems.put(key, problem, _BYTES_A_PAIR * pair_count(len(problem.rows)))
        return problem


def state_of(problem: Problem) -> State:
    return State(problem.settings, problem.dataset.metric, problem.dataset.scale, pending="fit")


def spread(coordinates: Floats) -> float:
    unit = power_of_two_above(np.abs(coordinates).max())
    return float(np.linalg.norm((coordinates / unit).std(axis=0))) * unit


class Refit:
    """Finds the map that a state calls for, and lays it over the map before."""

    def __init__(self, problem: Problem, before: State, fits: Fits, warm: bool) -> None:
        self._before, self._fits = before, fits
        self._found = fits.maps.get(before.key)
        self._last: Floats | None = None
        self.search = Search(problem, before.coordinates if warm else None)

    def step(self, seconds: float) -> State | None:
        """The state with the best map so far, if that is a new one."""
        if self._found is None:
            self._search_for(seconds)
            fitted, report = self.search.coordinates, self.search.report
            if fitted is None or (fitted is self._last and report is None):
                return None
            if report is None:
                self._last = fitted
                # With no map before, it stands as the finished fit will.
                first = self._before.coordinates is None
                return self._overlaid(on_principal_axes(fitted) if first else fitted)
            self._found = fitted, report
            self._fits.maps.put(self._before.key, self._found, self._size(fitted, report))
        state = self._overlaid(self._found[0])
        relaxes = len(state.pinned) and self.search.problem.method.iterative
        return replace(state, pending="relax" if relaxes else None)

    def _search_for(self, seconds: float) -> None:
        """Someone who asks for short slices is watching, and gets the first map without delay."""
        search, deadline = self.search, perf_counter() + seconds
        if self._last is not None or seconds > _WATCHED_SECONDS:
            search.step(seconds)
            return
        while search.coordinates is None and perf_counter() < deadline:
            search.step(0)

    @staticmethod
    def _size(fitted: Floats, report: Report) -> int:
        return fitted.nbytes + (0 if report.local_minima is None else report.local_minima.nbytes)

    def _overlaid(self, fitted: Floats) -> State:
        before, k = self._before, fitted.shape[1]
        old, view = before.coordinates, before.view
        if old is None:
            return replace(before, coordinates=fitted, home=fitted, view=view_along(k))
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
