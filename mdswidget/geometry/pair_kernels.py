"""Vectorised passes over the pairs in rows `first` to `last` of a condensed vector.

A map is float64 with one row per axis; `maps` stacks one for each start. Pair arrays hold the
given rows only and set the precision of the arithmetic. Empty `weights` mean that all are 1.
Inner loops run from zero over slices, which is what lets LLVM vectorise them. They take two
axes at once and further axes in loops of their own, so one compilation serves every dimension.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel, kernel

# Keeps 1 / distance finite for coincident points, and is far below rounding otherwise.
_TINY = np.float32(1e-36)
_ONE = np.float32(1)


@kernel
def _load(source: Floats, points: Floats) -> None:
    for axis in range(source.shape[0]):
        for i in range(source.shape[1]):
            points[axis, i] = source[axis, i]


@kernel
def _squares_beyond_the_plane(points: Floats, i: int, rest: Floats) -> None:
    for axis in range(2, len(points)):
        others, own = points[axis, i + 1 :], points[axis, i]
        if axis == 2:
            for j in range(len(others)):
                rest[j] = (own - others[j]) * (own - others[j])
        else:
            for j in range(len(others)):
                rest[j] += (own - others[j]) * (own - others[j])


@kernel
def _forces_beyond_the_plane(points: Floats, i: int, pulls: Floats, forces: Floats) -> None:
    for axis in range(2, len(points)):
        others, force, own = points[axis, i + 1 :], forces[axis, i + 1 :], points[axis, i]
        total = points.dtype.type(0)
        for j in range(len(others)):
            push = pulls[j] * (own - others[j])
            total += push
            force[j] -= push
        forces[axis, i] += total


@kernel
def stress_pass(
    maps: Floats,
    targets: Floats,
    lines: Floats,
    weights: Floats,
    first: int,
    last: int,
    gradients: Floats,
    sums: Floats,
) -> None:
    """Half the gradient of Σw(d − t)², and in `sums` that sum and Σwd², for each map.

    t = offset + slope * target, from the map's row of `lines`. `targets` has a row for each map,
    or one for all.
    """
    count, k, n = maps.shape
    points = np.zeros((max(k, 2), n), targets.dtype)
    forces = np.zeros((max(k, 2), n), targets.dtype)
    scratch = np.zeros((3, n), targets.dtype)
    rest, pulls, ones = scratch[0], scratch[1], scratch[2]
    real = targets.dtype.type
    for j in range(n):
        ones[j] = 1
    for start in range(count):
        _load(maps[start], points)
        offset, slope = real(lines[start, 0]), real(lines[start, 1])
        raw = size = 0.0
        at = 0
        for i in range(first, last):
            length = n - 1 - i
            wanted = targets[min(start, len(targets) - 1), at : at + length]
            weight = weights[at : at + length] if len(weights) else ones[:length]
            at += length
            if k > 2:
                _squares_beyond_the_plane(points, i, rest)
            xs, ys, x, y = points[0, i + 1 :], points[1, i + 1 :], points[0, i], points[1, i]
            force_x, force_y = forces[0, i + 1 :], forces[1, i + 1 :]
            sum_x = sum_y = row_raw = row_size = real(0)
            for j in range(length):
                dx, dy = x - xs[j], y - ys[j]
                square = dx * dx + dy * dy + rest[j] + _TINY
                inverse = _ONE / np.sqrt(square)
                error = square * inverse - (offset + slope * wanted[j])
                pull = weight[j] * error * inverse
                row_raw += weight[j] * error * error
                row_size += weight[j] * square
                pulls[j] = pull
                sum_x += pull * dx
                sum_y += pull * dy
                force_x[j] -= pull * dx
                force_y[j] -= pull * dy
            forces[0, i] += sum_x
            forces[1, i] += sum_y
            raw += row_raw
            size += row_size
            if k > 2:
                _forces_beyond_the_plane(points, i, pulls, forces)
        sums[start, 0], sums[start, 1] = raw, size
        for axis in range(k):
            for i in range(n):
                gradients[start, axis, i] = forces[axis, i]
                forces[axis, i] = 0


@kernel
def distance_pass(maps: Floats, first: int, last: int, distances: Floats) -> None:
    """The distances on each map, into its row of `distances`."""
    count, k, n = maps.shape
    points = np.zeros((max(k, 2), n), distances.dtype)
    rest = np.zeros((1, n), distances.dtype)[0]
    for start in range(count):
        _load(maps[start], points)
        at = 0
        for i in range(first, last):
            length = n - 1 - i
            row = distances[start, at : at + length]
            at += length
            if k > 2:
                _squares_beyond_the_plane(points, i, rest)
            xs, ys, x, y = points[0, i + 1 :], points[1, i + 1 :], points[0, i], points[1, i]
            for j in range(length):
                dx, dy = x - xs[j], y - ys[j]
                row[j] = np.sqrt(dx * dx + dy * dy + rest[j])


@kernel
def repulsion_pass(points: Floats, first: int, last: int, forces: Floats) -> float:
    """t-SNE's Σq for q = 1 / (1 + d²), and in `forces` each point's Σq²·(own − other).

    Here `points` and `forces` set the precision, and have at least two axes.
    """
    k, n = points.shape
    scratch = np.zeros((2, n), points.dtype)
    rest, pushes = scratch[0], scratch[1]
    real = points.dtype.type
    total = 0.0
    for i in range(first, last):
        length = n - 1 - i
        if k > 2:
            _squares_beyond_the_plane(points, i, rest)
        xs, ys, x, y = points[0, i + 1 :], points[1, i + 1 :], points[0, i], points[1, i]
        force_x, force_y = forces[0, i + 1 :], forces[1, i + 1 :]
        sum_x = sum_y = row_total = real(0)
        for j in range(length):
            dx, dy = x - xs[j], y - ys[j]
            q = _ONE / (_ONE + dx * dx + dy * dy + rest[j])
            row_total += q
            pushes[j] = push = q * q
            sum_x += push * dx
            sum_y += push * dy
            force_x[j] -= push * dx
            force_y[j] -= push * dy
        forces[0, i] += sum_x
        forces[1, i] += sum_y
        total += row_total
        if k > 2:
            _forces_beyond_the_plane(points, i, pushes, forces)
    return total


@kernel
def squared_product(
    values: Floats, factor: float, vectors: Floats, first: int, last: int, product: Floats
) -> None:
    """Add these rows' part of `vectors` @ (factor * values)², read as a symmetric matrix."""
    count, n = vectors.shape
    squares = np.empty(n)
    at = 0
    for i in range(first, last):
        length = n - 1 - i
        row = values[at : at + length]
        at += length
        for j in range(length):
            squares[j] = row[j] * factor
        for v in range(count):
            others, out, own = vectors[v, i + 1 :], product[v, i + 1 :], vectors[v, i]
            total = 0.0
            for j in range(length):
                square = squares[j] * squares[j]
                total += square * others[j]
                out[j] += square * own
            product[v, i] += total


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
