"""The share of the total sum of squares that groups or regressors explain, under permutations.

It follows from the dissimilarities alone (McArdle and Anderson 2001). Euclidean features give the
same in time that is linear in the objects, with no pairs.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np

from mdswidget.arrays import Floats, Ints, frozen, pair_count, pieces, row_starts
from mdswidget.compute import exact_kernel, kernel
from mdswidget.geometry.pairs import power_of_two_above

# Beyond this many objects, batches of permutations run in float32, which is twice as fast.
_MOST_IN_DOUBLE = 200
_ROWS_A_BLOCK = 128
_ENTRIES_A_PRODUCT = 4_000_000


@exact_kernel
def _pairs_among(values: Floats, starts: Ints, rows: Ints, chosen: Floats) -> None:
    at = 0
    for i in range(len(rows)):
        first = starts[rows[i]] - rows[i] - 1
        for j in range(i + 1, len(rows)):
            chosen[at] = values[first + rows[j]]
            at += 1


def pairs_among(values: Floats, n: int, rows: Ints) -> Floats:
    """The condensed vector of some of n objects, whose rows ascend."""
    if len(rows) == n:
        return frozen(values)
    chosen = np.empty(pair_count(len(rows)))
    _pairs_among(frozen(values), row_starts(n), rows, chosen)
    return frozen(chosen)


@kernel
def _fill_squares(values: Floats, scale: float, mean: float, block: Floats) -> None:
    """Rows of the upper triangle of (scale · δ)² − mean, from the first of `values` on."""
    at = 0
    for i in range(len(block)):
        row = block[i, i + 1 :]
        own = values[at : at + len(row)]
        for j in range(len(row)):
            row[j] = (own[j] * scale) ** 2 - mean
        at += len(row)


@kernel
def _sum_within_groups(block: Floats, codes: Ints, weights: Floats, sums: Floats) -> None:
    """For each column of `codes`, add the weighted entries of `block` that lie within a group.

    The innermost loop runs over the groupings, so that it vectorises whatever the groups are.
    """
    n, count = codes.shape
    totals, zero = np.empty(count, block.dtype), block.dtype.type(0)
    for i in range(len(block)):
        row, own = block[i], codes[i]
        totals[:] = 0
        # Four columns at a time, from the end. Those up to the diagonal hold zeros.
        for j in range(n - 1, i, -4):
            k, m, o = j - 1, max(j - 2, 0), max(j - 3, 0)
            first, second, third, fourth = codes[j], codes[k], codes[m], codes[o]
            a, b, c, d = row[j], row[k], row[m], row[o]
            for g in range(count):
                totals[g] += (
                    (a if first[g] == own[g] else zero)
                    + (b if second[g] == own[g] else zero)
                    + (c if third[g] == own[g] else zero)
                    + (d if fourth[g] == own[g] else zero)
                )
        for g in range(count):
            sums[g] += totals[g] * weights[own[g]]


class PairSquares:
    """From the condensed dissimilarities of n objects."""

    def __init__(self, values: Floats, n: int) -> None:
        self.values, self.n = frozen(values), n
        self.unit = power_of_two_above(float(values.max()))
        scaled = (values[part] / self.unit for part in pieces(len(values), 100_000))
        self._mean = sum(float(part @ part) for part in scaled) / len(values)
        self.total = self._mean * (n - 1) / 2
        """The total sum of squares, in `unit` squared."""

    def among(self, rows: Ints) -> Self:
        return type(self)(pairs_among(self.values, self.n, rows), len(rows))

    def _precision(self, orders: Ints) -> Any:
        return np.float32 if self.n > _MOST_IN_DOUBLE and len(orders) > 1 else np.float64

    def _block(self, rows: slice, precision: Any) -> Floats:
        """Less their mean, whose part in any sum is known, the squares lose little to rounding."""
        block = np.zeros((rows.stop - rows.start, self.n - rows.start), precision)
        first = pair_count(self.n) - pair_count(self.n - rows.start)
        _fill_squares(self.values[first:], 1 / self.unit, self._mean, block)
        return block

    def between_groups(self, codes: Ints, orders: Ints) -> Floats:
        """For each order, the share between the groups that `codes` number from 0."""
        sizes, within = np.bincount(codes), np.zeros(len(orders))
        groupings = np.ascontiguousarray(codes.astype(np.min_scalar_type(len(sizes)))[orders].T)
        for rows in pieces(self.n - 1, _ROWS_A_BLOCK):
            block = self._block(rows, self._precision(orders))
            _sum_within_groups(block, groupings[rows.start :], 1 / sizes, within)
        return (self._mean * (len(sizes) - 1) / 2 - within) / (self.total or np.nan)

    def along(self, basis: Floats, orders: Ints) -> Floats:
        """For each order, the share of each of the centred, orthonormal columns of `basis`."""
        precision, sums = self._precision(orders), np.zeros((len(orders), basis.shape[1]))
        basis = basis.astype(precision)
        for some in pieces(len(orders), max(1, _ENTRIES_A_PRODUCT // basis.size)):
            columns = basis.take(orders[some].T, axis=0).reshape(self.n, -1)
            for rows in pieces(self.n - 1, _ROWS_A_BLOCK):
                product = self._block(rows, precision) @ columns[rows.start :]
                sums[some] += np.einsum("ij,ij->j", product, columns[rows]).reshape(
                    -1, len(basis.T)
                )
        return (self._mean / 2 - sums) / (self.total or np.nan)

    @cached_property
    def principal_coordinates(self) -> tuple[Floats, Floats]:
        """The real and the imaginary axes of classical scaling, in `unit`."""
        from scipy.linalg import eigh

        matrix = self._block(slice(0, self.n), np.float32 if self.n > 500 else np.float64)
        matrix += matrix.T
        np.fill_diagonal(matrix, -self._mean)
        matrix -= matrix.mean(axis=0, dtype=float)
        matrix -= matrix.mean(axis=1, keepdims=True, dtype=float)
        values, vectors = eigh(matrix.T, overwrite_a=True, check_finite=False, driver="evd")
        axes = vectors * np.sqrt(np.abs(values) / 2, dtype=float)
        return axes[:, values < 0], axes[:, values > 1e-12 * -values[0]]


@kernel
def _squares_of_sums(
    points: Floats, codes: Ints, orders: Ints, weights: Floats, squares: Floats
) -> None:
    sums = np.empty((len(weights), points.shape[1]))
    for p in range(len(orders)):
        sums[:] = 0
        for i in range(len(points)):
            own, point = sums[codes[orders[p, i]]], points[i]
            for j in range(len(point)):
                own[j] += point[j]
        for group in range(len(weights)):
            for value in sums[group]:
                squares[p] += value * value * weights[group]


class PointSquares:
    """From points whose Euclidean distances are the dissimilarities. See `PairSquares`."""

    def __init__(self, points: Floats) -> None:
        self.n, self.points = len(points), np.subtract(points, points[0], order="C")
        self.points -= self.points.mean(axis=0)
        self.unit = power_of_two_above(float(max(self.points.max(), -self.points.min())))
        self.points /= self.unit
        self.total = float(np.vdot(self.points, self.points))

    def among(self, rows: Ints) -> Self:
        return type(self)(self.points[rows])

    def between_groups(self, codes: Ints, orders: Ints) -> Floats:
        squares, orders = np.zeros(len(orders)), orders.astype(np.int32, copy=False)
        _squares_of_sums(self.points, codes, orders, 1 / np.bincount(codes), squares)
        return squares / (self.total or np.nan)

    def along(self, basis: Floats, orders: Ints) -> Floats:
        products = (column.take(orders) @ self.points for column in basis.T.copy())
        squares = np.column_stack([np.vecdot(product, product) for product in products])
        return squares / (self.total or np.nan)

    @property
    def principal_coordinates(self) -> tuple[Floats, Floats]:
        return self.points, np.zeros((self.n, 0))


type SumsOfSquares = PairSquares | PointSquares
