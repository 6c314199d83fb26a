"""Outside variables, lined up with the objects of a data set."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.data.dataset import Dataset
from mdswidget.data.features.scaling import dense
from mdswidget.data.labels import by_label_or_position, find_labels, positions_of
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError
from mdswidget.io.containers import to_table

if TYPE_CHECKING:
    import pandas as pd


def _labelled(table: Table, labels: Labels) -> Table:
    """Prefer whichever column holds the objects' own labels."""
    if not isinstance(labels, range):
        if table.labels is not None and positions_of(labels, table.labels).min() >= 0:
            return table
        for name in table.text:
            if positions_of(labels, table.as_labels(name)).min() >= 0:
                return table.labelled_by(name)
    return find_labels(table) if len(table.text) + table.values.shape[1] > 1 else table


def read_variables(
    table: Any, dataset: Dataset, what: str = "the table of variables"
) -> pd.DataFrame:
    """A frame with a row for each object: numbers as float64, and text as categories.

    Rows are matched by label where the table has labels, and otherwise by position.
    """
    import pandas as pd

    # The keys may be the objects, each with its row, as well as the variables.
    of_rows = isinstance(table, Mapping) and not any(map(np.isscalar, table.values()))
    if of_rows and positions_of(dataset.labels, list(table)).min() >= 0:
        table = pd.DataFrame.from_dict(dict(table), orient="index")
    found = to_table(table)
    if found.values.ndim == 1:
        found = replace(found, values=found.values[:, None])
    found = _labelled(found, dataset.labels)
    if not found.values.shape[1] and not found.text:
        raise InputError("The table of variables has no columns.")
    rows = by_label_or_position(dataset.labels, found.labels, len(found), what)
    index = pd.Index(dataset.labels, tupleize_cols=False)
    values = np.array(dense(found.values[rows]), np.float64)
    frame = pd.DataFrame(values, index, pd.Index(found.column_names, tupleize_cols=False))
    for name, cells in found.text.items():
        frame[name] = pd.Categorical(cells[rows], found.levels.get(name), name in found.levels)
    return frame
