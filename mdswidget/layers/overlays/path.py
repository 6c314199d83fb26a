"""The shortest path through Isomap's graph, beside the straight line."""

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shortcuts import shortest_path
from mdswidget.errors import counted
from mdswidget.layers import edges, needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import DASHED, Style, segments
from mdswidget.layers.placing import lengths
from mdswidget.layers.shown import Pair
from mdswidget.layers.words import length_text, name_of

_HINT = (
    "Point at a pair in the Shepard diagram, or select one object and point at another, to trace "
    "the shortest path between them."
)
_STRAIGHT: Style = {"color": "highlight", "weight": 1.5, "dash": DASHED, "over": True}
_STEPS: Style = {"color": "ink", "weight": 2.5, "over": True, "name": "step"}
_KEY = [("Shortest path", segments([], **_STEPS)), ("Straight line", segments([], **_STRAIGHT))]


@layer("Shortest path", "Graph", _HINT, needs=needs.GRAPH, panel="neighbours")
def path(
    measures: Measures,
    selected: Ints,
    pointed: int | None,
    pair: Pair | None,
    chosen_pair: Pair | None,
    unit: str,
    *,
    between: Pair | None = None,
) -> Drawing:
    problem, ends = measures.problem, selected[:3].tolist()
    if len(ends) == 1 and pointed is not None:
        ends.append(pointed)
    ends = list(between or pair or chosen_pair or ends)
    if between is None and (len(set(ends)) != 2 or not np.isin(ends, problem.rows).all()):
        return Drawing(_HINT, key=_KEY)
    rows, reach = shortest_path(problem, *ends)
    first, second = (name_of(row, problem.dataset) for row in ends)
    straight = float(lengths(np.subtract(*measures.coordinates[ends])))
    unit = unit if problem.method.keeps_unit else ""
    caption = (
        f"From {first} to {second} the shortest path is {length_text(reach[-1], unit)} long, in "
        f"{counted(len(rows) - 1, 'step')}; the straight line on the map is "
        f"{length_text(straight, unit)}."
    )
    steps = np.sort(np.column_stack([rows[:-1], rows[1:]]))
    marks = [segments([ends], **_STRAIGHT), segments(steps, **_STEPS)]
    return Drawing(
        caption, marks, _KEY, in_cloud=True, click=edges.cutter(problem, {"step": steps})
    )
