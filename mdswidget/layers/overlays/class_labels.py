"""The name of each class, written on the map, for when a legend would be too long to search."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data.variables import FEW_LEVELS
from mdswidget.diagnostics.measures import Measures
from mdswidget.fitting import Problem
from mdswidget.layers import grouping
from mdswidget.layers.colors import Palette, category_colors, for_text
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import text
from mdswidget.layers.placing import central_members

_HINT = "Each class is named at its middle. Zoom in for those that find no room."
_MOST = 500


def _has_classes(problem: Problem, color: Any) -> Unmet | None:
    variable = grouping.color_groups(problem.dataset, color)
    if variable is None:
        return Unmet("It names the categories of the colours. Colour the points by some.")
    if len(variable.levels or ()) > _MOST:
        return Unmet(f"It names up to {_MOST} classes.")
    return None


def _many_classes(problem: Problem, color: Any) -> bool:
    variable = grouping.color_groups(problem.dataset, color)
    many = variable is not None and FEW_LEVELS < len(variable.levels or ()) <= _MOST
    return many and variable is not None and not variable.is_free_text


@layer("Class labels", "Groups", _HINT, needs=[_has_classes], wanted=_many_classes, anchored=True)
def class_labels(measures: Measures, plane: Floats, color: Any, palette: Palette) -> Drawing:
    variable = grouping.color_groups(measures.problem.dataset, color)
    assert variable is not None
    codes, groups = grouping.fitted_groups(variable, measures.problem)
    members, colors = groups.members, category_colors(variable.levels or (), palette)
    middles = central_members(members, measures.coordinates @ plane)
    # The largest have first call on room.
    order = np.argsort([-len(rows) for rows in members], kind="stable").tolist()
    marks = [
        text([middles[i]], color=for_text(colors[codes[i]]), texts=[groups.names[i]]) for i in order
    ]
    return Drawing(_HINT, marks)
