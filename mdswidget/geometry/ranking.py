"""The observed pairs in order of dissimilarity, in four or five bytes a pair."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pair_index, upper_triangle
from mdswidget.compute import exact_kernel, kernel, row_blocks, run_all
from mdswidget.compute.lanes import within_margins
from mdswidget.geometry.bins import Bins
from mdswidget.geometry.sorting import sorted_by

CHUNK = 20_000
"""Pairs that are sorted together: few enough to stay in the cache."""
_MOST_CHUNKS = 512


@kernel
def _measure(points: Floats, ends: Ints, distances: Floats) -> None:
    for p in range(len(ends)):
        square = 0.0
        for axis in range(len(points)):
            step = points[axis, ends[p, 0]] - points[axis, ends[p, 1]]
            square += step * step
        distances[p] = square


@exact_kernel
def _count(codes: Ints, weights: Floats, sizes: Ints) -> None:
    for p in range(len(codes)):
        sizes[codes[p]] += len(weights) == 0 or weights[p] > 0


@exact_kernel
def _deal(
    n: int, first: int, codes: Ints, weights: Floats, chunk_of: Ints, next_free: Ints, ends: Ints
) -> None:
    """A counting sort's pass: put each observed pair in its chunk, from row `first` on."""
    i, j = first, first + 1
    for p in range(len(codes)):
        if len(weights) == 0 or weights[p] > 0:
            chunk = chunk_of[codes[p]]
            at = next_free[chunk]
            ends[at, 0], ends[at, 1], next_free[chunk] = i, j, at + np.uint64(1)
        j += 1
        if j == n:
            i, j = i + 1, i + 2


@exact_kernel
def _look_up(n: int, values: Floats, ends: Ints, found: Floats) -> None:
    for p in range(len(ends)):
        i, j = np.int64(ends[p, 0]), np.int64(ends[p, 1])
        found[p] = values[np.uint64((i * (2 * n - i - 3) >> 1) + j - 1)]


def listed_distances(points: Floats, ends: Ints) -> Floats:
    """The distances of the listed pairs, on a map with one row per axis."""
    squares = np.empty(len(ends))
    _measure(points, ends, squares)
    return np.sqrt(squares, out=squares)


def taken(ends: Ints, positions: Ints) -> Ints:
    """Some of a list of pairs, moving both ends of each at once."""
    return ends.view(np.uint32)[:, 0].take(positions).view(np.uint16).reshape(-1, 2)


class Chunk(NamedTuple):
    part: slice
    all_tied: bool


class Ranking:
    """`ends` lists the two objects of each pair.

    `chunks` cut the list into ranges of dissimilarity, never inside a run of ties. Within each the
    pairs are in order only once `tied` has been read. Few pairs need no `bins`, and are one chunk.
    """

    def __init__(self, n: int, values: Floats, weights: Floats | None, bins: Bins | None) -> None:
        self.n, self._values = n, values
        if bins is not None:
            self._split(bins, np.empty(0) if weights is None else weights)
            return
        ends = np.ascontiguousarray(upper_triangle(n).T, np.uint16)
        self.ends = ends if weights is None else ends[weights > 0]
        self.chunks = [Chunk(slice(0, len(self.ends)), False)]

    def _split(self, bins: Bins, weights: Floats) -> None:
        n, codes = self.n, within_margins(bins.codes)
        blocks = [
            (first, slice(*(int(pair_index(n, row, row + 1)) for row in (first, last))))
            for first, last in row_blocks(n, 4)
        ]
        counts = np.zeros((len(blocks), bins.count), np.int64)
        numbered = list(enumerate(blocks))
        run_all(lambda b: _count(codes[b[1][1]], weights[b[1][1]], counts[b[0]]), numbered)
        sizes, size = counts.sum(axis=0), max(CHUNK, len(codes) // _MOST_CHUNKS)
        before = np.cumsum(sizes) - sizes
        # A long run of ties gets a chunk to itself.
        long = (sizes > CHUNK) & (bins.ties > 0)
        labels = before // size + np.cumsum(long | np.roll(long, 1))
        _, firsts, chunk_of = np.unique(labels, return_index=True, return_inverse=True)
        counts = np.add.reduceat(counts, firsts, axis=1)
        next_free = (before[firsts] + np.cumsum(counts, axis=0) - counts).astype(np.uint64)
        self.ends = np.empty((sizes.sum(), 2), np.uint16)
        cuts = pairwise([*before[firsts].tolist(), len(self.ends)])
        self.chunks = [
            Chunk(slice(begin, end), bool(tied))
            for (begin, end), tied in zip(cuts, long[firsts], strict=True)
            if end > begin
        ]
        chunk_of = chunk_of.astype(np.uint16)

        def deal(item: tuple[int, tuple[int, slice]]) -> None:
            number, (first, part) = item
            own = next_free[number].copy()
            _deal(n, first, codes[part], weights[part], chunk_of, own, self.ends)

        run_all(deal, numbered)

    @cached_property
    def tied(self) -> Bools:
        """Whether each pair equals the one before."""
        tied = np.zeros(len(self.ends), bool)

        def sort(chunk: Chunk) -> None:
            if chunk.all_tied:
                tied[chunk.part][1:] = True
                return
            order, own, _ = sorted_by(self.look_up(self._values, self.ends[chunk.part]))
            self.ends[chunk.part] = taken(self.ends[chunk.part], order)
            np.equal(own[1:], own[:-1], out=tied[chunk.part][1:])

        run_all(sort, self.chunks)
        return tied

    def look_up(self, values: Floats, ends: Ints) -> Floats:
        """The entries of a condensed vector for the listed pairs."""
        if len(values) <= CHUNK:
            return values[pair_index(self.n, ends[:, 0], ends[:, 1])]
        found = np.empty(len(ends))
        _look_up(self.n, values, ends, found)
        return found
