"""How well a map fits: each figure computed when first read, and once."""

from functools import cached_property

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all, serial_blas
from mdswidget.fitting import Problem, scores
from mdswidget.fitting.classical import least_eigenvalue
from mdswidget.fitting.placement import Placer
from mdswidget.fitting.spearman import spearman
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import Pairs, power_of_two_above, row_batches
from mdswidget.tasks import finish

_SAMPLED_OBJECTS = 3_000
_PARTNERS = 500


class Measures:
    def __init__(self, problem: Problem, coordinates: Floats) -> None:
        self.problem, self.coordinates = problem, coordinates

    @cached_property
    def scored(self) -> tuple[Ints, Pairs]:
        """The objects whose pairs the figures cover, and those pairs.

        With landmarks they are a sample of the other objects: the landmarks' own pairs were
        fitted, and would flatter the map. Only paths in a graph exist among landmarks alone.
        """
        problem, shuffled = self.problem, self.problem.subset.shuffled
        if shuffled is None or problem.method.uses_graph:
            return problem.rows, problem.pairs
        rows = np.sort(shuffled[-_SAMPLED_OBJECTS:])
        sample = problem.dataset.subset(rows)
        pairs = Pairs(sample.n, sample.dissimilarities, sample.weights, sample.complete)
        if problem.method.reciprocal_weights:
            return rows, pairs.weighted_by_reciprocal()
        return rows, pairs.plus(problem.added_constant)

    @cached_property
    @serial_blas()
    def score(self) -> scores.Score:
        (rows, pairs), problem = self.scored, self.problem
        return scores.score(
            pairs, self.coordinates[rows], problem.method.model, problem.settings.ties
        )

    @cached_property
    @serial_blas()
    def spearman(self) -> float:
        rows, pairs = self.scored
        return spearman(pairs, self.coordinates[rows])

    @cached_property
    @serial_blas()
    def point_stress(self) -> Floats:
        if self.problem.has_landmarks:
            return self._sampled_point_stress()
        rows, pairs = self.scored
        shares = np.zeros(len(self.coordinates))
        shares[rows] = scores.point_shares(pairs, self.coordinates[rows], self.score.curve)
        return shares

    def _sampled_point_stress(self) -> Floats:
        """From each object's pairs with some of the landmarks."""
        problem, curve = self.problem, self.score.curve
        shuffled = np.asarray(problem.subset.shuffled)
        graph = (
            Placer(problem, self.coordinates[problem.rows]) if problem.method.uses_graph else None
        )
        partners = problem.rows if graph else shuffled[: min(_PARTNERS, len(problem.rows))]
        unit = power_of_two_above(np.abs(self.coordinates).max())
        sums = np.zeros(len(self.coordinates))

        def over(batch: slice) -> None:
            rows = shuffled[batch]
            block = problem.dataset.between(rows, partners)
            block = graph.through_neighbours(block) if graph else block + problem.added_constant
            d = distances_between(self.coordinates[rows] / unit, self.coordinates[partners] / unit)
            squares = (d - curve.disparities(block, d * unit) / unit) ** 2
            if problem.method.reciprocal_weights:
                squares /= np.where(block > 0, block, np.inf)
            sums[rows] = np.nansum(squares, axis=1)

        run_all(over, row_batches(len(shuffled), len(partners)))
        return sums / (sums.sum() or 1)

    @cached_property
    @serial_blas()
    def negative_share(self) -> float:
        """The size of a classical fit's most negative eigenvalue, against its first."""
        if self.problem.by_components:
            return 0.0
        pairs = finish(self.problem.completing())
        own = self.coordinates[self.problem.rows] / pairs.unit
        return max(0.0, -least_eigenvalue(pairs)) / np.linalg.norm(own - own.mean(axis=0), 2) ** 2
