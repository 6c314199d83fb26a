"""Stress as an objective for the descent, in multiples of the pairs' unit.

Under the ratio model it is Σw(d − δ)² / 2, whose minima are those of formula 1 in the units of the
input. Under the others it goes with s² / (1 − s²) for formula 1's s, which no change of size can
lower. That is Σw(d − t)² / Σwd² when t is the disparity over 1 − s², so it takes the same pass and
loses no digits near zero. One `step_sizes` along the gradient is the Guttman transform.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import block_edges, inlined, lanes, subroutine
from mdswidget.compute.lanes import MOST_LANES, within_margins
from mdswidget.fitting.monotone import MOST_RANKED, Monotone
from mdswidget.fitting.vectors import MAP, MAP_GRADIENT
from mdswidget.geometry.pairs import WeightedPairs, rows_of

TINY = 1e-36
"""Added to d², it keeps 1 / d finite for coincident points, and is far below rounding otherwise."""
# Columns of `Stress.sums`. While a model is being fitted the first two are Σwd and its own sum.
_RAW, _CROSS, _SIZE, _EXPLAINED = range(4)
_ROWS_SUMMED_IN_SINGLE = 16


class Ratio(NamedTuple):
    """Disparities are the dissimilarities. `Interval` and `Monotone` have the same methods."""

    targets: Floats

    def with_own_scratch(self) -> Self:
        return self

    def rows(self, points: Floats, rows: Ints) -> Floats:
        """These objects' disparities to all, after an evaluation of this map."""
        return rows_of(within_margins(self.targets), points.shape[1], rows)

    @inlined
    def tallies(self, stage: int) -> bool:
        """Whether this stage gathers what the regression needs."""
        return False

    @inlined
    def tally(self, block: int, at: int, distances: Any, weights: Any) -> Any:
        """Take note of some pairs, and return the terms of a sum that the regression needs."""
        return weights

    @inlined
    def regress(self, total: float, cross: float) -> float:
        """Fit the disparities, given Σwd and the sum from `tally`, and return Σwd̂²."""
        return total

    @inlined
    def disparities(self, at: int, distances: Any) -> Any:
        return lanes.load(self.targets, at)

    @subroutine
    def describe(self, raw: float, cross: float, size: float, curve: Floats) -> float:
        """Write the fitted curve in the layout of `curve.from_array`, and return stress squared."""
        squares = raw + size - 2 * cross
        excess = (cross - raw) / squares
        curve[0], curve[1], curve[2] = 0, 0, 1 + excess
        return (raw - excess * excess * squares) / size


class Interval(NamedTuple):
    targets: Floats
    mass: float
    mean: float
    spread: float
    """Σw(δ − mean)²."""
    line: Floats
    """Its height at the mean, and its slope."""

    def with_own_scratch(self) -> Self:
        return self._replace(line=self.line.copy())

    def rows(self, points: Floats, rows: Ints) -> Floats:
        (height, slope), targets = self.line.tolist(), within_margins(self.targets)
        return height + slope * (rows_of(targets, points.shape[1], rows) - self.mean)

    @inlined
    def tallies(self, stage: int) -> bool:
        return stage > 0

    @inlined
    def tally(self, block: int, at: int, distances: Any, weights: Any) -> Any:
        return weights * distances * (lanes.load(self.targets, at) - self.mean)

    @subroutine
    def regress(self, total: float, cross: float) -> float:
        # A map that puts the most different objects closest is not a fit.
        slope = cross / self.spread if cross > 0 and self.spread > 0 else 0.0
        self.line[0], self.line[1] = total / self.mass, slope
        return total * total / self.mass + slope * cross

    @inlined
    def disparities(self, at: int, distances: Any) -> Any:
        return (lanes.load(self.targets, at) - self.mean) * self.line[1] + self.line[0]

    @subroutine
    def describe(self, raw: float, cross: float, size: float, curve: Floats) -> float:
        curve[0], curve[1], curve[2] = 0, self.line[0] - self.line[1] * self.mean, self.line[1]
        return raw / (raw + size)


