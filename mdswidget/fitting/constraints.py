"""Descents in which some moves are ruled out."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.fitting.descent import Objective

Projection = Callable[[Floats], Floats]
"""Takes moves of whole maps, and keeps the part of them that is allowed."""


class Constrained:
    """The objective at `origin` plus the allowed part of the way from there to a map."""

    def __init__(
        self, objective: Objective, project: Projection, origin: Floats | float = 0
    ) -> None:
        self.objective, self.project, self.origin = objective, project, origin
        self.step_sizes, self.floor = objective.step_sizes, objective.floor

    def allowed(self, maps: Floats) -> Floats:
        return self.origin + self.project(maps - self.origin)

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        values, gradients = self.objective.evaluate(self.allowed(maps), members)
        return values, self.project(gradients)


def together(originals: Ints) -> Projection:
    """Identical objects move as one. Left alone, they would part to exploit ties and rounding."""
    sizes = np.bincount(originals, minlength=len(originals))[originals]
    members = np.flatnonzero(sizes > 1)
    members = members[np.argsort(originals[members], kind="stable")]
    _, firsts, group = np.unique(originals[members], return_index=True, return_inverse=True)

    def project(moves: Floats) -> Floats:
        moves = moves.copy()
        totals = np.add.reduceat(moves[..., members], firsts, axis=-1)
        moves[..., members] = totals[..., group] / sizes[members]
        return moves

    return project


def in_place(points: Floats, free: Bools, keep_size: bool) -> Projection:
    """Only the free points move, and as a body they neither shift nor turn, nor grow if told.

    Stress is blind to those motions, so without this a held point would just tow the map.
    """
    body = points[:, free]
    body = body - body.sum(axis=1, keepdims=True) / max(1, free.sum())
    spreads, axes = np.linalg.eigh(body @ body.T)
    body = axes.T @ body
    size = spreads.sum()
    inertia = spreads[:, None] + spreads
    inertia[inertia <= 1e-12 * size] = np.inf

    def project(moves: Floats) -> Floats:
        allowed = np.zeros(moves.shape)
        if size > 0:
            own = axes.T @ moves[0][:, free]
            own -= own.mean(axis=1, keepdims=True)
            moment = own @ body.T
            own -= ((moment - moment.T) / inertia) @ body
            if keep_size:
                own -= np.trace(moment) / size * body
            allowed[0][:, free] = axes @ own
        return allowed

    return project
