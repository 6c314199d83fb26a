"""The pairs of a Shepard diagram: map distance against dissimilarity, as dots or as a density."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints, frozen, pair_members
from mdswidget.compute import kernel, run_all
from mdswidget.diagnostics.partners import partners
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import normalised
from mdswidget.geometry.pairs import power_of_two_above

Range = tuple[float, float]
SAMPLE_SIZE = 50_000
_MOST_PAIRED = 100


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

    def thinned(self, most: int) -> PairList:
        """At most so many, evenly spaced."""
        count = len(self.x)
        return self if count <= most else self.take(np.arange(most) * count // most)

    def measured(self, coordinates: Floats) -> PairList:
        """The same pairs, with their distances on this map."""
        unit, y = power_of_two_above(np.abs(coordinates).max()), np.empty(len(self.x))
        pair_distances(_plain(coordinates), self.first, self.second, unit, y)
        return self._replace(y=y)


def listed(first: ArrayLike, second: ArrayLike, dissimilarities: ArrayLike) -> PairList:
    """Pairs that are yet to be `measured`."""
    x = np.asarray(dissimilarities, float)
    return PairList(np.array(first, np.int64), np.array(second, np.int64), x, x)


@kernel
def pair_distances(
    coordinates: Floats, first: Ints, second: Ints, unit: float, distances: Floats
) -> None:
    """Squares are taken in multiples of `unit`, so that they neither overflow nor vanish."""
    scale = 1 / unit
    for pair in range(len(distances)):
        square = 0.0
        for axis in range(coordinates.shape[1]):
            gap = (coordinates[first[pair], axis] - coordinates[second[pair], axis]) * scale
            square += gap * gap
        distances[pair] = square
    for pair in range(len(distances)):
        distances[pair] = np.sqrt(distances[pair]) * unit


@kernel
def fill_cells(
    x: Floats, y: Floats, left: float, right: float, bottom: float, top: float, counts: Ints
) -> None:
    """Add each pair to its cell of the square `counts`."""
    size = len(counts)
    across, up = size / (right - left), size / (top - bottom)
    for pair in range(len(x)):
        column = int(min(max((x[pair] - left) * across, 0.0), size - 1.0))
        row = int(min(max((y[pair] - bottom) * up, 0.0), size - 1.0))
        counts[row, column] += 1


@kernel
def fill_shades(counts: Ints, shades: Ints) -> None:
    """Flat counts as opacities up to 255. A lone pair shows, since outliers matter most."""
    most = 4
    for cell in range(len(counts)):
        most = max(most, counts[cell])
    for cell in range(len(counts)):
        shades[cell] = int(45 + 210 * np.sqrt(counts[cell] / most)) if counts[cell] else 0


def _plain(values: Floats) -> Floats:
    """One layout, so that each kernel is compiled once."""
    return frozen(np.ascontiguousarray(values, float).view())


def _inside(values: Floats, limits: Range) -> Ints:
    return np.flatnonzero((values >= limits[0]) & (values <= limits[1]))


def count_cells(x: Floats, y: Floats, window: Region, size: int) -> Ints:
    """A size × size histogram from the bottom row up. What lies outside counts at the edge."""
    counts = np.zeros((size, size), np.int32)
    left, right, bottom, top = map(float, (*window.x, *window.y))
    fill_cells(_plain(x), _plain(y), left, right, bottom, top, counts)
    return counts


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
        self._sample = self._listed(chosen)

    def _observed(self, positions: Ints) -> Ints:
        weights = self.pairs.weights
        return positions if weights is None else positions[weights[positions] > 0]

    def _listed(self, positions: Ints) -> PairList:
        first, second = pair_members(self.pairs.n, positions)
        rows = self.problem.rows
        return listed(rows[first], rows[second], self.pairs.values[positions])

    def sample(self, coordinates: Floats) -> PairList:
        """Every pair, unless `is_sampled`."""
        return self._sample.measured(coordinates)

    def of_point(self, point: int) -> PairList:
        """One object's pairs with those that are fitted, to be `measured`."""
        others, given, _, _ = partners(self.problem, point)
        return listed(np.full(len(others), point), others, given)

    def of_points(self, points: Ints) -> tuple[PairList, PairList]:
        """The pairs among these objects, and their pairs with the rest, to be `measured`.

        Of many objects, an even sample is paired with all that are fitted.
        """
        taken = np.sort(points)[:: 1 + (len(points) - 1) // _MOST_PAIRED]
        each = [self.of_point(point) for point in taken.tolist()]
        pairs = PairList(*map(np.concatenate, zip(*each, strict=True)))
        twice = (pairs.first > pairs.second) & np.isin(pairs.second, taken)
        twice &= np.isin(pairs.first, self.problem.rows)
        among = np.isin(pairs.second, points)
        return pairs.take(np.flatnonzero(among & ~twice)), pairs.take(np.flatnonzero(~among))

    def of_pair(self, first: int, second: int) -> PairList:
        """One pair, to be `measured`; if it is left out, as given. Empty if it is missing."""
        pairs = self.of_point(first)
        if len(found := np.flatnonzero(pairs.second == second)):
            return pairs.take(found)
        given = self.problem.dataset.paired(np.array([first]), np.array([second]))
        return listed([first], [second], given).take(np.flatnonzero(~np.isnan(given)))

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
            return count_cells(x, y, window, size), float(y.max(initial=0))

        counts, longest = zip(*run_all(over, list(pairs.small_blocks())), strict=True)
        return sum(counts, np.zeros((size, size), np.int32)), max(longest)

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
        return self._listed(np.concatenate(kept)).measured(coordinates), sum(counts)
