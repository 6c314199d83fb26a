"""Dissimilarities that were given, one for each pair."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, frozen, pair_index, row_starts
from mdswidget.data.labels import Labels, picked
from mdswidget.errors import InputError, name_some


def look_up(condensed: Floats, n: int, i: Ints, j: Ints) -> Floats:
    """The values of pairs (i, j), which broadcast; zero for an object with itself."""
    same = i == j
    return np.where(same, 0.0, condensed[np.where(same, 0, pair_index(n, i, j))])


def among(condensed: Floats, n: int, rows: Ints) -> Floats:
    """The condensed vector of some of the objects, in the order given."""
    parts = [look_up(condensed, n, row, rows[k + 1 :]) for k, row in enumerate(rows)]
    return frozen(np.concatenate(parts))


@dataclass(frozen=True, eq=False)
class Pairs:
    n: int
    condensed: Floats
    complete: bool
    # What similarities were subtracted from; None for distances.
    ceiling: float | None = None

    def __len__(self) -> int:
        return self.n

    def between(self, rows: Ints, columns: Ints) -> Floats:
        return look_up(self.condensed, self.n, rows[:, None], columns)

    def paired(self, i: Ints, j: Ints) -> Floats:
        return look_up(self.condensed, self.n, i, j)

    def subset(self, rows: Ints) -> Self:
        condensed = among(self.condensed, self.n, rows)
        return type(self)(len(rows), condensed, not np.isnan(condensed).any(), self.ceiling)


def check_connected(observed: Bools, labels: Labels) -> None:
    """Refuse objects, or groups of them, that no observed pair ties to the rest."""
    n, starts = len(labels), row_starts(len(labels))
    group = np.arange(n)
    for row in range(n - 1):
        met = group[row + 1 :][observed[starts[row] : starts[row + 1]]]
        if (met != group[row]).any():
            joins = np.zeros(n, bool)
            joins[met] = True
            group[joins[group]] = group[row]
            if (group == group[0]).all():
                return
    names, sizes = np.unique(group, return_counts=True)
    if (sizes == 1).any():
        alone = picked(labels, np.isin(group, names[sizes == 1]))
        raise InputError(
            f"No dissimilarity is observed for {name_some(alone)}, so there is nothing to place "
            f"{'them' if len(alone) > 1 else 'it'} by. Remove such objects, or supply their pairs."
        )
    blocks = [f"({name_some(picked(labels, group == g))})" for g in names]
    raise InputError(
        f"No dissimilarity is observed between the groups {name_some(blocks)}, so they cannot "
        "share a map. Fit each by itself, or supply pairs that link them."
    )
