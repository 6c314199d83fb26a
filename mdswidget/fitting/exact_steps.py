"""The monotone regression of a finished map, in float64 and with no array as long as the pairs.

Violators may be pooled in any order: here within each chunk of the ranking, and then across them.
"""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pieces
from mdswidget.compute import run_all
from mdswidget.fitting.curve import Steps
from mdswidget.fitting.monotone import pool
from mdswidget.geometry.pairs import WeightedPairs
from mdswidget.geometry.ranking import listed_distances

# A longer run of ties is counted into cells of distance instead of sorted. Only the cell at each
# end of its riser is then in doubt, which moves raw stress by about 1e-14 of the map's Σd².
_LONGEST_SORTED, _CELLS = 150_000, 65_536
# A near-perfect fit has a step for every pair. Beyond this many, neighbours are kept in bundles.
_MOST_STEPS, _BUNDLE = 5_000_000, 64


class Blocks(NamedTuple):
    sums: Floats
    masses: Floats
    firsts: Floats
    lasts: Floats
    """The least and greatest dissimilarity in each."""
    slack: Floats
    """Raw stress that a block will have only if it is pooled with another."""
    totals: Floats
    """The raw stress so far, and Σwd²."""


def _pooled(sums: Floats, masses: Floats) -> tuple[Floats, Floats, Ints]:
    sums, masses, stops = sums.copy(), masses.copy(), np.empty(len(sums), np.int64)
    count = pool(sums, masses, stops)
    return sums[:count].copy(), masses[:count].copy(), stops[:count]


def _order_ties(distances: Floats, tied: Bools) -> Ints:
    """The permutation that sorts each run of ties by distance."""
    runs, order = np.cumsum(~tied), np.argsort(distances)
    # A stable sort of 16-bit keys is a radix sort.
    return order[np.argsort(runs.astype(np.min_scalar_type(runs[-1]))[order], kind="stable")]


def _measured(pairs: WeightedPairs, points: Floats, ends: Ints) -> tuple[Floats, Floats]:
    weights = pairs.weights
    w = np.ones(len(ends)) if weights is None else pairs.ranking.look_up(weights, ends)
    return listed_distances(points, ends), w


def _pool_chunk(pairs: WeightedPairs, points: Floats, chunk: slice, primary: bool) -> Blocks:
    ends, tied = pairs.ranking.ends[chunk], pairs.ranking.tied[chunk]
    d, w = _measured(pairs, points, ends)
    if primary and tied.any():
        order = _order_ties(d, tied)
        d, w = d[order], w[order]
    weighted = w * d
    if primary:
        sums, masses, stops = _pooled(weighted, w)
    else:
        runs = np.flatnonzero(~tied)
        sums, masses, stops = _pooled(np.add.reduceat(weighted, runs), np.add.reduceat(w, runs))
        stops = np.append(runs, len(d))[stops]
    sizes = np.diff(stops, prepend=0)
    residuals = d - np.repeat(sums / masses, sizes)
    firsts = pairs.ranking.look_up(pairs.values, ends[stops - sizes])
    lasts = pairs.ranking.look_up(pairs.values, ends[stops - 1])
    totals = np.array([(w * residuals) @ residuals, weighted @ d])
    blocks = Blocks(sums, masses, firsts, lasts, np.zeros(len(sums)), totals)
    return _bundled(blocks) if pairs.count > _MOST_STEPS and len(sums) > 64 * _BUNDLE else blocks


def _bundled(blocks: Blocks) -> Blocks:
    """All but the outermost blocks, which other chunks may pool with, taken several as one."""
    count, edge = len(blocks.sums), 4 * _BUNDLE
    begins = np.r_[:edge, edge : count - edge : _BUNDLE, count - edge : count]
    sums, masses = np.add.reduceat(blocks.sums, begins), np.add.reduceat(blocks.masses, begins)
    sizes = np.diff(begins, append=count)
    gaps = blocks.sums / blocks.masses - np.repeat(sums / masses, sizes)
    slack = np.add.reduceat(blocks.masses * gaps**2, begins)
    lasts = blocks.lasts[begins + sizes - 1]
    return Blocks(sums, masses, blocks.firsts[begins], lasts, slack, blocks.totals)


def _tally_ties(pairs: WeightedPairs, points: Floats, chunk: slice, primary: bool) -> Blocks:
    ends = pairs.ranking.ends[chunk]
    width = np.linalg.norm(np.ptp(points, axis=1)) / (_CELLS - 2) or 1.0
    moments = np.zeros((3, _CELLS))
    for part in pieces(len(ends), 4 * _CELLS):
        d, w = _measured(pairs, points, ends[part])
        cells = (d / width).astype(np.intp)
        d -= cells * width
        moments += [np.bincount(cells, weights, _CELLS) for weights in (w, w * d, w * d * d)]
    filled = np.flatnonzero(moments[0])
    masses, above, squares = moments[:, filled]
    means, slack = filled * width + above / masses, np.maximum(squares - above**2 / masses, 0)
    totals = np.array([0.0, masses @ means**2 + slack.sum()])
    sums = masses * means
    if not primary:
        totals[0] = slack.sum() + masses @ (means - sums.sum() / masses.sum()) ** 2
        sums, masses, slack = sums.sum(keepdims=True), masses.sum(keepdims=True), np.zeros(1)
    values = np.repeat(pairs.ranking.look_up(pairs.values, ends[:1]), len(sums))
    return Blocks(sums, masses, values, values, slack, totals)


def fit_steps(
    pairs: WeightedPairs, points: Floats, unit: float, primary: bool
) -> tuple[float, float, float, float, Steps]:
    """Raw stress, Σw, Σwd and Σwd² of a map in multiples of `unit`, and its steps."""

    def over(chunk: slice) -> Blocks:
        tied = pairs.ranking.tied[chunk]
        one_long_run = len(tied) > _LONGEST_SORTED and tied[1:].all()
        return (_tally_ties if one_long_run else _pool_chunk)(pairs, points, chunk, primary)

    blocks = Blocks(*map(np.concatenate, zip(*run_all(over, pairs.ranking.chunks), strict=True)))
    within, squares = blocks.totals.reshape(-1, 2).sum(axis=0).tolist()
    sums, masses, stops = _pooled(blocks.sums, blocks.masses)
    levels, sizes = sums / masses, np.diff(stops, prepend=0)
    between = blocks.masses @ (blocks.sums / blocks.masses - np.repeat(levels, sizes)) ** 2
    raw = within + between + blocks.slack @ np.repeat(sizes > 1, sizes)
    curve = Steps(blocks.firsts[stops - sizes], blocks.lasts[stops - 1], levels * unit)
    return float(raw), float(masses.sum()), float(sums.sum()), squares, curve
