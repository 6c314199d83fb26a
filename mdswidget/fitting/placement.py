"""Place objects that took no part in a fit on its map: beyond the landmarks, left out, or new."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel, require_memory
from mdswidget.fitting.classical import times_squares
from mdswidget.fitting.lone_points import LoneStress, spread_candidates
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.scores import score
from mdswidget.geometry.neighbours import least_entries
from mdswidget.geometry.pairs import WeightedPairs, row_batches, rows_of
from mdswidget.tasks import Work, finish, in_waves

_CANDIDATES = 24
_BATCHES_A_SLICE = 8
_FEW_ANCHORS, _TRIES_AMONG_FEW = 100, 4


@kernel
def _paths_through(indices: Ints, lengths: Floats, paths: Floats, out: Floats) -> None:
    """Each newcomer's shortest paths to all, by way of one of its neighbours."""
    for r in range(len(out)):
        row = out[r]
        for j in range(len(row)):
            row[j] = 1e300
        for e in range(indices.shape[1]):
            onward, length = paths[indices[r, e]], lengths[r, e]
            for j in range(len(row)):
                row[j] = min(row[j], length + onward[j])


class Placer:
    """Places objects by their direct dissimilarities to `problem.rows`, whose map is `anchors`."""

    def __init__(self, problem: Problem, anchors: Floats) -> None:
        self.problem, self.anchors = problem, anchors
        self._places = problem.subset.places
        if problem.method.has_eigenvalues:
            self._complete: WeightedPairs = finish(problem.completing())
            self._unit, n = self._complete.unit, len(anchors)
            self._mean_squares = times_squares(self._complete, np.full((1, n), 1 / n))[0]
        elif problem.method.minimises_stress:
            self._unit = problem.pairs.unit
            self._score = score(problem.pairs, anchors, problem.method.model, problem.settings.ties)
            self._points = np.ascontiguousarray(anchors.T / self._unit)
            self._candidates, reach = spread_candidates(self._points, _CANDIDATES)
            self._reach = reach.astype(problem.pairs.precision)
            centred = self._points - self._points.mean(axis=1, keepdims=True)
            self._mean_squares = (centred * centred).sum(axis=0)

    @cached_property
    def _projector(self) -> Floats:
        return np.linalg.pinv((self.anchors - self.anchors.mean(axis=0)) / self._unit, 1e-7)

    def _projected(self, squares: Floats) -> Floats:
        """Gower's formula for adding a point, which holds however the map has been turned."""
        offsets = self._projector @ self._mean_squares - squares @ self._projector.T
        return self.anchors.mean(axis=0) / self._unit + offsets / 2

    def place(self, block: Floats) -> Floats:
        """Positions for the rows of a block, which may have NaN for missing pairs."""
        if self.problem.method.has_eigenvalues:
            placed = self._by_projection(block)
        elif self.problem.method.minimises_stress:
            placed = self._by_least_stress(block)
        else:
            placed = self._among_neighbours(block)
        # An object identical to a fitted one is that one.
        copies = np.flatnonzero(np.fmin.reduce(block, axis=1) == 0)
        placed[copies] = self.anchors[np.nanargmin(block[copies], axis=1)]
        return placed

    def place_all(self, count: int, blocks: Callable[[slice], Floats]) -> Work[Floats]:
        placed, batches = (
            np.empty((count, self.anchors.shape[1])),
            row_batches(count, len(self.anchors)),
        )

        def over(batch: slice) -> None:
            placed[batch] = self.place(blocks(batch))

        # The first alone, so that threads do not race to fill the same caches.
        over(batches[0])
        yield from in_waves(over, batches[1:], _BATCHES_A_SLICE, f"Placing {count:,} objects")
        return placed

    @cached_property
    def _paths(self) -> Floats:
        n = self._complete.n
        require_memory(8 * n * n, f"Placing objects among {n:,}", "Fit with `landmarks`.")
        return rows_of(self._complete.values, n, np.arange(n))

    def through_neighbours(self, block: Floats) -> Floats:
        """Path lengths to all the anchors, from direct dissimilarities to the nearest."""
        problem = self.problem
        k, radius = problem.n_neighbors, problem.settings.radius
        reach = k if radius is None else max(k, int((block <= radius).sum(axis=1).max()))
        indices, lengths = least_entries(block, self._places, reach)
        spacing = np.mean(lengths[:, :k], axis=1, where=np.isfinite(lengths[:, :k]))
        if radius is not None:
            lengths[:, 1:][lengths[:, 1:] > radius] = np.inf
        if problem.method.distance == "conformal":
            spacing = np.maximum(spacing, problem.spacing.min())
            lengths /= np.sqrt(spacing)[:, None] * np.sqrt(problem.spacing)[indices]
        paths = np.empty(block.shape)
        _paths_through(indices, np.minimum(lengths, 1e300), self._paths, paths)
        return paths

    def _by_projection(self, block: Floats) -> Floats:
        if self.problem.method.uses_graph:
            block = self.through_neighbours(block)
        else:
            block = block + self.problem.added_constant
            if (missing := np.isnan(block)).any():
                block = np.where(missing, self.through_neighbours(block), block)
        block /= self._unit
        block *= block
        return self._projected(block) * self._unit

    def _by_least_stress(self, block: Floats) -> Floats:
        pairs, weights = self.problem.pairs, None
        if np.isnan(block.sum()):
            weights, block = (~np.isnan(block)).astype(float), np.nan_to_num(block)
        if self.problem.method.reciprocal_weights:
            weights = (1 if weights is None else weights) / np.maximum(block / self._unit, 1e-9)
        # At a minimum, each point is in balance with the disparities over 1 − stress².
        factor = 1 / ((1 - self._score.stress**2) * self._unit)
        targets = np.empty(block.shape, pairs.precision)
        np.multiply(self._score.curve.predict(block), factor, out=targets, casting="same_kind")
        lone = LoneStress.of(self._points, targets, weights)
        ranking = lone.costs(self._reach).argsort(axis=1)
        tries = _TRIES_AMONG_FEW if len(self.anchors) <= _FEW_ANCHORS else 1
        # Off the anchor that it stands on, where the gradient would be undefined.
        starts = list(self._candidates[ranking.T[:tries]] + 1e-4)
        if tries > 1 or self._score.stress < 0.1:
            # The best place may lie outside the map, where there is no candidate.
            if weights is not None:
                targets = np.where(weights > 0, targets, self._reach[ranking[:, 0]])
            starts.append(self._projected(targets * targets))
        limits = (1e-4, 12) if self.problem.has_landmarks else (1e-10, 200)
        places, values = zip(*(lone.descend(start, *limits) for start in starts), strict=True)
        return np.array(places)[np.argmin(values, axis=0), np.arange(len(block))] * self._unit

    def _among_neighbours(self, block: Floats) -> Floats:
        indices, lengths = least_entries(block, self._places, min(3, len(self.anchors)))
        return np.median(
            self.anchors[np.where(np.isfinite(lengths), indices, indices[:, :1])], axis=1
        )


def with_the_rest(problem: Problem, anchors: Floats) -> Work[Floats]:
    """The map of all the objects, from that of `problem.rows`."""
    dataset, rows = problem.dataset, problem.rows
    if len(rows) == dataset.n:
        return anchors
    rest = np.setdiff1d(np.arange(dataset.n), rows, assume_unique=True)

    def blocks(batch: slice) -> Floats:
        block = dataset.between(rest[batch], rows)
        if dataset.weights is not None:
            block[rows_of(dataset.weights, dataset.n, rest[batch])[:, rows] == 0] = np.nan
        if not dataset.complete or dataset.weights is not None:
            # An object tied only to others that are left out has nothing to be placed by.
            block[np.isnan(block).all(axis=1)] = problem.subset.direct.values.mean()
        return block

    coordinates = np.empty((dataset.n, anchors.shape[1]))
    coordinates[rows] = anchors
    coordinates[rest] = yield from Placer(problem, anchors).place_all(len(rest), blocks)
    return coordinates
