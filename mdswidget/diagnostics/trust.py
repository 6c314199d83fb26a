"""Trustworthiness and continuity (Venna and Kaski): whether neighbours stay neighbours."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel
from mdswidget.geometry.neighbours import least_entries
from mdswidget.geometry.pairs import Pairs, power_of_two_above, row_batches, rows_of
from mdswidget.tasks import Work, in_waves

_BATCHES_A_SLICE = 2


@exact_kernel
def _excess_ranks(block: Floats, chosen: Ints) -> int:
    """How far the chosen entries rank beyond their number. Ties get the benefit of the doubt."""
    k, excess = chosen.shape[1], 0
    for r in range(len(block)):
        row = block[r]
        for column in chosen[r]:
            value, rank = row[column], 1
            for j in range(len(row)):
                rank += row[j] < value
            excess += max(0, rank - k)
    return excess


def trust_and_continuity(pairs: Pairs, coordinates: Floats, k: int) -> Work[tuple[float, float]]:
    """Both are 1 when every object's k nearest are the same on the map as in the data."""
    from scipy.spatial.distance import cdist

    n, everyone = pairs.n, np.arange(pairs.n)
    if (k := min(k, (n - 1) // 2)) < 1:
        return 1.0, 1.0
    points = coordinates / power_of_two_above(np.abs(coordinates).max())
    # Ties in the map itself must not favour the order of the rows.
    places = np.random.default_rng(0).permutation(n)

    def over(batch: slice) -> tuple[int, int]:
        own = everyone[batch]
        given, mapped = rows_of(pairs.values, n, own), cdist(points[own], points, "sqeuclidean")
        unseen: tuple[Ints, ...] = (own - batch.start, own)
        if pairs.weights is not None:
            unseen = np.nonzero(rows_of(pairs.weights, n, own) == 0)
        given[unseen] = mapped[unseen] = np.nan
        return (
            _excess_ranks(given, least_entries(mapped, places, k)[0]),
            _excess_ranks(mapped, least_entries(given, places, k)[0]),
        )

    parts = yield from in_waves(over, row_batches(n, n), _BATCHES_A_SLICE, "Ranking neighbours")
    excess = np.sum(parts, axis=0)
    trust, continuity = 1 - 2 * excess / (n * k * (2 * n - 3 * k - 1))
    return float(trust), float(continuity)
