"""The methods whose map is the leading eigenvectors: classical scaling, PCA and the Isomaps."""

from functools import partial

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.fitting.classical import classical, principal_components
from mdswidget.fitting.method import Method
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.report import Report
from mdswidget.geometry.alignment import with_fixed_signs
from mdswidget.tasks import Update, Work, staged


def _leading_axes(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    if problem.by_components:
        coordinates, values = principal_components(problem.subset.dataset.features, problem.k)
    else:
        pairs = yield from staged(problem.completing(), 0, 0.8)
        yield Update("Finding the axes", 0.8)
        coordinates, values = classical(pairs, problem.k)
    return with_fixed_signs(coordinates), Report(eigenvalues=values)


def _without_features(dataset: Dataset) -> str | None:
    if dataset.euclidean:
        return None
    return (
        "PCA needs a table of features with no missing values, under the Euclidean metric. "
        'For any other dissimilarities, method="classical" (PCoA) is its counterpart.'
    )


def _graph_detail(problem: Problem) -> str:
    radius, k, cuts = problem.settings.radius, problem.n_neighbors, len(problem.settings.cut_edges)
    reach = f"{k:,} nearest neighbour{'s' * (k != 1)}" if radius is None else f"radius {radius:g}"
    return f"{reach}, {cuts:,} edge{'s' * (cuts != 1)} cut" if cuts else reach


_isomap = partial(
    Method,
    fit=_leading_axes,
    options=frozenset({"n_neighbors", "radius", "cut_edges"}),
    detail=_graph_detail,
    bytes_a_pair=9,
)

DEFINED = (
    Method(
        name="classical",
        title="Classical MDS",
        position=50,
        aliases=("pcoa",),
        fit=_leading_axes,
        options=frozenset({"cailliez"}),
        detail=lambda problem: "Cailliez's correction" if problem.corrected else "",
    ),
    Method(
        name="pca",
        title="PCA",
        position=60,
        fit=_leading_axes,
        on_dissimilarities="classical",
        refusal=_without_features,
    ),
    _isomap(name="isomap", title="Isomap", position=70, distance="geodesic"),
    _isomap(name="conformal_isomap", title="Conformal Isomap", position=80, distance="conformal"),
)
