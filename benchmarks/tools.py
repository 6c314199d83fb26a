"""Each tool's public call. Putting the input in the form that a tool wants is not timed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import num_obs_y, squareform

from benchmarks.samples import Array

Call = Callable[[], Any]


def ours(data: Array, **options: Any) -> Call:
    """With its input checks and its exact stress. Pairs come square, the slower way to check."""
    import mdswidget as mds

    data = squareform(data) if data.ndim == 1 else data

    def call() -> Array:
        solution = mds.fit(data, **options)
        assert solution.stress >= 0
        return solution.coordinates

    return call


def sklearn_mds(data: Array, metric_mds: bool = True) -> Call:
    from sklearn.manifold import MDS

    model = MDS(metric_mds=metric_mds, metric="precomputed", init="classical_mds")
    square = squareform(data)
    return lambda: model.fit_transform(square)


def sklearn_classical(data: Array) -> Call:
    from sklearn.manifold import ClassicalMDS

    square = squareform(data)
    return lambda: ClassicalMDS(metric="precomputed").fit_transform(square)


def sklearn_isomap(data: Array) -> Call:
    from sklearn.manifold import Isomap

    return lambda: Isomap(n_neighbors=10).fit_transform(data)


def sklearn_tsne(data: Array) -> Call:
    from sklearn.manifold import TSNE

    return lambda: TSNE(random_state=0).fit_transform(data)


def s_gd2(data: Array) -> Call:
    from s_gd2 import mds_direct

    n = num_obs_y(data)
    return lambda: mds_direct(n, data, random_seed=1)


def skbio_fsvd(data: Array) -> Call:
    from skbio import DistanceMatrix
    from skbio.stats.ordination import pcoa

    square = squareform(data)
    return lambda: np.asarray(pcoa(DistanceMatrix(square), "fsvd", 2, seed=1).samples)
