"""What if it weren't there? The map settles without some objects or pairs."""

from itertools import islice
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.diagnostics.headline import left_out
from mdswidget.diagnostics.shepard import Region
from mdswidget.fitting import Problem
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import DASHED, segments
from mdswidget.layers.shown import Pair

_MOST_DRAWN = 100
_HINT = (
    "What if it weren't there? Select points, or click or brush pairs in the Shepard diagram, and "
    "leave them out."
)


def _selected(model: Any) -> None:
    live = model.live
    live.leave_out(live.selected.tolist())
    live.selected = live.selected[:0]


@layer("Leave out", "Causes", _HINT)
def leave_out(
    problem: Problem, selected: Ints, chosen_pair: Pair | None, brush: Region | None
) -> Drawing:
    out, pairs = left_out(problem), problem.settings.omitted_pairs
    actions = [
        Action(
            "Leave out selected", "Fit without the selected points", _selected, len(selected) > 0
        ),
        Action(
            "Leave out pair",
            "Fit without the chosen pair's dissimilarity",
            lambda model: model.live.leave_out(pairs=[chosen_pair]),
            chosen_pair is not None and tuple(sorted(chosen_pair)) not in pairs,
        ),
        Action(
            "Leave out brushed",
            "Fit without the brushed pairs",
            lambda model: model.leave_out_brushed(),
            brush is not None,
        ),
        Action(
            "Bring back",
            "Fit all objects and pairs again",
            lambda model: model.live.omit(),
            bool(out),
        ),
    ]
    if not out:
        return Drawing(_HINT, actions=actions)
    looks = ["hollow points pull on nothing"] * bool(problem.settings.omitted_points)
    if pairs:
        looks.append(f"dashes mark {'some of ' * (len(pairs) > _MOST_DRAWN)}the pairs")
    ends = np.array(list(islice(pairs, _MOST_DRAWN)), int).reshape(-1, 2)
    dashes = segments(ends, dash=DASHED, opacity=0.9 if len(ends) < 20 else 0.4)
    key = [("Pair left out", dashes)] * bool(pairs)
    return Drawing(f"Fitted without {out}: {', and '.join(looks)}.", [dashes], key, actions=actions)
