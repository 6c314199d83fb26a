"""How far each point moves when the map is fitted again without some of the objects."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.stability import FEWEST_FOR_OUTLINES, Stability
from mdswidget.fitting import Problem
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import SYMBOLS
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import dots, polygons, rings, segments
from mdswidget.layers.placing import lengths, radius_of
from mdswidget.layers.settings import Count
from mdswidget.layers.words import name_of
from mdswidget.tasks import Update, Work, relayed

_CORNERS, _MOST_FILLED, _MOST_NAMED = 28, 40, 12
# A spread below this share of the map's size makes an ellipse no larger than a dot.
_HIDDEN = 0.015
_COUNT = Count(
    "Least stable",
    lambda dataset: dataset.n if dataset.n <= _MOST_FILLED else 8,
    lambda dataset: min(dataset.n, 200),
)


def _enough_objects(problem: Problem) -> Unmet | None:
    if len(problem.rows) < problem.k + 3:
        return Unmet(
            f"It needs at least {problem.k + 3} objects, since each refit leaves some out."
        )
    return None


def _refitting(measures: Measures, *, replicates: int = 50) -> Work[Stability]:
    study = Stability(measures.problem, measures.coordinates, replicates)

    def so_far() -> Stability | None:
        return study if study.count >= FEWEST_FOR_OUTLINES else None

    return (
        yield from relayed(study.work(), lambda now: Update(now.activity, now.progress, so_far))
    )


@layer(
    "Stability",
    "Causes",
    "Refits the map, each time without a fifth of the objects, to see which points move.",
    study=_refitting,
    needs=[_enough_objects],
    settings={"count": _COUNT},
)
def stability(
    study: Stability, measures: Measures, plane: Floats, point: int | None, *, count: int
) -> Drawing:
    dataset, spreads, size = measures.problem.dataset, study.spread, radius_of(measures.coordinates)
    rows = np.argsort(-spreads)[: count + _MOST_NAMED]
    outlines = study.outlines(rows, plane.T, _CORNERS)
    # A point that changes sides between refits has an ellipse that would only blot the map.
    adrift = (lengths(outlines).max(axis=1) > size) & (count < dataset.n)
    loose, rows, outlines = rows[adrift], rows[~adrift][:count], outlines[~adrift][:count]
    if measures.problem.k == 1:
        ends = np.stack([outlines.min(axis=1), outlines.max(axis=1)], axis=1)
        drawn = segments(ends, color="ink", weight=14, opacity=0.15, framed=True)
    elif len(rows) <= _MOST_FILLED:
        drawn = polygons(list(outlines), color="highlight", opacity=0.8, framed=True)
    else:
        drawn = rings(list(outlines), color="ink", opacity=0.5, framed=True)
    some = count < dataset.n
    named = np.append(loose, rows)[: _MOST_NAMED * some]
    names = [name_of(row, dataset) for row in named.tolist()]
    crosses = dots(loose, color="ink", weight=4.5, symbol=SYMBOLS.index("cross"))
    marks = [drawn.around(rows), crosses, dots(named, color="ink", weight=1, texts=names)]
    if point is not None:
        own = study.outlines(np.array([point]), plane.T, _CORNERS)
        marks.append(polygons(list(own), color="ink", weight=1.5).around(point))
    which = f"The {len(rows)} widest ellipses" if some else "Ellipses"
    so_far = f"{study.count} of " * (study.count < study.replicates)
    hidden = "; here they hide under the dots" * bool(spreads.max() < _HIDDEN * size)
    caption = (
        f"{which} show how loosely the data hold each point, from {so_far}{study.replicates} "
        f"refits without a fifth of the objects{hidden}. The median standard error is "
        f"{np.median(spreads) / size:.1%} of the map's radius."
    )
    key = [(f"95% region{', least stable points' * some}", drawn)]
    if len(loose):
        caption += " Crosses mark points with no firm place, whose ellipses would span the map."
        key.append(("No firm place", crosses))
    return Drawing(caption, marks, key)