class Stress(NamedTuple):
    """Arrays of pairs are condensed, have margins, and set the precision of the arithmetic."""

    k: int
    n: int
    width: int
    stages: int
    blocks: int
    cost: float
    floor: float
    mass: float
    """Σw."""
    unit: float
    step_sizes: Floats
    weights: Floats
    """Empty when all are 1."""
    edges: Ints
    """The first row of each block, and the end of the last."""
    points: Floats
    forces: Floats
    """Three for each block, laid out as maps."""
    sums: Floats
    """For each block, and then for all."""
    model: Any

    def with_own_scratch(self) -> Stress:
        scratch = _scratch(len(self.points), self.blocks, self.points.dtype)
        return Stress(*self[:-4], *scratch, self.model.with_own_scratch())

    def goals(self, points: Floats, rows: Ints) -> Floats:
        """The distances that these objects' pairs are pulled to on the map last evaluated."""
        block = self.model.rows(points, rows)
        if self.stages > 1:
            block /= self.sums[-1, _EXPLAINED]
            block[np.arange(len(rows)), rows] = 0
        return block

    @subroutine
    def begin(self, start: int, vectors: Floats) -> None:
        # From the first point, so that a map far from the origin keeps its digits.
        for first in range(0, len(self.points), self.width):
            origin = vectors[MAP, first]
            for at in range(first, first + self.width, 8):
                lanes.store(self.points, at, lanes.load(vectors, at) - origin)

    @subroutine
    def sweep(self, stage: int, block: int) -> None:
        # Copies for constant arguments, whose inner loops are free of the other cases.
        tallying = self.model.tallies(stage)
        if self.k > 2:
            self._sweep(block, self.k, tallying)
        elif tallying:
            self._sweep(block, 2, True)
        else:
            self._sweep(block, 2, False)

    @inlined
    def _sweep(self, block: int, k: int, tallying: bool) -> None:
        n, width, points, forces, model = self.n, self.width, self.points, self.forces, self.model
        step, size, zero = lanes.count(points), len(points), lanes.full(points, 0)
        # Each point's force as the second of its pairs, and as the first. The third part has 1
        # for each point after the row's own, and beyond the plane the row's sums under way.
        seconds, firsts, running = 3 * block * size, (3 * block + 1) * size, (3 * block + 2) * size
        stretch = 1 / self.sums[self.blocks, _EXPLAINED] if model.tallies(1) else 1.0
        for at in range(seconds, running, step):
            lanes.store(forces, at, zero)
        for j in range(0, width, step):
            lanes.store(forces, running + j, lanes.keep(zero + 1, -j, n))
        raw = cross = squares = 0.0
        some_raw = some_cross = some_squares = zero
        last = self.edges[block + 1] - 1
        for i in range(self.edges[block], last + 1):
            row = MOST_LANES + (i * (2 * n - i - 3) >> 1) - 1
            x, y, sum_x, sum_y = lanes.one(points, i), lanes.one(points, width + i), zero, zero
            begin = (i + 1) & -step
            lanes.store(forces, running + begin, lanes.keep(zero + 1, i + 1 - begin, n - 1 - i))
            for j in range(begin, n, step):
                dx, dy = x - lanes.load(points, j), y - lanes.load(points, width + j)
                square = dx * dx + (dy * dy + TINY)
                for axis in range(2, k):
                    dz = lanes.one(points, axis * width + i) - lanes.load(points, axis * width + j)
                    square += dz * dz
                inverse = 1 / lanes.sqrt(square)
                d = square * inverse
                w = lanes.load(forces, running + j)
                if len(self.weights):
                    w *= lanes.load(self.weights, row + j)
                some_squares += w * square
                if tallying:
                    some_raw += w * d
                    some_cross += model.tally(block, row + j, d, w)
                    continue
                strain = 1 - stretch * model.disparities(row + j, d) * inverse
                pull = w * strain
                some_raw += pull * square * strain
                sum_x += pull * dx
                sum_y += pull * dy
                lanes.add_to(forces, seconds + j, pull * dx)
                lanes.add_to(forces, seconds + width + j, pull * dy)
                for axis in range(2, k):
                    at = axis * width
                    force = pull * (lanes.one(points, at + i) - lanes.load(points, at + j))
                    lanes.add_to(forces, seconds + at + j, force)
                    lanes.add_to(forces, running + at, force)
            forces[firsts + i], forces[firsts + width + i] = lanes.total(sum_x), lanes.total(sum_y)
            for axis in range(2, k):
                at = axis * width
                forces[firsts + at + i] = lanes.total(lanes.load(forces, running + at))
                lanes.store(forces, running + at, zero)
            if i == last or not i & (_ROWS_SUMMED_IN_SINGLE - 1):
                raw += lanes.total(some_raw)
                cross += lanes.total(some_cross)
                squares += lanes.total(some_squares)
                some_raw = some_cross = some_squares = zero
        self.sums[block, _RAW], self.sums[block, _CROSS] = raw, cross
        self.sums[block, _SIZE] = squares

    @subroutine
    def collect(self, stage: int, vectors: Floats) -> float:
        sums, whole, size = self.sums, self.blocks, len(self.points)
        raw = cross = squares = 0.0
        for block in range(whole):
            raw += sums[block, _RAW]
            cross += sums[block, _CROSS]
            squares += sums[block, _SIZE]
        if self.model.tallies(stage):
            sums[whole, _EXPLAINED] = self.model.regress(raw, cross) / squares
            return (self.mass * squares / (raw * raw) - 1) * self.mass / 8
        value, factor, crosses = raw / 2, 1.0, lanes.full(vectors, 0)
        if self.stages > 1:
            factor = self.mass / 4 / squares
            value, factor = value * factor, factor / sums[whole, _EXPLAINED]
        for at in range(0, size, 8):
            force = lanes.full(vectors, 0)
            for block in range(whole):
                own = 3 * block * size + at
                force += lanes.widen(self.forces, own + size) - lanes.widen(self.forces, own)
            lanes.store(vectors, MAP_GRADIENT * size + at, force * factor)
            crosses += force * lanes.widen(self.points, at)
        # The last is Σw(d − t)d, by Euler's theorem.
        sums[whole, _RAW], sums[whole, _SIZE] = raw, squares
        sums[whole, _CROSS] = lanes.total(crosses)
        return value

    @subroutine
    def describe(self, unit: float, curve: Floats) -> float:
        """Formula 1 of the map last evaluated, which was in this unit, and its fitted curve."""
        sums = self.sums[self.blocks]
        square = self.model.describe(sums[_RAW], sums[_CROSS], sums[_SIZE], curve)
        if curve[0] == 0:
            curve[1], curve[2] = curve[1] * unit, curve[2] * (unit / self.unit)
        for step in range(int(curve[0])):
            curve[3 * step + 3] *= unit
        return float(square**0.5) if square > 0 else 0.0


