"""A metric made ready for one table: the statistics it needs, and the quickest way to run it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pair_count, row_starts
from mdswidget.compute import row_blocks, run_all
from mdswidget.data.features import euclidean, formulas, sparse
from mdswidget.data.features.metrics import Metric, properties_of
from mdswidget.data.features.scaling import (
    Matrix,
    Transform,
    deviations,
    divided,
    extremes,
    is_sparse,
    scaler,
)
from mdswidget.errors import InputError

# The most cells in any temporary array.
_CELLS = 1 << 19
# Metrics that are another one, after a change to the rows or to the result.
_RUN_AS: dict[Any, str] = {
    "aitchison": "euclidean",
    "mahalanobis": "euclidean",
    "ruzicka": "braycurtis",
    "seuclidean": "euclidean",
    "sqeuclidean": "euclidean",
}
_SIZE_MATTERS = ("aitchison", "hamming", "greatcircle", "gower", "mahalanobis", "seuclidean")


def _present(rows: Matrix) -> Matrix:
    return abs(rows.sign() if is_sparse(rows) else np.sign(rows))


def _standardised(origin: Floats, spread: Floats, mixing: Floats | None, rows: Matrix) -> Matrix:
    rows = divided(rows if is_sparse(rows) else rows - origin, spread)
    return rows if mixing is None else rows @ mixing


def _in_units(unit: float, rows: Matrix) -> Matrix:
    return rows if unit == 1 else rows / unit


def _whitener(basis: Floats) -> Transform:
    """Rows whose Euclidean distances are Mahalanobis's, even if some columns are redundant."""
    centre, spread = basis.mean(0), deviations(basis)
    _, sizes, axes = np.linalg.svd(divided(basis - centre, spread), full_matrices=False)
    real = sizes > 1e-7 * sizes[0]
    mixing = axes[real].T / sizes[real] * np.sqrt(len(basis) - 1)
    return partial(_standardised, centre, spread, mixing)


def _preparation(metric: Metric, basis: Matrix, nominal: Bools, unit: float) -> Transform:
    if properties_of(metric).binary:
        return _present
    if metric == "greatcircle":
        return np.radians
    if metric == "aitchison":
        return scaler("clr", basis)
    if metric == "mahalanobis":
        return _whitener(basis)
    if metric == "seuclidean":
        return partial(divided, divisors=deviations(basis))
    if metric == "gower":
        low, high = extremes(basis)
        spread = np.where(nominal, 1, high - low)
        return partial(_standardised, low, spread, None)
    return partial(_in_units, unit)


class Measure:
    """Compares rows that `prepare` has returned. Never changes, so threads may share it."""

    def __init__(self, metric: Metric, basis: Matrix, size: float, nominal: Bools) -> None:
        """`size` is the largest magnitude in `basis`; `nominal` marks Gower's category codes."""
        self._metric, self._properties = metric, properties_of(metric)
        self._base = _RUN_AS.get(metric, metric) if isinstance(metric, str) else metric
        # A power of two changes no digit, and keeps the squares of extreme values finite.
        ordinary = 1e-50 < size < 1e50 or callable(metric) or metric in _SIZE_MATTERS
        self._unit = 1.0 if ordinary else float(np.ldexp(1.0, np.frexp(size)[1] - 1))
        self._nominal = nominal
        self.prepare = _preparation(metric, basis, nominal, self._unit)

    def _formula(self, gaps: bool) -> formulas.Formula | None:
        if self._base == "gower":
            return partial(formulas.gower, nominal=self._nominal)
        if self._base == "greatcircle":
            return formulas.great_circle
        return formulas.with_gaps(self._base) if gaps else None

    def _finished(self, found: Floats) -> Floats:
        if callable(self._metric) and (wrong := np.isinf(found) | (found < -1e-12)).any():
            raise InputError(
                f"The metric function returned {found[wrong][0]:g}. It must return a finite "
                "number from 0 up, or NaN for a pair that cannot be compared."
            )
        if callable(self._metric):
            return np.maximum(found, 0)
        if self._properties.degree and self._unit != 1:
            found *= self._unit
        if self._metric == "ruzicka":
            return 2 * found / (1 + found)
        return np.square(found, out=found) if self._metric == "sqeuclidean" else found

    def _block(self, a: Matrix, b: Matrix, gaps: bool) -> Floats:
        if is_sparse(a):
            if self._base in sparse.BY_PRODUCTS:
                return sparse.between(a, b, str(self._base))
            filled_in = partial(self._block, gaps=gaps)
            if self._base in sparse.BY_OWN_COLUMNS:
                return sparse.by_own_columns(a, b, filled_in)
            return sparse.in_tiles(a, b, filled_in, self._properties.skips_zeros)
        if formula := self._formula(gaps):
            step = max(1, _CELLS // b.size)
            with np.errstate(invalid="ignore", divide="ignore"):
                return np.vstack(
                    [formula(a[i : i + step, None], b) for i in range(0, len(a), step)]
                )
        if self._base == "euclidean":
            return euclidean.between(a, b)
        from scipy.spatial.distance import cdist

        if self._properties.binary:
            a, b = a.astype(bool), b.astype(bool)
        found = cdist(a, b, self._base)
        if self._base in ("cosine", "correlation", "jensenshannon"):
            # Rounding leaves proportional rows a hair apart, or takes the root of less than zero.
            found[~(found >= 1e-15)] = 0
        return found

    def between(self, a: Matrix, b: Matrix, gaps: bool) -> Floats:
        """Each row of `a` against each of `b`; `gaps` says that a value may be missing."""
        if not a.shape[0] or not b.shape[0]:
            return np.empty((a.shape[0], b.shape[0]))
        return self._finished(self._block(a, b, gaps))

    def paired(self, points: Matrix, i: Ints, j: Ints, gaps: bool) -> Floats:
        formula: Callable[[Matrix, Matrix], Floats] | None = self._formula(gaps)
        step = max(1, _CELLS // 8 // points.shape[1])
        if is_sparse(points) and self._base in sparse.BY_PRODUCTS:
            formula, step = partial(sparse.paired, metric=str(self._base)), 4096
        elif self._base == "euclidean" and not gaps:
            formula = euclidean.paired
        elif formula is None or is_sparse(points):
            # SciPy only does blocks, and a small block costs little more than the call.
            step = 1 if callable(self._base) else 16
            formula = lambda a, b: self._block(a, b, gaps).diagonal()  # noqa: E731
        found = np.empty(len(i))
        with np.errstate(invalid="ignore", divide="ignore"):
            for first in range(0, len(i), step):
                part = slice(first, first + step)
                found[part] = formula(points[i[part]], points[j[part]])
        return self._finished(found)

    def condensed(self, points: Matrix, gaps: bool) -> Floats:
        n, width = points.shape
        if self._base == "euclidean" and not gaps and not is_sparse(points):
            return self._finished(euclidean.condensed(points))
        out, starts = np.empty(pair_count(n)), row_starts(n)
        step = 1 if callable(self._base) else 256 if is_sparse(points) else 32

        def fill(span: tuple[int, int]) -> None:
            for first in range(*span, step):
                last = min(first + step, span[1])
                block = self.between(points[first:last], points[first + 1 :], gaps)
                for row in range(first, last):
                    out[starts[row] : starts[row + 1]] = block[row - first, row - first :]

        # The user's own function may not be safe to call from two threads.
        run_all(fill, [(0, n)] if callable(self._base) else row_blocks(n, min(width, 100)))
        return out
