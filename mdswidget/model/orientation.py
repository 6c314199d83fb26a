"""The calls that turn a live map."""

from copy import copy
from dataclasses import replace
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics import orientation
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.variables import centred_map
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.geometry.rotation import onto
from mdswidget.model.annotations import Annotated
from mdswidget.model.state import view_along
from mdswidget.solution import Solution


def carried(points: Floats, before: Floats, after: Floats, shift: bool = True) -> Floats:
    """Points, or with no `shift` directions, under the rigid motion from one map to the other."""
    matrix, _ = onto(centred_map(before), centred_map(after))
    if not shift:
        return points @ matrix
    return (points - before.mean(axis=0)) @ matrix + after.mean(axis=0)


def at_data_scale(problem: Problem, coordinates: Floats) -> Floats:
    """An outside map, resized until its distances are in the units of the dissimilarities."""
    line = Measures(problem.changed(method="metric"), coordinates).score.curve
    return coordinates * (line.x[-1] / line.y[-1])


class Model(Annotated):
    """A live map, with no Jupyter: its traits, and what can be done to it from code."""

    target: Any = None
    """The known coordinates that `align` was last given."""

    def rotate(self, how: Any) -> None:
        """Turn by degrees anticlockwise, to "principal", "varimax" or "promax" axes, or until a
        variable (a column's name, or a value for each object) grows to the right."""
        with self.acting():
            outside = () if self.variables is None else self.variables.columns
            if isinstance(how, str) and how in outside and how not in orientation.ROTATIONS:
                how = self.variable(how)
            self._face(self.solution.rotate(how).coordinates)

    def align(self, target: Any) -> None:
        """Lay the map on a solution, or on coordinates of some or all of the objects.

        Columns named latitude and longitude put north up and east to the right.
        """
        with self.acting():
            target = target.to_frame() if isinstance(target, Solution) else copy(target)
            self._face(self.solution.align(target).coordinates)
            self.target = target

    def _face(self, turned: Floats) -> None:
        """The fitted map turns too, so that a reset, like any later fit, faces the same way."""
        state = self.live.state
        home = None if state.home is None else carried(state.home, self.live.coordinates, turned)
        home = turned if state.untouched else home
        view = view_along(turned.shape[1])
        self.live.restore(replace(state, coordinates=turned, home=home, view=view))

    def turn(self, degrees: float) -> None:
        """Turn the map anticlockwise."""
        with self.acting():
            if not isinstance(degrees, Real) or not isfinite(degrees) or self.n_components < 2:
                raise InputError("A turn takes a number of degrees, and at least 2 dimensions.")
            cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            self._finish()
            self.live.turn(np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]))

    def flip(self) -> None:
        """Mirror the map from left to right."""
        with self.acting():
            self._finish()
            self.live.turn(np.diag([-1.0, 1, 1]))
