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
_RIDGE = 0.02
_MOST_CELLS = 4_000_000


@serial_blas()
def learn_weights(dataset: Dataset, rows: Ints, places: Floats) -> Floats:
    """A weight for each feature, of mean 1, from the `places` on a map of the objects in `rows`."""
    from scipy.optimize import Bounds, minimize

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
    ridge = _RIDGE * min(1, (squares.shape[1] / len(pairs)) ** 2)

    def misfit(shares: Floats) -> tuple[float, Floats]:
        residuals = squares @ shares - target
        value = residuals @ residuals / len(pairs) + ridge * shares @ shares
        return value / 2, residuals @ squares / len(pairs) + ridge * shares

    start, limits = np.zeros(squares.shape[1]), {"ftol": 1e-13, "gtol": 1e-9, "maxiter": 500}
    found = minimize(misfit, start, jac=True, bounds=Bounds(0, np.inf), options=limits)
    weights = found.x / typical * (spread.min() / spread) ** 2
    if not weights.any():
        raise InputError("No feature tells the placed points apart as they lie. Place some more.")
    return weights / weights.mean()
