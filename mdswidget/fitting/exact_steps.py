"""The monotone regression of a finished map, in float64 and with no array as long as the pairs.

Violators may be pooled in any order: here within each chunk of the ranking, and then across them.
"""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints, pieces
from mdswidget.compute import kernel, run_all
from mdswidget.fitting.curve import Steps
from mdswidget.fitting.monotone import pool
from mdswidget.geometry.pairs import WeightedPairs
from mdswidget.geometry.ranking import Chunk, listed_distances
from mdswidget.geometry.sorting import sorted_by

# A long run of ties is counted into cells of distance instead of sorted. Only the cell at each end
# of its riser is then in doubt, which moves raw stress by under 1e-11 of the map's Σd².
_CELLS = 131_072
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
    """Uses up its arguments."""
    stops = np.arange(1, len(sums) + 1)
    count = pool(sums, masses, stops)
    return sums[:count].copy(), masses[:count].copy(), stops[:count]


def _pool_pairs(values: Floats, d: Floats, w: Floats | None, primary: bool) -> Blocks:
    order, values, d = sorted_by(values, d)
    masses = np.ones(len(d)) if w is None else (w := w[order]).astype(float)
    sums = masses * d
    squares = sums @ d
    if primary:
        sums, masses, stops = _pooled(sums, masses)
    else:
        runs = np.flatnonzero(np.diff(values, prepend=-1))
        sums, masses, stops = _pooled(np.add.reduceat(sums, runs), np.add.reduceat(masses, runs))
        stops = np.append(runs, len(d))[stops]
    begins = np.concatenate([[0], stops[:-1]])
    d -= (sums / masses).repeat(stops - begins)
    totals = np.array([d @ (d if w is None else w * d), squares])
    return Blocks(sums, masses, values[begins], values[stops - 1], np.zeros(len(sums)), totals)


def _pool_chunk(pairs: WeightedPairs, points: Floats, chunk: slice, primary: bool) -> Blocks:
    ends, look_up = pairs.ranking.ends[chunk], pairs.ranking.look_up
    w = None if pairs.weights is None else look_up(pairs.weights, ends)
    blocks = _pool_pairs(look_up(pairs.values, ends), listed_distances(points, ends), w, primary)
    many = pairs.count > _MOST_STEPS and len(blocks.sums) > 64 * _BUNDLE
    return _bundled(blocks) if many else blocks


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


@kernel
def _tally(distances: Floats, weights: Floats, width: float, moments: Floats) -> None:
    """Each cell's Σw, and the first two moments of its distances about its lower edge."""
    for p in range(len(distances)):
        cell, weight = np.uint64(distances[p] / width), weights[p] if len(weights) else 1.0
        above = distances[p] - cell * width
        moments[cell, 0] += weight
        moments[cell, 1] += weight * above
        moments[cell, 2] += weight * above * above


def _tally_ties(pairs: WeightedPairs, points: Floats, chunk: slice, primary: bool) -> Blocks:
    ends, look_up = pairs.ranking.ends[chunk], pairs.ranking.look_up
    width = float(np.linalg.norm(np.ptp(points, axis=1))) / (_CELLS - 2) or 1.0
    moments = np.zeros((_CELLS, 3))
    for part in pieces(len(ends), _CELLS):
        w = np.empty(0) if pairs.weights is None else look_up(pairs.weights, ends[part])
        _tally(listed_distances(points, ends[part]), w, width, moments)
    filled = np.flatnonzero(moments[:, 0] > 0)
    masses, above, squares = moments[filled].T
    means, slack = filled * width + above / masses, np.maximum(squares - above**2 / masses, 0)
    totals = np.array([0.0, masses @ means**2 + slack.sum()])
    sums = masses * means
    if not primary:
        totals[0] = slack.sum() + masses @ (means - sums.sum() / masses.sum()) ** 2
        sums, masses, slack = sums.sum(keepdims=True), masses.sum(keepdims=True), np.zeros(1)
    values = np.repeat(look_up(pairs.values, ends[:1]), len(sums))
    return Blocks(sums, masses, values, values, slack, totals)


def fit_steps(
    pairs: WeightedPairs, points: Floats, unit: float, primary: bool
) -> tuple[float, float, float, float, Steps]:
    """Raw stress, Σw, Σwd and Σwd² of a map in multiples of `unit`, and its steps."""

    if pairs.few:
        seen = slice(None) if pairs.weights is None else pairs.weights > 0
        w = None if pairs.weights is None else pairs.weights[seen]
        d = pairs.distances(points, 0, pairs.n)[seen]
        sums, masses, firsts, lasts, _, totals = _pool_pairs(
            pairs.values[seen].copy(), d, w, primary
        )
        curve = Steps(firsts, lasts, sums / masses * unit)
        return float(totals[0]), float(masses.sum()), float(sums.sum()), float(totals[1]), curve

    def over(chunk: Chunk) -> Blocks:
        return (_tally_ties if chunk.all_tied else _pool_chunk)(pairs, points, chunk.part, primary)

    blocks = Blocks(*map(np.concatenate, zip(*run_all(over, pairs.ranking.chunks), strict=True)))
    within, squares = blocks.totals.reshape(-1, 2).sum(axis=0).tolist()
    sums, masses, stops = _pooled(blocks.sums.copy(), blocks.masses.copy())
    levels, sizes = sums / masses, np.diff(stops, prepend=0)
    between = blocks.masses @ (blocks.sums / blocks.masses - np.repeat(levels, sizes)) ** 2
    raw = within + between + blocks.slack @ np.repeat(sizes > 1, sizes)
    curve = Steps(blocks.firsts[stops - sizes], blocks.lasts[stops - 1], levels * unit)
    return float(raw), float(masses.sum()), float(sums.sum()), squares, curve
