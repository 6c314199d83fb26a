"""The distinct local minima that the starts of a fit came to."""

from dataclasses import dataclass

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import serial_blas
from mdswidget.fitting import Problem
from mdswidget.fitting.least_stress import finished
from mdswidget.fitting.placement import with_the_rest
from mdswidget.geometry.alignment import align, disparity
from mdswidget.tasks import Work, finish

# Maps whose Procrustes disparity is below this are one minimum. Among many objects a few always
# sit in other hollows, so there it is the arrangement as a whole that counts.
_SAME_AMONG_FEW, _SAME_AMONG_MANY = 1e-3, 2e-2
_FEW = 60
SAME_STRESS = 1e-3
"""Starts whose stress is within this share of the best have found the best value."""


@dataclass(eq=False)
class Minimum:
    coordinates: Floats
    """Of `problem.rows`."""
    found: int


@dataclass(frozen=True, eq=False)
class LocalMinima:
    problem: Problem
    minima: list[Minimum]
    """Best first. The fitted map is among them, even if no start came to it without refining."""
    successes: int
    """How many starts came to the least stress."""

    @serial_blas()
    def laid_on(self, target: Floats) -> list[tuple[Floats, int]]:
        """Each minimum as a map of all the objects, aligned, and how many starts found it."""
        return [
            (align(finish(with_the_rest(self.problem, minimum.coordinates)), target), minimum.found)
            for minimum in self.minima
        ]


def distinct_minima(problem: Problem, local_minima: Floats, fitted: Floats) -> Work[LocalMinima]:
    """Finish every start, which the fit itself does only for the most promising."""
    maps, ratios = yield from finished(problem, local_minima, fitted)
    entries = [
        (1 - 5e-5, fitted[problem.rows], 0),
        *zip(ratios, maps, [1] * len(maps), strict=True),
    ]
    same = _SAME_AMONG_FEW if len(problem.rows) <= _FEW else _SAME_AMONG_MANY
    minima: list[Minimum] = []
    for _, coordinates, count in sorted(entries, key=lambda entry: entry[0]):
        known = next((m for m in minima if disparity(m.coordinates, coordinates) < same), None)
        if known is None:
            minima.append(Minimum(coordinates, count))
        else:
            known.found += count
    return LocalMinima(problem, minima, int(np.count_nonzero(ratios <= 1 + SAME_STRESS)))


def changed_sides(before: Floats, after: Floats) -> Ints:
    """The points that lie elsewhere on the second of two maps, the farthest first.

    They moved a quarter of the map's radius or, if few go that far, half as far as any.
    """
    moves = np.linalg.norm(align(after, before) - before, axis=1)
    radius = np.linalg.norm(before.std(axis=0))
    least = np.clip(moves.max() / 2, 0.02 * radius, 0.25 * radius)
    return np.argsort(-moves)[: np.count_nonzero(moves > least)]
