"""The `weights` option: how much each pair counts."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats, frozen, pair_count
from mdswidget.data.features.scaling import dense
from mdswidget.data.labels import Labels
from mdswidget.data.matching import match
from mdswidget.data.table import Table
from mdswidget.errors import InputError
from mdswidget.io.containers import grid_of
from mdswidget.io.detection import detect
from mdswidget.io.layout import ReadOptions, extract
from mdswidget.io.proximities import refuse_pair
from mdswidget.io.square import fold, summarised, unfilled_half


def read_weights(weights: Any, labels: Labels) -> Floats:
    """Condensed, in the order of `labels`. A weight that is missing is zero."""
    n, table = len(labels), weights
    try:
        if not isinstance(weights, Table):
            grid = grid_of(weights)
            table = extract(grid, detect(grid, ReadOptions("distances")))
    except InputError as error:
        raise InputError(f"weights must hold a number for each pair. {error}") from None
    values = dense(table.values)
    offered = table.names if table.labels is None and table.headed else table.labels
    if values.shape == (pair_count(n),):
        folded = summarised(np.array(values, np.float64))
    elif values.ndim == 2 and len(values) == values.shape[1] and (offered or len(values) == n):
        order = match(labels, offered, len(values), "weights").rows
        if n > 2 and unfilled_half(values) and np.nanmin(values) >= 0:
            values = np.fmax(values, values.T)
        if not np.array_equal(order, np.arange(len(values))):
            values = values[np.ix_(order, order)]
        folded = fold(values)
        for _, i, j in folded.worst:
            raise InputError(
                f"The weights are not symmetric: {labels[i]} to {labels[j]} is {values[i, j]:g} "
                f"but the reverse is {values[j, i]:g}. Give each pair one weight."
            )
    else:
        raise InputError(
            f"The weights have shape {values.shape}, but {n:,} objects need one for each pair: a "
            f"{n:,} × {n:,} matrix, or a condensed vector of {pair_count(n):,}."
        )
    if folded.least < 0 or folded.greatest == np.inf:
        wrong = folded.least if folded.least < 0 else folded.greatest
        refuse_pair(folded, labels, wrong, "weight", "Weights must be finite, from 0 up.")
    return frozen(np.nan_to_num(folded.condensed) if folded.missing else folded.condensed)
