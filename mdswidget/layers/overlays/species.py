"""Species scores: each column at the weighted average of the objects."""

from typing import Any

import numpy as np

from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.scaling import stored
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.variables import weighted_averages
from mdswidget.fitting import Problem
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import SYMBOLS
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import dots
from mdswidget.layers.placing import lengths
from mdswidget.tasks import Update, Work

_HINT = "Each column lies at the mean of the objects, weighted by how much of it they have."
_MOST_DRAWN, _MOST_NAMED = 2_000, 200


def _has_amounts(problem: Problem, *, table: Any = None) -> Unmet | None:
    if table is not None:
        return None
    source, unmet = problem.dataset.source, needs.few_features(problem)
    if unmet is None and isinstance(source, FeatureTable) and (stored(source.raw) < 0).any():
        return Unmet("It needs amounts from 0 up, and the table has negative values.")
    return unmet


@layer("Species", "Variables", _HINT, needs=[_has_amounts])
def species(measures: Measures, *, table: Any = None) -> Work[Drawing]:
    yield Update("Placing the species", 0.0)
    coordinates = measures.coordinates
    found = weighted_averages(measures.problem.dataset, coordinates, table)
    known = np.flatnonzero(np.isfinite(found.positions).all(axis=1))
    # The outlying ones say most, and so have first call on room for a name.
    shown = known[np.argsort(-lengths(found.positions[known] - coordinates.mean(axis=0)))]
    caption = _HINT + f" The outermost {_MOST_DRAWN:,} are drawn." * (len(shown) > _MOST_DRAWN)
    names = [found.names[i] for i in shown[:_MOST_NAMED]]
    places, plus = found.positions[shown[:_MOST_DRAWN]], SYMBOLS.index("plus")
    drawn = dots(places, color="highlight", weight=2.5, symbol=plus, texts=names)
    return Drawing(caption, [drawn], [("Species", drawn)])
