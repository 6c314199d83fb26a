"""How firmly the data hold each point: a delete-d jackknife over the objects.

A point is placed by its dissimilarities to the others, so the others are its sample. Leaving some
of them out means the same for features and for distances, and under every method.
"""

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.outlines import COVERAGE, ellipse_axes, ellipses
from mdswidget.diagnostics.parallel import check_jobs, distributed
from mdswidget.diagnostics.tables import table
from mdswidget.diagnostics.variables import component_weights
from mdswidget.errors import InputError, whole_number
from mdswidget.fitting import Problem
from mdswidget.fitting.classical import principal_components
from mdswidget.fitting.search import fitting
from mdswidget.geometry.alignment import align
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

_LEFT_OUT = 0.2
MOST_REPLICATES = 10_000
_MOST_DRAWS = 50
FEWEST_FOR_OUTLINES = 5


class Replicate:
    """A task: the map refitted without some objects, which are then placed on it, aligned."""

    def __init__(self, problem: Problem, coordinates: Floats, seed: int) -> None:
        self.dataset, self.settings = problem.dataset, problem.settings
        self.coordinates, self.seed = coordinates, seed
        self.by_components = problem.components_of_all
        # In an order that does not depend on the order of the rows.
        self.pool = problem.rows[np.argsort(problem.subset.places)]
        if self.by_components:
            self.pool = np.asarray(problem.subset.shuffled)
        self.left_out = max(1, round(_LEFT_OUT * len(self.pool)))
        self.kept = len(self.pool) - self.left_out

    def __call__(self, number: int) -> Work[Floats]:
        random, k = np.random.default_rng([self.seed, number]), self.coordinates.shape[1]
        if self.by_components:
            features = self.dataset.features
            kept = features[np.sort(random.choice(self.pool, self.kept, replace=False))]
            refit = features @ component_weights(kept, principal_components(kept, k)[0])
        else:
            problem = self._problem(random, k)
            yield Update("Refitting", 0.0)
            refit, _ = yield from fitting(problem)
        return align(refit, self.coordinates, scale=True)

    def _problem(self, random: np.random.Generator, k: int) -> Problem:
        given = self.settings
        settings = replace(
            given,
            n_components=k,
            n_init=1,
            n_neighbors=min(given.n_neighbors or 1, self.kept - 1),
            perplexity=min(given.perplexity or 1, self.kept - 1),
            landmarks=given.landmarks and self.kept,
        )
        for _ in range(_MOST_DRAWS):
            omitted = given.omitted_points.union(
                random.choice(self.pool, self.left_out, replace=False).tolist()
            )
            try:
                return Problem(
                    self.dataset, replace(settings, omitted_points=omitted), self.coordinates
                )
            except InputError as error:
                # With missing pairs or many copies, what is left may not make a map.
                failure = error
        raise InputError(f"No map can be made without a fifth of these objects. {failure}")


class Stability:
    """`count` replicates have arrived, and `covariances` and `spread` are theirs."""

    def __init__(
        self,
        problem: Problem,
        coordinates: Floats,
        replicates: int = 50,
        n_jobs: int | None = None,
        random_state: int | None = None,
    ) -> None:
        n, k = coordinates.shape
        if len(problem.rows) < k + 3:
            raise InputError(
                f"Stability needs at least {k + 3} objects for this map, since each refit leaves "
                f"some out, and there are {len(problem.rows)}."
            )
        seed = problem.settings.random_state if random_state is None else random_state
        self._task = Replicate(problem, coordinates, whole_number("random_state", seed, 0, inf))
        self.replicates = whole_number("replicates", replicates, 2, MOST_REPLICATES)
        self.n_jobs, self.labels, self.count = check_jobs(n_jobs), problem.dataset.labels, 0
        self._unit = power_of_two_above(float(np.ptp(coordinates, axis=0).max()))
        self._sums, self._products = np.zeros((n, k)), np.zeros((n, k, k))

    def work(self) -> Work[Self]:
        numbers = range(self.count, self.replicates)
        yield from distributed(self._task, numbers, self._add, self.n_jobs, "Refitting")
        return self

    def _add(self, refit: Floats) -> None:
        moves = (refit - self._task.coordinates) / self._unit
        self._sums += moves
        self._products += moves[:, :, None] * moves[:, None]
        self.count += 1

    def _scatter(self) -> Floats:
        """Refits share most of their objects; the jackknife's factor makes up for that."""
        means = self._sums / max(1, self.count)
        scatter = self._products - self._sums[:, :, None] * means[:, None]
        return scatter * (self._task.kept / self._task.left_out / max(1, self.count - 1))

    @property
    def covariances(self) -> Floats:
        """n × k × k, and zero until two replicates are in."""
        return self._scatter() * self._unit * self._unit

    @property
    def spread(self) -> Floats:
        """The standard error of each position, summed in squares over the axes."""
        return np.sqrt(np.maximum(np.trace(self._scatter(), axis1=1, axis2=2), 0)) * self._unit

    def outlines(self, rows: Ints, axes: Floats, corners: int) -> Floats:
        """These points' ellipses in the plane of two `axes`, as rows × corners × k offsets.

        Few replicates give a poor covariance, so until the last is in, the ellipses are wider by
        Hotelling's allowance for that. It takes `FEWEST_FOR_OUTLINES` of them.
        """

        def radius(count: int) -> float:
            return ((count - 1) * ((1 - COVERAGE) ** (-2 / (count - 2)) - 1)) ** 0.5

        shapes = ellipse_axes(axes @ self._scatter()[rows] @ axes.T)
        flat = ellipses(np.zeros((len(rows), 2)), *shapes, corners)
        return flat @ axes * (self._unit * radius(self.count) / radius(self.replicates))

    def to_frame(self) -> pd.DataFrame:
        major, minor, angle = ellipse_axes(self._scatter())
        columns = {"major": major * self._unit, "minor": minor * self._unit, "angle": angle}
        return table({"spread": self.spread, **columns}, self.labels, replicates=self.count)
