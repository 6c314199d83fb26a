"""Which objective a problem is fitted by."""

from mdswidget.fitting.monotone import BinnedStress, RankedStress
from mdswidget.fitting.stress import IntervalStress, RatioStress, Stress
from mdswidget.geometry.pairs import Pairs

# Monotone regression is exact up to this many pairs, and on bins above.
_MOST_RANKED = 20_000
_MOST_RANKED_ROUGHLY = 1_500


def stress_objective(pairs: Pairs, model: str, ties: str, rough: bool = False) -> Stress:
    """A `rough` one is quicker, and good enough to tell one minimum from another."""
    if model == "ratio":
        return RatioStress(pairs)
    if model == "interval":
        return IntervalStress(pairs)
    exact = pairs.count <= (_MOST_RANKED_ROUGHLY if rough else _MOST_RANKED)
    return (RankedStress if exact else BinnedStress)(pairs, ties == "primary")


def tolerance_for(n: int) -> float:
    """The gain per step, as a share of the value, below which a descent has converged."""
    return 1e-11 if n <= 60 else 1e-7 if n <= 500 else 1e-5
