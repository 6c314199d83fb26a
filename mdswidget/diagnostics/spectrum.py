"""Every eigenvalue of classical scaling. Negative ones show that no flat space holds the data."""

from weakref import WeakKeyDictionary

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data.features.scaling import deviations
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.fitting.classical import inner_products, least_eigenvalue, principal_components
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above
from mdswidget.tasks import finish

_MOST_DECOMPOSED = 5_000
_KNOWN: WeakKeyDictionary[WeightedPairs, Floats] = WeakKeyDictionary()


def spectrum(problem: Problem) -> Floats:
    """Largest first, one for each fitted object."""
    dataset = problem.dataset if problem.components_of_all else problem.subset.dataset
    if problem.by_components and dataset.features.shape[1] < min(dataset.n, _MOST_DECOMPOSED):
        values = principal_components(dataset.features, dataset.features.shape[1])[1]
        return np.pad(values, (0, dataset.n - len(values)))
    if len(problem.rows) > _MOST_DECOMPOSED:
        raise InputError(
            f"The full spectrum takes up to {_MOST_DECOMPOSED:,} objects, not "
            f"{len(problem.rows):,}. Fit with `landmarks`, or read the leading `eigenvalues`."
        )
    pairs = finish(problem.completing())
    with np.errstate(over="ignore"):
        return _eigenvalues(pairs) * pairs.unit * pairs.unit


def _eigenvalues(pairs: WeightedPairs) -> Floats:
    """In the pairs' unit squared. Every turn of a map shares them."""
    if pairs not in _KNOWN:
        values = np.linalg.eigvalsh(inner_products(pairs))[::-1]
        _KNOWN[pairs] = np.where(np.abs(values) > 1e-13 * values[0], values, 0)
    return _KNOWN[pairs]


def _positive_total(problem: Problem, unit: float) -> float | None:
    """The sum of the positive eigenvalues, in `unit` squared; None if there are too many."""
    if problem.by_components:
        dataset = problem.dataset if problem.components_of_all else problem.subset.dataset
        return float(((np.ravel(deviations(dataset.features)) / unit) ** 2).sum()) * (dataset.n - 1)
    pairs = finish(problem.completing())
    if pairs.n <= _MOST_DECOMPOSED:
        return float(np.maximum(_eigenvalues(pairs), 0).sum()) * (pairs.unit / unit) ** 2
    trace = pairs.typical**2 * (pairs.n - 1) / 2
    euclidean = -least_eigenvalue(pairs) * pairs.n < 1e-4 * trace
    return trace * (pairs.unit / unit) ** 2 if euclidean else None


def _products(coordinates: Floats, unit: float) -> Floats:
    centred = (coordinates - coordinates.mean(axis=0)) / unit
    return centred.T @ centred


def variance_shares(problem: Problem, coordinates: Floats, eigenvalues: Floats) -> Floats | None:
    """None unless the map lies on its principal axes, in their order, at the size of its fit."""
    unit = power_of_two_above(float(np.ptp(coordinates, axis=0).max()))
    fitted = _products(
        coordinates if problem.components_of_all else coordinates[problem.rows], unit
    )
    sums = np.maximum(eigenvalues, 0) / unit / unit
    if problem.has_landmarks and not problem.components_of_all:
        # Such a map is on the axes of all its objects, which are not quite the landmarks'.
        shown = _products(coordinates, unit)
        expected = np.sort(shown.diagonal())[::-1]
    else:
        shown = fitted
        expected = sums if 0 < sums[0] < np.inf else np.sort(shown.diagonal())[::-1]
    if shown.shape[0] != len(sums) or np.abs(shown - np.diag(expected)).max() > 1e-6 * expected[0]:
        return None
    total = _positive_total(problem, unit)
    return None if total is None else np.minimum(fitted.diagonal() / total, 1)
