"""The ways in which a low stress can fail to describe its map.

These run after every drag, so each looks first at something that is linear in the objects.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.diagnostics.sums_of_squares import pairs_among
from mdswidget.errors import name_some
from mdswidget.fitting import Problem, scores
from mdswidget.geometry.pairs import WeightedPairs

DEGENERATE, UNRELIABLE = "degenerate", "unreliable"
# Above this stress Kruskal's words give no praise, and below the other they give the most.
_FAIR, _EXCELLENT = 0.1, 0.025
# An outlier is this many times as far from the middle of the map as the median object.
_FAR = 5
_MOST_RESCORED, _MOST_INSPECTED = 1_000, 200


class Doubt(NamedTuple):
    verdict: str
    note: str


def doubts_about(
    problem: Problem, coordinates: Floats, rows: Ints, pairs: WeightedPairs, stress: float
) -> list[Doubt]:
    """The gravest first. `stress` is that of the `pairs` among `rows`."""
    if _all_equal(problem):
        note = (
            "All the dissimilarities are equal, so the picture is arbitrary: any object could "
            "change places with any other. Check the data, or choose another metric."
        )
        return [Doubt(DEGENERATE, note)]
    if stress > _FAIR:
        return []
    points = scores.normalised(coordinates[rows])[0].T
    return [
        *_degeneracy(problem, points, pairs, stress),
        *_outliers(problem, points, rows, pairs, stress),
        *_too_few_pairs(pairs, points.shape[1]),
    ]


def _all_equal(problem: Problem) -> bool:
    pairs = problem.pairs if problem.method.uses_graph else problem.subset.direct
    least, most = pairs.extent
    if pairs.weights is not None:
        least = pairs.values.min(where=pairs.weights > 0, initial=most)
    return least >= most * (1 - 1e-12) and pairs.n > min(3, problem.k + 1)


def _spaced(places: Ints, most: int) -> Ints:
    """At most this many, in order, and at no regular step that the data's groups might share."""
    if len(places) <= most:
        return places
    return np.sort(np.random.default_rng(0).choice(places, most, replace=False))


def _among(pairs: WeightedPairs, places: Ints) -> WeightedPairs:
    weights = pairs.weights
    if weights is not None:
        weights = pairs_among(weights, pairs.n, places)
    return WeightedPairs(len(places), pairs_among(pairs.values, pairs.n, places), weights)


def _outliers(
    problem: Problem, points: Floats, rows: Ints, pairs: WeightedPairs, stress: float
) -> Iterator[Doubt]:
    """Stress is relative to the squared distances, and a far object holds nearly all of those."""
    middle = len(points) // 2
    squares = ((points - np.sort(points, axis=0)[middle]) ** 2).sum(axis=1)
    is_far = squares > _FAR**2 * np.sort(squares)[middle]
    if (
        not 0 < np.count_nonzero(is_far) <= len(points) / 4
        or squares[is_far].sum() < squares.sum() / 2
    ):
        return
    rest = _spaced(np.flatnonzero(~is_far), _MOST_RESCORED)
    own = _among(pairs, rest)
    if not own.observed or not own.extent[1]:
        return
    their = scores.score(own, points[rest], problem.method.model, problem.settings.ties).stress
    if their > max(2 * stress, _EXCELLENT):
        far = np.argsort(-squares, kind="stable")[: np.count_nonzero(is_far)]
        names = name_some([repr(problem.dataset.labels[row]) for row in rows[far]], 3)
        yield Doubt(
            UNRELIABLE,
            f"The stress is low only because {'the outlier' if len(far) == 1 else 'the outliers'} "
            f"{names} {'lies' if len(far) == 1 else 'lie'} far from the rest, whose own stress is "
            f"{'about ' * (len(rest) < len(points) - len(far) or problem.has_landmarks)}"
            f"{their:.0%}. Check for a slip in the data, transform them with `scale`, or map the "
            "rest alone.",
        )


def _crowding(values: Floats) -> float:
    """The largest share of the values in any window as wide as 3% of their root mean square."""
    values = np.sort(values)
    ends = np.searchsorted(values, values + 0.03 * np.sqrt(np.mean(values**2)), "right")
    return float((ends - np.arange(len(values))).max() / len(values))


def _is_split(given: Floats, mapped: Floats, first: Ints, second: Ints) -> bool:
    """Whether two groups are farther apart everywhere than either is wide, and the map shows it.

    Their sizes are then free, unless the map has kept them in proportion anyway.
    """
    square = np.full((second.max() + 1,) * 2, np.nan)
    square[first, second] = square[second, first] = given
    np.fill_diagonal(square, 0)
    side = square[first[given.argmax()]] < square[second[given.argmax()]]
    across = side[first] != side[second]
    if across.all() or not across.any() or not 0 < given[~across].max() < given[across].min():
        return False
    within, between = (mapped[some].sum() / given[some].sum() for some in (~across, across))
    return min(side.sum(), (~side).sum()) == 1 or within < between / 2


def _degeneracy(
    problem: Problem, points: Floats, pairs: WeightedPairs, stress: float
) -> Iterator[Doubt]:
    """A model with a free curve can make it flat, and then fits by heaping the objects up."""
    if problem.method.model == "ratio" or pairs.n < 4:
        return
    places = _spaced(np.arange(pairs.n), _MOST_INSPECTED)
    own = _among(pairs, places)
    seen = slice(None) if own.weights is None else own.weights > 0
    first, second = (places[end[seen]] for end in np.triu_indices(own.n, 1))
    given, mapped = (
        own.values[seen] / pairs.unit,
        np.linalg.norm(points[first] - points[second], axis=1),
    )
    if not given.any():
        return
    remedy = 'Use method="metric"'
    split = problem.method.uses_ranks and stress <= 0.02
    if split and _is_split(given, mapped, *np.searchsorted(places, [first, second])):
        cause = (
            "the objects fall into groups that are farther from each other than any two within a "
            "group, so the order of the pairs can be kept by shrinking each group to a dot"
        )
        remedy += ", or map each group, less any outlier, on its own"
    elif _is_flat(given, mapped, stress):
        cause = (
            "pairs with different dissimilarities have all been given the same few distances, "
            "which costs nothing under this model"
        )
    else:
        return
    yield Doubt(DEGENERATE, f"The low stress is degenerate, not a good fit: {cause}. {remedy}.")


def _is_flat(given: Floats, mapped: Floats, stress: float) -> bool:
    """Whether far more pairs share one distance on the map, or have none, than in the data."""
    if len(given) >= 15 and _crowding(mapped) > _crowding(given) + 0.35:
        return True
    heaped = (mapped < 0.05 * mapped.max()) & (given > 0.1 * given.max())
    return bool(stress <= 0.02 and heaped.mean() > 0.12)


def _too_few_pairs(pairs: WeightedPairs, k: int) -> Iterator[Doubt]:
    free = pairs.n * k - pair_count(k + 1)
    if pairs.observed < pairs.count and pairs.observed <= free:
        yield Doubt(
            UNRELIABLE,
            f"Only {pairs.observed:,} pairs are observed, and the map has {free:,} free "
            "coordinates, so almost any values would fit, in many ways. Supply more pairs, or use "
            "fewer dimensions.",
        )
