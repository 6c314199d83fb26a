"""The pairs that a method fits, and what the kernels need to know of them."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import pairwise
from math import frexp, ldexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import (
    Floats,
    Ints,
    frozen,
    pair_count,
    pair_members,
    pair_of_cell,
    pieces,
    row_starts,
    upper_triangle,
)
from mdswidget.compute import require_memory, row_blocks, run_all, spans
from mdswidget.compute.lanes import with_margins, within_margins
from mdswidget.geometry.bins import Bins
from mdswidget.geometry.pair_kernels import add_by_object, distance_pass, gather_rows, look_up
from mdswidget.geometry.ranking import Ranking

_MOST_IN_DOUBLE = 60
_FEW = 200
# Entries in a block of whole rows: enough to hide Python's overhead, few enough to stay cached.
_BLOCK_ENTRIES = 250_000


def power_of_two_above(value: float) -> float:
    """A unit by which division is exact, and after which squares neither overflow nor vanish."""
    return ldexp(1.0, min(frexp(value)[1], 1023))


def row_batches(count: int, width: int) -> list[slice]:
    """Cut `count` rows of `width` entries into blocks of a size that suits the cache."""
    return pieces(count, max(8, _BLOCK_ENTRIES // width))


def rows_of(values: NDArray[Any], n: int, rows: Ints) -> NDArray[Any]:
    """Whole rows of the symmetric matrix, zero on its diagonal, that `values` stands for."""
    if n <= _FEW:
        # Spares a first small map the wait for one more compilation.
        return square_of(values, n)[rows]
    block = np.empty((len(rows), n), values.dtype)
    gather_rows(frozen(values), row_starts(n), np.ascontiguousarray(rows, np.int64), block)
    return block


def _rayleigh(ranks: Floats) -> Floats:
    return np.sqrt(np.log1p(-0.98 * ranks) * -0.25)


def square_of(values: NDArray[Any], n: int) -> NDArray[Any]:
    """The whole symmetric matrix."""
    if n > _FEW:
        return rows_of(values, n, np.arange(n))
    square = values.take(pair_of_cell(n), mode="clip")
    square.ravel()[:: n + 1] = 0
    return square


class WeightedPairs:
    """Condensed dissimilarities, NaN where missing, with their weights, if any."""

    def __init__(
        self, n: int, dissimilarities: Floats, weights: Floats | None = None, complete: bool = True
    ) -> None:
        self.n = n
        self.count = pair_count(n)
        self.few = n <= _FEW
        """Whether NumPy is quick enough, which spares a first map more compilations."""
        self.dissimilarities = frozen(dissimilarities)
        self.values = self.dissimilarities
        """The dissimilarities with no NaN: a missing pair is a zero of zero weight."""
        if not complete:
            missing = np.isnan(dissimilarities)
            self.values = frozen(np.where(missing, 0.0, dissimilarities))
            weights = np.where(missing, 0.0, 1.0 if weights is None else weights)
        self.weights = None if weights is None else frozen(weights)

    @cached_property
    def _sample(self) -> Floats:
        """Some thousands of the positive values, sorted. The greatest is always there."""
        sample = self.values[:: 1 + self.count // 4096]
        return np.sort(np.concatenate([sample[sample > 0], self.extent[1:]]))

    @cached_property
    def short(self) -> float:
        """A value that one pair in fifty is below, in multiples of `unit`: the scale of detail."""
        return float(self._sample[len(self._sample) // 50]) / self.unit

    @cached_property
    def precision(self) -> Any:
        """Of a descent. float32 is thrice as fast, but blurs values far below the greatest."""
        if self.n <= _MOST_IN_DOUBLE:
            return np.float64
        fits = 1e-3 < self.short * self.unit / self.extent[1] < 0.99
        return np.float32 if fits else np.float64

    @cached_property
    def starts(self) -> Ints:
        return row_starts(self.n)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and greatest value."""
        if self.few:
            return float(self.values.min()), float(self.values.max())
        parts = run_all(
            lambda span: (self.values[slice(*span)].min(), self.values[slice(*span)].max()),
            spans(self.count, 0.5),
        )
        return float(min(low for low, _ in parts)), float(max(high for _, high in parts))

    @cached_property
    def unit(self) -> float:
        """Kernels work in multiples of this, so that any scale of input is safe."""
        return power_of_two_above(self.extent[1])

    @cached_property
    def typical(self) -> float:
        """The root mean square of the values that are there, in multiples of `unit`."""
        squares = present = 0.0
        for _, _, part in self.small_blocks():
            scaled = self.values[part] / self.unit
            squares += scaled @ scaled
            present += np.count_nonzero(self.dissimilarities[part] >= 0)
        return float(np.sqrt(squares / present))

    @cached_property
    def observed(self) -> int:
        return self.count if self.weights is None else int(np.count_nonzero(self.weights))

    def blocks(self, cost: float = 1) -> Iterator[tuple[int, int, slice]]:
        """Runs of rows to hand to threads, each with the part of the vector that it covers."""
        for first, last in row_blocks(self.n, cost):
            yield first, last, slice(int(self.starts[first]), int(self.starts[last]))

    def small_blocks(self) -> Iterator[tuple[int, int, slice]]:
        """Like `blocks`, but small enough to hold temporary arrays for."""
        if self.few:
            yield 0, self.n - 1, slice(0, self.count)
            return
        cuts = np.searchsorted(self.starts, np.arange(0, self.count, _BLOCK_ENTRIES // 2))
        edges = sorted({*cuts.tolist(), self.n - 1})
        for first, last in pairwise(edges):
            yield first, last, slice(int(self.starts[first]), int(self.starts[last]))

    def distances(self, points: Floats, first: int, last: int) -> Floats:
        """The exact distances in these rows, on a map with one row per axis."""
        begin, end = self.starts[first], self.starts[last]
        if self.few:
            i, j = upper_triangle(self.n)[:, begin:end]
            return np.sqrt(reduce(np.add, [np.square(axis[i] - axis[j]) for axis in points]))
        distances = np.empty(end - begin)
        distance_pass(points, first, last, distances)
        return distances

    def sum_by_object(self, values: Floats, first: int = 0, last: int | None = None) -> Floats:
        """Each object's sum of `values`, which cover the pairs of these rows."""
        last = self.n - 1 if last is None else last
        if self.few:
            return square_of(values, self.n).sum(axis=1, dtype=float)
        sums = np.zeros(self.n)
        add_by_object(frozen(values), first, last, sums)
        return sums

    def _room(self, dtype: Any) -> Floats:
        size = self.count * np.dtype(dtype).itemsize
        require_memory(size, f"A copy of the pairs of {self.n:,} objects", "Give `landmarks`.")
        return with_margins(self.count, dtype)

    def converted(self, values: Floats, factor: float) -> Floats:
        """Scaled, in the precision of the descent, and with margins."""
        whole = self._room(self.precision)
        copy = within_margins(whole)

        def convert(span: tuple[int, int]) -> None:
            np.multiply(values[slice(*span)], factor, out=copy[slice(*span)], casting="same_kind")

        run_all(convert, spans(self.count, 2))
        return whole

    @cached_property
    def working_weights(self) -> Floats:
        """The weights as the descent takes them: of a safe size, and empty when all are equal."""
        if self.weights is None:
            return np.empty(0, self.precision)
        return self.converted(self.weights, 1 / self.weights.max())

    @cached_property
    def weight_totals(self) -> Floats | float:
        """Each object's sum of working weights, or the one that all have."""
        if self.weights is None:
            return self.n - 1.0
        return self.sum_by_object(within_margins(self.working_weights))

    @cached_property
    def mass(self) -> float:
        """The sum of the working weights."""
        return float(self.count if self.weights is None else np.sum(self.weight_totals) / 2)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean of the values in multiples of `unit`, and their sum of squares about it."""
        origin = float(np.median(self._sample)) / self.unit

        def over(block: tuple[int, int, slice]) -> tuple[float, float]:
            offsets = weighted = self.values[block[2]] / self.unit - origin
            if self.weights is not None:
                weighted = offsets * within_margins(self.working_weights)[block[2]]
            return weighted.sum(), weighted @ offsets

        total, squares = np.sum(run_all(over, list(self.small_blocks())), axis=0).tolist()
        spread = squares - total * total / self.mass
        return origin + total / self.mass, spread if spread > 1e-26 * self.mass else 0.0

    @cached_property
    def bins(self) -> Bins:
        return Bins(self.values, self.weights)

    @cached_property
    def order(self) -> Ints:
        """The positions of the observed pairs, by value. For few pairs; many have a `ranking`."""
        order = self.values.argsort()
        return order if self.weights is None else order[self.weights[order] > 0]

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.n, self.values, self.weights, None if self.few else self.bins)

    @cached_property
    def originals(self) -> Ints | None:
        """For each object, the first that is identical to it; None when all differ."""
        if self.extent[0] > 0:
            return None
        first = np.arange(self.n)
        for _, _, part in self.small_blocks():
            zeros = part.start + np.flatnonzero(self.dissimilarities[part] == 0)
            i, j = pair_members(self.n, zeros)
            np.minimum.at(first, j, i)
        suspects = np.flatnonzero(first != np.arange(self.n))
        for batch in row_batches(len(suspects), self.n):
            copies = suspects[batch]
            own, other = (rows_of(self.values, self.n, r) for r in (copies, first[copies]))
            differ = np.abs(own - other).max(axis=1) > 1e-12 * self.unit
            first[copies[differ]] = copies[differ]
        return first if (first != np.arange(self.n)).any() else None

    def by_rank(self) -> Floats:
        """Like `converted` values, but spread as distances in a round cloud are (Rayleigh's law).

        They are the same for any increasing function of the dissimilarities, however skewed.
        """
        if self.few:
            values, ordered = self._room(self.precision), self.values[self.order]
            below = ordered.searchsorted(ordered) + ordered.searchsorted(ordered, "right")
            within_margins(values)[self.order] = _rayleigh(below / (2 * len(ordered)))
            return values
        codes, levels = self.bins.codes, _rayleigh(self.bins.ranks).astype(self.precision)
        values = np.empty(len(codes), self.precision)
        parts = [slice(*span) for span in spans(len(codes), 3)]
        run_all(lambda part: look_up(levels, codes[part], values[part]), parts)
        return values

    def plus(self, constant: float) -> WeightedPairs:
        if not constant:
            return self
        complete = self.values is self.dissimilarities
        return WeightedPairs(self.n, self.dissimilarities + constant, self.weights, complete)

    def weighted_by_reciprocal(self) -> WeightedPairs:
        """Sammon's weights. Identical objects count as much as the closest that differ."""
        floor = self.extent[0] or self.values.min(where=self.values > 0, initial=np.inf)
        # Among this many pairs float32's rounding averages out, and 10,000 objects fit in 1 GB.
        single = self.n > 5000 and 1e-6 < self.unit < 1e9 and self.weights is None
        single = single and self.precision is np.float32
        whole = self._room(np.float32 if single else float)
        weights = within_margins(whole)
        np.maximum(self.values, max(floor, 1e-9 * self.extent[1]), out=weights, casting="same_kind")
        np.divide(1.0 if self.weights is None else self.weights, weights, out=weights)
        complete = self.values is self.dissimilarities
        weighted = WeightedPairs(self.n, self.dissimilarities, weights, complete)
        if single and complete:
            weighted.working_weights = whole
        return weighted
