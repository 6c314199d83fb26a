"""The objects that take part in a fit, with all that depends on them alone and not on a method."""

from functools import cached_property, partial

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count, pair_index
from mdswidget.data import Dataset
from mdswidget.errors import InputError, name_some
from mdswidget.fitting.settings import Settings
from mdswidget.geometry.geodesics import geodesics
from mdswidget.geometry.neighbours import Graph, least_connecting_k, nearest
from mdswidget.geometry.pairs import WeightedPairs, rows_of
from mdswidget.geometry.sampling import covering_sample
from mdswidget.tasks import Update, Work, finish, relayed

# Missing pairs are filled from a graph of at most about this many observed ones, the shortest.
_MOST_FILLING_EDGES = 200_000
_NEIGHBOURS_KEPT = 24


def order_of_rows(dataset: Dataset) -> Ints:
    """The rows of a feature table in an order that does not depend on the order they came in."""
    features = dataset.features
    direction = np.random.default_rng(0).standard_normal(features.shape[1])
    if not isinstance(features, np.ndarray):
        return np.argsort(features @ direction, kind="stable")
    # Not BLAS, whose rounding depends on where a row stands.
    along = np.einsum("ij,j->i", features, direction)
    gaps = np.flatnonzero(np.isnan(along))
    along[gaps] = np.einsum("ij,j->i", np.nan_to_num(features[gaps]), direction)
    return np.argsort(along, kind="stable")


def paths_in(graph: Graph, activity: str) -> Work[Floats]:
    return relayed(geodesics(graph), partial(Update, activity))


class FittedSubset:
    """All the objects, or the landmarks among them, less any that are left out."""

    def __init__(self, whole: Dataset, settings: Settings) -> None:
        self.whole = whole
        self.key = self.key_of(settings)
        self.shuffled: Ints | None = None
        """With landmarks: all objects that are not left out, in random order."""
        self.stands_for: Floats | None = None
        """With landmarks: how many objects each stands for. Remote ones stand for few."""
        self.rows: Ints = np.arange(whole.n)
        if settings.omitted_points:
            self.rows = np.delete(self.rows, list(settings.omitted_points))
        if settings.landmarks is not None and settings.landmarks < len(self.rows):
            order = np.arange(whole.n) if whole.features is None else order_of_rows(whole)
            order = np.random.default_rng(settings.random_state).permutation(order)
            self.shuffled = order[np.isin(order, self.rows, kind="table")]
            self.rows, self.stands_for = covering_sample(whole, self.shuffled, settings.landmarks)
        self.n = len(self.rows)
        self.dataset = whole if self.n == whole.n else whole.subset(self.rows)
        self._omitted = self.positions_of(settings.omitted_pairs)
        self._nearest: tuple[Ints, Floats] = np.empty((self.n, 0), int), np.empty((self.n, 0))
        self.admitted: set[str] = set()
        """The methods for which there was found to be memory."""
        self._filled: WeightedPairs | None = None
        if settings.omitted_points or settings.omitted_pairs:
            self._check_what_is_left()

    @staticmethod
    def key_of(settings: Settings) -> tuple[object, ...]:
        seed = settings.landmarks and settings.random_state
        return settings.landmarks, seed, settings.omitted_points, settings.omitted_pairs

    def positions_of(self, pairs: frozenset[tuple[int, int]]) -> Ints:
        """Those of the pairs that are among the subset, by their positions here."""
        ends = np.array(list(pairs), np.int64).reshape(-1, 2)
        if not len(ends):
            return ends
        return np.searchsorted(self.rows, ends[np.isin(ends, self.rows).all(axis=1)])

    def _check_what_is_left(self) -> None:
        if self.direct.extent[1] == 0:
            raise InputError("The objects that are left are all identical. Leave fewer out.")
        if self.direct.count - self.direct.observed < self.n - 1:
            return
        piece_of = Graph.within(self.block, self.n, np.inf).piece_of()
        if piece_of.any():
            apart = self.rows[piece_of != np.bincount(piece_of).argmax()]
            raise InputError(
                f"No pair would be left to tie {name_some([self.whole.labels[i] for i in apart])} "
                "to the other objects. Leave fewer pairs out, or leave those objects out too."
            )

    @cached_property
    def weights(self) -> Floats | None:
        if not len(self._omitted):
            return self.dataset.weights
        given = self.dataset.weights
        weights = np.ones(pair_count(self.n)) if given is None else given.copy()
        weights[pair_index(self.n, *self._omitted.T)] = 0
        return weights

    @cached_property
    def direct(self) -> WeightedPairs:
        data = self.dataset
        return WeightedPairs(self.n, data.dissimilarities, self.weights, data.complete)

    @property
    def all_observed(self) -> bool:
        return self.dataset.complete and (self.weights is None or bool(self.weights.all()))

    @cached_property
    def places(self) -> Ints:
        """Each object's place in an order that does not depend on the order of the rows."""
        if self.dataset.features is not None:
            return np.argsort(order_of_rows(self.dataset))
        values = self.direct.values
        # Roots tell apart objects whose whole-number ratings have equal sums.
        totals = self.direct.sum_by_object(np.sqrt(values) if self.n <= 1000 else values)
        return totals.argsort(kind="stable").argsort()

    def block(self, rows: Ints) -> Floats:
        """These objects' dissimilarities to all the others, NaN where unobserved."""
        block = self.dataset.between(rows, np.arange(self.n))
        if self.weights is not None:
            block[rows_of(self.weights, self.n, rows) == 0] = np.nan
        return block

    def nearest(self, k: int) -> tuple[Ints, Floats]:
        """Found for a few more than k, which spares the slider a search at each step."""
        if k > self._nearest[0].shape[1]:
            wanted = max(k, _NEIGHBOURS_KEPT, 2 * self._nearest[0].shape[1])
            self._nearest = nearest(self.block, self.places, min(wanted, self.n - 1))
        return self._nearest[0][:, :k], self._nearest[1][:, :k]

    @cached_property
    def least_k(self) -> int:
        """The fewest neighbours with which the graph is in one piece."""
        return least_connecting_k(
            self.block, self.places, *self.nearest(min(self.n - 1, _NEIGHBOURS_KEPT))
        )

    def filling(self) -> Work[WeightedPairs]:
        """The direct pairs, with shortest paths in place of unobserved ones."""
        direct = self.direct
        if self.all_observed or direct.weights is None:
            return direct
        if self._filled is None:
            k = min(self.n - 1, max(_NEIGHBOURS_KEPT, _MOST_FILLING_EDGES // self.n))
            graph = Graph.of_neighbours(*self.nearest(k)).joined(self.block, self.places)
            paths = yield from paths_in(graph, "Filling in the missing pairs")
            np.copyto(paths, direct.values, where=direct.weights > 0)
            self._filled = WeightedPairs(self.n, paths)
        return self._filled

    @property
    def filled(self) -> WeightedPairs:
        return finish(self.filling())
