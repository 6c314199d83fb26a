"""A point sits where the pulls and pushes of its pairs cancel."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.springs import Springs
from mdswidget.fitting import Curve, Problem
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import arrows, segments
from mdswidget.layers.placing import radius_of
from mdswidget.layers.words import name_of

MOST_DRAWN = 40
# As shares of the map's size: a pull that is only rounding, and an error that looks like none.
BALANCED, SLIGHT = 0.01, 0.05
_COLORS = "orange ones are too long and pull, blue ones are too short and push"
TEXTS = {
    "hint": f"Point at an object to see its pairs as springs: {_COLORS}.",
    "none": "No springs hold {name}, which is not in the graph.",
    "all": "Springs of {name}: " + _COLORS + "; ",
    "strongest": "The {drawn} strongest springs of {name}: " + _COLORS + "; ",
    "balanced": "here all {count} cancel.",
    "pulled": "the arrow is the net pull of all {count}.",
}
_KEY = [
    ("Too long", segments([], color="long")),
    ("Too short", segments([], color="short")),
    ("Net pull", arrows([], color="ink")),
]


@layer("Springs", "Causes", TEXTS["hint"])
def springs(
    problem: Problem,
    coordinates: Floats,
    reading: Callable[[], tuple[float, Curve]],
    point: int | None,
) -> Drawing:
    if point is None:
        return Drawing(TEXTS["hint"], key=_KEY)
    found, name = Springs(problem, coordinates, *reading(), point), name_of(point, problem.dataset)
    count, size = len(found.others), radius_of(coordinates[problem.rows])
    if not count:
        return Drawing(TEXTS["none"].format(name=name), key=_KEY)
    drawn = np.argsort(-np.abs(found.forces))[:MOST_DRAWN][::-1]
    forces = found.forces[drawn]
    strengths = np.abs(forces) / max(abs(forces[-1]), SLIGHT * size / count)
    ends = np.column_stack([np.full(len(drawn), point), found.others[drawn]])
    # Many wide lines would hide the map, and are slow to draw.
    widths = 0.6 + 3.4 * strengths if count <= MOST_DRAWN else np.ones(len(drawn))
    shades, long = 0.35 + 0.55 * strengths, forces > 0
    marks = [
        segments(ends[long], color="long", weight=widths[long], opacity=shades[long]),
        segments(ends[~long], color="short", weight=widths[~long], opacity=shades[~long]),
    ]
    balanced = np.linalg.norm(found.pull / size) < BALANCED
    if not balanced:
        # On a flat map, twice the pull is about the way to where the springs cancel.
        tail_and_tip = np.outer([0, 2], found.pull)[None]
        marks.append(arrows(tail_and_tip, color="ink", weight=2.5).around(point))
    caption = TEXTS["all" if count == len(drawn) else "strongest"]
    caption += TEXTS["balanced" if balanced else "pulled"]
    return Drawing(caption.format(name=name, drawn=len(drawn), count=f"{count:,}"), marks, _KEY)
