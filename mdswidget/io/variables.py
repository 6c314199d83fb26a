"""Whatever describes the objects (a table, a column, a dict, a name), in the objects' order."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.data import Dataset
from mdswidget.data.labels import picked
from mdswidget.data.matching import (
    ABSENT,
    Match,
    RowNumbers,
    index_labels,
    plain_text,
    positions_of,
)
from mdswidget.data.table import Table
from mdswidget.data.variables import Variable, to_frame
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import is_absent, plain_number
from mdswidget.io.headings import names_rows
from mdswidget.io.tables import read_table

if TYPE_CHECKING:
    import pandas as pd

_TABLE = "the table of variables"


def _key_column(table: Table, dataset: Dataset, what: str) -> Any:
    """The column that holds the most of the objects' labels, or None if none holds any."""
    numeric = [
        name for place, name in enumerate(table.names or ()) if not place or names_rows(name)
    ]
    found = {
        name: positions_of(dataset.labels, table.as_labels(name))
        for name in [*table.text, *numeric]
    }
    counts = {
        name: np.count_nonzero(rows >= 0)
        for name, rows in found.items()
        # A few values of a measurement may equal labels by chance.
        if name in table.text or names_rows(name) or np.mean(rows >= 0) > 0.9
    }
    most = max(counts.values(), default=0)
    best = [name for name, count in counts.items() if count == most]
    if not most:
        return None
    if any(not np.array_equal(found[name], found[best[0]]) for name in best):
        raise InputError(
            f"In {what}, columns {name_some(best)} each hold the objects' labels, in different "
            f"orders. Pass a frame with the right one as its index: .set_index({best[0]!r})."
        )
    return best[0]


def labelled_table(given: Any, dataset: Dataset, what: str = _TABLE) -> Table:
    """A table about the objects, with the labels that it is to be matched by, if it has any."""
    if isinstance(given, Mapping) and (positions_of(dataset.labels, list(given)) >= 0).any():
        import pandas as pd

        # The keys are the objects, each with its value or its row.
        rows = [
            value if np.ndim(value) or isinstance(value, Mapping) else [value]
            for value in given.values()
        ]
        given = pd.DataFrame(rows, pd.Index(list(given), name="label", tupleize_cols=False))
    table = read_table(given)
    own = index_labels(given) or table.labels
    table = replace(table, labels=own)
    if len(table.variables) < 2:
        return table
    names_all = own is not None and positions_of(dataset.labels, own).min() >= 0
    if names_all and not isinstance(own, RowNumbers):
        return table
    key = None if isinstance(dataset.labels, range) else _key_column(table, dataset, what)
    if key is not None:
        return table.labelled_by(key)
    unlabelled = own is None or (isinstance(own, RowNumbers) and not names_all)
    return table.labelled_by(table.key) if unlabelled and table.key is not None else table


def read_columns(given: Any, dataset: Dataset, what: str = _TABLE) -> list[Variable]:
    """The columns of a frame, a file, an array or a dict."""
    table = labelled_table(given, dataset, what)
    if not table.variables:
        raise InputError(f"There are no columns in {what}.")
    matched = dataset.match(table.labels, len(table), what)
    return [
        replace(variable.take(matched.rows), attached=True, note=matched.note)
        for variable in table.variables
    ]


def read_variables(given: Any, dataset: Dataset, what: str = _TABLE) -> pd.DataFrame:
    """`read_columns` as a frame by object. `attrs["notes"]` says if position was used."""
    variables = read_columns(given, dataset, what)
    frame = to_frame(variables, dataset.labels)
    frame.attrs["notes"] = tuple(filter(None, [variables[0].note]))
    return frame


def _typed(cells: list[Any], categorical: bool) -> NDArray[Any]:
    def is_value(cell: Any) -> bool:
        named = isinstance(cell, str | bool | np.bool_)
        return is_absent(cell) or (not named and plain_number(cell) is not None)

    if not categorical and all(map(is_value, cells)):
        return np.array([plain_number(cell) for cell in cells], np.float64)
    return np.array([None if is_absent(x) else str(plain_text(x)) or None for x in cells], object)


def _from_dict(given: Mapping[Any, Any], dataset: Dataset, what: str) -> tuple[list[Any], Match]:
    """A dict may name only some of the objects, but then all its keys must be objects."""
    keys = list(given)
    rows = positions_of(dataset.labels, keys)
    if np.count_nonzero(rows >= 0) < len(keys) or not keys:
        return list(given.values()), dataset.match(keys, len(keys), what)
    absent = picked(dataset.labels, rows == ABSENT)
    note = f"In {what} there is no entry for {name_some(absent)}." if absent else ""
    return [*given.values(), None], Match(rows, note=note)


def variable_of(given: Any, dataset: Dataset, what: str = "the variable") -> Variable:
    """By the name of a variable or a feature; or from a Series, a dict, a list or one column."""
    if isinstance(given, Variable):
        return given
    if isinstance(given, str | int | np.integer) and not isinstance(given, bool):
        return dataset.variable(given)
    if getattr(given, "ndim", 1) == 2 or hasattr(given, "columns"):
        variables = read_columns(given, dataset, what)
        if len(variables) != 1:
            names = name_some([variable.name for variable in variables])
            raise InputError(f"One column is needed for {what}, not {names}.")
        return variables[0]
    if getattr(given, "ndim", 1) != 1 or not hasattr(given, "__len__"):
        raise InputError(
            f"Give {what} as a column's name, one value for each object, or a dict by label."
        )
    name, dtype = getattr(given, "name", None), getattr(given, "dtype", None)
    levels = None
    if isinstance(given, Mapping):
        listed, matched = _from_dict(given, dataset, what)
        cells = _typed(listed, categorical=False)
    else:
        matched = dataset.match(index_labels(given), len(given), what)
        if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
            cells = np.ma.filled(np.ma.asarray(given, np.float64), np.nan)
        else:
            cells = _typed(list(given), str(dtype).lower().startswith(("categor", "enum")))
        # Polars' Enum and pandas' categories list their levels. Polars' Categorical has no order.
        if str(dtype).startswith(("category", "Enum")):
            levels = _typed(list(getattr(dtype, "categories", ())), categorical=True).tolist()
    ordered = bool(getattr(dtype, "ordered", levels is not None))
    return Variable.of(
        None if name == "" else name,
        cells[matched.rows],
        levels,
        ordered=ordered,
        attached=True,
        note=matched.note,
    )
