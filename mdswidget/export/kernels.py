"""Kernels that only a web page calls. They unpack and list pairs, as NumPy does in Python.

tools/kernels.py compiles them, with the solver's own, into kernels.wasm beside this file.
Arrays of pairs are condensed. Empty `weights` mean that all are 1.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel
from mdswidget.geometry.geodesics import search_paths


@exact_kernel
def fill_reciprocals(targets: Floats, scale: float, weights: Floats) -> None:
    for pair in range(len(targets)):
        weights[pair] = scale / targets[pair] if targets[pair] > 0 else 0.0


@exact_kernel
def fill_codes(targets: Floats, lows: Floats, codes: Ints) -> None:
    """Each pair's bin, from the least target of each."""
    for pair in range(len(targets)):
        first, count = 0, len(lows)
        while count > 1:
            half = count >> 1
            first += half * (lows[first + half] <= targets[pair])
            count -= half
        codes[pair] = first


@exact_kernel
def fill_paths(begins: Ints, ends: Ints, lengths: Floats, targets: Floats) -> None:
    """The shortest paths in a graph, which is given as `Graph.adjacency` gives it."""
    n = len(begins) - 1
    starts, source = np.zeros(n + 1, np.int64), np.zeros(1, np.int64)
    for row in range(n):
        starts[row + 1] = starts[row] + n - 1 - row
    paths = np.empty(len(targets))
    for row in range(n - 1):
        source[0] = row
        search_paths(begins, ends, lengths, starts, row, paths, source)
    for pair in range(len(targets)):
        targets[pair] = paths[pair]


@exact_kernel
def list_pairs(
    rows: Ints,
    targets: Floats,
    weights: Floats,
    unit: float,
    positions: tuple[int, int, int],
    listed: tuple[Ints, Ints, Floats],
) -> int:
    """List the objects and dissimilarity of the observed pairs in a range. Returns how many."""
    (begin, end, step), (first, second, dissimilarities) = positions, listed
    n, row, row_end, count = len(rows), 0, len(rows) - 1, 0
    for pair in range(begin, min(end, len(targets)), step):
        while pair >= row_end:
            row += 1
            row_end += n - 1 - row
        if count < len(first) and (not len(weights) or weights[pair] > 0):
            first[count], second[count] = rows[row], rows[n - row_end + pair]
            dissimilarities[count] = targets[pair] * unit
            count += 1
    return count


@exact_kernel
def list_partners(
    rows: Ints,
    targets: Floats,
    weights: Floats,
    unit: float,
    place: int,
    listed: tuple[Ints, Ints, Floats],
    own_weights: Floats,
) -> int:
    """As `list_pairs`, for those of the object `rows[place]`, and with their weights."""
    (first, second, dissimilarities), n, count = listed, len(rows), 0
    for other in range(n):
        low, high = min(place, other), max(place, other)
        pair = low * (2 * n - low - 3) // 2 + high - 1
        if other != place and (not len(weights) or weights[pair] > 0):
            first[count], second[count] = rows[place], rows[other]
            dissimilarities[count] = targets[pair] * unit
            own_weights[count] = weights[pair] if len(weights) else 1.0
            count += 1
    return count
