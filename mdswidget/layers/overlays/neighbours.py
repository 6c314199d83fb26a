"""One point's neighbours: the true ones, the false ones, and those that the map has torn away."""

from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.diagnostics import trust
from mdswidget.diagnostics.measures import Measures
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import SYMBOLS
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import DASHED, Mark, dots, segments
from mdswidget.layers.settings import Count
from mdswidget.layers.words import name_of

_HINT = "Point at an object to see which of its neighbours on the map are so in the data."
_COUNT = Count("Nearest", 5, lambda dataset: min(30, dataset.n - 1))


@layer("True and false neighbours", "Misfit", _HINT, settings={"count": _COUNT})
def neighbours(measures: Measures, point: int | None, *, count: int) -> Drawing:
    if point is None:
        return Drawing(_HINT)
    found = trust.neighbours_of(measures.problem, measures.coordinates, point, count)

    def links(others: Ints, **look: Any) -> Mark:
        ends = np.column_stack([np.full(len(others), point), others]).astype(int)
        return segments(ends, weight=1.75, over=True, **look)

    key = [
        ("Near in both", links(found.kept, color="short")),
        ("Near on the map only", links(found.false, color="long")),
        ("Near in the data only", links(found.missed, color="ink", dash=DASHED, opacity=0.7)),
    ]
    crosses = dots(found.false, color="long", weight=4, symbol=SYMBOLS.index("cross"))
    near = len(found.kept) + len(found.false)
    caption = (
        f"Of the {near} nearest to {name_of(point, measures.problem.dataset)} on the map, "
        f"{len(found.kept)} {'is' if len(found.kept) == 1 else 'are'} as near in the data."
    )
    if len(found.missed):
        caption += (
            " Crosses mark the false ones, and dashes lead to the true ones that lie elsewhere."
        )
    return Drawing(caption, [*(mark for _, mark in key), crosses], key)
