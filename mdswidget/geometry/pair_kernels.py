"""Vectorised passes over the pairs in rows `first` to `last` of a condensed vector.

Pair arrays hold the given rows only. Loops index by unsigned offsets: signed ones stop LLVM from
vectorising, and slices count references, which costs more than a short row.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel, kernel

_offset = np.uint64


@kernel
def distance_pass(points: Floats, first: int, last: int, distances: Floats) -> None:
    """On a map with one row per axis."""
    (k, n), at = points.shape, _offset(0)
    for i in range(first, last):
        length, after = _offset(n - 1 - i), _offset(i + 1)
        for j in range(length):
            distances[at + j] = 0
        for axis in range(k):
            own = points[axis, i]
            for j in range(length):
                step = own - points[axis, after + j]
                distances[at + j] += step * step
        for j in range(length):
            distances[at + j] = np.sqrt(distances[at + j])
        at += length


@kernel
def add_by_object(values: Floats, first: int, last: int, sums: Floats) -> None:
    at = _offset(0)
    for i in range(first, last):
        length, after, total = _offset(len(sums) - 1 - i), _offset(i + 1), 0.0
        for j in range(length):
            total += values[at + j]
            sums[after + j] += values[at + j]
        sums[i] += total
        at += length


@kernel
def look_up(table: Floats, codes: Ints, out: Floats) -> None:
    """NumPy's `take` would first widen the codes, which takes five times as long."""
    for p in range(len(codes)):
        out[p] = table[codes[p]]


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
