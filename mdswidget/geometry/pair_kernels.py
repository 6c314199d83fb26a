"""Vectorised passes over the pairs in rows `first` to `last` of a condensed vector.

A map is float64 with one row per axis; `maps` stacks one for each start. Pair arrays hold the
given rows only and set the precision of the arithmetic. Empty `weights` mean that all are 1.

Inner loops take two axes at once and further axes in loops of their own, so one compilation serves
every dimension. They index by unsigned offsets: signed ones stop LLVM from vectorising, and slices
count references, which costs more than a short row. For the same reason they run on to a multiple
of eight, over padding of no weight.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel, kernel

# Keeps 1 / distance finite for coincident points, and is far below rounding otherwise.
_TINY = np.float32(1e-36)
_ONE = np.float32(1)
_LANES = 8
_offset = np.uint64


@kernel
def _padded(length: int, room: int) -> np.uint64:
    whole = (length + _LANES - 1) // _LANES * _LANES
    return _offset(whole if whole <= room else length)


@kernel
def _load(maps: Floats, start: int, points: Floats) -> None:
    for axis in range(maps.shape[1]):
        for i in range(maps.shape[2]):
            points[axis, i] = maps[start, axis, i]


@kernel
def _squares_beyond_the_plane(points: Floats, i: int, length: np.uint64, rest: Floats) -> None:
    after = _offset(i + 1)
    for j in range(length):
        rest[j] = 0
    for axis in range(2, len(points)):
        own = points[axis, i]
        for j in range(length):
            rest[j] += (own - points[axis, after + j]) * (own - points[axis, after + j])


@kernel
def distance_pass(maps: Floats, first: int, last: int, distances: Floats) -> None:
    """The distances on each map, into its row of `distances`."""
    count, k, n = maps.shape
    points = np.zeros((max(k, 2), n + _LANES), distances.dtype)
    rest = np.zeros((1, n + _LANES), distances.dtype)[0]
    for start in range(count):
        _load(maps, start, points)
        done = 0
        for i in range(first, last):
            # What a row writes past its end, the next one overwrites.
            length = _padded(n - 1 - i, distances.shape[1] - done)
            at, after = _offset(done), _offset(i + 1)
            done += n - 1 - i
            if k > 2:
                _squares_beyond_the_plane(points, i, length, rest)
            x, y = points[0, i], points[1, i]
            for j in range(length):
                dx, dy = x - points[0, after + j], y - points[1, after + j]
                distances[start, at + j] = np.sqrt(dx * dx + dy * dy + rest[j])


@kernel
def squared_product(
    values: Floats, factor: float, vectors: Floats, first: int, last: int, product: Floats
) -> None:
    """Add these rows' part of `vectors` @ (factor * values)², read as a symmetric matrix."""
    count, n = vectors.shape
    done = 0
    # Two rows at a time, which halves the traffic to `vectors` and `product`.
    for i in range(first, min(last, n - 1), 2):
        length, after = _offset(n - 2 - i), _offset(i + 2)
        upper, lower = _offset(done + 1), _offset(done + n - 1 - i)
        corner, lower_factor = (values[done] * factor) ** 2, factor
        if i + 1 == last:
            lower, lower_factor = upper, 0.0
        done += 2 * (n - i) - 3
        for v in range(count):
            own, other = vectors[v, i], vectors[v, i + 1]
            own_total, other_total = corner * other, corner * own
            for j in range(length):
                a, b = values[upper + j] * factor, values[lower + j] * lower_factor
                own_total += a * a * vectors[v, after + j]
                other_total += b * b * vectors[v, after + j]
                product[v, after + j] += a * a * own + b * b * other
            product[v, i] += own_total
            product[v, i + 1] += other_total


@exact_kernel
def gather_rows(values: Floats, starts: Ints, rows: Ints, block: Floats) -> None:
    """Whole rows of the symmetric matrix that a condensed vector stands for."""
    n = block.shape[1]
    # Column by column, so that neighbouring rows read neighbouring memory.
    for j in range(n):
        before = starts[j] - j - 1
        for r in range(len(rows)):
            if rows[r] > j:
                block[r, j] = values[before + rows[r]]
    for r in range(len(rows)):
        i = rows[r]
        source, target = values[starts[i] : starts[i + 1]], block[r, i + 1 :]
        block[r, i] = 0
        for j in range(len(source)):
            target[j] = source[j]
