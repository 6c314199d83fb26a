"""The weight of each feature in the principal components."""

from mdswidget.arrays import Floats
from mdswidget.diagnostics import variables
from mdswidget.diagnostics.measures import Measures
from mdswidget.fitting import METHODS, Problem
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import arrows
from mdswidget.layers.placing import longest, rays
from mdswidget.layers.settings import Count
from mdswidget.tasks import Update, Work

_HINT = "Each arrow is one feature's weight in the principal components."


def _by_components(problem: Problem) -> Unmet | None:
    if not problem.method.iterative and problem.by_components:
        return None
    pca = METHODS["pca"]
    remedy = None if pca.refusal(problem.dataset) else needs.use_method(pca.name, pca.title)
    return Unmet('Loadings belong to PCA (method="pca"), of Euclidean features.', remedy)


@layer(
    "Loadings",
    "Variables",
    _HINT,
    needs=[_by_components, needs.few_features],
    settings={"count": Count("Longest", 6, lambda dataset: 30)},
)
def loadings(measures: Measures, plane: Floats, *, count: int) -> Work[Drawing]:
    yield Update("Finding the loadings", 0.0)
    found = variables.loadings(measures.problem, measures.coordinates)
    shown = longest(found.positions @ plane, count)
    ends = rays(measures.coordinates, found.positions[shown], plane)
    drawn = arrows(ends, color="highlight", weight=1.25, texts=[found.names[i] for i in shown])
    return Drawing(_HINT, [drawn], [("Loading", drawn)])
