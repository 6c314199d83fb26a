"""Data frames to a `Table`: numbers apart from text."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget.data.labels import distinct
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError
from mdswidget.io.cells import is_zero_padded, plain_number, text_column


def _to_pandas(data: Any) -> Any:
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    if isinstance(data, Mapping) and data:
        if all(isinstance(key, tuple) and len(key) == 2 for key in data):
            return pd.Series(data)
        if all(np.isscalar(value) for value in data.values()):
            return pd.Series(data)
    import narwhals

    try:
        if isinstance(data, Mapping | list | tuple):
            return pd.DataFrame(data)
        foreign = narwhals.from_native(data, allow_series=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot make a table of this {type(data).__name__}: {error}") from None

    # Column by column, since to_pandas would need pyarrow.
    def column(series: Any) -> Any:
        if series.dtype == narwhals.Enum:
            return pd.Categorical(series.to_list(), list(series.dtype.categories), ordered=True)
        if series.dtype == narwhals.Categorical:
            return pd.Categorical(series.to_list())
        return series.to_numpy()

    if isinstance(foreign, narwhals.Series):
        return pd.Series(column(foreign), name=foreign.name or None)
    eager = foreign.collect() if isinstance(foreign, narwhals.LazyFrame) else foreign
    return pd.DataFrame({name: column(eager[name]) for name in eager.columns})


def own_labels(index: pd.Index) -> Labels | None:
    """None for the 0, 1, 2, ... that pandas supplies by itself."""
    counts = index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index)))
    return None if counts and index.name is None else index.tolist()


def from_frame(data: Any) -> Table:
    frame = _to_pandas(data)
    if isinstance(frame, pd.Series):
        if own_labels(frame.index) is None and frame.dtype.kind in "iuf" and frame.name is None:
            return Table(frame.to_numpy(np.float64, na_value=np.nan))
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    if (
        frame.index.nlevels == 2
        and frame.shape[1] == 1
        and frame.index.levels[0].isin(frame.index.levels[1]).any()
    ):
        return from_frame(frame.rename_axis(["from", "to"]).reset_index(allow_duplicates=True))
    labels, names = own_labels(frame.index), own_labels(frame.columns)
    dtypes = frame.dtypes.tolist()
    if dtypes and all(
        isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in dtypes
    ):
        return Table(frame.sparse.to_coo().tocsr(), names, labels)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(dtypes)):
        table = Table(frame.to_numpy() if dtypes else np.empty((len(frame), 0)), names, labels)
    else:
        table = _split(frame, labels, names)
    # Numbers left over from filtering or sorting make poorer labels than a column of names.
    left_over = frame.index.dtype.kind in "iu" and frame.index.name is None
    if left_over and any(len(set(cells)) == len(cells) for cells in table.text.values()):
        return replace(table, labels=None)
    # A matrix that was shuffled on one side only still has 0, 1, 2, ... on the other.
    square = frame.shape[0] == frame.shape[1]
    if (
        square
        and (labels is None) != (names is None)
        and set(table.row_labels) == set(table.column_names)
    ):
        return replace(table, labels=table.row_labels, names=list(table.column_names))
    return table


def from_objects(array: NDArray[Any]) -> Table:
    """An array that may mix numbers, text and None."""
    if array.dtype.kind == "S":
        array = array.astype(str)
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), None, array.data)  # type: ignore[call-overload]
    table = from_frame(pd.DataFrame(array.astype(object), dtype=object))
    return Table(table.values[:, 0]) if array.ndim == 1 and not table.text else table


def _split(frame: pd.DataFrame, labels: Labels | None, names: Labels | None) -> Table:
    headings = distinct(frame.columns.tolist())[0]
    all_text = not any(dtype.kind in "iuf" for dtype in frame.dtypes)
    numbers, text, levels = {}, {}, {}
    for position, (name, (_, series)) in enumerate(zip(headings, frame.items(), strict=True)):
        if series.dtype.kind == "c":
            raise InputError(f"Column {name} holds complex numbers. Convert them to real ones.")
        if series.dtype.kind in "biuf":
            numbers[name] = series.to_numpy(np.float64, na_value=np.nan)
        elif isinstance(series.dtype, pd.CategoricalDtype):
            spelt = text_column([*series.cat.categories, None])
            text[name] = spelt[series.cat.codes.to_numpy()]
            if series.cat.ordered:
                levels[name] = spelt[:-1].tolist()
        elif (
            found := _numbers_in(series, name, all_text, may_name=position == 0 and labels is None)
        ) is not None:
            numbers[name] = found
        else:
            text[name] = text_column(series.tolist())
    values = np.array(list(numbers.values())).reshape(len(numbers), len(frame)).T
    kept = None if names is None and not text else list(numbers)
    return Table(values, kept, labels, text, levels)


def _numbers_in(series: pd.Series, name: Any, all_text: bool, may_name: bool) -> Any:
    """The numbers of a column that pandas holds as objects or strings; None if it is text."""
    cells = series.tolist()
    if sum(plain_number(cell) is None for cell in cells[:200]) > 100:
        return None
    parsed = [plain_number(cell) for cell in cells]
    strays = [row for row, number in enumerate(parsed) if number is None]
    numbers = np.array(parsed, dtype=np.float64)
    count = np.count_nonzero(~np.isnan(numbers))
    spelt = [
        cell.strip()
        for cell, x in zip(cells, parsed, strict=True)
        if isinstance(cell, str) and x == x
    ]
    whole = all(cell.isdigit() for cell in spelt if plain_number(cell) is not None)
    if strays:
        if count > 2 * len(strays) and not (whole and may_name):
            raise InputError(
                f"Column {name} holds numbers, but row {series.index[strays[0]]} has "
                f"{cells[strays[0]]!r}. Correct it, or make the column categorical."
            )
        return None
    if any(map(is_zero_padded, spelt)):
        return None
    # Whole numbers that someone turned into strings, beside real numbers, are codes.
    codes = spelt and whole and count == len(cells) == len(spelt) and not all_text
    return None if codes else numbers
