"""Dissimilarities that SciPy lacks. Rows lie along the last axis, and the others broadcast."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Bools, Floats

Formula = Callable[[Floats, Floats], Floats]

_EARTH_RADIUS_KM = 6371.0088


def great_circle(a: Floats, b: Floats) -> Floats:
    """Kilometres between (latitude, longitude) in radians, by the haversine formula."""
    halves = np.sin((a - b) / 2) ** 2
    haversine = halves[..., 0] + np.cos(a[..., 0]) * np.cos(b[..., 0]) * halves[..., 1]
    return 2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def gower(a: Floats, b: Floats, nominal: Bools) -> Floats:
    """The mean gap over the columns that both rows have, each already divided by its range."""
    gaps = np.abs(a - b)
    np.minimum(gaps, np.where(nominal, 1, np.inf), out=gaps)
    return np.nansum(gaps, -1) / np.count_nonzero(gaps == gaps, axis=-1)


def _cosine(a: Floats, b: Floats) -> Floats:
    return np.maximum(1 - np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)), 0)


def _centred(rows: Floats, shared: Bools) -> Floats:
    return shared * (rows - rows.sum(-1, keepdims=True) / shared.sum(-1, keepdims=True))


# Each is given rows with zeros wherever either had a gap, and the mask of the other columns.
# Sums over columns are divided by the share of columns in the mask.
_ON_SHARED_COLUMNS: dict[str, Callable[[Floats, Floats, Bools], Floats]] = {
    "euclidean": lambda a, b, shared: np.sqrt(np.square(a - b).sum(-1) / shared.mean(-1)),
    "cityblock": lambda a, b, shared: np.abs(a - b).sum(-1) / shared.mean(-1),
    "chebyshev": lambda a, b, shared: np.abs(a - b).max(-1),
    "canberra": lambda a, b, shared: (
        np.nansum(np.abs(a - b) / (np.abs(a) + np.abs(b)), -1) / shared.mean(-1)
    ),
    "braycurtis": lambda a, b, shared: np.abs(a - b).sum(-1) / (a + b).sum(-1),
    "jaccard": lambda a, b, shared: (a != b).sum(-1) / (a + b > 0).sum(-1),
    "hamming": lambda a, b, shared: (a != b).sum(-1) / shared.sum(-1),
    "cosine": lambda a, b, shared: _cosine(a, b),
    "correlation": lambda a, b, shared: _cosine(_centred(a, shared), _centred(b, shared)),
}


def with_gaps(metric: str | Callable[..., float]) -> Formula:
    """The metric over the columns that both rows have; NaN where they have none."""

    def one_pair(a: Floats, b: Floats, shared: Bools) -> float:
        from scipy.spatial.distance import cdist

        return cdist([a[shared]], [b[shared]], metric)[0, 0] if shared.any() else np.nan

    formula = _ON_SHARED_COLUMNS.get(str(metric)) or np.vectorize(
        one_pair, otypes=[float], signature="(p),(p),(p)->()"
    )

    def measure(a: Floats, b: Floats) -> Floats:
        shared = ~np.isnan(a) & ~np.isnan(b)
        found = formula(np.where(shared, a, 0), np.where(shared, b, 0), shared)
        return np.where(shared.any(-1), found, np.nan)

    return measure
