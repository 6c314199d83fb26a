"""The `scale` choices: what is done to a table before its rows are compared."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import require_memory
from mdswidget.errors import InputError, check_choice

SCALES = (None, "standard", "range", "sqrt", "log", "total", "hellinger", "wisconsin", "clr")
FOR_AMOUNTS = ("sqrt", "log", "total", "hellinger", "wisconsin", "clr")

type Scale = str | tuple[str, ...] | None
"""One of `SCALES`, or several to apply in order."""

# A float64 array, or a sparse CSR array.
Matrix = Any
# Partial functions and not lambdas, so that a fitted estimator can be pickled.
type Transform = Callable[[Matrix], Matrix]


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


def _hellinger(matrix: Matrix) -> Matrix:
    return _root(_shares(matrix))


def _log(matrix: Matrix) -> Matrix:
    return matrix.log1p() if is_sparse(matrix) else np.log1p(matrix)


def _wisconsin(greatest: Floats, matrix: Matrix) -> Matrix:
    return _shares(divided(matrix, greatest))


def _shifted(origin: Floats, divisors: Floats, matrix: Matrix) -> Matrix:
    return divided(matrix - origin, divisors)


def _centred_logs(added: int, matrix: Matrix) -> Floats:
    require_memory(16.0 * np.prod(matrix.shape), "The log-ratios", "Use fewer rows or columns.")
    amounts = dense(matrix)
    if not added and (amounts == 0).any():
        raise InputError(
            "A new row has a zero, which has no log-ratio, and the fitted rows had none. Fit all "
            "the rows together, or add the same small amount to both."
        )
    logs = np.log1p(amounts) if added else np.log(amounts)
    return logs - np.nanmean(logs, axis=1, keepdims=True)


def has_zeros(matrix: Matrix) -> bool:
    return bool(matrix.nnz < np.prod(matrix.shape) if is_sparse(matrix) else (matrix == 0).any())


def steps_of(scale: Scale) -> tuple[str, ...]:
    return () if scale is None else (scale,) if isinstance(scale, str) else scale


def canonical_scale(scale: Any) -> Scale:
    """None, one name, or a tuple of several; or an `InputError`."""
    steps = (
        [step for step in scale if step is not None] if isinstance(scale, list | tuple) else [scale]
    )
    for step in steps:
        check_choice("scale", step, SCALES)
    return tuple(steps) if len(steps) > 1 else next(iter(steps), None)


def scale_title(scale: Scale) -> str:
    return " then ".join(steps_of(scale)) or "none"


def scaler(step: str, basis: Matrix) -> Transform:
    """A function that scales any rows by the statistics of `basis`."""
    if step in ("range", "standard"):
        low, high = extremes(basis)
        divisors = high - low if step == "range" else deviations(basis)
        # Shifting a sparse table would fill in the zeros.
        if is_sparse(basis):
            return partial(divided, divisors=divisors)
        origin = low if step == "range" else low + np.nanmean(basis - low, axis=0)
        return partial(_shifted, origin, divisors)
    if step == "wisconsin":
        return partial(_wisconsin, extremes(basis)[1])
    if step == "clr":
        return partial(_centred_logs, int(has_zeros(basis)))
    return {"sqrt": _root, "log": _log, "total": _shares, "hellinger": _hellinger}[step]
