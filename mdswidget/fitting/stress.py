"""Stress as an objective for the descent, with disparities on a line.

Maps are in multiples of the pairs' unit. One `step_sizes` along the gradient is
the Guttman transform.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all, shares
from mdswidget.fitting.curve import Curve, Line, least_squares, moments_of
from mdswidget.geometry.neighbours import Rows
from mdswidget.geometry.pair_kernels import distance_pass, stress_pass
from mdswidget.geometry.pairs import WeightedPairs, rows_of

Block = tuple[int, int, slice]


class Stress:
    """What the models share: the pass over the pairs, spread over starts and rows."""

    cost = 1.0
    """The time per pair of one evaluation, relative to the ratio model's."""

    def __init__(self, pairs: WeightedPairs) -> None:
        self.pairs = pairs
        self.weights = pairs.working_weights
        self.mass = float(pairs.weight_totals.sum() / 2)
        self.step_sizes: Floats = (1 - 1 / pairs.n) / pairs.weight_totals
        self.floor = self.mass * (1e-24 if pairs.precision is np.float64 else 1e-14)
        self.blocks = list(pairs.blocks(self.cost))

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        # Short rows do not fill the vector registers.
        groups = shares(len(maps), (self.pairs.count + 20 * self.pairs.n) * self.cost)
        if len(groups) == 1:
            return self._evaluate(maps, members)
        parts = run_all(lambda group: self._evaluate(maps[group], members[group]), groups)
        return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])

    def _evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def goals(self, points: Floats) -> Rows:
        """Gives, for some objects, the distances that their pairs on this map are pulled to."""
        raise NotImplementedError

    def reading(self) -> tuple[float, Curve]:
        """Formula 1 and the fitted curve of the lone map that was evaluated last."""
        raise NotImplementedError

    def _pass(
        self, maps: Floats, targets: Callable[[Block], Floats], lines: Floats
    ) -> tuple[Floats, Floats]:
        """Σw(d − t)² beside Σwd², and half the gradient of the first."""

        def over(block: Block) -> tuple[Floats, Floats]:
            first, last, part = block
            sums, gradients = np.empty((len(maps), 2)), np.empty(maps.shape)
            stress_pass(
                maps, targets(block), lines, self.weights[part], first, last, gradients, sums
            )
            return sums, gradients

        (sums, gradients), *others = run_all(over, self.blocks)
        for more_sums, more_gradients in others:
            sums += more_sums
            gradients += more_gradients
        return sums, gradients

    def _distances(self, maps: Floats, block: Block) -> Floats:
        first, last, part = block
        distances = np.empty((len(maps), part.stop - part.start), self.pairs.precision)
        distance_pass(maps, first, last, distances)
        return distances


class RatioStress(Stress):
    """Σw(d − δ)². Its minima are those of formula 1, and are in the units of the input."""

    def __init__(self, pairs: WeightedPairs) -> None:
        super().__init__(pairs)
        self._targets = pairs.converted(pairs.values, 1 / pairs.unit)[None]
        self._line = np.array([[0.0, 1.0]])
        self._squares: float | None = None

    def _evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        lines = self._line.repeat(len(maps), axis=0)
        self._sums, gradients = result = self._pass(maps, lambda b: self._targets[:, b[2]], lines)
        return result[0][:, 0] / 2, gradients

    def goals(self, points: Floats) -> Rows:
        return partial(rows_of, self._targets[0], self.pairs.n)

    def reading(self) -> tuple[float, Curve]:
        raw, size = self._sums[0]
        if self._squares is None:
            self._squares = (
                2 * self._evaluate(np.zeros((1, 1, self.pairs.n)), np.zeros(1, int))[0][0]
            )
            self._sums[0] = raw, size
        slope = (size + self._squares - raw) / (2 * self._squares)
        least = max(0.0, raw - (slope - 1) ** 2 * self._squares)
        return float(np.sqrt(least / size)), Line(0.0, float(slope), self.pairs.extent)


class ScaleFreeStress(Stress):
    """s² / (1 − s²) for formula 1's s, which no change of size can lower.

    That is Σw(d − t)² / Σwd² when t is the disparity over 1 − s², so it takes the ratio model's
    pass and loses no digits near zero.
    """

    def _regress(
        self, maps: Floats, members: Ints
    ) -> tuple[Callable[[Block], Floats], Floats, Floats]:
        """Disparities as targets with a line for each map, and each map's 1 − s²."""
        raise NotImplementedError

    def _curve(self) -> Curve:
        raise NotImplementedError

    def _evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        targets, lines, explained = self._regress(maps, members)
        sums, gradients = self._pass(maps, targets, lines / explained[:, None])
        self._odds = odds = sums[:, 0] / sums[:, 1]
        gradients *= (self.mass / 4 / (sums[:, 1] * explained))[:, None, None]
        return odds * (self.mass / 8), gradients

    def _target_rows(self, points: Floats, rows: Ints) -> Floats:
        """Whole rows of the targets of the last regression, which was of this map alone."""
        raise NotImplementedError

    def goals(self, points: Floats) -> Rows:
        _, lines, explained = self._regress(points[None], np.zeros(1, int))
        offset, slope = (lines[0] / explained[0]).tolist()

        def of(rows: Ints) -> Floats:
            block = offset + slope * self._target_rows(points, rows)
            block[np.arange(len(rows)), rows] = 0
            return block

        return of

    def reading(self) -> tuple[float, Curve]:
        return float(np.sqrt(self._odds[0] / (1 + self._odds[0]))), self._curve()


class IntervalStress(ScaleFreeStress):
    cost = 3.0

    def __init__(self, pairs: WeightedPairs) -> None:
        super().__init__(pairs)
        # Centred, so that float32 can tell the slope from the offset.
        self._middle = sum(pairs.extent) / 2 / pairs.unit
        self._targets = pairs.converted(pairs.values, 1 / pairs.unit, -self._middle)[None]

    def _regress(
        self, maps: Floats, members: Ints
    ) -> tuple[Callable[[Block], Floats], Floats, Floats]:
        def over(block: Block) -> Floats:
            part = block[2]
            return moments_of(
                self._targets[0, part], self._distances(maps, block), self.weights[part]
            )

        moments = np.sum(run_all(over, self.blocks), axis=0)
        offset, slope = least_squares(moments, with_offset=True)
        # A map that puts the most different objects closest is not a fit.
        offset, slope = np.where(slope > 0, offset, moments[3] / moments[0]), np.maximum(slope, 0)
        self._lines = lines = np.column_stack([offset, slope])
        explained = (offset * moments[3] + slope * moments[4]) / moments[5]
        return lambda block: self._targets[:, block[2]], lines, explained

    def _target_rows(self, points: Floats, rows: Ints) -> Floats:
        return rows_of(self._targets[0], self.pairs.n, rows)

    def _curve(self) -> Curve:
        offset, slope = self._lines[0].tolist()
        return Line((offset - slope * self._middle) * self.pairs.unit, slope, self.pairs.extent)
