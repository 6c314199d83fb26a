"""The `weights` option: how much each pair counts."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats, frozen, pair_count
from mdswidget.data.features.scaling import dense
from mdswidget.data.labels import by_label_or_position, find_labels
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError
from mdswidget.io.containers import to_table
from mdswidget.io.margins import lined_up
from mdswidget.io.pair_lists import as_square
from mdswidget.io.proximities import refuse_pair
from mdswidget.io.square import fold, summarised, unfilled_half


def read_weights(weights: Any, labels: Labels) -> Floats:
    """Condensed, in the order of `labels`. A weight that is missing is zero."""
    n = len(labels)
    try:
        table = weights if isinstance(weights, Table) else to_table(weights)
    except InputError as error:
        raise InputError(f"weights must hold a number for each pair. {error}") from None
    if table.values.ndim == 2:
        table = find_labels(as_square(table, "auto") or table)
    values = dense(table.values)
    if values.shape in ((pair_count(n),), (pair_count(n), 1)):
        folded = summarised(np.array(values, np.float64).ravel())
    elif values.ndim == 2 and len(values) == values.shape[1] and (table.labels or len(values) == n):
        values = dense(lined_up(table).values)
        order = by_label_or_position(labels, table.labels, len(values), "weights")
        unfilled = unfilled_half(values) if n > 2 else None
        if unfilled:
            values = np.fmax(values, values.T) if np.nanmin(values) >= 0 else values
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
