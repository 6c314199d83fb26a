"""The convex hull of each group."""

from typing import Any

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.layers import grouping
from mdswidget.layers.colors import Palette
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import title_of
from mdswidget.layers.layer import layer


@layer(
    "Group hulls",
    "Groups",
    "Each hull encloses all the objects of one group.",
    needs=[grouping.has_groups],
    settings={"by": grouping.BY},
    panel="groups",
)
def hulls(measures: Measures, plane: Floats, color: Any, palette: Palette, *, by: Any) -> Drawing:
    dataset = measures.problem.dataset
    variable = grouping.grouping_of(dataset, color, by)
    assert variable is not None
    codes, groups = grouping.fitted_groups(variable, measures.problem)
    corners, colored = (
        groups.hulls(measures.coordinates @ plane),
        grouping.color_groups(dataset, color),
    )
    caption = f"Each hull encloses all the objects of one {title_of(variable) or 'group'}."
    return grouping.outlined(corners, codes, variable, colored, palette, "Convex hulls", caption)
