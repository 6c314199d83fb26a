"""The pairs of a Shepard diagram: map distance against dissimilarity, as dots or as a density."""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_members
from mdswidget.compute import run_all
from mdswidget.diagnostics.partners import partners
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import normalised

Range = tuple[float, float]
SAMPLE_SIZE = 50_000


class Region(NamedTuple):
    """A rectangle of the diagram: dissimilarities across, distances up."""

    x: Range
    y: Range


class PairList(NamedTuple):
    """Pairs by the row numbers of their objects, with dissimilarity x and distance y."""

    first: Ints
    second: Ints
    x: Floats
    y: Floats

    def take(self, which: Ints) -> PairList:
        return PairList(self.first[which], self.second[which], self.x[which], self.y[which])


def _distances(coordinates: Floats, first: Ints, second: Ints) -> Floats:
    points, unit = normalised(coordinates)
    squares = np.zeros(len(first))
    for along in points:
        gaps = along.take(first, mode="clip")
        gaps -= along.take(second, mode="clip")
        squares += np.square(gaps, out=gaps)
    return np.multiply(np.sqrt(squares, out=squares), unit, out=squares)


def _inside(values: Floats, limits: Range) -> Ints:
    return np.flatnonzero((values >= limits[0]) & (values <= limits[1]))


def count_cells(x: Floats, y: Floats, window: Region, size: int) -> Ints:
    """A size × size histogram from the bottom row up. What lies outside counts at the edge."""

    def cells(values: Floats, limits: Range) -> Ints:
        scaled = (values - limits[0]) * (size / (limits[1] - limits[0]))
        return scaled.astype(np.int32).clip(0, size - 1)

    flat = cells(y, window.y) * size + cells(x, window.x)
    return np.bincount(flat, minlength=size * size).reshape(size, size)


class Shepard:
    """The observed pairs that a problem fits. A fixed sample of them serves while a map moves."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.pairs = pairs = problem.pairs
        self.is_sampled = pairs.observed > SAMPLE_SIZE
        chosen: Ints
        if not self.is_sampled:
            chosen = np.arange(pairs.count) if pairs.weights is None else pairs.weights.nonzero()[0]
        else:
            # One pair from each of equal stretches, which needs no sorting and repeats none.
            draws = SAMPLE_SIZE * pairs.count // pairs.observed
            cuts = np.arange(draws + 1) * pairs.count // draws
            chosen = self._observed(np.random.default_rng(0).integers(cuts[:-1], cuts[1:]))
        self._sample = (*self._members(chosen), pairs.values[chosen])

    def _observed(self, positions: Ints) -> Ints:
        weights = self.pairs.weights
        return positions if weights is None else positions[weights[positions] > 0]

    def _members(self, positions: Ints) -> tuple[Ints, Ints]:
        first, second = pair_members(self.pairs.n, positions)
        return self.problem.rows[first], self.problem.rows[second]

    def _listed(self, coordinates: Floats, positions: Ints) -> PairList:
        first, second = self._members(positions)
        distances = _distances(coordinates, first, second)
        return PairList(first, second, self.pairs.values[positions], distances)

    def sample(self, coordinates: Floats) -> PairList:
        """Every pair, unless `is_sampled`."""
        first, second, dissimilarities = self._sample
        return PairList(first, second, dissimilarities, _distances(coordinates, first, second))

    def of_point(self, coordinates: Floats, point: int) -> PairList:
        """One object's pairs with those that are fitted."""
        others, given, _, _ = partners(self.problem, point)
        own = np.full(len(others), point)
        return PairList(own, others, given, _distances(coordinates, own, others))

    def density(self, coordinates: Floats, window: Region, size: int) -> tuple[Ints, float]:
        """`count_cells` of all the pairs, and their greatest distance."""
        pairs = self.pairs
        points, unit = normalised(coordinates[self.problem.rows])

        def over(block: tuple[int, int, slice]) -> tuple[Ints, float]:
            first, last, part = block
            x, y = pairs.values[part], pairs.distances(points, first, last) * unit
            if pairs.weights is not None:
                observed = pairs.weights[part] > 0
                x, y = x[observed], y[observed]
            return count_cells(x, y, window, size).astype(np.int32), y.max(initial=0)

        counts, longest = zip(*run_all(over, list(pairs.small_blocks())), strict=True)
        return sum(counts, np.zeros((size, size), int)), max(longest)

    def sample_within(self, coordinates: Floats, region: Region) -> tuple[PairList, int]:
        """The sample's pairs in a region, and the number of all pairs that they stand for."""
        sample = self.sample(coordinates)
        across = sample.take(_inside(sample.x, region.x))
        inside = across.take(_inside(across.y, region.y))
        return inside, round(len(inside.x) * self.pairs.observed / len(sample.x))

    def within(
        self, coordinates: Floats, region: Region, about: int | None = None
    ) -> tuple[PairList, int]:
        """The pairs in a region, thinned to `about` so many if given, and their exact number."""
        pairs = self.pairs
        points, unit = normalised(coordinates[self.problem.rows])
        stride = 1 if about is None else 1 + self.sample_within(coordinates, region)[1] // about

        def over(block: tuple[int, int, slice]) -> tuple[Ints, int]:
            first, last, part = block
            found = _inside(pairs.values[part], region.x)
            if len(found):
                distances = pairs.distances(points, first, last)[found] * unit
                found = found[_inside(distances, region.y)]
            found = self._observed(found + part.start)
            return found[::stride].copy(), len(found)

        kept, counts = zip(*run_all(over, list(pairs.small_blocks())), strict=True)
        return self._listed(coordinates, np.concatenate(kept)), sum(counts)
