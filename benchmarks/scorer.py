"""Kruskal's formula 1 from SciPy alone: the one judge of every tool's map, and of the tests'."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist

from benchmarks.samples import Array


def disparities(delta: Array, d: Array, w: Array, model: str, ties: str) -> Array:
    if model == "ratio":
        return delta * ((w * delta) @ d / ((w * delta) @ delta))
    if model == "interval":
        return np.polyval(np.polyfit(delta, d, 1, w=np.sqrt(w)), delta)
    if ties == "secondary":
        group = np.unique(delta, return_inverse=True)[1]
        masses = np.bincount(group, w)
        return isotonic_regression(np.bincount(group, w * d) / masses, weights=masses).x[group]
    order, fitted = np.argsort(delta), np.empty(len(d))
    tied = np.diff(delta[order]) == 0
    runs = np.flatnonzero(np.append(tied, False) | np.append(False, tied))
    order[runs] = order[runs][np.lexsort((d[order[runs]], delta[order[runs]]))]
    fitted[order] = isotonic_regression(d[order], weights=w[order]).x
    return fitted


def stress(
    delta: Array,
    coordinates: Array,
    model: str = "ratio",
    ties: str = "primary",
    weights: Array | None = None,
) -> float:
    d, w = pdist(coordinates), np.ones(len(delta)) if weights is None else weights
    if not (seen := ~np.isnan(delta) & (w > 0)).all():
        delta, d, w = delta[seen], d[seen], w[seen]
    return float(np.sqrt(w @ (d - disparities(delta, d, w, model, ties)) ** 2 / (w @ d**2)))
