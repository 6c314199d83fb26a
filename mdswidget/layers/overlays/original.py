"""Data of three features, as they are, beside the map."""

import numpy as np

from mdswidget.data.features.scaling import dense
from mdswidget.diagnostics.variables import centred_map
from mdswidget.fitting import Problem
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import Unmet, layer

_HINT = "The objects where the data put them. Drag that view to turn it."


def _three_features(problem: Problem) -> Unmet | None:
    features = problem.dataset.features
    if features is None or features.shape[1] != 3 or np.isnan(dense(features)).any():
        return Unmet("It needs exactly three features, with no missing value.")
    return None


@layer(
    "Data in 3-D",
    "Graph",
    _HINT,
    needs=[_three_features, needs.at_most(objects=10_000)],
    panel="neighbours",
)
def original(problem: Problem) -> Drawing:
    centred = centred_map(dense(problem.dataset.features))
    return Drawing(_HINT, cloud=centred / np.linalg.norm(centred, axis=1).max())
