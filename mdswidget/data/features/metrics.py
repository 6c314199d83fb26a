"""The metrics by name, and what each asks of a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mdswidget.errors import check_choice

Metric = str | Callable[..., float]


@dataclass(frozen=True)
class Traits:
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
TRAITS = {
    "euclidean": Traits("Euclidean", degree=1, **_OF_DIFFERENCES),
    "cityblock": Traits("city-block", degree=1, **_OF_DIFFERENCES),
    "chebyshev": Traits("Chebyshev", degree=1, **_OF_DIFFERENCES),
    "sqeuclidean": Traits("squared Euclidean", degree=2, **_OF_DIFFERENCES),
    "seuclidean": Traits("standardised Euclidean", **_OF_DIFFERENCES),
    "mahalanobis": Traits("Mahalanobis", shift_proof=True),
    "cosine": Traits("cosine", **_OF_PROFILES),
    "correlation": Traits("correlation"),
    "canberra": Traits("Canberra", skips_zeros=True),
    "braycurtis": Traits("Bray–Curtis", needs_amounts=True, **_OF_PROFILES),
    "jaccard": Traits("Jaccard", binary=True, needs_amounts=True, **_OF_PROFILES),
    "ruzicka": Traits("Ružička", needs_amounts=True, **_OF_PROFILES),
    "jensenshannon": Traits("Jensen–Shannon", needs_amounts=True, **_OF_PROFILES),
    "hamming": Traits("Hamming", shift_proof=True),
    "gower": Traits("Gower", shift_proof=True),
    "greatcircle": Traits("great-circle km"),
    "dice": Traits("Dice", binary=True, **_OF_PROFILES),
    "sokalsneath": Traits("Sokal–Sneath", binary=True, **_OF_PROFILES),
    "rogerstanimoto": Traits("Rogers–Tanimoto", binary=True),
    "russellrao": Traits("Russell–Rao", binary=True),
    "yule": Traits("Yule", binary=True),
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
    if name not in TRAITS and name not in _ALIASES:
        check_choice("metric", metric, [*TRAITS, *_ALIASES])
    return _ALIASES.get(name, name)


def traits_of(metric: Metric) -> Traits:
    if isinstance(metric, str):
        return TRAITS[metric]
    name = getattr(metric, "__name__", "")
    return Traits(name if name.isidentifier() else "own metric")
