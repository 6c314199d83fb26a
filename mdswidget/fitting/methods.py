"""A method is a distance plus a fit."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Method:
    title: str
    fit: Literal["classical", "stress", "tsne"]
    distance: Literal["direct", "geodesic", "conformal"] = "direct"
    model: str = "ratio"
    """How disparities follow from dissimilarities when stress is measured."""
    reciprocal_weights: bool = False
    needs_features: bool = False

    @property
    def iterative(self) -> bool:
        return self.fit != "classical"

    @property
    def uses_graph(self) -> bool:
        return self.distance != "direct"

    @property
    def uses_perplexity(self) -> bool:
        return self.fit == "tsne"


METHODS = {
    "metric": Method("Metric MDS", "stress"),
    "nonmetric": Method("Non-metric MDS", "stress", model="ordinal"),
    "interval": Method("Interval MDS", "stress", model="interval"),
    "sammon": Method("Sammon mapping", "stress", reciprocal_weights=True),
    "classical": Method("Classical MDS", "classical"),
    "pca": Method("PCA", "classical", needs_features=True),
    "isomap": Method("Isomap", "classical", "geodesic"),
    "conformal_isomap": Method("Conformal Isomap", "classical", "conformal"),
    "tsne": Method("t-SNE", "tsne"),
}
