"""The stress that the same dissimilarities give when they are dealt to the pairs at random."""

import numpy as np

from mdswidget.arrays import Floats, frozen, pair_count
from mdswidget.data import Dataset
from mdswidget.data.pairs import Pairs
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.parallel import distributed, part
from mdswidget.diagnostics.permutation import LEVEL
from mdswidget.fitting import Problem, Settings
from mdswidget.fitting.least_stress import rough_map
from mdswidget.fitting.search import fitting
from mdswidget.tasks import Update, Work

_MOST_OBJECTS = 1_000
"""Beyond this many, chance hardly changes, and is taken from a sample of the dissimilarities."""
_MOST_TESTED = 60
# A p that is close to 0.05 is worth more shuffles.
_SHUFFLES, _SHUFFLES_WHEN_CLOSE = 99, 499


def default_permutations(n: int) -> int:
    """Few objects need many; among many, one permutation is much like the next."""
    return int(np.clip(250 // n, 2, 16))


class Chance:
    """A task: the stress by both formulas in each dimension, for one permutation."""

    def __init__(self, problem: Problem, dimensions: int) -> None:
        direct, given = problem.subset.direct, problem.settings
        self.n, self.dimensions = direct.n, dimensions
        self.values, self.weights = direct.values, direct.weights
        if self.n > (most := max(_MOST_OBJECTS, 2 * dimensions)):
            self.n, self.weights = most, None
            seen = self.values if direct.weights is None else self.values[direct.weights > 0]
            seen = seen if direct.extent[0] else seen[seen > 0]
            self.values = np.random.default_rng(0).choice(seen, pair_count(most))
        self.settings = Settings(
            method=problem.method.on_dissimilarities or given.method,
            n_components=dimensions,
            n_neighbors=min(problem.n_neighbors, self.n - 1),
            radius=given.radius,
            perplexity=min(given.perplexity or 1, self.n - 1),
            ties=given.ties,
            random_state=given.random_state,
            cailliez=given.cailliez,
        )

    def permuted(self, random: np.random.Generator, shuffle: bool = True) -> Problem:
        values = self.values.copy()
        # Zeros stay put: scattered about, they would chain all the objects into one.
        seen = values > 0 if self.weights is None else (values > 0) & (self.weights > 0)
        if shuffle:
            values[seen] = random.permutation(values[seen])
        source = Pairs(self.n, frozen(values), complete=True)
        return Problem(Dataset(source, range(self.n), self.weights), self.settings)

    def __call__(self, number: int) -> Work[Floats]:
        random = np.random.default_rng([self.settings.random_state, number])
        problem = self.permuted(random)
        yield Update("Permuting", 0.0)
        widest = None
        if not problem.method.iterative:
            widest, _ = yield from part(fitting(problem), 0, self.dimensions)
        stresses = np.empty((2, self.dimensions))
        for k in range(1, self.dimensions + 1):
            if widest is None:
                work = _rough_map(problem, k, random)
                coordinates = yield from part(work, k - 1, self.dimensions)
            else:
                coordinates = widest[:, :k]
            score = Measures(problem, coordinates).score
            stresses[:, k - 1] = score.stress, score.stress2
            yield Update("Permuting", k / self.dimensions)
        return stresses


def _rough_map(problem: Problem, k: int, random: np.random.Generator) -> Work[Floats]:
    """Noise has a great many minima of nearly one depth, so a short search finds that depth."""
    problem = problem.changed(n_components=k)
    if problem.method.minimises_stress:
        return (yield from rough_map(problem, random))
    return (yield from fitting(problem))[0]


class NoiseTest:
    """Whether the data fit better in the plane than their own dissimilarities shuffled.

    The data get the same short search as each shuffle, so that the test is exact. It is a test of
    the data, always by a method that minimises stress, and of a sample if the objects are many.
    """

    def __init__(self, problem: Problem, shuffles: int) -> None:
        if not problem.method.minimises_stress:
            problem = problem.changed(method="metric")
        given, n = problem.settings, len(problem.rows)
        if n > _MOST_TESTED:
            places = np.random.default_rng(given.random_state).permutation(n)
            rows = np.flatnonzero(places[problem.subset.places] < _MOST_TESTED)
            settings = Settings(given.method, ties=given.ties, random_state=given.random_state)
            problem = Problem(problem.subset.dataset.subset(rows), settings)
        self.objects, self._shuffles = len(problem.rows), max(shuffles, _SHUFFLES)
        self._chance = Chance(problem, min(2, self.objects - 1))
        self._stresses: list[float] = []
        self.p: float | None = None
        self.is_noise: bool | None = None

    def _stress(self, number: int) -> Work[float]:
        """That of a shuffle, or for number 0 that of the data."""
        random = np.random.default_rng([self._chance.settings.random_state, number, 1])
        problem = self._chance.permuted(random, shuffle=number > 0)
        return Measures(problem, (yield from rough_map(problem, random))).score.stress

    def work(self, n_jobs: int | None) -> Work[None]:
        for place, shuffles in enumerate([self._shuffles, _SHUFFLES_WHEN_CLOSE]):
            numbers = range(len(self._stresses), shuffles + 1)
            work = distributed(
                self._stress, numbers, self._stresses.append, n_jobs, "Trying chance"
            )
            yield from part(work, place, 2)
            reached = np.array(self._stresses) <= self._stresses[0] + 1e-4
            if reached.sum() == 1 or reached.mean() > 0.15:
                break
        self.p = float(reached.mean())
        # One noise in twenty passes the test, but then barely fits better.
        barely = self.p > 0.01 and self._stresses[0] > 0.95 * np.mean(self._stresses[1:])
        self.is_noise = bool(self.p > LEVEL or barely)
