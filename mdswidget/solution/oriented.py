"""Turning a solution. No turn changes a distance, and so none changes a figure."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from mdswidget.arrays import Floats, frozen
from mdswidget.diagnostics import orientation
from mdswidget.solution.scored import Scored


@dataclass(frozen=True, eq=False, repr=False)
class Oriented(Scored):
    oblique_axes: Floats | None = field(default=None, kw_only=True)
    """After promax: the direction of each axis on the map, one to a row."""
    alignment: orientation.Alignment | None = field(default=None, kw_only=True)
    """After `align`: the `residuals`, the `disparity` and the `scale` of the match."""

    def rotate(self, how: Any) -> Self:
        """Turn by degrees anticlockwise, to "principal", "varimax" or "promax" axes, or until a
        variable (a column's name, or a value for each object) grows to the right."""
        coordinates, axes = orientation.rotated(self.problem.dataset, self.coordinates, how)
        oblique = None if axes is None else frozen(axes)
        return replace(self, coordinates=coordinates, oblique_axes=oblique, alignment=None)

    def flip(self, axis: int | str = "x") -> Self:
        """Mirror the map: "x" swaps left and right, "y" top and bottom."""
        coordinates = orientation.flipped(self.coordinates, axis)
        return replace(self, coordinates=coordinates, oblique_axes=None, alignment=None)

    def align(self, target: Any, scale: bool = False) -> Self:
        """Lay the map on another solution, or on coordinates of some or all of the objects.

        Columns named latitude and longitude put north up and east to the right. The map keeps its
        units unless `scale` is true.
        """
        if isinstance(target, Scored):
            target = target.to_frame()
        coordinates, match = orientation.aligned(
            self.problem.dataset, self.coordinates, target, scale
        )
        return replace(self, coordinates=coordinates, oblique_axes=None, alignment=match)

    @property
    def oblique_coordinates(self) -> Floats | None:
        """After promax: each object's position along the oblique axes."""
        axes = self.oblique_axes
        return None if axes is None else self.coordinates @ np.linalg.inv(axes)
