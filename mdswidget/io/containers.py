"""Whatever holds the data (array, frame, lists, file) to a `Table`."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from mdswidget.data.features.scaling import is_sparse
from mdswidget.data.table import Table
from mdswidget.errors import InputError
from mdswidget.io.cells import plain_number

_ACCEPTED = "Pass an array, a condensed vector, a data frame, a sparse matrix or a file's path."


def to_table(data: Any, sheet: str | int | None = None, decimal: str | None = None) -> Table:
    """The table's values have one dimension if the data is a plain vector, and otherwise two."""
    if isinstance(data, str | os.PathLike) or hasattr(data, "readline"):
        from mdswidget.io.files import read_file

        return read_file(data, sheet, decimal)
    if sheet is not None or decimal is not None:
        raise InputError("sheet and decimal apply to files only. Leave them out.")
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if is_sparse(data):
        if data.ndim != 2 or data.dtype.kind == "c":
            raise InputError("A sparse table must have two dimensions and hold real numbers.")
        return Table(data.tocsr())
    if hasattr(data, "ids") and hasattr(data, "data"):
        return _from_scikit_bio(data)
    if isinstance(data, list | tuple | range):
        return _from_lists(data)
    if (
        isinstance(data, Mapping)
        or type(data).__module__.startswith(("pandas", "polars", "pyarrow"))
        or hasattr(data, "columns")
    ):
        from mdswidget.io.frames import from_frame

        return from_frame(data)
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data))
    raise InputError(f"Cannot read data of type {type(data).__name__}. {_ACCEPTED}")


def _from_scikit_bio(matrix: Any) -> Table:
    return Table(np.asarray(matrix.data), list(matrix.ids), list(matrix.ids), of_pairs=True)


def _from_array(array: Any) -> Table:
    if array.ndim not in (1, 2):
        raise InputError(
            f"The data has {array.ndim} dimensions, but a table has two. Give each object one row, "
            "as data.reshape(len(data), -1) does."
        )
    if array.dtype.names or array.dtype.kind in "OUST":
        from mdswidget.io.frames import from_frame, from_objects

        if array.dtype.names:
            return from_frame({name: array[name] for name in array.dtype.names})
        return from_objects(array)
    if array.dtype.kind not in "biuf":
        raise InputError(f"The data holds {array.dtype} values. Convert them to real numbers.")
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    return Table(np.asarray(array).view(np.uint8) if array.dtype == bool else np.asarray(array))


def _is_header(row: Any) -> bool:
    worded = isinstance(row, list | tuple) and all(isinstance(cell, str) for cell in row)
    return worded and sum(plain_number(cell) is None for cell in row) > 1


def _from_lists(rows: Any) -> Table:
    if len(rows) and all(isinstance(row, Mapping) for row in rows):
        from mdswidget.io.frames import from_frame

        return from_frame(rows)
    if len(rows) > 1 and _is_header(rows[0]) and all(isinstance(r, list | tuple) for r in rows):
        from mdswidget.io.files import layout, workbook

        return layout.table_in(workbook.grid_of(list(rows), None))
    try:
        array = np.asarray(rows)
    except ValueError:
        return _from_ragged(rows)
    # NumPy would turn the numbers among text into text too.
    return _from_array(np.array(rows, dtype=object) if array.dtype.kind in "US" else array)


def _from_ragged(rows: Any) -> Table:
    from mdswidget.io.triangles import from_triangle

    try:
        numbers = [[plain_number(cell) for cell in row] for row in rows]
    except TypeError:
        raise InputError(f"The list mixes rows and single values. {_ACCEPTED}") from None
    worded = any(None in row for row in numbers)
    if not worded and (table := from_triangle([np.array(row, float) for row in numbers])):
        return table
    odd = next((i for i, row in enumerate(numbers) if len(row) != len(numbers[0])), 0)
    raise InputError(
        f"Row {odd} has {len(numbers[odd])} values and row 0 has {len(numbers[0])}, and the rows "
        "make no triangle of numbers. Give them equal lengths, with NaN for what is missing."
    )
