"""The `scale` choices: what is done to a table before its rows are compared."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats

SCALES = (None, "standard", "range", "sqrt", "hellinger", "wisconsin")
FOR_AMOUNTS = ("sqrt", "hellinger", "wisconsin")

# A float64 array, or a sparse CSR array.
Matrix = Any


def is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if is_sparse(matrix) else matrix


def stored(matrix: Matrix) -> Floats:
    """The cells that take up memory."""
    return matrix.data if is_sparse(matrix) else matrix


def extremes(matrix: Matrix, axis: int = 0) -> tuple[Floats, Floats]:
    """The least and greatest value of each column (or row), missing values aside."""
    if is_sparse(matrix):
        return matrix.min(axis).toarray().ravel(), matrix.max(axis).toarray().ravel()
    return np.fmin.reduce(matrix, axis), np.fmax.reduce(matrix, axis)


def divided(matrix: Matrix, divisors: Floats, axis: int = 0) -> Matrix:
    """Each column (or row, for axis 1) over its divisor. A zero divisor leaves it as it is."""
    divisors = np.where(divisors > 0, divisors, 1.0)
    if not is_sparse(matrix):
        return matrix / np.expand_dims(divisors, axis)
    result = matrix.copy()
    result.data /= divisors.repeat(np.diff(matrix.indptr)) if axis else divisors[matrix.indices]
    return result


def deviations(matrix: Matrix) -> Floats:
    """Each column's sample standard deviation, safe from overflow."""
    low, high = extremes(matrix)
    n = matrix.shape[0]
    if is_sparse(matrix):
        unit = divided(matrix, high - low)
        squares = np.maximum(unit.power(2).sum(0) - unit.sum(0) ** 2 / n, 0)
    else:
        unit = divided(matrix - low, high - low)
        n = np.count_nonzero(~np.isnan(unit), axis=0)
        squares = np.nansum(np.square(unit - np.nansum(unit, 0) / np.maximum(n, 1)), 0)
    return np.sqrt(squares / np.maximum(n - 1, 1)) * (high - low)


def _shares(matrix: Matrix) -> Matrix:
    return divided(matrix, matrix.sum(1) if is_sparse(matrix) else np.nansum(matrix, 1), axis=1)


def _root(matrix: Matrix) -> Matrix:
    return matrix.sqrt() if is_sparse(matrix) else np.sqrt(matrix)


class Scaler:
    """Scales any rows by the statistics of `basis`."""

    def __init__(self, scale: str | None, basis: Matrix) -> None:
        self._scale = scale
        self._origin: Floats | None = None
        self._divisors: Floats | None = None
        if scale == "wisconsin":
            self._divisors = extremes(basis)[1]
        elif scale in ("range", "standard"):
            low, high = extremes(basis)
            self._divisors = high - low if scale == "range" else deviations(basis)
            # Shifting a sparse table would fill in the zeros.
            if not is_sparse(basis):
                self._origin = low if scale == "range" else low + np.nanmean(basis - low, axis=0)

    def __call__(self, rows: Matrix) -> Matrix:
        if self._origin is not None:
            rows = rows - self._origin
        if self._divisors is not None:
            rows = divided(rows, self._divisors)
        if self._scale in ("hellinger", "wisconsin"):
            rows = _shares(rows)
        return _root(rows) if self._scale in ("sqrt", "hellinger") else rows
