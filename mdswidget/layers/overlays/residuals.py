"""How far each point lies from its known place (Procrustes residuals)."""

from typing import Any

import numpy as np

from mdswidget.diagnostics import orientation
from mdswidget.diagnostics.measures import Measures
from mdswidget.geometry.alignment import align
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import arrows
from mdswidget.layers.words import length_text
from mdswidget.tasks import Update, Work

_MOST_DRAWN = 100


def _has_target(target: Any) -> Unmet | None:
    if target is None:
        return Unmet("It needs the objects' known coordinates. Give them to `align`.")
    return None


@layer(
    "Known places",
    "Misfit",
    "Arrows lead from the points to their known places.",
    needs=[_has_target],
    panel="interpret",
)
def residuals(measures: Measures, target: Any, *, most: int = _MOST_DRAWN) -> Work[Drawing]:
    yield Update("Aligning", 0.0)
    coordinates, match = measures.coordinates, target
    if not isinstance(match, orientation.Alignment):
        _, match = orientation.aligned(measures.problem.dataset, coordinates, target)
    # The map may have been turned since, and the places turn with it.
    own = coordinates[match.rows]
    places, worst = align(match.targets, own), match.distances.argmax()
    caption = (
        f"Arrows lead to the known places. Procrustes m² is {match.disparity:.4f}, and "
        f"{match.labels[worst]} is farthest off, by {length_text(match.distances[worst])}."
    )
    if len(own) > most:
        caption += f" The {most} longest are drawn."
    ends = np.stack([own, places], axis=1)[np.sort(np.argsort(match.distances)[-most:])]
    drawn = arrows(ends, color="highlight", weight=1.5, framed=True)
    return Drawing(caption, [drawn], [("To the known place", drawn)])
