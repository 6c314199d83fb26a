"""The exact rank correlation of dissimilarity and distance, in one more byte a pair."""

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pieces
from mdswidget.compute import run_all
from mdswidget.fitting.scores import normalised
from mdswidget.geometry.pairs import WeightedPairs
from mdswidget.geometry.ranking import listed_distances, taken
from mdswidget.geometry.sorting import sorted_by

_BAND_SIZE, _MOST_BANDS = 200_000, 128
_DEALT_AT_ONCE = 50_000
_GRID = 16_384


def _runs(tied: Bools) -> tuple[Ints, Ints]:
    """Where each run of equal values begins and ends, given which equal the one before."""
    turns = np.flatnonzero(np.diff(tied, append=False))
    return turns[::2], turns[1::2] + 1


def _midranks(positions: Ints, begins: Ints, ends: Ints) -> Floats:
    """The ranks of these ascending positions, a run of ties sharing its middle."""
    ranks = positions.astype(float)
    firsts = np.searchsorted(positions, begins)
    sizes = np.searchsorted(positions, ends) - firsts
    inside = np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
    ranks[inside] = np.repeat((begins + ends - 1) / 2, sizes)
    return ranks


def spearman(pairs: WeightedPairs, coordinates: Floats) -> float:
    """The pairs are in order of dissimilarity already; distances are sorted a band at a time."""
    ranking, (points, _) = pairs.ranking, normalised(coordinates)
    count, ties = len(ranking.ends), _runs(ranking.tied)
    bands = min(_MOST_BANDS, -(-count // _BAND_SIZE))
    band_of, sizes = np.zeros(count, np.uint8), np.array([count])
    if bands > 1:
        sample = listed_distances(points, taken(ranking.ends, np.arange(0, count, count // 20_000)))
        edges = np.quantile(sample, np.arange(1, bands) / bands)
        step = (edges[-1] or 1.0) / _GRID
        grid = np.searchsorted(edges, np.arange(_GRID + 2) * step).astype(np.uint8)

        def deal(chunk: slice) -> Ints:
            cells = np.minimum(listed_distances(points, ranking.ends[chunk]) / step, _GRID + 1)
            band_of[chunk] = grid.take(cells.astype(np.intp))
            return np.bincount(band_of[chunk], minlength=bands)

        sizes = np.sum(run_all(deal, pieces(count, _DEALT_AT_ONCE)), axis=0)
    below, middle = np.cumsum(sizes) - sizes, (count - 1) / 2

    def over(band: int) -> Floats:
        positions = np.flatnonzero(band_of == band)
        distances = listed_distances(points, taken(ranking.ends, positions))
        order, distances, _ = sorted_by(distances)
        equal = np.diff(distances, prepend=-1) == 0
        x = _midranks(positions, *ties).take(order) - middle
        y = _midranks(np.arange(len(order)), *_runs(equal)) + (below[band] - middle)
        return np.array([x @ y, x @ x, y @ y])

    xy, xx, yy = np.sum(run_all(over, np.flatnonzero(sizes).tolist()), axis=0)
    return float(xy / np.sqrt(xx * yy)) if xx and yy else float("nan")
