"""A point's pairs as springs, and their net pull on it."""

from typing import TYPE_CHECKING

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel
from mdswidget.diagnostics.partners import partners
from mdswidget.diagnostics.tables import table
from mdswidget.fitting import Curve, Problem
from mdswidget.geometry.pairs import power_of_two_above

if TYPE_CHECKING:
    import pandas as pd


@kernel
def spring_forces(
    coordinates: Floats,
    point: int,
    others: Ints,
    weights: Floats,
    disparities: Floats,
    stress: float,
    slack: Floats,
    forces: Floats,
    pull: Floats,
) -> None:
    """Fill in each spring's `slack` length and force, and their net `pull` on the point."""
    mass = 0.0
    for spring in range(len(others)):
        mass += weights[spring]
    for axis in range(len(pull)):
        pull[axis] = 0
    for spring in range(len(others)):
        other, square = others[spring], 0.0
        for axis in range(len(pull)):
            square += (coordinates[other, axis] - coordinates[point, axis]) ** 2
        distance = np.sqrt(square)
        slack[spring] = disparities[spring] / max(1 - stress * stress, 1e-12)
        forces[spring] = weights[spring] / mass * (distance - slack[spring])
        if distance > 0:
            for axis in range(len(pull)):
                gap = coordinates[other, axis] - coordinates[point, axis]
                pull[axis] += forces[spring] * gap / distance


class Springs:
    """`stress` and `curve` are those of the map.

    A spring is slack at its disparity over 1 − stress². Disparities alone are a little short of
    the distances, so their springs would pull every point of a settled map inwards, which formula
    1 does not reward. With these lengths the net pull is minus its gradient, and zero at rest.
    """

    def __init__(
        self, problem: Problem, coordinates: Floats, stress: float, curve: Curve, point: int
    ) -> None:
        self.labels = problem.dataset.labels
        self.others, self.dissimilarities, weights, _ = partners(problem, point)
        gaps = coordinates[self.others] - coordinates[point]
        unit = power_of_two_above(np.abs(gaps).max(initial=0))
        self.distances = np.linalg.norm(gaps / unit, axis=1) * unit
        disparities = curve.disparities(self.dissimilarities, self.distances)
        self.slack, self.forces = np.empty((2, len(gaps)))
        """A force is positive where a pair is too long, and pulls."""
        self.pull: Floats = np.empty(coordinates.shape[1])
        """In the units of the map: the step that SMACOF would give this point alone."""
        given = coordinates / unit, point, self.others, weights.astype(float), disparities / unit
        spring_forces(*given, float(stress), self.slack, self.forces, self.pull)
        for lengths in (self.slack, self.forces, self.pull):
            lengths *= unit

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "dissimilarity": self.dissimilarities,
            "distance": self.distances,
            "slack": self.slack,
            "force": self.forces,
        }
        return table(columns, [self.labels[row] for row in self.others], pull=self.pull.tolist())
