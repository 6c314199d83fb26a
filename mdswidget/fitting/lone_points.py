"""Where single points fit best on a map that stays as it is."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel
from mdswidget.fitting.descent import Descent

_TINY = np.float32(1e-30)


@kernel
def lone_stress(
    anchors: Floats,
    targets: Floats,
    weights: Floats,
    members: Ints,
    positions: Floats,
    values: Floats,
    gradients: Floats,
) -> None:
    """Σw(d − t)² / 2 and its gradient for a point at each position.

    `members` says which row of `targets` and `weights` each position is measured against.
    """
    k, n = anchors.shape
    real = anchors.dtype.type
    pulls, ones = np.empty(n, anchors.dtype), np.ones(n, anchors.dtype)
    for p in range(len(members)):
        wanted = targets[members[p]]
        weight = weights[members[p]] if len(weights) else ones
        for j in range(n):
            pulls[j] = _TINY
        for axis in range(k):
            along, own = anchors[axis], real(positions[p, axis])
            for j in range(n):
                pulls[j] += (own - along[j]) * (own - along[j])
        total = real(0)
        for j in range(n):
            inverse = real(1) / np.sqrt(pulls[j])
            error = pulls[j] * inverse - wanted[j]
            total += weight[j] * error * error
            pulls[j] = weight[j] * error * inverse
        values[p] = total / 2
        for axis in range(k):
            along, own = anchors[axis], real(positions[p, axis])
            total = real(0)
            for j in range(n):
                total += pulls[j] * (own - along[j])
            gradients[p, axis] = total


class LoneStress:
    """An objective whose every start is one point, with its own row of target distances."""

    floor = 0.0

    def __init__(self, anchors: Floats, targets: Floats, weights: Floats | None) -> None:
        self.anchors = np.ascontiguousarray(anchors, targets.dtype)
        self.targets = targets
        self.weights = np.empty((0, 0), targets.dtype)
        if weights is not None:
            # Each point's weights average 1, so that one step size suits them all.
            self.weights = (weights / weights.mean(axis=1, keepdims=True)).astype(targets.dtype)
        self.step_sizes: Floats = np.array([1.5 / anchors.shape[1]])

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        positions = maps.reshape(len(maps), -1)
        values, gradients = np.empty(len(maps)), np.empty(positions.shape)
        lone_stress(self.anchors, self.targets, self.weights, members, positions, values, gradients)
        return values, gradients

    def costs(self, reach: Floats) -> Floats:
        """Each point's stress at each candidate, less a constant of the point.

        `reach` has the candidates' distances to the anchors. One product tries them all.
        """
        if not len(self.weights):
            return (reach * reach).sum(axis=1) - 2 * (self.targets @ reach.T)
        return self.weights @ (reach * reach).T - 2 * ((self.weights * self.targets) @ reach.T)

    def descend(
        self, positions: Floats, tolerance: float, most_steps: int
    ) -> tuple[Floats, Floats]:
        descent = Descent(self, positions[:, :, None], tolerance, most_steps).finish()
        return descent.maps[:, :, 0], descent.values


def spread_candidates(anchors: Floats, count: int) -> tuple[Floats, Floats]:
    """Positions spread evenly over a map, and their distances to its points.

    Each is the point farthest from those before, which no order of the rows can change.
    """
    gaps = ((anchors - anchors.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
    chosen, reach = [], []
    for _ in range(min(count, anchors.shape[1])):
        chosen.append(int(gaps.argmax()))
        reach.append(np.sqrt(((anchors - anchors[:, chosen[-1], None]) ** 2).sum(axis=0)))
        gaps = reach[0] if len(chosen) == 1 else np.minimum(gaps, reach[-1])
    return anchors.T[chosen], np.array(reach)
