"""Where the map can be trusted: whether each point's neighbours on it are so in the data."""

import numpy as np

from mdswidget.data.variables import Variable
from mdswidget.diagnostics import trust
from mdswidget.diagnostics.measures import Measures
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import colors_of
from mdswidget.layers.layer import layer
from mdswidget.layers.words import name_of
from mdswidget.tasks import Work

_HINT = "Red points have neighbours on the map that are far from them in the data."
_LOW_TO_HIGH = ("#c51b1b", "#f4a261", "#8fb8de")


@layer("Trustworthiness", "Misfit", _HINT, needs=[needs.at_most(objects=20_000)], panel="interpret")
def trustworthiness(measures: Measures) -> Work[Drawing]:
    problem, values = measures.problem, np.full(len(measures.coordinates), np.nan)
    found = yield from trust.trustworthiness(problem, measures.coordinates)
    values[trust.mapped_rows(problem)] = found
    # A fixed top and a least span, so that a faithful map has no red.
    limits = min(np.floor(20 * found.min()) / 20, 0.8), 1.0
    worst = int(np.nanargmin(values))
    caption = f"{_HINT} Trustworthiness is {found.mean():.3f} on average"
    if values[worst] < 1:
        caption += f", and least for {name_of(worst, problem.dataset)}, at {values[worst]:.2f}"
    colors = colors_of(Variable("Trustworthiness", values), _LOW_TO_HIGH, limits)
    return Drawing(f"{caption}.", colors=colors)
