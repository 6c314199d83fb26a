"""Rows that grow or shrink by one value each: half of a matrix of pairs."""

from collections.abc import Sequence

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import require_memory
from mdswidget.data.table import Table


def half_of(lengths: Sequence[int]) -> str | None:
    """Which triangle has rows of these lengths, if either."""
    for half, rising in (("lower", list(lengths)), ("upper", list(lengths)[::-1])):
        if (
            len(rising) > 1
            and rising[0] < 2
            and rising == list(range(rising[0], rising[0] + len(rising)))
        ):
            return half
    return None


def ends_in_diagonal(rows: Sequence[Floats], half: str) -> bool:
    """Whether the slanting edge is mostly zero, or level and the highest, as in similarities."""
    edge = np.array([row[-1 if half == "lower" else 0] for row in rows])
    if np.mean(~(np.abs(edge) > 1e-12 * max(np.fmax.reduce(np.abs(row)) for row in rows))) > 0.5:
        return True
    return bool((edge == edge[0]).all() and not any((row > edge[0]).any() for row in rows))


def from_triangle(rows: Sequence[Floats], diagonal: bool | None = None) -> Table | None:
    """The square, with NaN in the other half; None if the rows are no triangle."""
    if (half := half_of([len(row) for row in rows])) is None:
        return None
    filled = [row for row in rows if len(row)]
    if diagonal is None:
        diagonal = len(filled) == len(rows) and ends_in_diagonal(filled, half)
    n = len(filled) + (not diagonal)
    require_memory(8.0 * n * n, f"A matrix of {n:,} objects", "Use fewer objects.")
    square = np.full((n, n), np.nan)
    for i, row in enumerate(filled):
        if half == "lower":
            square[i + (not diagonal), : len(row)] = row
        else:
            square[i, n - len(row) :] = row
    return Table(square, of_pairs=True)
