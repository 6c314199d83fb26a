"""How well a map fits: each figure computed when first read, and once."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all, serial_blas
from mdswidget.diagnostics import estimates, trust
from mdswidget.diagnostics.doubts import UNRELIABLE, Doubt, doubts_about
from mdswidget.diagnostics.minima import LocalMinima, distinct_minima
from mdswidget.diagnostics.orientation import Alignment
from mdswidget.diagnostics.spectrum import spectrum, variance_shares
from mdswidget.diagnostics.structure import Hierarchy
from mdswidget.fitting import Problem, Report, fitting, scores
from mdswidget.fitting.classical import least_eigenvalue
from mdswidget.fitting.placement import Placer
from mdswidget.fitting.spearman import spearman
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above, row_batches
from mdswidget.tasks import Task, Work, finish, staged

_MOST_QUICKLY_RANKED = 2_000_000
_MOST_QUICKLY_DECOMPOSED = 1_000
# An outside map with high stress and this trustworthiness was made to keep neighbours.
_TRUSTED = 0.97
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

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The reasons that the stress does not describe this map, gravest first."""
        sample = self._stress_sample
        return doubts_about(
            self.problem, self.coordinates, sample.rows, sample.pairs, self.score.stress
        )

    @property
    def quality(self) -> str:
        if self.doubts:
            return self.doubts[0].verdict
        keeps_neighbours = self.name and self.score.stress > 0.2 and self.trustworthiness > _TRUSTED
        if self.problem.method.headline != "stress" or keeps_neighbours:
            return UNRELIABLE
        return scores.quality(self.score.stress)

    @cached_property
    @serial_blas()
    def stress_error(self) -> float | None:
        """The margin of an estimated stress; None if it is exact."""
        if not self.problem.has_landmarks or self._stress_sample.stands_for.max() == 1:
            return None
        return estimates.stress_error(self._stress_sample, self.coordinates, self.score)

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
        return trust.error_of(self.problem, self._sampled_trust)

    @cached_property
    def point_trustworthiness(self) -> Floats:
        rows, values = trust.mapped_rows(self.problem), np.full(len(self.coordinates), np.nan)
        if len(rows) <= trust.MOST_RANKED_OBJECTS:
            values[rows] = self._sampled_trust
        else:
            values[rows] = Task(lambda: trust.trustworthiness(self.problem, self.coordinates)).run()
        return values

    @cached_property
    @serial_blas()
    def spectrum(self) -> Floats:
        return spectrum(self.problem)

    @cached_property
    def variance_shares(self) -> Floats | None:
        eigenvalues = self.report.eigenvalues if self.report else None
        if eigenvalues is None or self.name or (self.moved and self.problem.has_landmarks):
            return None
        with serial_blas():
            return variance_shares(self.problem, self.coordinates, eigenvalues)

    @property
    def quick_variance_shares(self) -> Floats | None:
        """`variance_shares` if they are known or take no more than a moment, and otherwise None."""
        quick = self.problem.by_components or len(self.problem.rows) <= _MOST_QUICKLY_DECOMPOSED
        return self.variance_shares if quick or "variance_shares" in vars(self) else None

    def hierarchy(self, linkage: str) -> Hierarchy:
        made = Hierarchy(self.problem, linkage)
        return self._hierarchies.setdefault(linkage, made)

    def finding_minima(self) -> Work[LocalMinima | None]:
        """The distinct local minima; None under a method that does not minimise stress.

        A map that has no starts of its own gets a new search of the data in use.
        """
        if self._minima is None and self.problem.method.minimises_stress and self.name is None:
            fitted, report = self.coordinates, self.report
            if report is None or report.local_minima is None or self.moved or self.pinned:
                problem = self.problem.changed(n_components=self.coordinates.shape[1])
                fitted, report = yield from staged(fitting(problem), 0, 0.5)
            if report.local_minima is not None:
                work = distinct_minima(self.problem, report.local_minima, fitted)
                self._minima = yield from staged(work, 0.5, 1)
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
        rows = np.sort(shuffled[-estimates.SAMPLED_OBJECTS :])
        return rows, estimates.sample_pairs(problem, rows)

    @cached_property
    def _stress_sample(self) -> estimates.ScoredSample:
        problem = self.problem
        sampled = problem.has_landmarks and not problem.method.uses_graph
        if sampled and (sample := estimates.with_extremes(problem, self.coordinates)):
            return sample
        rows, pairs = self.scored
        each = len(trust.mapped_rows(problem)) / len(rows)
        return estimates.ScoredSample(rows, pairs, np.full(len(rows), each))

    @cached_property
    def score(self) -> scores.Score:
        sample, model = self._stress_sample, self.problem.method.model
        points = self.coordinates.take(sample.rows, axis=0)
        # BLAS would not start its threads for so few.
        with nullcontext() if sample.pairs.n <= 100 else serial_blas():
            return scores.score(sample.pairs, points, model, self.problem.settings.ties)

    @cached_property
    @serial_blas()
    def spearman(self) -> float:
        rows, pairs = self.scored
        return spearman(pairs, self.coordinates[rows])

    @cached_property
    @serial_blas()
    def residual_variance(self) -> float:
        """1 − r² of dissimilarity and distance: formula 2 of the interval model, squared."""
        rows, pairs = self.scored
        return min(1.0, scores.score(pairs, self.coordinates[rows], "interval").stress2 ** 2)

    @cached_property
    def quick_spearman(self) -> tuple[float, float | None]:
        """The rank correlation and its error: from a sample, where ranking all would be slow."""
        rows, pairs = self.scored
        if pairs.count <= _MOST_QUICKLY_RANKED and len(rows) == len(
            trust.mapped_rows(self.problem)
        ):
            return self.spearman, None
        value, error = estimates.sampled_spearman(pairs, self.coordinates[rows])
        if self.problem.has_landmarks:
            # The sample of objects counts for more than that of their pairs.
            error = np.hypot(error, estimates.STANDARD_ERRORS * (1 - value**2) / len(rows) ** 0.5)
        return value, error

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
        """From each object's pairs with a sample of the others."""
        problem, curve = self.problem, self.score.curve
        shuffled = np.asarray(problem.subset.shuffled)
        graph = (
            Placer(problem, self.coordinates[problem.rows]) if problem.method.uses_graph else None
        )
        partners = problem.rows if graph else shuffled[:_PARTNERS]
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
