"""A whole fit, from nothing to the best map, that can be run a slice at a time."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import serial_blas
from mdswidget.fitting.classical import classical, principal_components
from mdswidget.fitting.least_stress import least_stress
from mdswidget.fitting.placement import with_the_rest
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.report import Report
from mdswidget.fitting.tsne import least_divergence
from mdswidget.geometry.alignment import on_principal_axes, with_fixed_signs
from mdswidget.tasks import Update, Work, finish, staged


def _classical(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    if problem.by_components:
        coordinates, values = principal_components(problem.subset.dataset.features, problem.k)
    else:
        pairs = yield from staged(problem.completing(), 0, 0.8)
        yield Update("Finding the axes", 0.8)
        coordinates, values = classical(pairs, problem.k)
    return with_fixed_signs(coordinates), Report(eigenvalues=values)


_FITS = {"classical": _classical, "stress": least_stress, "tsne": least_divergence}


def fitting(problem: Problem, warm: Floats | None = None) -> Work[tuple[Floats, Report]]:
    """The map of all the objects: centred, on its principal axes."""
    method = problem.method
    if problem.components_of_all:
        coordinates, values = principal_components(problem.dataset.features, problem.k)
        return with_fixed_signs(coordinates), Report(eigenvalues=values)
    share = 0.3 if problem.has_landmarks else 1.0
    anchors, report = yield from staged(_FITS[method.fit](problem, warm), 0, share)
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
            self._coordinates = finish(with_the_rest(self.problem, self._best()))
            self._best = None
        return self._coordinates
