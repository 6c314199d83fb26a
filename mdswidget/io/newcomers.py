"""New objects, measured against those of a data set."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats
from mdswidget.data.features.checks import refuse_cells, refuse_rows
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import dense, is_sparse
from mdswidget.data.labels import align, by_label_or_position, find_labels
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError
from mdswidget.io.containers import to_table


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
    wanted = old.all_names
    if table.names is not None and table.headed and old.basis.names is not None:
        columns = align(wanted, table.names, "the new table's header")
    elif table.values.shape[1] == len(wanted):
        columns = np.arange(len(wanted))
    else:
        raise InputError(
            f"The new objects have {table.values.shape[1]:,} features, but the old ones have "
            f"{len(wanted):,}. Give them the same columns."
        )
    offered, needed = list(table.text), list(old.text) if old.metric == "gower" else []
    found = align(needed, offered, "the new table's text columns")
    text = {name: table.text[offered[i]] for name, i in zip(needed, found, strict=True)}
    values = own_copy(table.values[:, columns], sparse=is_sparse(old.raw))
    return old.with_rows(replace(table, values=values, text=text))


def _block(table: Table, old: Pairs, labels: Labels) -> Floats:
    names = table.names if table.headed else None
    what = "each new object's row of dissimilarities"
    block = np.array(dense(table.values), np.float64)
    block = block[:, by_label_or_position(labels, names, block.shape[1], what)]
    why = ", but a dissimilarity must be finite, from 0 up."
    wrong = np.isinf(block) | ((block < 0) & (old.ceiling is None))
    refuse_cells(block, wrong, table.row_labels, labels, why)
    refuse_rows(np.isnan(block).all(1), table.row_labels, "every value is missing.")
    return block if old.ceiling is None else np.maximum(old.ceiling - block, 0)


def read_newcomers(data: Any, old: FeatureTable | Pairs, labels: Labels) -> Newcomers:
    table = to_table(data)
    if table.values.ndim == 1:
        one_feature = isinstance(old, FeatureTable) and len(old.all_names) == 1
        table = replace(table, values=table.values.reshape((-1, 1) if one_feature else (1, -1)))
    if not len(table):
        raise InputError("The table of new objects has no rows.")
    named = find_labels(table)
    if isinstance(old, Pairs):
        return Newcomers(named.row_labels, _block(named, old, labels), old)
    # Among a few rows a category can be unique, and must still be there as a feature.
    by_name = table.names is not None and old.basis.names is not None
    return Newcomers(named.row_labels, _features(table if by_name else named, old), old)
