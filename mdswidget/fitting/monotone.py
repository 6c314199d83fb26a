"""Disparities by monotone regression of the map's distances on the order of the dissimilarities.

Pairs are tallied into cells, and adjacent cells that violate the order are pooled. Few pairs get a
cell each, which is exact. Many share the cells of some thousand bins, and are never sorted.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import flat_kernel, inlined, lanes, subroutine
from mdswidget.compute.lanes import with_margins, within_margins
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import WeightedPairs, rows_of

MOST_RANKED = 20_000
_MOST_CELLS = 256
# The cells of a bin of ties span distances up to this, four times the typical one.
_REACH = 2.0


@subroutine
def _pool(sums: Floats, masses: Floats, stops: Ints) -> int:
    top = 0
    for p in range(len(sums)):
        total, mass = sums[p], masses[p]
        while top > 0 and sums[np.uint64(top - 1)] * mass >= total * masses[np.uint64(top - 1)]:
            top -= 1
            total += sums[np.uint64(top)]
            mass += masses[np.uint64(top)]
        at = np.uint64(top)
        sums[at], masses[at], stops[at] = total, mass, stops[p]
        top += 1
    return top


@flat_kernel
def pool(sums: Floats, masses: Floats, stops: Ints) -> int:
    """Pool adjacent violators, in place, and return how many blocks are left.

    Items come as weighted sums and positive weights, and each with the place where it `stops`.
    """
    count, before = len(sums), 2 * len(sums)
    # Noise makes every branch of `_pool` a guess, so first pool falling runs, with no branches.
    while 64 < count < 0.8 * before:
        top, total, mass, last_sum, last_mass = np.uint64(0), sums[0], masses[0], sums[0], masses[0]
        for p in range(1, count):
            own_sum, own_mass, stop = sums[p], masses[p], stops[p]
            rises = last_sum * own_mass < own_sum * last_mass
            top += np.uint64(rises)
            total, mass = total * (not rises) + own_sum, mass * (not rises) + own_mass
            sums[top], masses[top], stops[top] = total, mass, stop
            last_sum, last_mass = own_sum, own_mass
        count, before = np.int64(top) + 1, count  # type: ignore[assignment]  # Signed, for numba.
    return _pool(sums[:count], masses[:count], stops)


class Monotone(NamedTuple):
    """A model for `Stress`, with the methods of `Ratio`."""

    codes: Ints
    """Each pair's bin, with margins."""
    spans: Floats
    """Each bin's least and greatest dissimilarity."""
    grid: Floats
    """Each bin's first cell and number of cells. Empty when every bin is one cell.

    A large bin of primary ties has cells by distance, which puts it in order without a sort.
    """
    bin_of: Ints
    """For each cell."""
    tied: Bools
    """Whether a place in `order` may swap with the one before. Empty when none may."""
    order: Ints
    """The cells by dissimilarity, and primary ties by distance."""
    cells: Floats
    """For each block of pairs, each cell's Σwd and Σw."""
    pooled: Floats
    """The same two for each step."""
    stops: Ints
    """Where each step ends in `order`. The last entry is the number of steps."""
    bounds: Floats
    """Each bin's least and greatest disparity."""

    @classmethod
    def of(cls, pairs: WeightedPairs, primary: bool, exact: bool, blocks: int) -> Self:
        fixed = _by_rank(pairs, primary) if exact else _by_bin(pairs, primary)
        return cls(*fixed, *_scratch(fixed, blocks, pairs.precision))

    def with_own_scratch(self) -> Monotone:
        scratch = _scratch(self, len(self.cells), self.bounds.dtype)
        return Monotone(*self[:5], self.order.copy(), *scratch)

    def rows(self, points: Floats, rows: Ints) -> Floats:
        codes = rows_of(within_margins(self.codes), points.shape[1], rows)
        block = self.bounds[:, 0].take(codes)
        if len(self.grid):
            distances = distances_between(points.T[rows], points.T)
            np.clip(distances, block, self.bounds[:, 1].take(codes), out=block, casting="same_kind")
        return block

    @inlined
    def tallies(self, stage: int) -> bool:
        return stage > 0

    @inlined
    def tally(self, block: int, at: int, distances: Any, weights: Any) -> Any:
        if len(self.grid):
            first, count = lanes.look_up(self.grid, self.codes, at)
            cell = first + count * lanes.minimum(distances * (1 / _REACH), 0.999)
            lanes.tally(self.cells[block], weights * distances, weights, cell, 0)
        else:
            lanes.tally(self.cells[block], weights * distances, weights, self.codes, at)
        return weights

    @subroutine
    def regress(self, total: float, cross: float) -> float:
        cells, order, sums, masses = self.cells, self.order, self.pooled[0], self.pooled[1]
        size, zero = 2 * cells.shape[1], lanes.full(cells, 0)
        for block in range(1, len(cells)):
            for at in range(0, size, 8):
                lanes.add_to(cells, at, lanes.load(cells, block * size + at))
                lanes.store(cells, block * size + at, zero)
        for p in range(len(order)):
            cell, q = order[p], np.uint64(p)
            own, mass = cells[0, cell, 0], cells[0, cell, 1]
            # An insertion sort, which has little to do when the map has moved little.
            while len(self.tied) and self.tied[q]:
                before = q - np.uint64(1)
                excess = sums[before] * mass - own * masses[before]
                if excess < 0 or (excess == 0 and order[before] < cell):
                    break
                order[q], sums[q], masses[q] = order[before], sums[before], masses[before]
                q = before
            order[q], sums[q], masses[q], self.stops[p] = cell, own, mass, p + 1
        for at in range(0, size, 8):
            lanes.store(cells, at, zero)
        self.stops[len(order)] = count = _pool(sums, masses, self.stops)
        explained, begin, previous = 0.0, 0, -1
        for step in range(count):
            level = sums[step] / masses[step]
            explained += level * sums[step]
            for p in range(begin, self.stops[step]):
                own_bin = self.bin_of[order[np.uint64(p)]]
                self.bounds[own_bin, 1] = level
                if own_bin != previous:
                    self.bounds[own_bin, 0], previous = level, own_bin
            begin = self.stops[step]
        return explained

    @inlined
    def disparities(self, at: int, distances: Any) -> Any:
        least, most = lanes.look_up(self.bounds, self.codes, at)
        return lanes.minimum(lanes.maximum(distances, least), most)

    @subroutine
    def describe(self, raw: float, cross: float, size: float, curve: Floats) -> float:
        curve[0] = count = self.stops[len(self.order)]
        begin = 0
        for step in range(count):
            curve[3 * step + 1] = self.spans[self.bin_of[self.order[begin]], 0]
            begin = self.stops[step]
            curve[3 * step + 2] = self.spans[self.bin_of[self.order[begin - 1]], 1]
            curve[3 * step + 3] = self.pooled[0, step] / self.pooled[1, step]
        return raw / (raw + size)


