"""Fold a square matrix into its pairs, and describe it, with no second square in memory."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Floats, pair_count, row_starts
from mdswidget.compute import exact_kernel, require_memory, row_blocks, run_all

SYMMETRIZE = (None, "mean", "lower", "upper", "min", "max")
# Two values this close, relative to their size, differ by rounding alone, float32's included.
ROUNDING = 1e-5
_BLOCK_CELLS = 1 << 17
_WORTH_COMPILING = 300
_BAND = 8


@dataclass
class Folded:
    condensed: Floats
    # Over the observed pairs.
    least: float
    greatest: float
    missing: bool = False
    # Pairs whose two cells disagree: how many, and the worst few as (gap, row, column).
    disagreements: int = 0
    worst: list[tuple[float, int, int]] = field(default_factory=list)


def typical_size(values: NDArray[Any]) -> float:
    """The median magnitude of the non-zero values in a sample: the yardstick for noise."""
    sample = values[tuple(slice(None, None, 1 + side // 64) for side in values.shape)]
    sizes = np.abs(sample, dtype=np.float64)
    sizes = np.sort(sizes[(sizes > 0) & (sizes < np.inf)])
    return float(sizes[len(sizes) // 2]) if len(sizes) else 0.0


def unfilled_half(square: NDArray[Any]) -> str | None:
    """ "upper" or "lower", if that triangle holds only zeros or gaps and the other does not."""

    def is_unfilled(matrix: NDArray[Any]) -> bool:
        return not any((np.abs(matrix[i, i + 1 :]) > 0).any() for i in range(len(matrix) - 1))

    if abs(float(square[0, -1])) > 0 and abs(float(square[-1, 0])) > 0:
        return None
    upper, lower = is_unfilled(square), is_unfilled(square.T)
    return None if upper == lower else "upper" if upper else "lower"


@exact_kernel
def _fold_rows(square: Floats, first: int, last: int, out: Floats) -> tuple[int, float, float]:
    """Average each pair's cells. Returns the count of pairs that need a closer look, and the range.

    A band of rows goes at a time, so that the columns below it are read in whole cache lines.
    """
    n = len(square)
    mirror = np.empty((_BAND, n))
    lows, highs = np.full(n, np.inf), np.full(n, -np.inf)
    doubtful = 0
    for top in range(first, last, _BAND):
        height = min(_BAND, last - top)
        for j in range(top + 1, n):
            for k in range(height):
                mirror[k, j] = square[j, top + k]
        for i in range(top, top + height):
            above, below = square[i, i + 1 :], mirror[i - top, i + 1 :]
            target = out[i * (2 * n - i - 1) // 2 :]
            for j in range(n - i - 1):
                mean = 0.5 * above[j] + 0.5 * below[j]
                target[j] = mean
                doubtful += not abs(above[j] - below[j]) <= ROUNDING * abs(mean) < np.inf
                lows[j] = mean if mean < lows[j] else lows[j]
                highs[j] = mean if mean > highs[j] else highs[j]
    least, greatest = np.inf, -np.inf
    for j in range(n):
        least, greatest = min(least, lows[j]), max(greatest, highs[j])
    return doubtful, least, greatest


def _fold_if_plain(square: NDArray[Any], out: Floats) -> Folded | None:
    """The quick way, for a large float64 matrix that is finite and symmetric."""
    plain = square if square.flags.c_contiguous else square.T
    if len(square) < _WORTH_COMPILING or plain.dtype != np.float64 or not plain.flags.c_contiguous:
        return None
    plain = plain.view()
    plain.flags.writeable = False
    parts = run_all(lambda span: _fold_rows(plain, *span, out), row_blocks(len(square), 4))
    doubtful, lows, highs = zip(*parts, strict=True)
    return None if any(doubtful) else Folded(out, min(lows), max(highs))


def _combine(above: Floats, below: Floats, how: str | None) -> Floats:
    if how in ("upper", "lower"):
        return above if how == "upper" else below
    low, high = np.fmin(above, below), np.fmax(above, below)
    return low if how == "min" else high if how == "max" else 0.5 * low + 0.5 * high


def fold(square: NDArray[Any], how: str | None = None) -> Folded:
    """One value for each pair. Where just one of its cells is filled, that one counts."""
    n = len(square)
    require_memory(8 * pair_count(n), f"The pairs of {n:,} objects", "Use fewer objects.")
    out = np.empty(pair_count(n))
    if how in (None, "mean") and (folded := _fold_if_plain(square, out)):
        return folded
    folded = Folded(out, np.nan, np.nan)
    starts, step = row_starts(n), max(1, _BLOCK_CELLS // n)
    for first in range(0, n - 1, step):
        last = min(first + step, n)
        later = np.arange(first, last)[:, None] < np.arange(first, n)
        above = square[first:last, first:][later].astype(np.float64, copy=False)
        below = square[first:, first:last].T[later].astype(np.float64, copy=False)
        if (above == below).all():
            out[starts[first] : starts[last]] = above
            continue
        with np.errstate(invalid="ignore", over="ignore"):
            out[starts[first] : starts[last]] = _combine(above, below, how)
            gaps = np.abs(above - below)
            noise = ROUNDING * (np.fmin(np.abs(above), np.abs(below)) + typical_size(square) / 10)
        if (wrong := np.flatnonzero(gaps > noise)).size:
            folded.disagreements += len(wrong)
            rows, columns = np.nonzero(later)
            for k in wrong[np.argsort(-gaps[wrong], kind="stable")[:3]]:
                folded.worst.append((gaps[k], first + rows[k], first + columns[k]))
    folded.worst = sorted(folded.worst, key=lambda pair: -pair[0])[:3]
    whole = summarised(out)
    folded.least, folded.greatest, folded.missing = whole.least, whole.greatest, whole.missing
    return folded


def summarised(condensed: Floats) -> Folded:
    least = float(condensed.min())
    if least == least:
        return Folded(condensed, least, float(condensed.max()))
    return Folded(condensed, np.fmin.reduce(condensed), np.fmax.reduce(condensed), missing=True)
