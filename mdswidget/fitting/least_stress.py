"""The search for the least stress: one good start, many random ones, then single points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.fitting import starts
from mdswidget.fitting.constraints import Constrained, together
from mdswidget.fitting.descent import EXACT, REASONS, Descent, Objective
from mdswidget.fitting.objectives import stress_objective, tolerance_for
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.report import Report, Update, Work, staged
from mdswidget.fitting.stress import RatioStress, Stress
from mdswidget.geometry.alignment import disparity
from mdswidget.geometry.pairs import Pairs

# Up to this many objects, whole starts are cheaper than searching point by point.
_SMALL = 60
# Pairs in a batch of starts: enough to hide Python's overhead, few enough to stay cached.
_BATCH_PAIRS = 500_000
_ROUGH_TOLERANCE = 1e-4
_MOST_RELOCATIONS = 6
_KICK_PATIENCE = 5


@dataclass(frozen=True, eq=False)
class Ending:
    points: Floats
    value: float
    status: int


def descent_batches(count: int, pairs: Pairs) -> list[slice]:
    size = max(1, _BATCH_PAIRS // pairs.count)
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


class LeastStress:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.pairs = pairs = problem.pairs
        self.model = problem.method.model
        self.small = pairs.n <= _SMALL
        self.tolerance = tolerance_for(pairs.n)
        self.best: Ending | None = None
        self._originals = problem.subjects.direct.originals
        self._random = np.random.default_rng(problem.settings.random_state)

    @cached_property
    def exact(self) -> Stress:
        return stress_objective(self.pairs, self.model, self.problem.settings.ties)

    @cached_property
    def rough(self) -> Stress:
        if self.model != "ordinal":
            return self.exact
        return stress_objective(self.pairs, self.model, self.problem.settings.ties, rough=True)

    def coordinates(self, points: Floats) -> Floats:
        """In the input's units. A model that is blind to size gets that of the data."""
        if self.model != "ratio":
            points = starts.sized(points) * (2 * self.pairs.typical)
        return points.T * self.pairs.unit

    def descend(
        self, objective: Objective, maps: Floats, tolerance: float, most_steps: int = 1000
    ) -> Work[list[Ending]]:
        if self._originals is not None:
            project = together(self._originals)
            objective, maps = Constrained(objective, project), project(maps)
        descent = Descent(objective, maps, tolerance, most_steps)

        def shown() -> Floats:
            return self.coordinates(self.best.points if self.best else descent.maps[0])

        steps = 0
        while not descent.done:
            descent.step()
            steps += 1
            yield Update(
                "Trying other starts" if self.best else "Fitting", steps / (steps + 30), shown
            )
        ended = descent.maps if self._originals is None else project(descent.maps)
        return [Ending(*e) for e in zip(ended, descent.values, descent.status, strict=True)]

    def approach(self, maps: Floats) -> Work[list[Ending]]:
        """Descend far enough to tell which minimum each map is in."""
        if self.model != "ratio" and self.pairs.n > 200:
            # The ratio model gets most of the way at a fraction of the cost.
            warmed = yield from staged(
                self.descend(RatioStress(self.pairs), maps, 2e-3, 30), 0, 0.2
            )
            maps = np.array([ending.points for ending in warmed])
        tolerance = max(self.tolerance, _ROUGH_TOLERANCE)
        return (yield from staged(self.descend(self.rough, maps, tolerance, 100), 0.2, 1))

    def offer(self, maps: Floats) -> Work[bool]:
        """Finish these maps, and keep the lowest if it is clearly the best so far."""
        endings = yield from self.descend(self.exact, maps, self.tolerance)
        lowest = min(endings, key=lambda ending: ending.value)
        margin = 1e-8 if self.small else 2e-5
        if self.best is not None and lowest.value >= self.best.value * (1 - margin):
            return False
        self.best = lowest
        return True

    def follow(self, points: Floats) -> Work[Floats]:
        """Take one start all the way down, and return where its approach ended."""
        start = starts.loosened(points, self.problem.subjects.places)[None]
        (ending,) = yield from staged(self.approach(start), 0, 0.7)
        yield from staged(self.offer(ending.points[None]), 0.7, 1)
        return ending.points

    def scatter(self, count: int, may_stop: bool) -> Work[list[Ending]]:
        """Approach from random maps. Stop early if so many agree that the problem is easy."""
        endings: list[Ending] = []
        k, places = self.problem.k, self.problem.subjects.places
        for batch in descent_batches(count, self.pairs):
            work = self.approach(
                starts.random_maps(self._random, batch.stop - batch.start, k, places)
            )
            endings += yield from staged(work, batch.start / count, batch.stop / count)
            endings.sort(key=lambda ending: ending.value)
            if may_stop and len(endings) >= 8 and endings[-2].value < 1.001 * endings[0].value:
                break
        return endings

    def shuffle_line(self, endings: list[Ending]) -> Work[list[Ending]]:
        """On a line points cannot pass each other, so throw a few about and keep what gains."""
        idle = 0
        while idle < _KICK_PATIENCE:
            parents = np.array([ending.points for ending in _distinct(endings, 4, 1.1)])
            maps = starts.kicked(self._random, parents, 96, self.problem.subjects.places)
            children = yield from self.approach(maps)
            idle = 0 if min(e.value for e in children) < 0.9995 * endings[0].value else idle + 1
            endings = sorted(endings[:32] + children, key=lambda ending: ending.value)
        return endings

    def relocate(self, points: Floats, value: float) -> Work[Ending]:
        ending = Ending(points, value, 0)
        for _ in range(_MOST_RELOCATIONS):
            moved, count = yield from relocated(self.rough, ending.points)
            if not count:
                break
            (tried,) = yield from self.descend(self.rough, moved[None], _ROUGH_TOLERANCE, 100)
            gain = 1 - tried.value / ending.value
            ending = tried if gain > 0 else ending
            if gain < 3e-4:
                break
        return ending

    def measure(self, objective: Stress, points: Floats) -> float:
        return float(objective.evaluate(points[None], np.zeros(1, int))[0][0])

    def run(self, warm: Floats | None) -> Work[tuple[Floats, Report]]:
        problem, n_init = self.problem, self.problem.settings.n_init
        thorough = n_init != 1 and (n_init is not None or problem.init is None)
        count = starts.default_random_starts(self.pairs.n, problem.k, self.model)
        count = (count if n_init is None else n_init - 1) if thorough else 0
        share = 1 / (3 + min(count, 10)) if thorough else 1

        if warm is not None:
            yield from staged(self.follow(starts.given_start(problem, warm)), 0, share / 2)
        points = yield from starts.first_start(problem)
        if self.is_exact(points):
            return self.coordinates(points), Report(starts=1, reason=REASONS[EXACT])
        first = yield from staged(self.follow(points), share / 2 * (warm is not None), share)
        assert self.best is not None
        found = [first]
        if thorough and self.best.status != EXACT:
            endings = yield from staged(self.scatter(count, n_init is None), share, 0.8)
            found += [ending.points for ending in endings]
            yield from staged(self.improve(endings), 0.8, 1)
        report = Report(
            starts=len(found), reason=REASONS[self.best.status], endings=np.array(found)
        )
        return self.coordinates(self.best.points), report

    def is_exact(self, points: Floats) -> bool:
        """Whether a start fits as it is, in which case a descent could only add rounding."""
        sample = np.arange(1, min(self.pairs.n, 30))
        distances = np.linalg.norm(points[:, sample] - points[:, :1], axis=0)
        # A glance at one row spares most fits the full pass.
        close = np.abs(distances - self.pairs.values[sample - 1] / self.pairs.unit).max() < 1e-7
        return bool(close) and self.measure(self.exact, points) <= self.exact.floor

    def improve(self, endings: list[Ending]) -> Work[None]:
        assert self.best is not None
        own = Ending(self.best.points, self.measure(self.rough, self.best.points), 0)
        endings = sorted([own, *endings], key=lambda ending: ending.value)
        if self.small:
            if self.problem.k == 1:
                endings = yield from self.shuffle_line(endings)
            rivals = _distinct(endings, 5, 1.02)
        else:
            leaders = _distinct(endings, 3 if self.pairs.n <= 1000 else 1, 1.02)
            rivals = []
            for place, leader in enumerate(leaders):
                work = self.relocate(leader.points, leader.value)
                rivals.append((yield from staged(work, 0.3 * place, 0.3 * (place + 1))))
            rivals = [min(rivals, key=lambda ending: ending.value)]
        if maps := [rival.points for rival in rivals if rival.points is not own.points]:
            yield from staged(self.offer(np.array(maps)), 0.9, 1)


def _distinct(endings: list[Ending], most: int, within: float) -> list[Ending]:
    """The best few different maps among sorted endings, up to a multiple of the least value."""
    kept: list[Ending] = []
    for ending in endings[: 4 * most]:
        if len(kept) == most or ending.value > within * endings[0].value:
            break
        if all(disparity(ending.points.T, other.points.T) > 1e-3 for other in kept):
            kept.append(ending)
    return kept
