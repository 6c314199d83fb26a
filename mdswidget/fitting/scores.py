"""The exact figures of a finished map, in float64 and in little more memory than the pairs."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.compute import run_all
from mdswidget.fitting.curve import Curve, Line, least_squares, moments_of
from mdswidget.fitting.descent import descending
from mdswidget.fitting.exact_steps import fit_steps
from mdswidget.fitting.stress import stress_objective
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above
from mdswidget.tasks import finish

MODELS = ("ratio", "interval", "ordinal")
# Kruskal's words, each up to a value of formula 1.
QUALITY = ((1e-7, "perfect"), (0.025, "excellent"), (0.05, "good"), (0.1, "fair"), (0.2, "poor"))


def quality(stress: float, formula: int = 1) -> str:
    return next((word for top, word in QUALITY if stress <= top * formula), "worse than poor")


@dataclass(frozen=True)
class Score:
    raw: float
    stress: float
    stress2: float
    curve: Curve


def normalised(coordinates: Floats) -> tuple[Floats, float]:
    """The map with one row per axis, in a unit that keeps its squares safe."""
    unit = power_of_two_above(np.abs(coordinates).max())
    return np.ascontiguousarray(coordinates.T) / unit, unit


def score(pairs: WeightedPairs, coordinates: Floats, model: str, ties: str = "primary") -> Score:
    points, unit = normalised(coordinates)
    curve: Curve
    if model == "ordinal":
        raw, mass, total, squares, curve = fit_steps(pairs, points, unit, ties == "primary")
    else:
        raw, mass, total, squares, curve = _fit_line(pairs, points, unit, model == "interval")
    spread = squares - total * total / mass
    # With all distances equal, formula 2 divides by zero.
    undefined = 0.0 if raw <= 1e-20 * squares else float("inf")
    stress2 = (raw / spread) ** 0.5 if spread > 1e-14 * squares else undefined
    stress = (raw / squares) ** 0.5 if squares else 1.0
    return Score(raw * unit * unit, stress, stress2, curve)


def _fit_line(
    pairs: WeightedPairs, points: Floats, unit: float, with_offset: bool
) -> tuple[float, float, float, float, Curve]:
    origin = pairs.extent[0] if with_offset else 0.0
    blocks = list(pairs.small_blocks())

    def measure(block: tuple[int, int, slice]) -> tuple[Floats, Floats, Floats | None]:
        first, last, part = block
        values = pairs.values[part] - origin if origin else pairs.values[part]
        weights = None if pairs.weights is None else pairs.weights[part]
        return values * (1 / pairs.unit), pairs.distances(points, first, last), weights

    def residual_squares(block: tuple[int, int, slice]) -> float:
        values, residuals, weights = measure(block)
        values *= slope
        residuals -= values
        if with_offset:
            residuals -= offset
        return float(residuals @ (residuals if weights is None else weights * residuals))

    moments = reduce(np.add, run_all(lambda block: moments_of(*measure(block)), blocks))
    offset, slope = map(float, least_squares(moments, with_offset))
    raw = float(moments[5] - offset * moments[3] - slope * moments[4])
    if with_offset or raw < 1e-3 * moments[5]:
        # The moments alone lose half the digits of a small stress.
        raw = sum(run_all(residual_squares, blocks))
    per_input = slope * (unit / pairs.unit)
    line = Line(offset * unit - per_input * origin, per_input, pairs.extent)
    return raw, float(moments[0]), float(moments[3]), float(moments[5]), line


def point_shares(pairs: WeightedPairs, coordinates: Floats, curve: Curve) -> Floats:
    """Each point's share of raw stress; equal shares when there is none."""
    points, unit = normalised(coordinates)

    def over(block: tuple[int, int, slice]) -> Floats:
        first, last, part = block
        d = pairs.distances(points, first, last)
        squares = (d - curve.disparities(pairs.values[part], d * unit) / unit) ** 2
        if pairs.weights is not None:
            squares *= pairs.weights[part]
        return pairs.sum_by_object(squares, first, last)

    sums = np.sum(run_all(over, list(pairs.small_blocks())), axis=0)
    return sums / sums.sum() if sums.any() else np.full(pairs.n, 1 / pairs.n)


def ordinal_stresses(pairs: WeightedPairs, maps: Floats, ties: str) -> Floats:
    """Formula 1 under the ordinal model for a stack of maps of few objects, a row to an axis."""
    objective = stress_objective(pairs, maps.shape[1], "ordinal", ties)
    odds = finish(descending(objective, maps, 0, 1)).values * (8 / pairs.mass)
    return np.sqrt(odds / (1 + odds))
