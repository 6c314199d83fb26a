"""Descents in which some moves are ruled out."""

from typing import Protocol

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.fitting.descent import Objective


class Constraint(Protocol):
    def allowed(self, maps: Floats) -> Floats:
        """The allowed maps that these stand for."""

    def along(self, maps: Floats, gradients: Floats) -> Floats:
        """The gradients at `maps`, given those at the allowed maps."""


class Constrained:
    def __init__(self, objective: Objective, constraint: Constraint) -> None:
        self.objective, self.constraint = objective, constraint
        self.step_sizes, self.floor = objective.step_sizes, objective.floor

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        values, gradients = self.objective.evaluate(self.constraint.allowed(maps), members)
        return values, self.constraint.along(maps, gradients)


class Together:
    """Identical objects move as one. Left alone, they would part to exploit ties and rounding."""

    def __init__(self, originals: Ints) -> None:
        sizes = np.bincount(originals, minlength=len(originals))[originals]
        members = np.flatnonzero(sizes > 1)
        self._members = members[np.argsort(originals[members], kind="stable")]
        self._sizes = sizes[self._members]
        _, self._firsts, self._group = np.unique(originals[self._members], True, True)

    def allowed(self, maps: Floats) -> Floats:
        maps = maps.copy()
        totals = np.add.reduceat(maps[..., self._members], self._firsts, axis=-1)
        maps[..., self._members] = totals[..., self._group] / self._sizes
        return maps

    def along(self, maps: Floats, gradients: Floats) -> Floats:
        return self.allowed(gradients)


class Held:
    """For one map: only the free points move, and as a body they neither shift nor turn.

    Stress is blind to those motions, and to growth, so a held point would just tow the map. A few
    free points among many held ones are no body, and go where they like.
    """

    def __init__(self, points: Floats, free: Bools, keep_size: bool) -> None:
        self.points = points
        """Where the held points are; the free ones' columns are not read."""
        self._free = np.flatnonzero(free)
        body = points[:, self._free]
        self._centre = body.sum(axis=1, keepdims=True) / max(1, len(self._free))
        body = body - self._centre
        self._size = float(np.linalg.norm(body))
        self._is_body = self._size > 0 and 4 * len(self._free) >= len(free)
        self._keep_size = keep_size
        spreads, self._axes = np.linalg.eigh(body @ body.T)
        self._body = self._axes.T @ body
        self._inertia = spreads[:, None] + spreads
        self._inertia[self._inertia <= 1e-12 * spreads.sum()] = np.inf

    def _unturned(self, body: Floats) -> Floats:
        own = self._axes.T @ (body - body.mean(axis=1, keepdims=True))
        moment = own @ self._body.T
        return self._axes @ (own - ((moment - moment.T) / self._inertia) @ self._body)

    def allowed(self, maps: Floats) -> Floats:
        body = maps[0].take(self._free, axis=1)
        if self._is_body:
            body = self._unturned(body)
            if self._keep_size:
                body *= self._size / np.linalg.norm(body)
            body += self._centre
        points = self.points.copy()
        points[:, self._free] = body
        return points[None]

    def along(self, maps: Floats, gradients: Floats) -> Floats:
        own = gradients[0].take(self._free, axis=1)
        if self._is_body:
            if self._keep_size:
                body = self._unturned(maps[0].take(self._free, axis=1))
                squares = np.vdot(body, body)
                own = (own - np.vdot(own, body) / squares * body) * (self._size / squares**0.5)
            own = self._unturned(own)
        kept = np.zeros(gradients.shape)
        kept[0][:, self._free] = own
        return kept
