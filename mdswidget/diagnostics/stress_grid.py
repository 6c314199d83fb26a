"""A landscape surveyed on a grid in the plane of view: its basins, and contours that show them."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Floats

# The side of the grid, as a multiple of the longer side of the map.
_REACH = 1.6
_MOST_BASINS, _MOST_CANDIDATES = 4, 24
_MOST_TRIES = 60
_ROUNDING = 1e-7
# Contours enclose these shares of the grid, so they are as evenly spaced at any depth of basin.
_ENCLOSED = np.linspace(0.06, 0.9, 10) ** 2


class StressGrid:
    """`axes` holds the one or two directions in which the point may go from its `position`."""

    def __init__(
        self,
        stress_at: Callable[[Floats], Floats],
        coordinates: Floats,
        position: Floats,
        axes: Floats,
        size: int,
    ) -> None:
        self._stress_at, self._axes = stress_at, axes
        seen = (coordinates - position) @ axes.T
        middle = (seen.min(axis=0) + seen.max(axis=0)) / 2
        ticks = np.linspace(-0.5, 0.5, size) * _REACH * np.ptp(seen, axis=0).max()
        self._cell = ticks[1] - ticks[0]
        self.grid = position + (middle + np.stack(np.meshgrid(*[ticks] * len(axes)), -1)) @ axes
        self.values = self._over(self.grid)
        cells, self._rims = self._hollows()
        places = self.grid.reshape(-1, len(position))[cells]
        for place in places:
            place[:] = self._bottom(place)
        depths = self._over(places) if cells else np.zeros(0)
        self.basins, self.depths = places[np.argsort(depths)], np.sort(depths)
        """The lowest place in each basin, best first, and the stress there."""

    def _over(self, places: Floats) -> Floats:
        return self._stress_at(places.reshape(-1, places.shape[-1])).reshape(places.shape[:-1])

    def _hollows(self) -> tuple[list[int], list[float]]:
        """The lowest cell of each basin, and a level up to which it holds water."""
        from scipy import ndimage

        values, flat = self.values, self.values.ravel()
        if np.ptp(values) < _ROUNDING:
            return [], []
        # A grid finds false pits along a narrow valley. They drain when filled to their surrounds.
        rims = np.maximum(ndimage.uniform_filter(values, 3, mode="nearest"), values).ravel()
        pits = np.flatnonzero(values == ndimage.minimum_filter(values, 3, mode="constant", cval=-1))
        cells: list[int] = []
        for pit in pits[np.argsort(flat[pits], kind="stable")][:_MOST_CANDIDATES]:
            lakes = ndimage.label(values <= rims[pit], np.ones((3,) * values.ndim))[0].ravel()
            lake = np.flatnonzero(lakes == lakes[pit])
            if lake[flat[lake].argmin()] == pit and len(cells) < _MOST_BASINS:
                cells.append(int(pit))
        return cells, rims[cells].tolist()

    def _bottom(self, start: Floats) -> Floats:
        """The lowest place near a cell."""
        from scipy.optimize import minimize

        steps, count = self._cell * self._axes, len(self._axes)
        simplex = np.vstack([np.zeros(count), np.eye(count) / 2])
        found = minimize(
            lambda cells: self._over(start + cells @ steps),
            simplex[0],
            method="Nelder-Mead",
            options={"initial_simplex": simplex, "xatol": 0.02, "maxfev": _MOST_TRIES},
        )
        return start + found.x @ steps

    @property
    def levels(self) -> list[float]:
        """Rising. A second basin gets a ring of its own, however shallow it is."""
        if np.ptp(self.values) < _ROUNDING:
            return []
        return sorted({*np.quantile(self.values, _ENCLOSED).tolist(), *self._rims[1:]})
