"""The stress that a map would have with one point elsewhere, and the others held still."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, pieces
from mdswidget.compute import run_all
from mdswidget.diagnostics.partners import Partners, partners
from mdswidget.errors import InputError
from mdswidget.fitting import Curve, Problem
from mdswidget.fitting.curve import least_squares, moments_of
from mdswidget.fitting.scores import ordinal_stresses
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import power_of_two_above, row_batches

_MAPS_AT_ONCE = 10_000
MOST_REGRESSED = 1_225
"""Up to this many pairs, those of 50 objects, the monotone steps are fitted at each position."""


class Landscape:
    """`stress` and `curve` are those of the map.

    A straight line is refitted exactly from six sums, of which a move changes only the point's own
    terms. Monotone steps have no such sums, so for many pairs the disparities stay as they are, up
    to a common factor; that can only overstate the stress.
    """

    def __init__(self, problem: Problem, coordinates: Floats, stress: float, curve: Curve) -> None:
        self.problem, self.coordinates = problem, coordinates
        self._stress, self._curve = stress, curve
        self._pairs, self._model = problem.pairs, problem.method.model
        self._unit = power_of_two_above(np.abs(coordinates).max())
        self._points = np.ascontiguousarray(coordinates[problem.rows].T) / self._unit
        self._origin = self._pairs.extent[0] if self._model == "interval" else 0.0

    def holds_steps(self, point: int) -> bool:
        """Whether the monotone steps keep their shape as this point moves. If not, it is exact."""
        regressed = self._pairs.count <= MOST_REGRESSED and point in self.problem.rows
        return self._model == "ordinal" and not regressed

    def of(self, point: int) -> Callable[[Floats], Floats]:
        """Gives formula 1 for each row of positions. A point left out counts as if it were back."""
        if self._model == "ordinal" and not self.holds_steps(point):
            return partial(self._by_steps, point)
        own = partners(self.problem, point)
        anchors = self.coordinates[own.rows] / self._unit
        now = distances_between(self.coordinates[[point]] / self._unit, anchors)[0]
        explained, width = self._by_line(own, now), max(1, len(anchors))

        def stress_at(positions: Floats) -> Floats:
            scaled = positions / self._unit
            shares = run_all(
                lambda batch: explained(distances_between(scaled[batch], anchors)),
                row_batches(len(positions), 4 * width),
            )
            return np.sqrt(np.maximum(1 - np.concatenate(shares), 0))

        return stress_at

    def at(self, point: int, positions: ArrayLike) -> Floats:
        """Formula 1 for positions in an array of any shape, whose last axis holds coordinates."""
        k = self.coordinates.shape[1]
        try:
            places = np.asarray(positions, float)
        except TypeError, ValueError:
            places = np.zeros(0)
        if places.shape[-1:] != (k,) or not places.size or not np.isfinite(places).all():
            raise InputError(f"Each position on this map is {k} finite numbers.")
        return self.of(point)(places.reshape(-1, k)).reshape(places.shape[:-1])

    def _across(self, dissimilarities: Floats) -> Floats:
        return (dissimilarities - self._origin) * (1 / self._pairs.unit)

    @cached_property
    def _moments(self) -> Floats:
        pairs = self._pairs

        def over(block: tuple[int, int, slice]) -> Floats:
            first, last, part = block
            weights = None if pairs.weights is None else pairs.weights[part]
            distances = pairs.distances(self._points, first, last)
            return moments_of(self._across(pairs.values[part]), distances, weights)

        return np.sum(run_all(over, list(pairs.small_blocks())), axis=0)

    def _by_line(self, own: Partners, now: Floats) -> Callable[[Floats], Floats]:
        """From the point's distances to 1 − stress²."""
        rest, across = self._moments.copy(), self._across(own.dissimilarities)
        if self._model == "ordinal":
            # The disparities take the place of the dissimilarities, and Σwd̂² = Σwd̂d.
            across = self._curve.disparities(own.dissimilarities, now * self._unit) / self._unit
            rest[[2, 4]] = (1 - self._stress**2) * rest[5]
        weights = None if (own.weights == 1).all() else own.weights.astype(float)
        if own.positions is not None:
            rest -= moments_of(across, now, weights)

        def explained(distances: Floats) -> Floats:
            moments = rest[:, None] + moments_of(across, distances, weights)
            offset, slope = least_squares(moments, with_offset=self._model == "interval")
            return (offset * moments[3] + slope * moments[4]) / moments[5]

        return explained

    def _by_steps(self, point: int, positions: Floats) -> Floats:
        place, stresses = np.searchsorted(self.problem.rows, point), []
        for some in pieces(len(positions), _MAPS_AT_ONCE):
            maps = np.tile(self._points, (len(positions[some]), 1, 1))
            maps[:, :, place] = positions[some] / self._unit
            stresses.append(ordinal_stresses(self._pairs, maps, self.problem.settings.ties))
        return np.concatenate(stresses)
