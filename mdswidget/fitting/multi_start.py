"""The stress of one problem over all maps, and the two ways down it: roughly, and to the end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mdswidget.arrays import Floats, pieces
from mdswidget.fitting import starts
from mdswidget.fitting.constraints import Constrained, Together
from mdswidget.fitting.descent import Descent, Objective
from mdswidget.fitting.objectives import MOST_RANKED, SMALL, stress_objective, tolerance_for
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.scores import score
from mdswidget.fitting.stress import RatioStress, Stress
from mdswidget.tasks import Update, Work, staged

# Pairs in a batch of starts: enough to hide Python's overhead, few enough to stay cached.
_BATCH_PAIRS = 500_000
_ROUGH_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class LocalMinimum:
    points: Floats
    value: float
    status: int


def lowest_first(local_minima: list[LocalMinimum]) -> list[LocalMinimum]:
    return sorted(local_minima, key=lambda ending: ending.value)


class MultiStart:
    """Maps here have one row per axis, and are in multiples of the pairs' unit."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.pairs = pairs = problem.pairs
        self.model = problem.method.model
        self.small = pairs.n <= SMALL
        self.margin = 1e-8 if self.small else 2e-5
        """A value must be lower by this share to count as lower, and not as rounding."""
        self.random = np.random.default_rng(problem.settings.random_state)
        self.watched = True
        """Whether onlookers are shown the first map of each descent."""
        originals = problem.subset.direct.originals
        self._twins = None if originals is None else Together(originals)

    @cached_property
    def exact(self) -> Stress:
        return stress_objective(self.pairs, self.model, self.problem.settings.ties)

    @cached_property
    def rough(self) -> Stress:
        """Quicker, and good enough to tell one minimum from another."""
        # Few objects in many dimensions are free to exploit the order within a bin.
        most_ranked = 200 if self.problem.k <= 2 else 2000
        if self.model != "ordinal" or not most_ranked < self.pairs.count <= MOST_RANKED:
            return self.exact
        return stress_objective(self.pairs, self.model, self.problem.settings.ties, most_ranked)

    def coordinates(self, points: Floats) -> Floats:
        """In the input's units. A model that is blind to size gets that of the data."""
        if self.model != "ratio":
            points = starts.sized(points) * (2 * self.pairs.typical)
        return points.T * self.pairs.unit

    def batches(self, count: int) -> list[slice]:
        return pieces(count, max(1, _BATCH_PAIRS // self.pairs.count))

    def random_maps(self, count: int) -> Floats:
        return starts.random_maps(self.random, count, self.problem.k, self.problem.subset.places)

    def loosened(self, points: Floats) -> Floats:
        return starts.loosened(points, self.problem.subset.places)

    def value_of(self, points: Floats) -> float:
        return float(self.exact.evaluate(points[None], np.zeros(1, int))[0][0])

    def fits_exactly(self, points: Floats) -> bool:
        """Whether a start fits as it is, in which case a descent could only add rounding."""
        sample = np.arange(1, min(self.pairs.n, 30))
        distances = np.linalg.norm(points[:, sample] - points[:, :1], axis=0)
        # A glance at one row spares most fits the full pass.
        close = np.abs(distances - self.pairs.values[sample - 1] / self.pairs.unit).max() < 1e-7
        if not close:
            return False
        return score(self.pairs, points.T, "ratio").stress < 1e-7

    def approach(self, maps: Floats, warm_up: bool = True) -> Work[list[LocalMinimum]]:
        """Descend far enough to tell which minimum each map is in."""
        k = self.problem.k
        most_steps = 25 * k if self.small else 150
        # A ratio fit to the ranks gets most of the way at a fraction of the cost. Among few
        # objects it also narrows the choice of minima, which only the plane can afford.
        if warm_up and self.model != "ratio" and (k == 2 or self.pairs.n > 200):
            maps = yield from staged(self._warm_up(maps), 0, 0.2)
            most_steps = 30 if self.small else most_steps
        work = self._descend(self.rough, maps, _ROUGH_TOLERANCE, most_steps)
        return (yield from staged(work, 0.2, 1))

    def _warm_up(self, maps: Floats) -> Work[Floats]:
        objective = RatioStress(self.pairs.by_rank())
        warmed = yield from self._descend(objective, maps, 2e-3, 8 if self.small else 30)
        if self.pairs.n > 1000:
            # Points on the wrong side would otherwise cross one by one, in the costly stage.
            moved = []
            for ending in warmed:
                moved.append((yield from relocated(objective, ending.points))[0])
            warmed = yield from self._descend(objective, np.array(moved), 2e-3, 10)
        return np.array([ending.points for ending in warmed])

    def finish(
        self, maps: Sequence[Floats] | Floats, least_tolerance: float = 0
    ) -> Work[list[LocalMinimum]]:
        tolerance, local_minima = max(least_tolerance, tolerance_for(self.pairs.n)), []
        for batch in self.batches(len(maps)):
            work = self._descend(self.exact, np.array(maps[batch]), tolerance, 1000)
            local_minima += yield from staged(work, batch.start / len(maps), batch.stop / len(maps))
        return local_minima

    def _descend(
        self, objective: Objective, maps: Floats, tolerance: float, most_steps: int
    ) -> Work[list[LocalMinimum]]:
        if twins := self._twins:
            objective, maps = Constrained(objective, twins), twins.allowed(maps)
        descent = Descent(objective, maps, tolerance, most_steps)
        activity, steps = "Fitting" if self.watched else "Looking for a better map", 0
        while not descent.done:
            descent.step()
            steps += 1
            # A copy of the map, since holding on to the descent would hold its objective too.
            shown = partial(self.coordinates, descent.map_of(0)) if self.watched else None
            yield Update(activity, steps / (steps + 30), shown)
        ended = twins.allowed(descent.maps) if twins else descent.maps
        return list(
            map(LocalMinimum, ended, descent.values.tolist(), descent.status.tolist(), strict=False)
        )
