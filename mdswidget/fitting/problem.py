"""Data and settings together, and the dissimilarities that they call for."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.compute import require_memory
from mdswidget.data import Dataset
from mdswidget.errors import InputError
from mdswidget.fitting.classical import cailliez_constant
from mdswidget.fitting.methods import METHODS
from mdswidget.fitting.report import Update, Work, finish
from mdswidget.fitting.settings import Settings, checked
from mdswidget.fitting.subjects import Subjects, paths_in
from mdswidget.geometry.neighbours import Graph
from mdswidget.geometry.pairs import Pairs

# Bytes a pair: the dissimilarity, and the working copies and rankings of the costliest stage.
_BYTES_A_PAIR = 16


class Problem:
    """Cheap to make: whatever takes time is computed when first asked for.

    `init` is a first map of all the objects, "random", or None for the classical one.
    """

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        init: Floats | str | None = None,
        subjects: Subjects | None = None,
    ) -> None:
        self.dataset = dataset
        self.settings = settings = checked(settings, dataset)
        self.method = METHODS[settings.method]
        self.init = init
        self.k: int = settings.n_components or 0
        self.n_neighbors: int = settings.n_neighbors or 0
        if subjects is None or subjects.key != Subjects.key_of(settings):
            n = settings.landmarks or dataset.n
            require_memory(
                _BYTES_A_PAIR * pair_count(n),
                f"Fitting all pairs of {n:,} objects",
                "Give a number of `landmarks`, such as 2000, or fewer objects.",
            )
            subjects = Subjects(dataset, settings)
        self.subjects = subjects
        self.rows: Ints = subjects.rows
        """The objects that are fitted. The others are placed on their map."""
        self._pairs: Pairs | None = None
        self.added_constant = 0.0
        """Cailliez's, known once the pairs are."""

    def changed(self, **changes: Any) -> Problem:
        """The same data under other settings, sharing whatever those leave as it is."""
        other = Problem(self.dataset, replace(self.settings, **changes), self.init, self.subjects)
        if other.subjects is self.subjects and other._distance_key == self._distance_key:
            other._pairs, other.added_constant = self._pairs, self.added_constant
            if "graph" in self.__dict__ and self.method.uses_graph:
                other.graph = self.graph
        return other

    @property
    def _distance_key(self) -> tuple[object, ...]:
        method, settings = self.method, self.settings
        graph = method.uses_graph and (settings.n_neighbors, settings.radius, settings.cut_edges)
        return method.distance, method.reciprocal_weights, graph, self.corrected

    @property
    def corrected(self) -> bool:
        """Whether Cailliez's constant is added, which only classical scaling has a use for."""
        return self.settings.cailliez and self.settings.method == "classical"

    @property
    def has_landmarks(self) -> bool:
        return self.subjects.shuffled is not None

    @property
    def by_components(self) -> bool:
        """Whether principal components give the classical map, with no need of the pairs."""
        direct = not self.method.uses_graph and self.dataset.euclidean
        return direct and (self.method.needs_features or self.subjects.all_observed)

    @property
    def components_of_all(self) -> bool:
        """Principal components are linear in the rows as it is, and need no landmarks."""
        whole = not self.settings.omitted_points and not self.method.iterative
        return self.has_landmarks and self.by_components and whole

    @cached_property
    def graph(self) -> Graph:
        """The neighbourhood graph of `rows`, connected, with direct dissimilarities on it."""
        subjects, radius = self.subjects, self.settings.radius
        if radius is None:
            graph = Graph.of_neighbours(*subjects.nearest(self.n_neighbors))
        else:
            graph = Graph.within(subjects.block, subjects.n, radius)
        cuts = subjects.positions_of(self.settings.cut_edges)
        if not len(cuts):
            return graph.joined(subjects.block, subjects.places)

        def uncut(rows: Ints) -> Floats:
            block = subjects.block(rows)
            for near, far in (cuts.T, cuts.T[::-1]):
                row, cut = np.nonzero(rows[:, None] == near)
                block[row, far[cut]] = np.nan
            return block

        try:
            return graph.without(cuts).joined(uncut, subjects.places)
        except ValueError:
            raise InputError("These cuts leave no link to hold the graph together.") from None

    @cached_property
    def spacing(self) -> Floats:
        """Conformal Isomap's M: each object's mean dissimilarity to its nearest."""
        lengths = self.subjects.nearest(self.n_neighbors)[1]
        means = np.mean(lengths, axis=1, where=np.isfinite(lengths))
        # Among its own copies an object has M = 0, and takes the least that any other has.
        edges = self.graph.lengths
        return np.maximum(means, means[means > 0].min() if means.any() else edges[edges > 0].min())

    @property
    def walked_graph(self) -> Graph:
        """The graph with the lengths along which paths are measured."""
        graph = self.graph
        if self.method.distance != "conformal":
            return graph
        return replace(
            graph, lengths=graph.lengths / np.sqrt(self.spacing)[graph.edges].prod(axis=1)
        )

    def measuring(self) -> Work[Pairs]:
        """`pairs`, a little at a time."""
        if self._pairs is not None:
            return self._pairs
        subjects = self.subjects
        if self.method.uses_graph:
            yield Update("Finding neighbours", 0.0)
            paths = yield from paths_in(self.walked_graph, "Finding shortest paths")
            self._pairs = Pairs(subjects.n, paths, subjects.weights)
        elif self.method.reciprocal_weights:
            self._pairs = subjects.direct.weighted_by_reciprocal()
        elif self.corrected:
            yield Update("Finding Cailliez's constant", 0.0)
            self.added_constant = 0.0 if self.by_components else cailliez_constant(subjects.filled)
            self._pairs = subjects.direct.plus(self.added_constant)
        else:
            self._pairs = subjects.direct
        return self._pairs

    @property
    def pairs(self) -> Pairs:
        """What the map of `rows` is fitted to and measured against."""
        return finish(self.measuring())

    def completing(self) -> Work[Pairs]:
        """`pairs` with a value for every pair, which classical scaling needs."""
        pairs = yield from self.measuring()
        if self.method.uses_graph or self.subjects.all_observed:
            return pairs
        return (yield from self.subjects.filling()).plus(self.added_constant)
