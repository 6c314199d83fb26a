"""Between the labels by which users name objects and the row numbers by which the map does."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data import Dataset
from mdswidget.errors import InputError


def labels_of(rows: Ints | frozenset[int], dataset: Dataset) -> list[Any]:
    listed = sorted(rows) if isinstance(rows, frozenset) else rows.tolist()
    return [dataset.labels[row] for row in listed]


def rows_of(given: Any, dataset: Dataset) -> Ints:
    """The objects that are named by a label, by several, or by True or False for each object."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [] if given is None else [given]
    return np.array(list(dict.fromkeys(map(dataset.index_of, given))), int)


def pairs_of(given: Any, dataset: Dataset) -> list[tuple[int, int]]:
    """Pairs of labels, or a table whose first two columns hold them, as pairs of row numbers."""
    if hasattr(given, "iloc") and given.ndim == 2:
        given = given.iloc[:, :2].itertuples(index=False)
    found = []
    for pair in () if given is None else given:
        if len(ends := rows_of(pair, dataset).tolist()) != 2:
            raise InputError(f"A pair is two different labels, not {pair!r}.")
        found.append((ends[0], ends[1]))
    return found
