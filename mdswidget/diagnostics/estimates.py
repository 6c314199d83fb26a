"""Figures from samples, for maps with too many pairs to go through, and their errors.

An error here is a margin of three standard errors.
"""

from dataclasses import dataclass

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_members
from mdswidget.compute import run_all
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import Score, normalised
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above, row_batches

STANDARD_ERRORS = 3
SAMPLED_OBJECTS = 3_000
# An object is extreme if its squared distances are this many times the mean.
_EXTREME, _MOST_EXTREME = 10, 1_000
_PARTNERS = 4
_SAMPLED_PAIRS = 200_000


@dataclass(frozen=True, eq=False)
class ScoredSample:
    rows: Ints
    pairs: WeightedPairs
    stands_for: Floats
    """How many objects each of `rows` represents."""


def sample_pairs(problem: Problem, rows: Ints, stands_for: Floats | None = None) -> WeightedPairs:
    """The pairs of some objects, as the method scores them."""
    sample = problem.dataset.subset(rows)
    weights = sample.weights
    if stands_for is not None:
        shares = stands_for / stands_for.max()
        products = np.concatenate([share * shares[i + 1 :] for i, share in enumerate(shares)])
        weights = products if weights is None else products * weights
    pairs = WeightedPairs(sample.n, sample.dissimilarities, weights, sample.complete)
    if problem.method.reciprocal_weights:
        return pairs.weighted_by_reciprocal()
    return pairs.plus(problem.added_constant)


def _relative_squares(lengths: Floats) -> Floats:
    """Each row's sum of squares, as a multiple of the mean."""
    lengths = np.nan_to_num(lengths)
    squares = ((lengths / power_of_two_above(np.abs(lengths).max())) ** 2).sum(axis=1)
    return squares / (squares.mean() or 1)


def with_extremes(problem: Problem, coordinates: Floats) -> ScoredSample | None:
    """A sample with every object that lies far out, in the data or on the map; None if none does.

    Those few hold much of the stress, so a plain sample would turn on which of them it caught.
    """
    shuffled = np.asarray(problem.subset.shuffled)
    if len(shuffled) <= SAMPLED_OBJECTS:
        return None
    partners = shuffled[-_PARTNERS:]
    blocks = run_all(
        lambda batch: problem.dataset.between(shuffled[batch], partners),
        row_batches(len(shuffled), 50),
    )
    sizes = np.maximum(
        # The middle value, in case a partner is itself extreme.
        _relative_squares(np.sort(np.concatenate(blocks), axis=1)[:, 1:2]),
        _relative_squares((coordinates - coordinates.mean(axis=0))[shuffled]),
    )
    extreme = np.flatnonzero(sizes > _EXTREME)
    if not len(extreme):
        return None
    extreme = extreme[np.argsort(-sizes[extreme], kind="stable")[:_MOST_EXTREME]]
    ordinary = np.delete(shuffled, extreme)
    drawn = ordinary[len(extreme) - SAMPLED_OBJECTS :]
    rows = np.union1d(drawn, shuffled[extreme])
    stands_for = np.where(np.isin(rows, drawn), len(ordinary) / len(drawn), 1.0)
    return ScoredSample(rows, sample_pairs(problem, rows, stands_for), stands_for)


def stress_error(sample: ScoredSample, coordinates: Floats, score: Score) -> float:
    """From how much each sampled object alone changes the squared stress (a linear jackknife)."""
    pairs, (points, unit) = sample.pairs, normalised(coordinates[sample.rows])

    def over(block: tuple[int, int, slice]) -> tuple[Floats, float]:
        first, last, part = block
        d = pairs.distances(points, first, last)
        residuals = d - score.curve.disparities(pairs.values[part], d * unit) / unit
        weights = 1.0 if pairs.weights is None else pairs.weights[part]
        changes = weights * (residuals**2 - (score.stress * d) ** 2)
        return pairs.sum_by_object(changes, first, last), float((weights * d) @ d)

    changes, squares = zip(*run_all(over, list(pairs.small_blocks())), strict=True)
    influence = np.sum(changes, axis=0) / (sum(squares) or 1)
    drawn, unseen = sample.stands_for > 1, 1 - 1 / sample.stands_for.max()
    variance = drawn.sum() * influence[drawn].var() * unseen if drawn.any() else 0.0
    margin = STANDARD_ERRORS * np.sqrt(variance)
    return float(score.stress - np.sqrt(max(0.0, score.stress**2 - margin)))


def _ranks(values: Floats) -> Floats:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[places] - len(values) / 2


def sampled_spearman(pairs: WeightedPairs, coordinates: Floats) -> tuple[float, float]:
    """The rank correlation over a sample of the observed pairs, and its error."""
    at = np.sort(np.random.default_rng(0).integers(pairs.count, size=_SAMPLED_PAIRS))
    at = at if pairs.weights is None else at[pairs.weights[at] > 0]
    (points, _), (first, second) = normalised(coordinates), pair_members(pairs.n, at)
    x = _ranks(pairs.values[at])
    y = _ranks(np.sum([(axis[first] - axis[second]) ** 2 for axis in points], axis=0))
    if not x.any() or not y.any():
        return np.nan, np.nan
    value = float(x @ y / np.sqrt((x @ x) * (y @ y)))
    # Bonett and Wright's standard error.
    return value, STANDARD_ERRORS * (1 - value**2) * np.sqrt((1 + value**2 / 2) / len(at))
