"""Where single points fit best on a map that stays as it is."""

from typing import NamedTuple, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel, lanes, subroutine
from mdswidget.fitting.descent import Descent, descend
from mdswidget.fitting.stress import TINY
from mdswidget.fitting.vectors import MAP, MAP_GRADIENT


class LoneStress(NamedTuple):
    """Σw(d − t)² / 2 as an objective whose every start is one point, with its own row of t."""

    k: int
    anchor_count: int
    """The arrays below have a padded column for each anchor."""
    anchors: Floats
    targets: Floats
    weights: Floats
    """Empty when all are 1."""
    step_sizes: Floats
    pulls: Floats
    start: Floats
    n: int = 1
    width: int = 1
    stages: int = 1
    blocks: int = 0
    cost: float = 0.0
    floor: float = 0.0

    @classmethod
    def of(cls, anchors: Floats, targets: Floats, weights: Floats | None) -> Self:
        k, count = anchors.shape

        def padded(rows: Floats) -> Floats:
            room = np.zeros((len(rows), lanes.padded(count)), targets.dtype)
            room[:, :count] = rows
            return room

        # Each point's weights average 1, so that one step size suits them all.
        shares = targets[:0] if weights is None else weights / weights.mean(axis=1, keepdims=True)
        arrays = padded(anchors), padded(targets), padded(shares)
        step_sizes = np.full(-(-k // 8) * 8, 1.5 / count)
        return cls(k, count, *arrays, step_sizes, np.zeros_like(arrays[0][0]), np.zeros(1))

    def with_own_scratch(self) -> Self:
        return self._replace(pulls=self.pulls.copy(), start=self.start.copy())

    @subroutine
    def begin(self, start: int, vectors: Floats) -> None:
        self.start[0] = start

    @subroutine
    def sweep(self, stage: int, block: int) -> None:
        """One point is too little work to share."""

    @subroutine
    def collect(self, stage: int, vectors: Floats) -> float:
        anchors, width = self.anchors, len(self.pulls)
        step, zero, row = lanes.count(anchors), lanes.full(anchors, 0), int(self.start[0]) * width
        squares = zero
        for j in range(0, width, step):
            square = zero + TINY
            for axis in range(self.k):
                gap = vectors[MAP, axis] - lanes.load(anchors, axis * width + j)
                square += gap * gap
            inverse = 1 / lanes.sqrt(square)
            error = square * inverse - lanes.load(self.targets, row + j)
            w = lanes.load(self.weights, row + j) if len(self.weights) else zero + 1
            pull = lanes.keep(w, 0, self.anchor_count - j if j < self.anchor_count else 0) * error
            squares += pull * error
            lanes.store(self.pulls, j, pull * inverse)
        for axis in range(self.k):
            force, own = zero, vectors[MAP, axis]
            for j in range(0, width, step):
                force += lanes.load(self.pulls, j) * (own - lanes.load(anchors, axis * width + j))
            vectors[MAP_GRADIENT, axis] = lanes.total(force)
        return float(lanes.total(squares)) / 2

    def costs(self, reach: Floats) -> Floats:
        """Each point's stress at each candidate, less a constant of the point.

        `reach` has the candidates' distances to the anchors. One product tries them all.
        """
        targets, weights = (
            self.targets[:, : self.anchor_count],
            self.weights[:, : self.anchor_count],
        )
        if not len(weights):
            return (reach * reach).sum(axis=1) - 2 * (targets @ reach.T)
        return weights @ (reach * reach).T - 2 * ((weights * targets) @ reach.T)

    def descend(
        self, positions: Floats, tolerance: float, most_steps: int
    ) -> tuple[Floats, Floats]:
        """Where each point comes to from its position, and its value there."""
        descent = Descent.of(self, positions[:, :, None], tolerance, most_steps)
        descend(descent, self, None, len(positions) * most_steps)
        return descent.maps[:, : self.k], descent.results[:, 0]


@kernel
def _farthest_first(anchors: Floats, gaps: Floats, chosen: Ints, squares: Floats) -> None:
    k, n = anchors.shape
    for turn in range(len(chosen)):
        best = 0
        for i in range(n):
            best = i if gaps[i] > gaps[best] else best
        chosen[turn] = best
        for axis in range(k):
            for i in range(n):
                squares[turn, i] += (anchors[axis, i] - anchors[axis, best]) ** 2
        for i in range(n):
            gaps[i] = squares[turn, i] if turn == 0 or squares[turn, i] < gaps[i] else gaps[i]


def spread_candidates(anchors: Floats, count: int) -> tuple[Floats, Floats]:
    """Positions spread evenly over a map, and their distances to its points.

    Each is the point farthest from those before, which no order of the rows can change.
    """
    n, anchors = anchors.shape[1], np.ascontiguousarray(anchors)
    gaps = ((anchors - anchors.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
    chosen, squares = np.zeros(min(count, n), np.int64), np.zeros((min(count, n), n))
    _farthest_first(anchors, gaps, chosen, squares)
    return anchors.T[chosen], np.sqrt(squares)
