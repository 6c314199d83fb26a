"""A random sample of the objects that also covers rare, distant groups."""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import run_all
from mdswidget.data import Dataset
from mdswidget.geometry.neighbours import least_entries
from mdswidget.geometry.pairs import row_batches

# An object is remote if its fifth nearest in a random sample is twice as far as for most objects.
_NEIGHBOUR, _USUAL, _TIMES_AS_FAR = 5, 0.8, 2.0
_MOST_REMOTE_SHARE = 0.1
_FIRST_PROBES, _NARROWING, _LEAST_SUSPECTS = 32, 8, 2_000
_LEAST_PAIRS = 2_000_000


class Sample(NamedTuple):
    rows: Ints
    """In ascending order."""
    weights: Floats
    """How many objects each row stands for."""


def _gaps(dataset: Dataset, rows: Ints, probes: Ints, rank: int) -> Floats:
    """Each row's dissimilarity to its nearest probe but `rank` − 1; zero if it has too few."""
    places = np.arange(len(probes))

    def over(batch: slice) -> Floats:
        return least_entries(dataset.between(rows[batch], probes), places, rank)[1][:, -1]

    gaps = np.concatenate(run_all(over, row_batches(len(rows), len(probes))))
    return np.where(np.isfinite(gaps), gaps, 0.0)


def _remote(dataset: Dataset, shuffled: Ints, size: int) -> Ints:
    """The objects that are far from the first `size`, farthest first.

    Comparing all with all of those would take as long as placing them, so a few probes pick out
    suspects, and more probes narrow them down.
    """
    usual = np.quantile(_gaps(dataset, shuffled[:256], shuffled[:size], _NEIGHBOUR + 1), _USUAL)
    suspects, probes = shuffled, max(_FIRST_PROBES, _LEAST_PAIRS // len(shuffled))
    while True:
        gaps = _gaps(dataset, suspects, shuffled[: min(probes, size)], _NEIGHBOUR)
        far = np.flatnonzero(gaps > _TIMES_AS_FAR * usual)
        far = far[np.argsort(-gaps[far], kind="stable")]
        if probes >= size or not len(far):
            return suspects[far]
        suspects = suspects[far[: max(_LEAST_SUSPECTS, len(suspects) // _NARROWING)]]
        probes *= _NARROWING


def _spread_out(dataset: Dataset, rows: Ints, count: int) -> Ints:
    """Some of the rows, each the farthest from those before it, so that every group gets one."""
    if len(rows) <= count:
        return rows
    chosen, gaps = [0], np.full(len(rows), np.inf)
    while len(chosen) < count:
        gaps = np.fmin(gaps, dataset.between(rows[chosen[-1:]], rows)[0])
        gaps[chosen[-1]] = -1
        chosen.append(int(gaps.argmax()))
    return rows[chosen]


def covering_sample(dataset: Dataset, shuffled: Ints, size: int) -> Sample:
    """The first of some rows in random order, with up to a tenth given over to remote ones."""
    if size >= len(shuffled):
        return Sample(np.sort(shuffled), np.ones(len(shuffled)))
    room = int(_MOST_REMOTE_SHARE * size)
    remote = _remote(dataset, shuffled, size)[: len(shuffled) - size] if room else shuffled[:0]
    cover = _spread_out(dataset, remote[: 10 * _LEAST_SUSPECTS], room)
    ordinary = shuffled[~np.isin(shuffled, remote)]
    rows = np.concatenate([cover, ordinary[: size - len(cover)]])
    weights = np.full(size, len(ordinary) / (size - len(cover)))
    weights[: len(cover)] = len(remote) / max(1, len(cover))
    order = np.argsort(rows)
    return Sample(rows[order], weights[order])
