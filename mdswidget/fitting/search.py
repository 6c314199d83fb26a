"""A whole fit, from nothing to the best map, as work for a `Task`."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import serial_blas
from mdswidget.fitting.classical import principal_components
from mdswidget.fitting.placement import with_the_rest
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.report import Report
from mdswidget.geometry.alignment import on_principal_axes, with_fixed_signs
from mdswidget.tasks import Update, Work, finish, relayed, staged


def fitting(problem: Problem, warm: Floats | None = None) -> Work[tuple[Floats, Report]]:
    """The map of all the objects, centred and on its principal axes, and how the fit went.

    `warm`, such as the map before, gives a first picture sooner and is one more start. An update's
    `best` gives the map of all the objects so far; with landmarks there is none until the end.
    """
    method = problem.method
    if problem.components_of_all:
        coordinates, values = principal_components(problem.dataset.features, problem.k)
        return with_fixed_signs(coordinates), Report(eigenvalues=values)

    def of_all(update: Update) -> Update:
        if (best := update.best) is None:
            return update
        if problem.has_landmarks:
            return replace(update, best=None)
        return replace(update, best=lambda: finish(with_the_rest(problem, best())))

    work = method.find_map(problem, warm)
    if len(problem.rows) == problem.dataset.n:
        coordinates, report = yield from work
    else:
        share = 0.3 if problem.has_landmarks else 1.0
        anchors, report = yield from staged(relayed(work, of_all), 0, share)
        coordinates = yield from staged(with_the_rest(problem, anchors), share, 1)
    if method.iterative or problem.has_landmarks:
        coordinates = on_principal_axes(coordinates)
    return coordinates, report


class Search:
    """`start`, such as the map before, gives a first picture sooner and is one more start."""

    def __init__(self, problem: Problem, start: Floats | None = None) -> None:
        self.problem = problem
        self.activity = "Starting"
        self.progress = 0.0
        self.report: Report | None = None
        self._start = start
        self._work = fitting(problem, start)
        self._best: Callable[[], Floats] | None = None
        self._coordinates: Floats | None = None

    @property
    def done(self) -> bool:
        return self.report is not None

    def step(self, seconds: float = np.inf) -> None:
        """Work for about this long, and at least one step."""
        deadline = perf_counter() + seconds
        with serial_blas():
            while not self.done:
                try:
                    update = next(self._work)
                except StopIteration as stop:
                    self._coordinates, self.report = stop.value
                    self._best, self.progress = None, 1.0
                    return
                except BaseException:
                    # An interrupt ends a generator for good, so the next step begins again.
                    self._work = fitting(self.problem, self._start)
                    raise
                self.activity = update.activity
                self.progress = max(self.progress, update.progress)
                self._best = update.best or self._best
                if perf_counter() >= deadline:
                    return

    @property
    def coordinates(self) -> Floats | None:
        """The best map so far. With landmarks there is none until every object has its place."""
        if self._best is not None and not self.problem.has_landmarks:
            self._coordinates = self._best()
            self._best = None
        return self._coordinates
