"""The fitted relation between dissimilarity and distance: a straight line or monotone steps."""

from dataclasses import dataclass

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel

_GRID = 4096


@exact_kernel
def _interpolate(knots: Floats, levels: Floats, grid: Ints, values: Floats) -> None:
    """In place, and in proportion beyond 1. `grid` has the last knot before each even cell.

    `numpy.interp` searches all the knots for each value, and would be most of a landmark fit.
    """
    for p in range(len(values)):
        value = values[p]
        if 0 <= value < np.inf:
            at = grid[int(min(value, 1.0) * _GRID)]
            while knots[at + 1] <= value:
                at += 1
            along = (value - knots[at]) / (knots[at + 1] - knots[at])
            values[p] = (levels[at] + along * (levels[at + 1] - levels[at])) * max(value, 1.0)


@dataclass(frozen=True, eq=False)
class Line:
    offset: float
    slope: float
    extent: tuple[float, float]

    @property
    def x(self) -> Floats:
        return np.array([0.0 if self.offset == 0 else self.extent[0], self.extent[1]])

    @property
    def y(self) -> Floats:
        return self.predict(self.x)

    def predict(self, dissimilarities: Floats) -> Floats:
        scaled = self.slope * dissimilarities
        return scaled + self.offset if self.offset else scaled

    def scaled(self, factor: float) -> Line:
        """The line of the same map made this many times larger."""
        return Line(self.offset * factor, self.slope * factor, self.extent)

    def disparities(self, dissimilarities: Floats, distances: Floats) -> Floats:
        return self.predict(dissimilarities)


@dataclass(frozen=True, eq=False)
class Steps:
    """Step s has the height `levels[s]` from `firsts[s]` to `lasts[s]`.

    Primary ties can put several steps at one dissimilarity, which makes a riser there.
    """

    firsts: Floats
    lasts: Floats
    levels: Floats

    @property
    def x(self) -> Floats:
        return np.column_stack([self.firsts[self._drawn], self.lasts[self._drawn]]).ravel()

    @property
    def y(self) -> Floats:
        return np.repeat(self.levels[self._drawn], 2)

    @property
    def _drawn(self) -> slice:
        """A perfect fit has a step for each pair, far more than a picture can show."""
        return slice(None, None, -(-len(self.levels) // 4096))

    def predict(self, dissimilarities: Floats) -> Floats:
        """Distances for dissimilarities not seen in the fit; beyond them, in proportion."""
        middles = np.append(0.0, (self.firsts + self.lasts)[self._drawn] / 2)
        levels = np.append(0.0, self.levels[self._drawn])
        shares = np.asarray(dissimilarities / self.lasts[-1], float, order="C")
        knots = np.append(middles / self.lasts[-1], np.inf)
        grid = knots.searchsorted(np.arange(_GRID + 1) / _GRID, "right") - 1
        _interpolate(knots, np.append(levels, levels[-1]), grid, shares.reshape(-1))
        return shares

    def scaled(self, factor: float) -> Steps:
        return Steps(self.firsts, self.lasts, self.levels * factor)

    def disparities(self, dissimilarities: Floats, distances: Floats) -> Floats:
        """A pair on a riser keeps its distance; any other goes to the nearest step at its δ."""
        given, fitted = np.broadcast_arrays(dissimilarities, distances)
        fitted = np.array(fitted, float, order="C")
        curve = np.append(len(self.levels), np.column_stack([self.firsts, self.lasts, self.levels]))
        fill_disparities(curve, np.array(given, float).ravel(), fitted.ravel(), fitted.ravel())
        return fitted


Curve = Line | Steps


def from_array(array: Floats, extent: tuple[float, float]) -> Curve:
    """As kernels write it: 0, offset, slope; or a count, then each step's first, last and level."""
    if not (count := int(array[0])):
        return Line(float(array[1]), float(array[2]), extent)
    return Steps(*array[1 : 1 + 3 * count].reshape(-1, 3).T.copy())


@exact_kernel
def fill_disparities(
    curve: Floats, dissimilarities: Floats, distances: Floats, out: Floats
) -> None:
    """The disparities of some pairs, on a curve in the layout of `from_array`."""
    count = int(curve[0])
    for p in range(len(out)):
        given = dissimilarities[p]
        if count == 0 or given != given:
            out[p] = curve[1] + curve[2] * given
            continue
        # The last step that begins at or before it, and the first that ends at or after it.
        high = low = 0
        left = count
        while left > 1:
            half = left >> 1
            high += half * (curve[3 * (high + half) + 1] <= given)
            low += half * (curve[3 * (low + half) - 1] < given)
            left -= half
        out[p] = min(max(distances[p], curve[3 * min(low, high) + 3]), curve[3 * high + 3])


def least_squares(moments: Floats, with_offset: bool) -> tuple[Floats, Floats]:
    """The offset and slope of d on δ, from Σw, Σwδ, Σwδ², Σwd and Σwδd along the first axis."""
    mass, x, xx, y, xy = moments[:5]
    if not with_offset:
        return np.zeros_like(xy), xy / xx
    spread = xx - x * x / mass
    slope = (xy - x * y / mass) / np.where(spread > 1e-13 * xx, spread, np.inf)
    return (y - slope * x) / mass, slope


def moments_of(dissimilarities: Floats, distances: Floats, weights: Floats | None) -> Floats:
    """What `least_squares` needs and then Σwd², for each row of `distances`."""
    if weights is None or not len(weights):
        mass, x, y = len(dissimilarities), dissimilarities, distances
    else:
        mass, x, y = weights.sum(dtype=float), weights * dissimilarities, weights * distances
    sums = np.empty((6, *distances.shape[:-1]))
    sums[0], sums[1], sums[2] = mass, np.einsum("p->", x), x @ dissimilarities
    sums[3], sums[4] = np.einsum("...p->...", y), y @ dissimilarities
    sums[5] = np.vecdot(y, distances)
    return sums
