"""Each point's share of the stress, as its area."""

import numpy as np

from mdswidget.diagnostics.measures import Measures
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import Sizes
from mdswidget.layers.layer import layer
from mdswidget.tasks import Update, Work

_HINT = "A point's area is its share of the stress: the large ones are badly placed."
_RADII = 0.3, 4.0


@layer("Share of stress", "Misfit", _HINT, needs=[needs.at_most(3_000, 20_000)], panel="interpret")
def shares(measures: Measures) -> Work[Drawing]:
    yield Update("Sharing out the stress", 0.0)
    found = measures.point_stress
    radii = np.sqrt(found * len(found)).clip(*_RADII)
    # The mean share, and the largest that has its true size.
    shown = sorted({1.0, max(1.0, float(radii.max()))})
    key = [(f"{100 * radius**2 / len(found):.2g}%", radius) for radius in shown]
    return Drawing(_HINT, sizes=Sizes("Share of stress", radii, key))
