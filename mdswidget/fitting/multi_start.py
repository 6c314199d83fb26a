"""The stress of one problem over all maps, and the two ways down it: roughly, and to the end."""

from functools import cached_property
from math import dist

import numpy as np

from mdswidget.arrays import Floats, Ints, upper_triangle
from mdswidget.fitting import starts
from mdswidget.fitting.constraints import twins_of
from mdswidget.fitting.descent import Minima, descending, tolerance_for
from mdswidget.fitting.monotone import MOST_RANKED
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.scores import score
from mdswidget.fitting.stress import Stress, rank_objective, stress_objective
from mdswidget.geometry.pairs import WeightedPairs, rows_of
from mdswidget.tasks import Work, staged

_SMALL = 60
_LEAST_LEADERS = 3
_FEWEST_TO_SCREEN, _MOST_IN_SAMPLE = 200, 200
_ROUGH_TOLERANCE = 1e-4


class MultiStart:
    """Maps here have one row per axis, and are in multiples of the pairs' unit."""

    def __init__(self, problem: Problem, watched: bool = False) -> None:
        self.problem, self.pairs, self.k = problem, problem.pairs, problem.k
        self.model, self.ties = problem.method.model, problem.settings.ties
        self.small = self.pairs.n <= _SMALL
        """Whether whole starts are cheaper than searching point by point."""
        by_default = problem.settings.n_init is None and self.pairs.weights is None
        self.screens = by_default and self.pairs.n >= _FEWEST_TO_SCREEN
        """Whether random starts are first tried on a sample of the objects."""
        self.watched = watched
        """Whether onlookers are shown the first map of each descent."""
        # A ratio fit to the ranks gets most of the way at a fraction of the cost. Among few
        # objects it also narrows the choice of minima, which only the plane can afford.
        self._warms_up = self.model != "ratio" and (self.k == 2 or self.pairs.n > 200)
        self._twins = twins_of(problem.subset.direct, self.k)

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.problem.settings.random_state)

    @cached_property
    def exact(self) -> Stress:
        return stress_objective(self.pairs, self.k, self.model, self.ties)

    @cached_property
    def rough(self) -> Stress:
        """Quicker, and good enough to tell one minimum from another."""
        # Few objects in many dimensions are free to exploit the order within a bin.
        most_ranked = 200 if self.k <= 2 else 2000
        if self.model != "ordinal" or not most_ranked < self.pairs.count <= MOST_RANKED:
            return self.exact
        return stress_objective(self.pairs, self.k, self.model, self.ties, most_ranked)

    @cached_property
    def _by_rank(self) -> Stress:
        return rank_objective(self.pairs, self.k)

    def coordinates(self, points: Floats) -> Floats:
        """In the input's units. A model that is blind to size gets that of the data."""
        if self.model != "ratio":
            points = starts.sized(points) * (2 * self.pairs.typical * (1 - 1 / self.pairs.n) ** 0.5)
        return points.mT * self.pairs.unit

    def random_maps(self, count: int) -> Floats:
        return starts.random_maps(self.random, count, self.k, self.problem.subset.places)

    def sample_minima(self, count: int) -> Work[tuple[Minima, Ints]]:
        """Minima from random starts for a sample alone, and each object's nearest in the sample.

        The sample decides how the large parts of a map lie, at a small share of the cost.
        """
        pairs, size = self.pairs, min(self.pairs.n // 3, _MOST_IN_SAMPLE)
        chosen = self.problem.subset.places.argsort()[np.arange(size) * pairs.n // size]
        block = rows_of(pairs.values, pairs.n, chosen)
        sample = WeightedPairs(size, block[:, chosen][*upper_triangle(size)])
        maps = starts.random_maps(self.random, count, self.k, np.arange(size))
        if self.model == "ratio":
            objective = stress_objective(sample, self.k, "ratio")
        else:
            objective = rank_objective(sample, self.k)
        found = yield from descending(objective, maps, _ROUGH_TOLERANCE * 10, 60)
        return found.lowest_first(), block.argmin(axis=0)

    def fits_exactly(self, points: Floats) -> bool:
        """Whether a start fits as it is, in which case a descent could only add rounding."""
        # A glance at one pair spares most fits the full pass.
        if abs(dist(*points.T[:2].tolist()) - self.pairs.values[0] / self.pairs.unit) > 1e-7:
            return False
        return score(self.pairs, points.T, "ratio").stress < 1e-6 * self.pairs.short

    def approach(self, maps: Floats, warm_up: bool = True, race: bool = False) -> Work[Minima]:
        """Descend far enough to tell which minimum each map is in.

        In a `race` only the starts that lead half way go on.
        """
        most_steps = 25 * self.k if self.small else 150
        if warm_up and self._warms_up:
            maps = yield from staged(self._warm_up(maps), 0, 0.2)
            most_steps = 30 if self.small else most_steps
        if not race or len(maps) < 2 * _LEAST_LEADERS:
            work = self._descend(self.rough, maps, _ROUGH_TOLERANCE, most_steps)
            return (yield from staged(work, 0.2, 1))
        work = self._descend(self.rough, maps, 10 * _ROUGH_TOLERANCE, most_steps * 2 // 5)
        found = yield from staged(work, 0.2, 0.7)
        leaders = found.values.argsort(kind="stable")[: max(_LEAST_LEADERS, len(maps) // 4)]
        work = self._descend(self.rough, found.maps[leaders], _ROUGH_TOLERANCE, most_steps)
        for whole, part in zip(found, (yield from staged(work, 0.7, 1)), strict=True):
            whole[leaders] = part
        return found

    def complete(self, points: Floats, warm_up: bool) -> Work[Minima]:
        """Descend from one map to the end."""
        maps = points[None]
        if not self.small and self.rough is not self.exact:
            maps = (yield from staged(self.approach(maps, warm_up), 0, 0.5)).maps
        elif warm_up and self._warms_up:
            maps = yield from staged(self._warm_up(maps), 0, 0.2)
        return (yield from staged(self.finish(maps), 0.2, 1))

    def _warm_up(self, maps: Floats) -> Work[Floats]:
        objective = self._by_rank
        maps = (yield from self._descend(objective, maps, 2e-3, 8 if self.small else 30)).maps
        if self.pairs.n > 1000:
            # Points on the wrong side would otherwise cross one by one, in the costly stage.
            for points in maps:
                points[:], _ = yield from relocated(self.pairs, objective, points)
            maps = (yield from self._descend(objective, maps, 2e-3, 10)).maps
            del self._by_rank
        return maps

    def finish(self, maps: Floats, least_tolerance: float = 0) -> Work[Minima]:
        tolerance = max(least_tolerance, tolerance_for(self.pairs.n))
        return self._descend(self.exact, maps, tolerance, 1000)

    def _descend(
        self, objective: Stress, maps: Floats, tolerance: float, most_steps: int
    ) -> Work[Minima]:
        shown = self.coordinates if self.watched else None
        return descending(objective, maps, tolerance, most_steps, self._twins, shown)
