"""A map can part objects that are close in the data. This shows where they went."""

import numpy as np

from mdswidget.fitting import Problem
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments

_COUNT = 5
_HINT = (
    "Point at an object to join it to its five nearest in the data: a long line is a neighbour "
    "that the map has torn away."
)
_KEY = [("Nearest in the data", segments([], color="highlight"))]


@layer("Nearest in the data", "Structure", _HINT)
def nearest(problem: Problem, point: int | None) -> Drawing:
    if point is None:
        return Drawing(_HINT, key=_KEY)
    dataset = problem.dataset
    given = np.array(dataset.between([point], np.arange(dataset.n))[0])
    given[point] = np.nan
    found = np.argpartition(given, min(_COUNT, dataset.n - 1))[:_COUNT]
    ends = [(point, other) for other in found if not np.isnan(given[other])]
    links = segments(ends, color="highlight", weight=1.5)
    return Drawing(_HINT, [links], _KEY)
