"""Maps to start from, and how many of them a problem can afford.

Random numbers go to objects by their `places`, so the order of the rows has no say in the map.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.fitting.classical import principal_components, rough_classical
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.subset import FittedSubset
from mdswidget.geometry.eigen import fixed_noise
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.tasks import Work

# Random starts by number of objects, interpolated on a log scale. The hardest of the reference
# sets gives its best minimum to one start in twenty, hence so many where they are cheap.
_OBJECTS = (35, 100, 300, 1000, 2000, 4000, 6000)
_LINEAR_STARTS = (128, 64, 32, 12, 5, 2, 0)
_ORDINAL_STARTS = (64, 40, 20, 6, 3, 1, 0)


def default_random_starts(n: int, k: int, model: str) -> int:
    table = _ORDINAL_STARTS if model == "ordinal" else _LINEAR_STARTS
    count = float(np.interp(np.log(n), np.log(_OBJECTS), table))
    # More dimensions first bring more minima, and then room to pass them by.
    return round(count * (1.5 if k in (3, 4) else min(1.0, 4 / k)))


def sized(maps: Floats) -> Floats:
    """Centred, with a root mean square distance of one half, which suits every objective."""
    maps = np.subtract(maps, maps.sum(axis=-1, keepdims=True) / maps.shape[-1], order="C")
    maps /= power_of_two_above(np.abs(maps).max(initial=0))
    size = np.sqrt(8 * (maps * maps).sum(axis=(-2, -1), keepdims=True) / maps.shape[-1])
    return maps / np.where(size > 0, size, 1)


def random_maps(random: np.random.Generator, count: int, k: int, places: Ints) -> Floats:
    return sized(random.standard_normal((count, k, len(places))).take(places, axis=2))


def loosened(points: Floats, subset: FittedSubset) -> Floats:
    """With a little noise: no gradient leads out of a flat axis or parts coincident points."""
    noise = fixed_noise(*points.shape).take(subset.places, axis=1)
    short = power_of_two_above(subset.direct.short) / 2
    flat = np.abs(points).max(axis=1, keepdims=True) < 1e-5 * short
    return points + noise * np.where(flat, 0.1 * short, 1e-4 * short)


def kicked(random: np.random.Generator, parents: Floats, count: int, places: Ints) -> Floats:
    """Copies of the parents with a few points each thrown somewhere else."""
    k, n = parents.shape[1:]
    thrown = (random.random((count, 1, n)) < 2 / n).take(places, axis=2)
    elsewhere = 1.2 * random_maps(random, count, k, places)
    return np.where(thrown, elsewhere, sized(parents)[np.arange(count) % len(parents)])


def given_start(problem: Problem, coordinates: Floats) -> Floats:
    """A map of all the objects, in any dimension, as a start for this problem."""
    own = coordinates[problem.rows]
    if own.shape[1] > problem.k:
        own = principal_components(own, problem.k)[0]
    return sized(np.pad(own.T, [(0, problem.k - own.shape[1]), (0, 0)]))


def first_start(problem: Problem) -> Work[Floats]:
    """The classical map, in multiples of the pairs' unit, unless `init` asks for another."""
    subset, init = problem.subset, problem.init
    if isinstance(init, np.ndarray):
        return given_start(problem, init)
    if init == "random":
        random = np.random.default_rng([problem.settings.random_state, 1])
        return random_maps(random, 1, problem.k, subset.places)[0]
    if problem.by_components:
        coordinates = principal_components(subset.dataset.features, problem.k)[0]
        points = np.ascontiguousarray(coordinates.T) / subset.direct.unit
    else:
        filled = yield from subset.filling()
        points = rough_classical(filled, problem.k, subset.places)
        points *= filled.unit / subset.direct.unit
    # Signs that no order of the rows can change.
    return points * np.copysign(1.0, points[:, subset.places.argmax(), None])
