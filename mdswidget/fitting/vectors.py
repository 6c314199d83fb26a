"""Arithmetic on maps as flat vectors: rows of a float64 array, a multiple of eight long."""

from mdswidget.arrays import Floats
from mdswidget.compute import lanes, subroutine

MAP, MAP_GRADIENT = 0, 1
"""The rows of a descent's vectors in which an objective finds a map and leaves its gradient."""


@subroutine
def combine(vectors: Floats, out: int, first: int, factor: float, second: int, other: int) -> float:
    """Set row `out` to `first` + factor × `second`, and return its product with row `other`."""
    size, products = vectors.shape[1], lanes.full(vectors, 0)
    for i in range(0, size, 8):
        own = lanes.load(vectors, first * size + i)
        own += factor * lanes.load(vectors, second * size + i)
        lanes.store(vectors, out * size + i, own)
        products += own * lanes.load(vectors, other * size + i)
    return float(lanes.total(products))
