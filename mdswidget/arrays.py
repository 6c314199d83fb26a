"""Array types, and the condensed layout of pairs: (0, 1), (0, 2), ... as in SciPy's pdist."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def row_starts(n: int) -> Ints:
    """Where each object's pairs with later objects begin; one more entry marks the end."""
    rows = np.arange(n + 1)
    return rows * (2 * n - rows - 1) // 2


def pair_index(n: int, i: Any, j: Any) -> Ints:
    """The position of the pairs (i, j), given in either order, with i != j."""
    low, high = np.minimum(i, j).astype(np.int64), np.maximum(i, j)
    return low * (2 * n - low - 3) // 2 + high - 1


def pair_members(n: int, index: Any) -> tuple[Ints, Ints]:
    """The objects i < j of the pairs at these positions."""
    starts = row_starts(n)
    i = np.searchsorted(starts, index, side="right") - 1
    return i, index - starts[i] + i + 1


@lru_cache(maxsize=8)
def upper_triangle(n: int) -> Ints:
    """The objects i < j of every pair, as two rows. For few objects."""
    return frozen(np.array(np.triu_indices(n, 1)))


@lru_cache(maxsize=8)
def pair_of_cell(n: int) -> Ints:
    """The position of each cell's pair; the diagonal has one past the last. For few objects."""
    (i, j), cells = upper_triangle(n), np.full((n, n), pair_count(n))
    cells[i, j] = cells[j, i] = np.arange(len(i))
    return frozen(cells)


def pieces(count: int, size: int) -> list[slice]:
    """Cut range(count) into slices of this size, and one of what is left."""
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only view."""
    view = array.view()
    view.flags.writeable = False
    return view
