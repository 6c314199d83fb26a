"""A point's pairs as springs, and their net pull on it."""

from typing import TYPE_CHECKING

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.partners import partners
from mdswidget.diagnostics.tables import table
from mdswidget.fitting import Curve, Problem
from mdswidget.geometry.pairs import power_of_two_above

if TYPE_CHECKING:
    import pandas as pd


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
        self.slack = disparities / max(1 - stress**2, 1e-12)
        self.forces = weights / (weights.sum() or 1) * (self.distances - self.slack)
        """Positive where a pair is too long, and pulls."""
        directions = gaps / np.where(self.distances > 0, self.distances, np.inf)[:, None]
        self.pull: Floats = self.forces @ directions
        """In the units of the map: the step that SMACOF would give this point alone."""

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "dissimilarity": self.dissimilarities,
            "distance": self.distances,
            "slack": self.slack,
            "force": self.forces,
        }
        return table(columns, [self.labels[row] for row in self.others], pull=self.pull.tolist())