type _Fixed = tuple[Ints, Floats, Floats, Ints, Bools, Ints]


def _scratch(fixed: Any, blocks: int, precision: Any) -> tuple[Floats, Floats, Ints, Floats]:
    spans, cells, places = fixed[1], lanes.padded(len(fixed[3])), len(fixed[5])
    return (
        np.zeros((blocks, cells, 2)),
        np.zeros((2, places)),
        np.zeros(places + 1, np.int64),
        np.zeros(spans.shape, precision),
    )


def _by_rank(pairs: WeightedPairs, primary: bool) -> _Fixed:
    """A bin for each pair or, under secondary ties, for each value."""
    order = pairs.order
    values = pairs.values[order]
    tied = np.zeros(len(order), bool)
    np.equal(values[1:], values[:-1], out=tied[1:])
    ranks = np.arange(len(order), dtype=np.uint16)
    codes = with_margins(pairs.count, np.uint16)
    if primary:
        within_margins(codes)[order] = ranks
    else:
        within_margins(codes)[order] = np.cumsum(~tied) - 1
        values = values[~tied]
        ranks = ranks[: len(values)]
    tied = tied if primary and tied.any() else tied[:0]
    spans, grid = values.repeat(2).reshape(-1, 2), np.zeros((0, 2), pairs.precision)
    return codes, spans, grid, ranks, tied, ranks.copy()


def _by_bin(pairs: WeightedPairs, primary: bool) -> _Fixed:
    bins, (least, most) = pairs.bins, pairs.extent
    lows = np.clip(bins.lows, least, most)
    highs = np.maximum(lows, np.nextafter(np.append(lows[1:], most), -np.inf))
    sizes = np.clip(2 * primary * bins.ties**0.5, 1, _MOST_CELLS).astype(int)
    grid = np.column_stack([np.cumsum(sizes) - sizes, sizes]).astype(pairs.precision)
    bin_of = np.arange(bins.count, dtype=np.uint16).repeat(sizes)
    grid, order = grid[: len(grid) * (len(bin_of) > bins.count)], np.arange(len(bin_of))
    spans = np.column_stack([lows, highs])
    return bins.codes, spans, grid, bin_of, np.zeros(0, bool), order.astype(np.uint16)