def _scratch(size: int, blocks: int, precision: Any) -> tuple[Floats, Floats, Floats]:
    room = lanes.aligned_zeros((1 + 3 * blocks) * size, precision)
    return room[:size], room[size:], np.ones((blocks + 1, 4))


def stress_of(pairs: WeightedPairs, k: int, model: Any, stages: int, cost: float) -> Stress:
    """`cost` is the time that an evaluation takes for a pair, relative to the ratio model's."""
    n, width = pairs.n, lanes.padded(pairs.n)
    edges = block_edges(n)
    blocks, step_sizes = len(edges) - 1, np.zeros((max(k, 2), width))
    step_sizes[:k, :n] = (1 - 1 / n) / pairs.weight_totals
    double = pairs.precision is np.float64
    # Short rows do not fill the lanes, and the descent's own work goes with the points.
    cost = (pairs.count + 16 * n) * cost * (1 + 2 * double) * max(1, k / 3) + 40 * step_sizes.size
    floor = pairs.mass * (1e-26 if double else 1e-14)
    numbers = k, n, width, stages, blocks, cost, floor, pairs.mass, pairs.unit
    scratch = _scratch(step_sizes.size, blocks, pairs.precision)
    return Stress(*numbers, step_sizes.ravel(), pairs.working_weights, edges, *scratch, model)


def stress_objective(
    pairs: WeightedPairs, k: int, model: str, ties: str = "primary", most_ranked: int = MOST_RANKED
) -> Stress:
    """Monotone regression is exact up to `most_ranked` pairs, and on bins above."""
    if model == "ordinal":
        exact, primary = pairs.count <= most_ranked, ties == "primary"
        steps = Monotone.of(pairs, primary, exact, len(block_edges(pairs.n)) - 1)
        return stress_of(pairs, k, steps, 2, 12.0 if exact else 6.0)
    targets = pairs.converted(pairs.values, 1 / pairs.unit)
    if model == "ratio":
        return stress_of(pairs, k, Ratio(targets), 1, 1.0)
    return stress_of(pairs, k, Interval(targets, pairs.mass, *pairs.moments, np.zeros(2)), 2, 1.7)


def rank_objective(pairs: WeightedPairs, k: int) -> Stress:
    """The ratio model on values in the same order, whatever the skew of the dissimilarities."""
    return stress_of(pairs, k, Ratio(pairs.by_rank()), 1, 1.0)
