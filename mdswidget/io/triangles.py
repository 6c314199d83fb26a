"""Rows that grow or shrink by one value each: half of a matrix of pairs."""

from collections.abc import Sequence

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import require_memory


def half_of(lengths: Sequence[int]) -> str | None:
    """Which triangle has rows of these lengths, if either: "lower" or "upper"."""
    for half, rising in (("lower", list(lengths)), ("upper", list(lengths)[::-1])):
        steps = [length - place for place, length in enumerate(rising)]
        if len(steps) > 1 and set(steps) in ({0}, {1}):
            return half
    return None


def ends_in_diagonal(rows: Sequence[Floats], half: str) -> bool:
    """Whether the slanting edge is mostly zero, or level and the highest, as in similarities."""
    if not all(map(len, rows)):
        return False
    edge = np.array([row[-1 if half == "lower" else 0] for row in rows])
    if np.mean(~(np.abs(edge) > 1e-12 * max(np.fmax.reduce(np.abs(row)) for row in rows))) > 0.5:
        return True
    return bool((edge == edge[0]).all() and not any((row > edge[0]).any() for row in rows))


def from_triangle(rows: Sequence[Floats], has_diagonal: bool) -> Floats:
    """The square, with NaN in the other half."""
    lower, filled = len(rows[0]) <= len(rows[-1]), [row for row in rows if len(row)]
    n = len(filled) + (not has_diagonal)
    require_memory(8.0 * n * n, f"A matrix of {n:,} objects", "Use fewer objects.")
    square = np.full((n, n), np.nan)
    for i, row in enumerate(filled):
        if lower:
            square[i + (not has_diagonal), : len(row)] = row
        else:
            square[i, n - len(row) :] = row
    return square
