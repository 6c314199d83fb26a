"""Trustworthiness and continuity (Venna and Kaski): whether neighbours stay neighbours.

Both go by the direct dissimilarities, under every method.
"""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel
from mdswidget.diagnostics.estimates import SAMPLED_OBJECTS, STANDARD_ERRORS
from mdswidget.fitting import Problem
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.neighbours import least_entries
from mdswidget.geometry.pairs import power_of_two_above, row_batches
from mdswidget.tasks import Work, in_waves

NEIGHBOURS = 5
MOST_RANKED_OBJECTS = 65_535
"""The trustworthiness of a map of more objects is the mean over a sample of this many."""
_BATCHES_A_SLICE = 4
# With landmarks, ranks in the data are estimated among this many objects.
_REFERENCES = 1_000
_MOST_PAIRS_FOR_CONTINUITY = 30_000_000


@exact_kernel
def _rank_scores(block: Floats, values: Floats, factor: float, scores: Floats) -> None:
    """Score how far each row's k `values` rank beyond k in its row of `block`, from 1 down to 0.

    An entry of `block` stands for `factor` objects. Ties take the best rank, and NaN is missing.
    """
    k = values.shape[1]
    for r in range(len(block)):
        row, known, excess, ranked = block[r], 0, 0.0, 0
        for j in range(len(row)):
            known += row[j] < np.inf
        for value in values[r]:
            nearer = 0
            for j in range(len(row)):
                nearer += row[j] < value
            excess += max(0.0, nearer * factor + 1 - k)
            ranked += value < np.inf
        worst = ranked * (2 * known * factor - 3 * k + 1) / 2
        scores[r] = max(0.0, 1 - excess / worst) if worst > 0 else 1.0


def _scores(block: Floats, values: Floats, factor: float = 1.0) -> Floats:
    scores = np.empty(len(block))
    _rank_scores(np.ascontiguousarray(block), np.ascontiguousarray(values), factor, scores)
    return scores


def mapped_rows(problem: Problem) -> Ints:
    """The objects that are not left out; with landmarks, in a random order."""
    return problem.rows if problem.subset.shuffled is None else problem.subset.shuffled


def _in_data(problem: Problem, own: Ints, among: slice = slice(None)) -> Floats:
    """Dissimilarities between positions in `mapped_rows`; NaN to itself and where unobserved."""
    rows = mapped_rows(problem)
    if problem.has_landmarks:
        block = problem.dataset.between(rows[own], rows[among])
    else:
        block = problem.subset.block(own)
    first = among.start or 0
    inside = np.flatnonzero(own >= first)
    block[inside, own[inside] - first] = np.nan
    return block


def _points(problem: Problem, coordinates: Floats) -> Floats:
    return coordinates[mapped_rows(problem)] / power_of_two_above(np.abs(coordinates).max())


def _tie_breakers(n: int) -> Ints:
    """Ties must not favour the order of the rows, which often follows the groups."""
    return np.random.default_rng(0).permutation(n)


def _nearest_on_map(points: Floats, own: Ints, k: int) -> Ints:
    from scipy.spatial import KDTree

    order = _tie_breakers(len(points))
    found = order[KDTree(points[order], balanced_tree=False).query(points[own], k + 1)[1]]
    # Among its own copies a point need not come first, or at all.
    itself_last = np.argsort(found == own[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :k], axis=1)


def _is_estimated(problem: Problem) -> bool:
    return problem.has_landmarks and len(mapped_rows(problem)) > SAMPLED_OBJECTS


def error_of(problem: Problem, values: Floats) -> float | None:
    """The margin of the mean of these objects' trustworthiness; None if it is exact."""
    if not _is_estimated(problem):
        return None
    unseen = 1 - len(values) / len(mapped_rows(problem))
    variance = (1 - values.mean()) ** 2 / _REFERENCES + unseen * values.var() / len(values)
    return STANDARD_ERRORS * float(np.sqrt(variance))


def trustworthiness(
    problem: Problem, coordinates: Floats, k: int = NEIGHBOURS, most: int | None = None
) -> Work[Floats]:
    """The trustworthiness of each of `mapped_rows`, or of the last `most` of them."""
    rows = mapped_rows(problem)
    own = np.arange(len(rows))[-(most or 0) :]
    if (k := min(k, (len(rows) - 1) // 2)) < 1:
        return np.ones(len(own))
    neighbours = _nearest_on_map(_points(problem, coordinates), own, k)
    among = slice(len(rows) - _REFERENCES if _is_estimated(problem) else 0, None)

    def over(batch: slice) -> Floats:
        block, near = _in_data(problem, own[batch], among), neighbours[batch]
        if not among.start:
            return _scores(block, np.take_along_axis(block, near, axis=1))
        values = problem.dataset.paired(np.repeat(rows[own[batch]], k), rows[near.ravel()])
        return _scores(block, values.reshape(near.shape), len(rows) / _REFERENCES)

    batches = row_batches(len(own), len(rows[among]))
    parts = yield from in_waves(over, batches, _BATCHES_A_SLICE, "Ranking neighbours")
    return np.concatenate(parts)


def continuity(problem: Problem, coordinates: Floats, k: int = NEIGHBOURS) -> Work[float]:
    """It is 1 when every object's k nearest in the data are its k nearest on the map."""
    from scipy.spatial.distance import cdist

    points = _points(problem, coordinates)
    n, places = len(points), _tie_breakers(len(points))
    if (k := min(k, (n - 1) // 2)) < 1:
        return 1.0
    own = np.arange(n)[-max(100, _MOST_PAIRS_FOR_CONTINUITY // n) * problem.has_landmarks :]

    def over(batch: slice) -> Floats:
        given = _in_data(problem, own[batch])
        mapped = cdist(points[own[batch]], points, "sqeuclidean")
        mapped[np.isnan(given)] = np.nan
        near, lengths = least_entries(given, places, k)
        values = np.take_along_axis(mapped, near, axis=1)
        return _scores(mapped, np.where(lengths < np.inf, values, np.nan))

    batches = row_batches(len(own), n)
    parts = yield from in_waves(over, batches, _BATCHES_A_SLICE, "Ranking neighbours")
    return float(np.concatenate(parts).mean())


class Neighbours(NamedTuple):
    """Row numbers, nearest first."""

    kept: Ints
    """Among the nearest both in the data and on the map."""
    false: Ints
    """Among the nearest on the map only."""
    missed: Ints
    """Among the nearest in the data only."""


def neighbours_of(
    problem: Problem, coordinates: Floats, point: int, k: int = NEIGHBOURS
) -> Neighbours:
    """One object's k nearest in the data, against its k nearest on the map."""
    rows = mapped_rows(problem)
    if len(own := np.flatnonzero(rows == point)):
        given = _in_data(problem, own)
    else:
        given = problem.dataset.between([point], rows)
    unit, places = power_of_two_above(np.abs(coordinates).max()), _tie_breakers(len(rows))
    mapped = distances_between(coordinates[[point]] / unit, coordinates[rows] / unit)
    mapped[np.isnan(given)] = np.nan
    k = min(k, int(np.count_nonzero(~np.isnan(given))))
    true, shown = (least_entries(block, places, max(k, 1))[0][0, :k] for block in (given, mapped))
    # One that ties with the last of the true neighbours is as true as it is.
    near = given[0, shown] <= given[0, true].max(initial=0)
    missed = true[~np.isin(true, shown)][: np.count_nonzero(~near)]
    return Neighbours(rows[shown[near]], rows[shown[~near]], rows[missed])
