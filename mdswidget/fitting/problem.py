"""Data and settings together, and the dissimilarities that they call for."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.compute import require_memory
from mdswidget.data import Dataset
from mdswidget.errors import InputError
from mdswidget.fitting.classical import cailliez_constant
from mdswidget.fitting.method import METHODS
from mdswidget.fitting.settings import Settings, checked
from mdswidget.fitting.subset import FittedSubset, paths_in
from mdswidget.geometry.neighbours import Graph
from mdswidget.geometry.pairs import WeightedPairs
from mdswidget.tasks import Update, Work, finish


class Problem:
    """Cheap to make: whatever takes time is computed when first asked for.

    `init` is a first map of all the objects, "random", or None for the classical one.
    """

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        init: Floats | str | None = None,
        subset: FittedSubset | None = None,
    ) -> None:
        self.dataset = dataset
        self.settings = settings = checked(settings, dataset)
        self.method = METHODS[settings.method]
        self.init = init
        self.k: int = settings.n_components or 0
        self.n_neighbors: int = settings.n_neighbors or 0
        if subset is not None and subset.key != FittedSubset.key_of(settings):
            subset = None
        self._require_memory(subset)
        subset = subset or FittedSubset(dataset, settings)
        subset.admitted.add(self.method.name)
        self.subset = subset
        self.rows: Ints = subset.rows
        """The objects that are fitted. The others are placed on their map."""
        self._pairs: WeightedPairs | None = None
        self.added_constant = 0.0
        """Cailliez's, known once the pairs are."""

    def _require_memory(self, subset: FittedSubset | None) -> None:
        """For the costliest stage of this method, less the pairs if they are there already."""
        dataset, settings = self.dataset, self.settings
        n = settings.landmarks or dataset.n
        if subset is not None and self.method.name in subset.admitted:
            return
        whole = n == dataset.n and not settings.omitted_points
        measured = (whole and dataset.features is None) or (subset and "direct" in vars(subset))
        weighted = not dataset.complete or dataset.weights is not None or settings.omitted_pairs
        size = self.method.bytes_a_pair + 8 * (not measured) + 20 * bool(weighted)
        require_memory(
            size * pair_count(n),
            f"{self.method.title} on all pairs of {n:,} objects",
            "Give a number of `landmarks`, such as 2000, or fewer objects.",
        )

    def changed(self, **changes: Any) -> Problem:
        """The same data under other settings, sharing whatever those leave as it is."""
        other = Problem(self.dataset, replace(self.settings, **changes), self.init, self.subset)
        if other.subset is self.subset and other._distance_key == self._distance_key:
            other._pairs, other.added_constant = self._pairs, self.added_constant
            if "graph" in self.__dict__ and self.method.uses_graph:
                other.graph = self.graph
        return other

    def with_dataset(self, dataset: Dataset) -> Problem:
        """The same problem and all its work, for the same dissimilarities with other variables."""
        other = copy(self)
        other.dataset = dataset
        return other

    @property
    def _distance_key(self) -> tuple[object, ...]:
        method, settings = self.method, self.settings
        graph = method.uses_graph and (settings.n_neighbors, settings.radius, settings.cut_edges)
        return method.distance, method.reciprocal_weights, graph, self.corrected

    @property
    def corrected(self) -> bool:
        """Whether Cailliez's constant is added, which only classical scaling has a use for."""
        return self.settings.cailliez and "cailliez" in self.method.options

    @property
    def has_landmarks(self) -> bool:
        return self.subset.shuffled is not None

    @property
    def by_components(self) -> bool:
        """Whether principal components give the classical map, with no need of the pairs."""
        direct = not self.method.uses_graph and self.dataset.euclidean
        return direct and (self.method.needs_features or self.subset.all_observed)

    @property
    def components_of_all(self) -> bool:
        """Principal components are linear in the rows as it is, and need no landmarks."""
        whole = not self.settings.omitted_points and not self.method.iterative
        return self.has_landmarks and self.by_components and whole

    @cached_property
    def graph(self) -> Graph:
        """The neighbourhood graph of `rows`, connected, with direct dissimilarities on it."""
        subset, radius = self.subset, self.settings.radius
        if radius is None:
            graph = Graph.of_neighbours(*subset.nearest(self.n_neighbors))
        else:
            graph = Graph.within(subset.block, subset.n, radius)
        cuts = subset.positions_of(self.settings.cut_edges)
        if not len(cuts):
            return graph.joined(subset.block, subset.places)

        def uncut(rows: Ints) -> Floats:
            block = subset.block(rows)
            for near, far in (cuts.T, cuts.T[::-1]):
                row, cut = np.nonzero(rows[:, None] == near)
                block[row, far[cut]] = np.nan
            return block

        try:
            return graph.without(cuts).joined(uncut, subset.places)
        except ValueError:
            raise InputError("These cuts leave no link to hold the graph together.") from None

    @cached_property
    def spacing(self) -> Floats:
        """Conformal Isomap's M: each object's mean dissimilarity to its nearest."""
        lengths = self.subset.nearest(self.n_neighbors)[1]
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

    def measuring(self) -> Work[WeightedPairs]:
        """`pairs`, a little at a time."""
        if self._pairs is not None:
            return self._pairs
        subset = self.subset
        if self.method.uses_graph:
            yield Update("Finding neighbours", 0.0)
            paths = yield from paths_in(self.walked_graph, "Finding shortest paths")
            self._pairs = WeightedPairs(subset.n, paths, subset.weights)
        elif self.method.reciprocal_weights:
            self._pairs = subset.direct.weighted_by_reciprocal()
        elif self.corrected:
            yield Update("Finding Cailliez's constant", 0.0)
            self.added_constant = 0.0 if self.by_components else cailliez_constant(subset.filled)
            self._pairs = subset.direct.plus(self.added_constant)
        else:
            self._pairs = subset.direct
        return self._pairs

    @property
    def pairs(self) -> WeightedPairs:
        """What the map of `rows` is fitted to and measured against."""
        return finish(self.measuring())

    def completing(self) -> Work[WeightedPairs]:
        """`pairs` with a value for every pair, which classical scaling needs."""
        pairs = yield from self.measuring()
        if self.method.uses_graph or self.subset.all_observed:
            return pairs
        return (yield from self.subset.filling()).plus(self.added_constant)
