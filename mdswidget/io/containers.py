"""Whatever holds the data (an array, lists, a frame, a file, a library's object) as a grid."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from mdswidget.data.features.scaling import is_sparse
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import HOURS_NOTE, plain_number
from mdswidget.io.files import read_file
from mdswidget.io.files.workbook import grid_of_cells
from mdswidget.io.formats import annotated, biom
from mdswidget.io.grid import Grid
from mdswidget.io.triangles import ends_in_diagonal, from_triangle, half_of

_ACCEPTED = "Pass an array, a condensed vector, a data frame, a sparse matrix or a file's path."


def grid_of(data: Any, columns: Any = None, **file_options: Any) -> Grid:
    """`file_options` are those of `read_file`. `columns` may pick one of several tables."""
    if isinstance(data, str | os.PathLike) or hasattr(data, "readline"):
        found = read_file(data, **file_options)
        return found if isinstance(found, Grid) else grid_of(found, columns)
    if given := [name for name, value in file_options.items() if value is not None]:
        raise InputError(f"{name_some(given)} can apply only to a file. Leave that out.")
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if is_sparse(data):
        if data.ndim != 2 or data.dtype.kind == "c":
            raise InputError("A sparse table must have two dimensions and hold real numbers.")
        return Grid(data.tocsr())
    if isinstance(data, list | tuple | range):
        return _from_lists(data)
    library = type(data).__module__.partition(".")[0]
    if library == "anndata":
        return annotated.from_anndata(data, columns)
    if library == "biom":
        return biom.from_biom(data)
    if hasattr(data, "ids") and hasattr(data, "redundant_form"):
        return Grid(data.redundant_form(), labels=list(data.ids), shape="matrix", title="distances")
    if (
        isinstance(data, Mapping)
        or library in ("pandas", "polars", "pyarrow")
        or hasattr(data, "columns")
    ):
        return _from_frame(data, columns)
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data))
    raise InputError(f"Cannot read data of type {type(data).__name__}. {_ACCEPTED}")


def _from_frame(data: Any, columns: Any = None) -> Grid:
    from mdswidget.io.frames import from_frame

    return from_frame(data, columns)


def _from_array(array: Any) -> Grid:
    if array.ndim not in (1, 2):
        raise InputError(
            f"The data has {array.ndim} dimensions, but a table has two. Give each object one row, "
            "as data.reshape(len(data), -1) does."
        )
    if array.dtype.names:
        return _from_frame({name: array[name] for name in array.dtype.names})
    if array.dtype.kind in "OUST":
        return _from_frame(array)
    notes = (HOURS_NOTE,) * (array.dtype.kind == "m")
    array = array / np.timedelta64(1, "h") if notes else array
    if array.dtype.kind not in "biuf":
        raise InputError(f"The data holds {array.dtype} values. Convert them to real numbers.")
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    array = np.asarray(array).view(np.uint8) if array.dtype == bool else np.asarray(array)
    return (
        Grid(array, notes=notes)
        if array.ndim == 2
        else Grid(array[:, None], shape="vector", notes=notes)
    )


def _is_header(row: Any) -> bool:
    worded = isinstance(row, list | tuple) and all(isinstance(cell, str) for cell in row)
    return worded and sum(plain_number(cell) is None for cell in row) > 1


def _from_lists(rows: Any) -> Grid:
    if len(rows) and all(isinstance(row, Mapping) for row in rows):
        return _from_frame(rows)
    if len(rows) > 1 and _is_header(rows[0]) and all(isinstance(r, list | tuple) for r in rows):
        return grid_of_cells(rows)
    try:
        array = np.asarray(rows)
    except ValueError:
        return _from_ragged(rows)
    # NumPy would turn the numbers among text into text too.
    return _from_array(np.array(rows, dtype=object) if array.dtype.kind in "US" else array)


def _from_ragged(rows: Any) -> Grid:
    try:
        numbers = [[plain_number(cell) for cell in row] for row in rows]
    except TypeError:
        raise InputError(f"The list mixes rows and single values. {_ACCEPTED}") from None
    half = half_of([len(row) for row in numbers])
    if half and not any(None in row for row in numbers):
        values = [np.array(row, float) for row in numbers]
        return Grid(from_triangle(values, ends_in_diagonal(values, half)), shape="matrix")
    odd = next((i for i, row in enumerate(numbers) if len(row) != len(numbers[0])), 0)
    raise InputError(
        f"Row {odd} has {len(numbers[odd])} values and row 0 has {len(numbers[0])}, and the rows "
        "make no triangle of numbers. Give them equal lengths, with NaN for what is missing."
    )
