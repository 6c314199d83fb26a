"""Paths through time: each subject's objects, joined in order."""

from typing import Any

import numpy as np

from mdswidget.data import Dataset
from mdswidget.fitting import Problem
from mdswidget.io.variables import variable_of
from mdswidget.layers import grouping, needs
from mdswidget.layers.colors import Palette, category_colors
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import categorical, title_of
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import arrows
from mdswidget.layers.settings import Choice

_HINT = "Arrows join the objects of each subject, in order."


def _subjects(dataset: Dataset) -> dict[Any, str]:
    """The variables in which values repeat, categories first."""
    variables = sorted(dataset.variables.values(), key=lambda variable: variable.is_numeric)
    repeating = (each for each in variables if len(np.unique(each.values)) < 0.7 * dataset.n)
    return {each.name: str(each.name) for each in repeating} | {None: "One path"}


_SETTINGS = {
    "by": Choice("Subject", _subjects),
    "order": Choice(
        "Order",
        lambda dataset: {None: "As the rows"} | {name: str(name) for name in dataset.variables},
    ),
}


@layer(
    "Paths through time", "Groups", _HINT, needs=[needs.at_most(objects=5_000)], settings=_SETTINGS
)
def trajectories(problem: Problem, color: Any, palette: Palette, *, by: Any, order: Any) -> Drawing:
    dataset = problem.dataset
    subjects, times = np.zeros(dataset.n, int), np.arange(dataset.n)
    known, name, steps = np.ones(dataset.n, bool), "Path", "the order of the rows"
    if by is not None:
        variable = categorical(variable_of(by, dataset, "path_by"))
        subjects, known = variable.values, ~variable.missing
        name = f"Path of each {title_of(variable) or 'subject'}"
    if order is not None:
        variable = variable_of(order, dataset, "order_by")
        times, known = variable.values, known & ~variable.missing
        steps = f"order of {title_of(variable) or 'time'}"
    rows = np.flatnonzero(known)
    rows = rows[np.lexsort((times[rows], subjects[rows]))]
    ends = np.column_stack([rows[:-1], rows[1:]])[np.diff(subjects[rows]) == 0]
    # A step between two points of one colour has that colour.
    codes, colors = np.full(len(ends), -1), []
    if colored := grouping.color_groups(dataset, color):
        first, second = colored.values[ends.T]
        codes, colors = (
            np.where(first == second, first, -1),
            category_colors(colored.levels or (), palette),
        )
    marks = [
        arrows(ends[codes == code], color="muted" if code < 0 else colors[code], opacity=0.85)
        for code in np.unique(codes).tolist()
    ]
    words = f"{name}, in {steps}"
    return Drawing(f"{words}.", marks, [(words, arrows([], color="muted"))])
