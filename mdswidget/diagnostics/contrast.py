"""What sets some objects apart from the rest."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints, pieces
from mdswidget.data import Dataset
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.scaling import dense, is_sparse
from mdswidget.data.variables import Variable
from mdswidget.diagnostics.tables import table
from mdswidget.errors import InputError
from mdswidget.tasks import Update, Work, finish

if TYPE_CHECKING:
    import pandas as pd

_CELLS_A_SLICE = 500_000


class _Difference(NamedTuple):
    name: Any
    level: str | None
    selected: float
    rest: float
    effect: float
    gap: float
    """Between the means, as a share of the range. It ranks those of equal effect."""


def _of_numbers(name: Any, values: Floats, chosen: Bools) -> _Difference:
    own, rest = (np.sort(values[side]) for side in (chosen, ~chosen))
    own, rest = (side[: np.searchsorted(side, np.inf)] for side in (own, rest))
    if not len(own) or not len(rest):
        return _Difference(name, None, np.nan, np.nan, np.nan, 0)
    below = np.searchsorted(rest, own, "left").sum() + np.searchsorted(rest, own, "right").sum()
    means = float(own.mean()), float(rest.mean())
    span = max(own[-1], rest[-1]) - min(own[0], rest[0])
    gap = abs(means[0] - means[1]) / span if 0 < span < np.inf else 0
    return _Difference(name, None, *means, below / (len(own) * len(rest)) - 1, gap)


def _of_variable(variable: Variable, chosen: Bools) -> _Difference:
    if variable.levels is None:
        return _of_numbers(variable.name, variable.values, chosen)
    own, rest = (variable.values[side & ~variable.missing] for side in (chosen, ~chosen))
    if not len(own) or not len(rest):
        return _Difference(variable.name, None, np.nan, np.nan, np.nan, 0)
    own, rest = (np.bincount(x, minlength=len(variable.levels)) / len(x) for x in (own, rest))
    best = int(np.argmax(own - rest))
    effect = own[best] - rest[best]
    return _Difference(variable.name, variable.levels[best], own[best], rest[best], effect, effect)


def contrasting(dataset: Dataset, rows: Ints) -> Work[pd.DataFrame]:
    """See `Solution.contrast`."""
    chosen = np.zeros(dataset.n, bool)
    chosen[rows] = True
    if chosen.all() or not chosen.any():
        raise InputError("A contrast needs some of the objects, but not all of them.")
    found = [
        _of_variable(variable, chosen)
        for variable in dataset.variables.values()
        if not variable.is_free_text and not variable.from_map
    ]
    if isinstance(source := dataset.source, FeatureTable):
        values = source.raw.tocsc() if is_sparse(source.raw) else source.raw
        for some in pieces(values.shape[1], 1 + _CELLS_A_SLICE // max(dataset.n, 1_000)):
            yield Update("Comparing the features", some.start / values.shape[1])
            columns = zip(source.all_names[some], dense(values[:, some]).T.copy(), strict=True)
            found += [_of_numbers(name, column, chosen) for name, column in columns]
    if not found:
        raise InputError("The data have no features or variables. Attach some with `variables`.")
    found.sort(key=lambda each: (-round(np.nan_to_num(abs(each.effect), nan=-1), 12), -each.gap))
    names, *figures, _ = zip(*found, strict=True)
    return table(
        dict(zip(_Difference._fields[1:-1], figures, strict=True)), list(names), "variable"
    )


def contrast(dataset: Dataset, rows: Ints) -> pd.DataFrame:
    return finish(contrasting(dataset, rows))
