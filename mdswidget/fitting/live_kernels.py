"""The kernels of a dragged map, which the notebook and the exported page both call.

A frame is `restart`, `descend`, `store` and `read`, after `hold` whenever other points are held.
`coordinates` has a row for each fitted object, in the units of the data.
"""

from typing import NamedTuple

from mdswidget.arrays import Bools, Floats
from mdswidget.compute import flat_kernel, subroutine
from mdswidget.fitting.constraints import Constraints
from mdswidget.fitting.descent import Descent
from mdswidget.fitting.stress import Stress

_NOW, _NEXT = 0, 1


class Units(NamedTuple):
    """The unit in which a map has about the size that its objective expects, whatever its own."""

    typical: float
    """That size, as a root mean square distance. Zero for an objective that takes maps as given."""
    of_data: float
    """The unit to which a map returns when it is let go. Zero if its size is free."""
    chosen: Floats
    """The unit that the map is read in, and the one that it is written back in."""

    @subroutine
    def choose(self, coordinates: Floats, held: bool) -> None:
        (n, k), largest, squares = coordinates.shape, 1e-300, 0.0
        for i in range(n):
            for axis in range(k):
                gap = abs(coordinates[i, axis] - coordinates[0, axis])
                largest = gap if gap > largest else largest
        for axis in range(k):
            total = 0.0
            for i in range(n):
                gap = (coordinates[i, axis] - coordinates[0, axis]) / largest
                total += gap
                squares += gap * gap
            squares -= total * total / n
        unit = 1.0
        if self.typical and squares > 0:
            unit = largest * (2 * squares / n) ** 0.5 / self.typical
        if 0.5 * self.of_data < unit < 2 * self.of_data:
            unit = self.of_data
        self.chosen[_NOW] = unit
        self.chosen[_NEXT] = self.of_data if self.of_data and not held else unit


@subroutine
def _load(maps: Floats, unit: float, coordinates: Floats) -> None:
    n, k = coordinates.shape
    width = maps.shape[1] // (k if k > 2 else 2)
    for i in range(n):
        for axis in range(k):
            maps[0, axis * width + i] = coordinates[i, axis] / unit


@flat_kernel
def hold(
    descent: Descent, units: Units, constraints: Constraints, coordinates: Floats, free: Bools
) -> None:
    """Let only the free points move, from where they are."""
    held = False
    for i in range(len(free)):
        held = held or not free[i]
    units.choose(coordinates, held)
    _load(descent.maps, units.chosen[_NOW], coordinates)
    constraints.hold(descent.maps, free)
    descent.reopen(False)


@flat_kernel
def restart(descent: Descent, units: Units, coordinates: Floats, afresh: bool) -> None:
    """Go on after held points have moved. `afresh` is `hold` for a descent with no constraints."""
    if afresh:
        units.choose(coordinates, False)
    _load(descent.maps, units.chosen[_NOW], coordinates)
    descent.reopen(not afresh)


@flat_kernel
def store(descent: Descent, units: Units, coordinates: Floats, free: Bools) -> None:
    """Write the free points back, after a descent that was allowed a move."""
    n, k = coordinates.shape
    width = descent.maps.shape[1] // (k if k > 2 else 2)
    units.chosen[_NOW] = unit = units.chosen[_NEXT]
    for i in range(n):
        for axis in range(k * free[i]):
            coordinates[i, axis] = descent.maps[0, axis * width + i] * unit


@flat_kernel
def read(objective: Stress, units: Units, curve: Floats) -> float:
    """Formula 1 of the map that the descent stands on, and in `curve` its fitted curve."""
    return objective.describe(units.chosen[_NOW], curve)
