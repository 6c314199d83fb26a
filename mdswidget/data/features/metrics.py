"""The metrics by name, and what each asks of a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mdswidget.errors import check_choice

Metric = str | Callable[..., float]


@dataclass(frozen=True)
class MetricProperties:
    title: str
    # Multiplying the table by c multiplies the dissimilarities by c ** degree.
    degree: int = 0
    # Sees only whether a value is zero.
    binary: bool = False
    needs_amounts: bool = False
    needs_nonzero_rows: bool = False
    # Adding a constant to a column changes nothing.
    shift_proof: bool = False
    # Columns that are zero in both rows change nothing.
    skips_zeros: bool = False


_OF_DIFFERENCES: dict[str, Any] = {"shift_proof": True, "skips_zeros": True}
_OF_PROFILES: dict[str, Any] = {"needs_nonzero_rows": True, "skips_zeros": True}
_PROPERTIES = {
    "euclidean": MetricProperties("Euclidean", degree=1, **_OF_DIFFERENCES),
    "cityblock": MetricProperties("Manhattan (city-block)", degree=1, **_OF_DIFFERENCES),
    "chebyshev": MetricProperties("Chebyshev", degree=1, **_OF_DIFFERENCES),
    "sqeuclidean": MetricProperties("squared Euclidean", degree=2, **_OF_DIFFERENCES),
    "seuclidean": MetricProperties("standardised Euclidean", **_OF_DIFFERENCES),
    "mahalanobis": MetricProperties("Mahalanobis", shift_proof=True),
    "cosine": MetricProperties("cosine", **_OF_PROFILES),
    "correlation": MetricProperties("correlation"),
    "canberra": MetricProperties("Canberra", skips_zeros=True),
    "braycurtis": MetricProperties("Bray–Curtis", needs_amounts=True, **_OF_PROFILES),
    "aitchison": MetricProperties("Aitchison", needs_amounts=True, needs_nonzero_rows=True),
    "jaccard": MetricProperties("Jaccard", binary=True, needs_amounts=True, **_OF_PROFILES),
    "ruzicka": MetricProperties("Ružička", needs_amounts=True, **_OF_PROFILES),
    "jensenshannon": MetricProperties("Jensen–Shannon", needs_amounts=True, **_OF_PROFILES),
    "hamming": MetricProperties("Hamming", shift_proof=True),
    "gower": MetricProperties("Gower", shift_proof=True),
    "greatcircle": MetricProperties("great-circle km"),
    "dice": MetricProperties("Dice", binary=True, **_OF_PROFILES),
    "sokalsneath": MetricProperties("Sokal–Sneath", binary=True, **_OF_PROFILES),
    "rogerstanimoto": MetricProperties("Rogers–Tanimoto", binary=True),
    "russellrao": MetricProperties("Russell–Rao", binary=True),
    "yule": MetricProperties("Yule", binary=True),
}
METRICS = (
    "euclidean",
    "cityblock",
    "chebyshev",
    "cosine",
    "correlation",
    "mahalanobis",
    "canberra",
    "braycurtis",
    "jaccard",
    "aitchison",
    "hamming",
    "gower",
    "greatcircle",
)
_ALIASES = {
    "bray": "braycurtis",
    "haversine": "greatcircle",
    "l1": "cityblock",
    "l2": "euclidean",
    "manhattan": "cityblock",
    "matching": "hamming",
    "minkowski": "euclidean",
    "sokalmichener": "rogerstanimoto",
    "sorensen": "dice",
}


def canonical(metric: Any) -> Metric:
    """The metric's own name, however it was spelt: "Bray-Curtis" is "braycurtis"."""
    if callable(metric):
        return metric
    name = "".join(filter(str.isalnum, str(metric).lower()))
    if name not in _PROPERTIES and name not in _ALIASES:
        check_choice("metric", metric, [*_PROPERTIES, *_ALIASES])
    return _ALIASES.get(name, name)


def properties_of(metric: Metric) -> MetricProperties:
    if isinstance(metric, str):
        return _PROPERTIES[metric]
    name = getattr(metric, "__name__", "")
    return MetricProperties(name if name.isidentifier() else "own metric")
