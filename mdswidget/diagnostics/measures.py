"""How well a map fits: each figure computed when first read, and once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all, serial_blas
from mdswidget.diagnostics import trust
from mdswidget.diagnostics.minima import LocalMinima, distinct_minima
from mdswidget.diagnostics.orientation import Alignment
from mdswidget.diagnostics.spectrum import spectrum, variance_shares
from mdswidget.diagnostics.structure import Hierarchy
from mdswidget.fitting import Problem, Report, scores
from mdswidget.fitting.classical import least_eigenvalue
from mdswidget.fitting.placement import Placer
from mdswidget.fitting.spearman import spearman
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above, row_batches
from mdswidget.tasks import Task, Work, finish

_SAMPLED_OBJECTS = 3_000
_PARTNERS = 500


@dataclass(eq=False, repr=False)
class Measures:
    """A map, where it came from, and its figures. The fields are those of `Solution`."""

    problem: Problem
    coordinates: Floats
    report: Report | None = None
    name: str | None = None
    pinned: tuple[int, ...] = ()
    moved: bool = False
    oblique_axes: Floats | None = None
    alignment: Alignment | None = None
    _hierarchies: dict[str, Hierarchy] = field(default_factory=dict, init=False)
    _minima: LocalMinima | None = field(default=None, init=False)

    @property
    def led_by_neighbours(self) -> bool:
        """Whether trustworthiness is the measure of this map, and not stress."""
        return self.name is not None or self.problem.method.headline == "trustworthiness"

    @property
    def quality(self) -> str:
        return scores.quality(self.score.stress)

    @property
    def stress_error(self) -> float | None:
        return None

    @cached_property
    def _sampled_trust(self) -> Floats:
        work = trust.trustworthiness(self.problem, self.coordinates, most=trust.MOST_RANKED_OBJECTS)
        with serial_blas():
            return finish(work)

    @property
    def trustworthiness(self) -> float:
        return float(self._sampled_trust.mean())

    @property
    def trustworthiness_error(self) -> float | None:
        return None

    @cached_property
    def point_trustworthiness(self) -> Floats:
        rows, values = trust.mapped_rows(self.problem), np.full(len(self.coordinates), np.nan)
        if len(rows) <= trust.MOST_RANKED_OBJECTS:
            values[rows] = self._sampled_trust
        else:
            values[rows] = Task(lambda: trust.trustworthiness(self.problem, self.coordinates)).run()
        return values

    @cached_property
    def spectrum(self) -> Floats:
        return spectrum(self.problem)

    @cached_property
    def variance_shares(self) -> Floats | None:
        """Of the map's axes in their present order, if those are still the principal ones."""
        if self.report is None or self.report.eigenvalues is None or self.moved or self.name:
            return None
        return variance_shares(self.problem, self.coordinates, self.report.eigenvalues)

    def hierarchy(self, linkage: str) -> Hierarchy:
        made = Hierarchy(self.problem, linkage)
        return self._hierarchies.setdefault(linkage, made)

    def finding_minima(self) -> Work[LocalMinima | None]:
        """The distinct local minima; None under a method that does not minimise stress."""
        starts = self.report.local_minima if self.report else None
        if self._minima is None and starts is not None:
            self._minima = yield from distinct_minima(self.problem, starts, self.coordinates)
        return self._minima

    @cached_property
    def scored(self) -> tuple[Ints, WeightedPairs]:
        """The objects whose pairs the figures cover, and those pairs.

        With landmarks they are a sample of the other objects: the landmarks' own pairs were
        fitted, and would flatter the map. Only paths in a graph exist among landmarks alone.
        """
        problem, shuffled = self.problem, self.problem.subset.shuffled
        if shuffled is None or problem.method.uses_graph:
            return problem.rows, problem.pairs
        rows = np.sort(shuffled[-_SAMPLED_OBJECTS:])
        sample = problem.dataset.subset(rows)
        pairs = WeightedPairs(sample.n, sample.dissimilarities, sample.weights, sample.complete)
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
