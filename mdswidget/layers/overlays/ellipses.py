"""An ellipse for each group: of its objects, or of the uncertainty of its mean."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.outlines import COVERAGE
from mdswidget.errors import check_choice, name_some
from mdswidget.layers import grouping
from mdswidget.layers.colors import Palette
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.settings import Choice

_KINDS = {"data": "Of the data", "mean": "Of the mean"}
_CAPTIONS = {
    "data": f"Each ellipse would hold {COVERAGE:.0%} of its group, were the group normal.",
    "mean": (
        f"Each ellipse is a {COVERAGE:.0%} region for the mean of its group, from its standard "
        "errors. It is too tight for a group of under about 20."
    ),
}
_SETTINGS = {"by": grouping.BY, "kind": Choice("Ellipse", lambda dataset: _KINDS)}
_FEWEST = 3


@layer(
    "Group ellipses",
    "Groups",
    _CAPTIONS["data"],
    needs=[grouping.has_groups],
    settings=_SETTINGS,
    panel="groups",
)
def ellipses(
    measures: Measures, plane: Floats, color: Any, palette: Palette, *, by: Any, kind: str
) -> Drawing:
    check_choice("ellipse_kind", kind, _KINDS)
    dataset, coordinates = measures.problem.dataset, measures.coordinates
    variable = grouping.grouping_of(dataset, color, by)
    assert variable is not None
    codes, groups = grouping.fitted_groups(variable, measures.problem)
    flat = groups.ellipses(coordinates @ plane, kind)
    enough = np.array([len(rows) >= _FEWEST for rows in groups.members], bool)
    caption = _CAPTIONS[kind]
    if not enough.all():
        few = name_some([groups.names[place] for place in np.flatnonzero(~enough)])
        caption += f" There is none for {few}, with fewer than {_FEWEST} objects."
    return grouping.outlined(
        list(flat[enough] @ plane.T),
        np.compress(enough, codes).tolist(),
        variable,
        grouping.color_groups(dataset, color),
        palette,
        f"{COVERAGE:.0%} ellipses of the {kind}",
        caption,
        # These are small, and lie where the points are thickest.
        over=kind == "mean",
    )
