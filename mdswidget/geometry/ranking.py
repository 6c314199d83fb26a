"""The observed pairs in order of dissimilarity, in five bytes a pair."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pair_index, pieces
from mdswidget.compute import exact_kernel, kernel, run_all
from mdswidget.compute.lanes import within_margins
from mdswidget.geometry.bins import Bins

# Pairs that are sorted together: few enough to stay in the cache.
_CHUNK = 50_000


@kernel
def _measure(points: Floats, ends: Ints, distances: Floats) -> None:
    for p in range(len(ends)):
        distances[p] = 0
    for axis in range(len(points)):
        along = points[axis]
        for p in range(len(ends)):
            step = along[ends[p, 0]] - along[ends[p, 1]]
            distances[p] += step * step
    for p in range(len(ends)):
        distances[p] = np.sqrt(distances[p])


@exact_kernel
def _deal(
    n: int, codes: Ints, weights: Floats, chunk_of: Ints, next_free: Ints, ends: Ints
) -> None:
    """A counting sort's pass: put each observed pair in its chunk. With no `ends`, only count."""
    p = 0
    for i in range(n):
        for j in range(i + 1, n):
            if len(weights) == 0 or weights[p] > 0:
                chunk = chunk_of[codes[p]]
                if len(ends):
                    ends[next_free[chunk], 0], ends[next_free[chunk], 1] = i, j
                next_free[chunk] += 1
            p += 1


@exact_kernel
def _look_up(n: int, values: Floats, ends: Ints, found: Floats) -> None:
    for p in range(len(ends)):
        i, j = np.int64(ends[p, 0]), np.int64(ends[p, 1])
        found[p] = values[i * (2 * n - i - 3) // 2 + j - 1]


def listed_distances(points: Floats, ends: Ints) -> Floats:
    """The distances of the listed pairs, on a map with one row per axis."""
    distances = np.empty(len(ends))
    _measure(points, ends, distances)
    return distances


def taken(ends: Ints, positions: Ints) -> Ints:
    """Some of a list of pairs, moving both ends of each at once."""
    return ends.view(np.uint32)[:, 0].take(positions).view(np.uint16).reshape(-1, 2)


class Ranking:
    """`ends` lists the two objects of each pair; `tied` says that a pair equals the one before.

    `chunks` cut the list, never inside a run of ties, into parts that threads can take.
    """

    def __init__(
        self, n: int, values: Floats, weights: Floats | None, bins: Callable[[], Bins]
    ) -> None:
        self.n = n
        if len(values) <= _CHUNK:
            ends = np.argwhere(~np.tri(n, dtype=bool))
            ends = ends if weights is None else ends[weights > 0]
            self.ends = np.ascontiguousarray(ends, np.uint16)
            self.chunks = [slice(0, len(ends))]
        else:
            self._split(bins(), weights)
        self.tied: Bools = np.zeros(len(self.ends), bool)
        run_all(lambda chunk: self._sort(values, chunk), self.chunks)

    def _split(self, bins: Bins, weights: Floats | None) -> None:
        counted: Floats = np.empty(0) if weights is None else weights
        sizes, codes = np.zeros(bins.count, np.int64), within_margins(bins.codes)
        _deal(self.n, codes, counted, np.arange(bins.count), sizes, np.empty((0, 2), np.uint16))
        before = np.cumsum(sizes) - sizes
        # A large bin gets a chunk to itself, so that a chunk of ties holds nothing else.
        large = np.cumsum((sizes > _CHUNK) | np.roll(sizes > _CHUNK, 1))
        chunk_of = np.unique(before // _CHUNK + large, return_inverse=True)[1]
        firsts = before[np.searchsorted(chunk_of, np.arange(chunk_of[-1] + 1))]
        self.ends = np.empty((sizes.sum(), 2), np.uint16)
        cuts = sorted({*firsts.tolist(), len(self.ends)})
        self.chunks = [slice(begin, end) for begin, end in pairwise(cuts)]
        _deal(self.n, codes, counted, chunk_of, firsts, self.ends)

    def _sort(self, values: Floats, chunk: slice) -> None:
        ends = self.ends[chunk]
        if len(ends) > _CHUNK:
            first = self.look_up(values, ends[:1])
            if all(
                (self.look_up(values, ends[part]) == first).all()
                for part in pieces(len(ends), _CHUNK)
            ):
                self.tied[chunk][1:] = True
                return
        own = self.look_up(values, ends)
        order = np.argsort(own)
        self.ends[chunk] = taken(self.ends[chunk], order)
        own = own.take(order)
        np.equal(own[1:], own[:-1], out=self.tied[chunk][1:])

    def look_up(self, values: Floats, ends: Ints) -> Floats:
        """The entries of a condensed vector for the listed pairs."""
        if len(values) <= _CHUNK:
            return values[pair_index(self.n, ends[:, 0], ends[:, 1])]
        found = np.empty(len(ends))
        _look_up(self.n, values, ends, found)
        return found
