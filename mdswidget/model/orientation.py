"""The calls that turn a live map."""

from math import isfinite
from numbers import Real

import numpy as np

from mdswidget.errors import InputError
from mdswidget.model.traits import Traits


class Model(Traits):
    """A live map, with no Jupyter: its traits, and what can be done to it from code."""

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
