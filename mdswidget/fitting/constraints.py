"""Moves that a descent may not make: held points stay, and identical objects stay together.

While points are held, the free ones as a body neither shift, turn nor grow. Stress is blind to
those motions, so a held point would just tow the map. A few free points among many held ones are
no body, and go where they like.
"""

from typing import NamedTuple, Self

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import lanes, subroutine
from mdswidget.fitting.vectors import MAP, MAP_GRADIENT, combine
from mdswidget.geometry.pairs import WeightedPairs

# Rows of `Constraints.vectors`. The forbidden motions follow, orthonormal.
_FREE, _CENTRE, _BODY, _WORK, _MOTIONS = range(5)
# Entries of `Constraints.figures`.
_MOTION_COUNT, _SIZE, _STRETCH = range(3)
_MOST_STEADIED_AXES = 10


class Constraints(NamedTuple):
    k: int
    n: int
    width: int
    keeps_size: bool
    originals: Ints
    """For each object, the first that is identical to it. Empty when all differ."""
    leaders: Ints
    """For each object, the one that it moves with."""
    followers: Floats
    """How many objects each leads, itself included."""
    vectors: Floats
    figures: Floats

    @classmethod
    def of(
        cls, k: int, n: int, width: int, originals: Ints | None, keeps_size: bool = True
    ) -> Self:
        """With nothing held. Identical objects left alone would part, to exploit ties."""
        axes = min(k, _MOST_STEADIED_AXES)
        vectors = np.zeros((_MOTIONS + axes * (axes + 1) // 2, max(k, 2) * width))
        vectors[_FREE] = 1
        twins = np.zeros(0, np.int32) if originals is None else originals.astype(np.int32)
        followers = np.bincount(twins, minlength=len(twins)).astype(float)
        return cls(k, n, width, keeps_size, twins, twins.copy(), followers, vectors, np.zeros(3))

    def with_own_scratch(self) -> Self:
        return self._replace(vectors=self.vectors.copy(), figures=self.figures.copy())

    @subroutine
    def is_free(self, i: int) -> bool:
        return bool(self.vectors[_FREE, i] > 0)

    @subroutine
    def hold(self, maps: Floats, free: Bools) -> None:
        """Let only the free points of the first map move."""
        k, n, width, vectors = self.k, self.n, self.width, self.vectors
        self._join(maps, free)
        count = 0
        for i in range(n):
            count += free[i]
        for axis in range(k):
            centre = 0.0
            for i in range(n):
                centre += maps[0, axis * width + i] * free[i] / (count + (count == 0))
            for i in range(n):
                at = axis * width + i
                vectors[_FREE, at], vectors[_CENTRE, at] = free[i], free[i] * centre
                vectors[_BODY, at] = free[i] * (maps[0, at] - centre)
        squares = combine(vectors, _BODY, _BODY, 0.0, _BODY, _BODY)
        self.figures[_SIZE], self.figures[_MOTION_COUNT] = squares**0.5, 0
        if squares == 0 or count == n or 4 * count < n:
            return
        for first in range(k if k < _MOST_STEADIED_AXES else _MOST_STEADIED_AXES):
            # A shift along this axis, and its turns towards those before it.
            for second in range(first, -1, -1):
                row = _MOTIONS + int(self.figures[_MOTION_COUNT])
                combine(vectors, row, _FREE, -1.0, _FREE, _FREE)
                for i in range(n):
                    a, b = first * width + i, second * width + i
                    vectors[row, a] = vectors[_BODY, b]
                    vectors[row, b] = free[i] * squares**0.5 if a == b else -vectors[_BODY, a]
                left = self._steady(row)
                if left > 1e-12 * squares:
                    for at in range(k * width):
                        vectors[row, at] /= left**0.5
                    self.figures[_MOTION_COUNT] += 1

    @subroutine
    def _join(self, maps: Floats, free: Bools) -> None:
        """Identical objects move as one if both are free and they are together now."""
        for i in range(len(self.originals)):
            other = self.originals[i]
            joined = free[i] and free[other]
            for at in range(0, self.k * self.width, self.width):
                joined = joined and abs(maps[0, at + i] - maps[0, at + other]) <= 1e-9
            self.leaders[i], self.followers[i] = other if joined else i, 0
            self.followers[self.leaders[i]] += 1

    @subroutine
    def _steady(self, row: int) -> float:
        """Take the forbidden motions out of a row, and return its sum of squares."""
        factor, motion = 0.0, row
        for following in range(_MOTIONS, _MOTIONS + int(self.figures[_MOTION_COUNT])):
            factor = -combine(self.vectors, row, row, factor, motion, following)
            motion = following
        return combine(self.vectors, row, row, factor, motion, row)

    @subroutine
    def _average(self, vectors: Floats, row: int) -> None:
        for at in range(0, self.k * self.width, self.width):
            for i in range(len(self.leaders)):
                if self.leaders[i] != i:
                    vectors[row, at + self.leaders[i]] += vectors[row, at + i]
            for i in range(len(self.leaders)):
                leader = self.leaders[i]
                share = 1 / self.followers[i] if leader == i else 1.0
                vectors[row, at + i] = vectors[row, at + leader] * share

    @subroutine
    def restrict_map(self, vectors: Floats) -> None:
        """Replace the map with the allowed one that it stands for."""
        own, size = self.vectors, self.k * self.width
        if self.figures[_MOTION_COUNT]:
            for at in range(size):
                own[_BODY, at] = own[_FREE, at] * vectors[MAP, at] - own[_CENTRE, at]
            length = self._steady(_BODY) ** 0.5
            stretch = self.figures[_SIZE] / length if self.keeps_size else 1.0
            self.figures[_STRETCH] = stretch
            for at in range(size):
                if own[_FREE, at]:
                    vectors[MAP, at] = own[_CENTRE, at] + stretch * own[_BODY, at]
        self._average(vectors, MAP)

    @subroutine
    def restrict_gradient(self, vectors: Floats) -> None:
        """From the gradient at the allowed map to that at the map which stood for it."""
        own, size, stretch = self.vectors, self.k * self.width, 1.0
        self._average(vectors, MAP_GRADIENT)
        for at in range(size):
            own[_WORK, at] = own[_FREE, at] * vectors[MAP_GRADIENT, at]
        if self.figures[_MOTION_COUNT] and self.keeps_size:
            stretch = self.figures[_STRETCH]
            growth = combine(own, _WORK, _WORK, 0.0, _WORK, _BODY)
            combine(own, _WORK, _WORK, -growth * (stretch / self.figures[_SIZE]) ** 2, _BODY, _BODY)
        self._steady(_WORK)
        for at in range(size):
            vectors[MAP_GRADIENT, at] = stretch * own[_WORK, at]


def twins_of(pairs: WeightedPairs, k: int) -> Constraints | None:
    """For a fit: keeps identical objects together, if there are any."""
    if pairs.originals is None:
        return None
    return Constraints.of(k, pairs.n, lanes.padded(pairs.n), pairs.originals)
