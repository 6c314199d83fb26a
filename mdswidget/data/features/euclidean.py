"""Euclidean distances from differences, summed in column order.

Dot products would be quicker, but lose ties, and everything after a large shift. With one order
of summation, a pair has the same distance to the last bit by whichever route it is asked for.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count, row_starts
from mdswidget.compute import exact_kernel, row_blocks, run_all

_TILE = 256
# In pairs times columns. Below this NumPy is as quick, and nothing needs compiling.
_WORTH_COMPILING = 60_000


@exact_kernel
def _fill(rows: Floats, columns: Floats, offsets: Ints, firsts: Ints, out: Floats) -> None:
    """out[offsets[i] + j] = the distance from rows[i] to columns[:, j], for j >= firsts[i].

    Four rows meet four features at a time, so that each number loaded is used four times.
    """
    width, count = columns.shape
    sums = np.empty(4 * _TILE)
    for tile in range(firsts[0], count, _TILE):
        size = min(_TILE, count - tile)
        for i in range(0, len(offsets), 4):
            if firsts[i] >= tile + size:
                break
            for j in range(4 * _TILE):
                sums[j] = 0.0
            for k in range(0, width, 4):
                a0, a1, a2, a3 = rows[i, k], rows[i, k + 1], rows[i, k + 2], rows[i, k + 3]
                r = i + 1
                b0, b1, b2, b3 = rows[r, k], rows[r, k + 1], rows[r, k + 2], rows[r, k + 3]
                r = i + 2
                c0, c1, c2, c3 = rows[r, k], rows[r, k + 1], rows[r, k + 2], rows[r, k + 3]
                r = i + 3
                d0, d1, d2, d3 = rows[r, k], rows[r, k + 1], rows[r, k + 2], rows[r, k + 3]
                ws, xs = columns[k, tile:], columns[k + 1, tile:]
                ys, zs = columns[k + 2, tile:], columns[k + 3, tile:]
                for j in range(size):
                    w, x, y, z = ws[j], xs[j], ys[j], zs[j]
                    sums[j] = _add_squares(sums[j], w - a0, x - a1, y - a2, z - a3)
                    at = j + _TILE
                    sums[at] = _add_squares(sums[at], w - b0, x - b1, y - b2, z - b3)
                    at = j + 2 * _TILE
                    sums[at] = _add_squares(sums[at], w - c0, x - c1, y - c2, z - c3)
                    at = j + 3 * _TILE
                    sums[at] = _add_squares(sums[at], w - d0, x - d1, y - d2, z - d3)
            for r in range(i, min(i + 4, len(offsets))):
                skip = max(0, firsts[r] - tile)
                source, target = sums[(r - i) * _TILE + skip :], out[offsets[r] + tile + skip :]
                for j in range(size - skip):
                    target[j] = np.sqrt(source[j])


@exact_kernel
def _add_squares(total: float, w: float, x: float, y: float, z: float) -> float:
    return total + w * w + x * x + y * y + z * z


def _padded(points: Floats) -> Floats:
    """A copy whose sides are multiples of four."""
    height, width = points.shape
    padded = np.zeros((height + -height % 4, width + -width % 4))
    padded[:height, :width] = points
    return padded


def _by_feature(points: Floats) -> Floats:
    columns = np.zeros((points.shape[1] + -points.shape[1] % 4, len(points)))
    columns[: points.shape[1]] = points.T
    return columns


def paired(a: Floats, b: Floats) -> Floats:
    """Between matching rows; the leading axes broadcast."""
    squares = np.square(a - b)
    return np.sqrt(np.cumsum(squares, axis=-1, out=squares)[..., -1])


def between(a: Floats, b: Floats) -> Floats:
    if a.size * len(b) < _WORTH_COMPILING:
        return paired(a[:, None], b)
    out = np.empty((len(a), len(b)))
    offsets = np.arange(len(a)) * len(b)
    _fill(_padded(a), _by_feature(b), offsets, np.zeros_like(offsets), out.reshape(-1))
    return out


def condensed(points: Floats) -> Floats:
    n, width = points.shape
    rows = np.arange(n)
    if points.size * n < 2 * _WORTH_COMPILING:
        first, second = (points.T.take(end, 1) for end in np.nonzero(rows[:, None] < rows))
        first -= second
        return np.sqrt(np.square(first, out=first).sum(0))
    out = np.empty(pair_count(n))
    columns, firsts = _by_feature(points), rows + 1
    offsets = row_starts(n)[:-1] - firsts

    def fill(span: tuple[int, int]) -> None:
        block = slice(*span)
        _fill(_padded(points[block]), columns, offsets[block], firsts[block], out)

    run_all(fill, row_blocks(n, 2 + width // 8))
    return out
