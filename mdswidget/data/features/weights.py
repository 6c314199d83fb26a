"""The `feature_weights` option: how much each feature counts in a Euclidean distance."""

from typing import Any

import numpy as np

from mdswidget.data.labels import Labels
from mdswidget.data.matching import RowNumbers, index_labels, positions_of, unknown
from mdswidget.errors import InputError


def read_feature_weights(given: Any, names: Labels) -> tuple[float, ...] | None:
    """From a dict or Series by name, in which a feature that is not named has 1; or in order."""
    if given is None:
        return None
    counted = isinstance(index_labels(given), RowNumbers) and not isinstance(names, range)
    keys = list(given.keys()) if hasattr(given, "keys") and not counted else None
    try:
        values = np.array(given if keys is None else [given[key] for key in keys], np.float64)
    except TypeError, ValueError:
        raise InputError("feature_weights must be a dict of numbers, by feature.") from None
    if keys is not None and values.ndim == 1:
        places = positions_of(keys, names)
        if (places < 0).any():
            raise unknown("feature", keys[int(np.argmin(places))], names)
        values, listed = np.ones(len(names)), values
        values[places] = listed
    if values.shape != (len(names),):
        raise InputError(
            f"There are {len(names):,} features, but {values.size:,} feature_weights. Give a dict "
            "by name, or one number for each feature."
        )
    if not ((values >= 0) & (values < np.inf)).all() or not values.any():
        raise InputError("feature_weights must be finite numbers from 0 up, and not all 0.")
    return tuple(values.tolist())
