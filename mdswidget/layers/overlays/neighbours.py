"""One point's neighbours: the true ones, the false ones, and those that the map has torn away."""

from typing import Any

from mdswidget.diagnostics import trust
from mdswidget.diagnostics.measures import Measures
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import SYMBOLS
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import DASHED, dots, segments
from mdswidget.layers.settings import Count
from mdswidget.layers.words import name_of

_HINT = "Point at an object to see which of its neighbours on the map are so in the data."
_COUNT = Count("Nearest", 5, lambda dataset: min(30, dataset.n - 1))
_LOOKS: dict[str, Any] = {
    "Near in both": {"color": "short"},
    "Near on the map only": {"color": "long"},
    "Near in the data only": {"color": "ink", "dash": DASHED, "opacity": 0.7},
}
_KEY = [(name, segments([], **look)) for name, look in _LOOKS.items()]


@layer("True and false neighbours", "Misfit", _HINT, settings={"count": _COUNT})
def neighbours(measures: Measures, point: int | None, *, count: int) -> Drawing:
    if point is None:
        return Drawing(_HINT, key=_KEY)
    found = trust.neighbours_of(measures.problem, measures.coordinates, point, count)
    links = [
        segments([(point, other) for other in others], weight=1.75, over=True, **look)
        for others, look in zip(
            (found.kept, found.false, found.missed), _LOOKS.values(), strict=True
        )
    ]
    crosses = dots(found.false, color="long", weight=4, symbol=SYMBOLS.index("cross"))
    near = len(found.kept) + len(found.false)
    caption = (
        f"Of the {near} nearest to {name_of(point, measures.problem.dataset)} on the map, "
        f"{len(found.kept)} {'is' if len(found.kept) == 1 else 'are'} as near in the data."
    )
    return Drawing(caption, [*links, crosses], _KEY)
