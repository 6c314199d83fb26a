"""New objects, measured against those of a data set."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats
from mdswidget.data.features.checks import refuse_cells, refuse_rows
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import dense, is_sparse
from mdswidget.data.labels import Labels, picked
from mdswidget.data.matching import match, positions_of
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Table
from mdswidget.errors import InputError, name_some
from mdswidget.io.tables import read_table


@dataclass(frozen=True, eq=False)
class Newcomers:
    labels: Labels
    # Their features under the old statistics, or their dissimilarities to the old objects.
    _new: FeatureTable | Floats
    _old: FeatureTable | Pairs

    @property
    def n(self) -> int:
        return len(self.labels)

    @property
    def features(self) -> Any:
        return self._new.features if isinstance(self._new, FeatureTable) else None

    def between(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """The dissimilarities of some new objects (rows) to some old ones (columns)."""
        rows, columns = np.asarray(rows, np.intp), np.asarray(columns, np.intp)
        if isinstance(self._new, FeatureTable) and isinstance(self._old, FeatureTable):
            return self._new.against(rows, self._old, columns)
        return np.asarray(self._new)[np.ix_(rows, columns)]


def _features(table: Table, old: FeatureTable) -> FeatureTable:
    wanted, needed = old.all_names, list(old.text) if old.metric == "gower" else []
    by_name = table.names is not None and table.headed and old.basis.names is not None
    offered = {variable.name: variable for variable in table.variables}
    if by_name or needed:
        places = positions_of([*wanted, *needed], [*table.column_names, *table.text])
        # A word among a feature's numbers makes the column text.
        places[: len(wanted)][places[: len(wanted)] >= table.values.shape[1]] = -1
        if (places < 0).any():
            absent = name_some(picked([*wanted, *needed], places < 0))
            raise InputError(f"The new objects have no column of numbers for {absent}. Add it.")
        values = table.values[:, places[: len(wanted)]]
    elif table.values.shape[1] == len(wanted):
        values = table.values
    else:
        raise InputError(
            f"The new objects have {table.values.shape[1]:,} features, but the old ones have "
            f"{len(wanted):,}. Give them the same columns."
        )
    text = {name: offered[name].cells for name in needed}
    values = own_copy(values, sparse=is_sparse(old.raw))
    return old.with_rows(replace(table, values=values, text=text))


def _block(table: Table, old: Pairs, labels: Labels) -> Floats:
    names = table.names if table.headed else None
    what = "each new object's row of dissimilarities"
    block = np.array(dense(table.values), np.float64)
    block = block[:, match(labels, names, block.shape[1], what).rows]
    why = ", but a dissimilarity must be finite, from 0 up."
    wrong = np.isinf(block) | ((block < 0) & (old.ceiling is None))
    refuse_cells(block, wrong, table.row_labels, labels, why)
    refuse_rows(np.isnan(block).all(1), table.row_labels, "every value is missing.")
    return block if old.ceiling is None else np.maximum(old.ceiling - block, 0)


def read_newcomers(data: Any, old: FeatureTable | Pairs, labels: Labels) -> Newcomers:
    """`data` has their features, or a row for each with its dissimilarities to the old objects."""
    width = len(old.all_names) if isinstance(old, FeatureTable) else len(old)
    if isinstance(data, np.ndarray | list | tuple) and np.isscalar(next(iter(data), None)):
        data = np.reshape(data, (-1, 1) if width == 1 else (1, -1))
    table = read_table(data, as_variables=False)
    if not len(table):
        raise InputError("The table of new objects has no rows.")
    # Among a few rows a feature or a category can be unique, and must not pass for labels.
    kept = [*old.all_names, *old.text] if isinstance(old, FeatureTable) else labels
    if table.labels is None and table.key is not None and table.key not in kept:
        table = table.labelled_by(table.key)
    new = _block(table, old, labels) if isinstance(old, Pairs) else _features(table, old)
    return Newcomers(table.row_labels, new, old)
