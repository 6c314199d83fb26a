"""The stress that the same dissimilarities give when they are dealt to the pairs at random."""

import numpy as np

from mdswidget.arrays import Floats, frozen, pair_count
from mdswidget.data import Dataset
from mdswidget.data.pairs import Pairs
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.parallel import part
from mdswidget.fitting import Problem, Settings
from mdswidget.fitting.least_stress import rough_map
from mdswidget.fitting.search import fitting
from mdswidget.tasks import Update, Work

_MOST_OBJECTS = 1_000
"""Beyond this many, chance hardly changes, and is taken from a sample of the dissimilarities."""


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

    def _permuted(self, random: np.random.Generator) -> Problem:
        values = self.values.copy()
        # Zeros stay put: scattered about, they would chain all the objects into one.
        seen = values > 0 if self.weights is None else (values > 0) & (self.weights > 0)
        values[seen] = random.permutation(values[seen])
        source = Pairs(self.n, frozen(values), complete=True)
        return Problem(Dataset(source, range(self.n), self.weights), self.settings)

    def __call__(self, number: int) -> Work[Floats]:
        random = np.random.default_rng([self.settings.random_state, number])
        problem = self._permuted(random)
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


def share_of_chance(stress: Floats, permuted: Floats) -> tuple[float, bool]:
    """Stress as a share of chance's in two and three dimensions, and whether that is noise."""
    # On a line, stress says more about the length of the search than about the data.
    telling = slice(min(1, len(stress) - 1), 3)
    own, totals = stress[telling].sum(), permuted[:, telling].sum(axis=1)
    margin = max(0.05 * totals.mean(), 3 * totals.std(ddof=1) if len(totals) > 1 else 0)
    return float(own / (totals.mean() or 1)), bool(own >= totals.mean() - margin)
