"""A whole fit, from nothing to the best map, as work for a `Task`."""

from dataclasses import replace

from mdswidget.arrays import Floats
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

    work = method.fit(problem, warm)
    if len(problem.rows) == problem.dataset.n:
        coordinates, report = yield from work
    else:
        share = 0.3 if problem.has_landmarks else 1.0
        anchors, report = yield from staged(relayed(work, of_all), 0, share)
        coordinates = yield from staged(with_the_rest(problem, anchors), share, 1)
    if method.iterative or problem.has_landmarks:
        coordinates = on_principal_axes(coordinates)
    return coordinates, report
