"""Which objective a problem is fitted by, and how closely."""

from mdswidget.fitting.monotone import BinnedStress, RankedStress
from mdswidget.fitting.stress import IntervalStress, RatioStress, Stress
from mdswidget.geometry.pairs import WeightedPairs

SMALL = 60
"""Up to this many objects, whole starts are cheaper than searching point by point."""
MOST_RANKED = 20_000
"""Monotone regression during a descent is exact up to this many pairs, and on bins above."""


def stress_objective(
    pairs: WeightedPairs, model: str, ties: str, most_ranked: int = MOST_RANKED
) -> Stress:
    if model == "ratio":
        return RatioStress(pairs)
    if model == "interval":
        return IntervalStress(pairs)
    return (RankedStress if pairs.count <= most_ranked else BinnedStress)(pairs, ties == "primary")


def tolerance_for(n: int) -> float:
    """The gain per step, as a share of the value, below which a descent has converged."""
    return 1e-10 if n <= SMALL else 1e-7 if n <= 500 else 2e-5
