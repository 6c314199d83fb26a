"""The feature weights that best explain where some points were put.

A squared distance is linear in the weights, d² = Σ w (x − y)², so they follow from non-negative
least squares over the pairs of placed points.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count, pair_members
from mdswidget.compute import serial_blas
from mdswidget.data import Dataset
from mdswidget.data.features.scaling import dense, deviations
from mdswidget.errors import InputError

# A ridge shares the weight among features that explain the places equally well. Without it the
# choice among them would turn on the last pixel of a drag.
_RIDGES = np.array([0.02, 0.15, 1])
_FOLDS = 4
_MOST_CELLS, _MOST_CELLS_VALIDATED = 4_000_000, 100_000


def _shares(squares: Floats, target: Floats, ridge: float, tolerance: float) -> Floats:
    from scipy.optimize import Bounds, minimize

    def misfit(shares: Floats) -> tuple[float, Floats]:
        residuals = squares @ shares - target
        value = residuals @ residuals / len(target) + ridge * shares @ shares
        return float(value) / 2, residuals @ squares / len(target) + ridge * shares

    start, limits = np.zeros(squares.shape[1]), {"ftol": tolerance, "gtol": 1e-9, "maxiter": 500}
    return minimize(misfit, start, jac=True, bounds=Bounds(0, np.inf), options=limits).x


def _ridge(squares: Floats, target: Floats, first: Ints, second: Ints) -> float:
    """By cross-validation over the points: slight if a few features foretell the others' places."""
    ridges = _RIDGES * min(1, (squares.shape[1] / len(target)) ** 2)
    if second.max() < 2 * _FOLDS - 1 or squares.size > _MOST_CELLS_VALIDATED:
        return float(ridges[0])
    errors = np.full(len(ridges), 1e-12)
    for fold in range(_FOLDS):
        held = (first % _FOLDS == fold) | (second % _FOLDS == fold)
        for place, ridge in enumerate(ridges):
            shares = _shares(squares[~held], target[~held], ridge, 1e-5)
            errors[place] += np.sum((squares[held] @ shares - target[held]) ** 2)
    # A blend, since a choice of one could also turn on the last pixel.
    return float(np.exp(np.average(np.log(ridges), weights=(errors.min() / errors) ** 12)))


@serial_blas()
def learn_weights(dataset: Dataset, rows: Ints, places: Floats) -> Floats:
    """A weight for each feature, of mean 1, from the `places` on a map of the objects in `rows`."""
    if not dataset.euclidean:
        raise InputError(
            "Weights are learnt for a table of features with no missing values, under the "
            "Euclidean metric."
        )
    if len(rows) < 3:
        raise InputError("Drag at least 3 points to where they belong; a dozen is better.")
    features = dataset.unweighted_features
    pairs = np.arange(pair_count(len(rows)))
    if len(pairs) > (most := max(1_000, _MOST_CELLS // features.shape[1])):
        pairs = np.random.default_rng(0).choice(pairs, most, replace=False)
    first, second = pair_members(len(rows), pairs)
    spread = np.ravel(deviations(features))
    spread = np.where(spread > 0, spread, np.inf)
    placed = dense(features[np.asarray(rows)])
    squares = ((placed[first] - placed[second]) / spread) ** 2
    gaps = np.asarray(places)[first] - np.asarray(places)[second]
    if not gaps.any() or not squares.any():
        raise InputError("The placed points must differ, in their places and in their features.")
    target = ((gaps / np.abs(gaps).max()) ** 2).sum(axis=1)
    target /= target.mean()
    # The unknowns are the features' shares of a typical squared distance, whatever their units.
    typical = np.maximum(squares.mean(axis=0), 2)
    squares /= typical
    shares = _shares(squares, target, _ridge(squares, target, first, second), 1e-13)
    weights = shares / typical * (spread.min() / spread) ** 2
    if not weights.any():
        raise InputError("No feature tells the placed points apart as they lie. Place some more.")
    return weights / weights.mean()
