"""Non-metric scaling takes turns: fit the steps to the map, then the map to the steps."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.layers import needs
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments
from mdswidget.layers.placing import longest

_MOST_TRAILS = 200
_CAPTIONS = {
    None: "Shake the map, then press Step: each press now shows one of the two halves of a step.",
    "regression": (
        "1 of 2, monotone regression: the points stand still, and the steps move as near the dots "
        "as they can without falling."
    ),
    "move": (
        "2 of 2, moving the points: the steps stand still, and the points move on the map to bring "
        "the dots nearer to them."
    ),
}
_SHAKE = Action("Shake", "Pause, and disturb the map", lambda model: model.exercises.shake())


@layer(
    "One step at a time",
    "Causes",
    _CAPTIONS[None],
    # The springs of every point are summed, one point at a time.
    needs=[needs.method_with("ranks"), needs.at_most(objects=2_000)],
    on_switch=lambda model, on: model.exercises.take_halves(on),
)
def half_steps(half: Any, coordinates: Floats) -> Drawing:
    caption = _CAPTIONS[half.name if half else None]
    if half is None or half.name != "move":
        return Drawing(caption, actions=[_SHAKE])
    back = half.coordinates - coordinates
    rows = longest(back, _MOST_TRAILS)
    ends = np.stack([back[rows], 0 * back[rows]], axis=1)
    trails = segments(ends, color="highlight", weight=1.5, opacity=0.7).around(rows)
    return Drawing(caption, [trails], actions=[_SHAKE])
