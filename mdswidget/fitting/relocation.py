"""Move single points to better places, across ridges that no descent would climb."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.fitting.descent import evaluate
from mdswidget.fitting.lone_points import LoneStress, spread_candidates
from mdswidget.fitting.stress import Stress
from mdswidget.geometry.pairs import WeightedPairs, row_batches, rows_of
from mdswidget.tasks import Work, in_waves

_CANDIDATES = 48
_BATCHES_A_SLICE = 16


def relocated(pairs: WeightedPairs, objective: Stress, points: Floats) -> Work[tuple[Floats, int]]:
    """The map with each point at the best place found for it alone, and how many have moved."""
    n = pairs.n
    evaluate(objective, points)
    candidates, reach = spread_candidates(points, _CANDIDATES)
    # Nearer than this, a candidate would only lead the point back to where it is.
    near = 0.5 * np.sqrt(points.var(axis=1).sum())
    moved, reach = points.T.copy(), reach.astype(pairs.precision)

    def over(batch: slice) -> int:
        rows = np.arange(n)[batch]
        weights = None if pairs.weights is None else rows_of(pairs.weights, n, rows)
        lone = LoneStress.of(points, objective.goals(points, rows), weights)
        away = reach.T[rows]
        # A point is no anchor for itself: its own term, d², comes off again.
        own = float(weights is None)
        costs = np.where(away > near, lone.costs(reach) - own * away * away, np.inf)
        _, here = lone.descend(moved[rows], 0, 1)
        there, values = lone.descend(candidates[costs.argmin(axis=1)], 1e-3, 5)
        jumps = ((there - moved[rows]) ** 2).sum(axis=1)
        better = (values - own * jumps / 2 < here) & (jumps > (near / 4) ** 2)
        moved[rows[better]] = there[better]
        return int(better.sum())

    activity = "Moving points to better places"
    counts = yield from in_waves(over, row_batches(n, n), _BATCHES_A_SLICE, activity)
    return np.ascontiguousarray(moved.T), sum(counts)
