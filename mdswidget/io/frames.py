"""Data frames as a grid: numbers, strings, categories, and columns of vectors."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from mdswidget.arrays import Floats
from mdswidget.compute import require_memory
from mdswidget.data.labels import Labels, distinct, is_name
from mdswidget.data.matching import plain_text
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import (
    HOURS_NOTE,
    NUMBER,
    TEXT,
    TIME,
    decimal_mark,
    hours,
    parse,
    spelt_cell,
)
from mdswidget.io.grid import Grid

_SAMPLE_ROWS = 200


def _to_pandas(data: Any) -> Any:
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    if isinstance(data, np.ndarray):
        cells = np.ma.filled(
            np.ma.asarray(data.astype(str) if data.dtype.kind == "S" else data, object), np.nan
        )
        return pd.DataFrame(cells, dtype=object).infer_objects()
    if isinstance(data, Mapping) and data:
        pairs = all(isinstance(key, tuple) and len(key) == 2 for key in data)
        if pairs or all(map(np.isscalar, data.values())):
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
        cells = series.to_numpy()
        return cells if cells.ndim == 1 else list(cells)

    if isinstance(foreign, narwhals.Series):
        return pd.Series(column(foreign), name=foreign.name or None)
    eager = foreign.collect() if isinstance(foreign, narwhals.LazyFrame) else foreign
    return pd.DataFrame({name: column(eager[name]) for name in eager.columns})


def _own_labels(index: pd.Index) -> Labels | None:
    """None for the 0, 1, 2, ... that pandas supplies by itself."""
    counts = index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index)))
    return None if counts and index.name is None else index.tolist()


def _variable(name: Any, series: pd.Series) -> Variable:
    """Numbers stay numbers, and all else becomes categories."""
    if series.dtype.kind in "iuf":
        return Variable.of(name, series.to_numpy(np.float64, na_value=np.nan))
    declared = isinstance(series.dtype, pd.CategoricalDtype)
    codes, levels = (series.cat.codes, series.cat.categories) if declared else series.factorize()
    spelt = [str(plain_text(level)) for level in levels]
    cells, ordered = np.array([*spelt, None], object)[codes], declared and series.cat.ordered
    return Variable.of(name, cells, spelt if declared else None, ordered=ordered)


def variables_of(frame: pd.DataFrame, numbers_as_text: bool = False) -> tuple[Variable, ...]:
    """The columns of a frame that a format keeps about its objects."""
    variables = []
    for name, series in frame.items():
        if series.dtype == object:
            series = series.map(str, na_action="ignore")
        if numbers_as_text and series.dtype.kind == "O":
            numbers, kinds = parse(series.fillna("").tolist())
            series = series if TEXT in kinds else pd.Series(numbers)
        variables.append(_variable(name, series))
    return tuple(variables)


def from_frame(data: Any, columns: Any = None) -> Grid:
    frame, shape = _to_pandas(data), None
    if isinstance(frame, pd.Series):
        shape = "series" if _own_labels(frame.index) is None else None
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    elif isinstance(data, np.ndarray) and data.ndim == 1:
        shape = "vector"
    index = frame.index
    of_pairs = index.nlevels == 2 and frame.shape[1] == 1
    if of_pairs and index.levels[0].isin(index.levels[1]).any():
        return from_frame(frame.rename_axis(["from", "to"]).reset_index(allow_duplicates=True))
    # A frame may have taken the first name of each pair for its index.
    named_twice = frame.shape[1] == 2 and index.has_duplicates and frame.dtypes.iloc[0].kind == "O"
    if named_twice and frame.iloc[:, 0].isin(index).any():
        return from_frame(frame.reset_index(allow_duplicates=True))
    labels, names = _own_labels(index), _own_labels(frame.columns)
    # A matrix that was shuffled on one side only still has 0, 1, 2, ... on the other.
    one_sided = (labels is None) != (names is None) and frame.shape[0] == frame.shape[1]
    if one_sided and set(index) == set(frame.columns):
        labels, names = index.tolist(), frame.columns.tolist()
    grid = Grid(
        None, names and distinct(names)[0], labels, shape=shape, title=str(index.name or "")
    )
    grid.numbered = index.dtype.kind in "iu" and index.name is None and hasattr(data, "iloc")
    dtypes = set(frame.dtypes)
    if dtypes and all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in dtypes):
        return replace(grid, numbers=frame.sparse.to_coo().tocsr())
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes):
        return replace(grid, numbers=frame.to_numpy() if dtypes else np.empty((len(frame), 0)))
    vectors = [place for place, (_, series) in enumerate(frame.items()) if _holds_vectors(series)]
    return _with_vectors(grid, frame, vectors, columns) if vectors else _with_cells(grid, frame)


def _with_cells(grid: Grid, frame: pd.DataFrame) -> Grid:
    numbers, text, categories = np.full(frame.shape, np.nan, order="F"), {}, {}
    has_numbers = any(dtype.kind in "iuf" for dtype in frame.dtypes)
    notes = []
    for column, (name, series) in enumerate(frame.items()):
        if series.dtype.kind == "c":
            raise InputError(f"Column {name} holds complex numbers. Convert them to real ones.")
        if series.dtype.kind in "biuf":
            numbers[:, column] = series.to_numpy(np.float64, na_value=np.nan)
        elif series.dtype.kind == "m" or _holds(series, datetime.timedelta | datetime.time):
            numbers[:, column] = [hours(spelt_cell(cell)) for cell in series]
            notes.append(HOURS_NOTE)
        elif isinstance(series.dtype, pd.CategoricalDtype):
            categories[column] = _variable(name, series)
        else:
            spelt = [c.strip() if type(c) is str else spelt_cell(c) for c in series.tolist()]
            text[column] = np.array(spelt, object)
    step = 1 + len(frame) // _SAMPLE_ROWS
    sample = dict(
        enumerate(map(list, zip(*(cells[::step] for cells in text.values()), strict=True)))
    )
    mark, assumed = decimal_mark(sample, None)
    for column, cells in text.items():
        kinds = parse(cells[::step].tolist(), mark)[1]
        # Whole numbers that someone turned into strings, beside real numbers, are codes.
        codes = has_numbers and _holds(frame.iloc[:, column], str) and all(map(str.isdigit, cells))
        if not codes and (NUMBER in kinds or TEXT not in kinds):
            numbers[:, column] = parse(cells.tolist(), mark)[0]
    if not (numbers[::step] > 0).any() and any(map(TIME.fullmatch, chain(*sample.values()))):
        for column, cells in text.items():
            numbers[:, column] = np.fmax(numbers[:, column], list(map(hours, cells)))
        notes.append(HOURS_NOTE)
    notes = [*notes[:1], *assumed]
    return replace(grid, numbers=numbers, text=text, categories=categories, notes=tuple(notes))


def _holds(series: pd.Series, sort: Any) -> bool:
    filled = series.iloc[:_SAMPLE_ROWS].dropna().tolist()
    return bool(filled) and all(isinstance(cell, sort) for cell in filled)


def _holds_vectors(series: pd.Series) -> bool:
    if series.dtype.kind != "O" or not _holds(series, list | tuple | np.ndarray):
        return False
    first = np.asarray(series.iloc[:_SAMPLE_ROWS].dropna().iloc[0], object)
    return first.size > 0 and isinstance(first.flat[0], int | float | np.number)


def _stacked(name: Any, series: pd.Series) -> Floats:
    """A column of vectors, or of pictures, with a row for each."""
    cells = series.tolist()
    sizes = np.array([np.size(cell) * np.iterable(cell) for cell in cells])
    if (odd := sizes != np.median(sizes)).any():
        raise InputError(
            f"The vector in row {series.index[odd.argmax()]} of column {name} has "
            f"{sizes[odd.argmax()]:,} values, and the others have {np.median(sizes):,.0f}. Give "
            "them one length, or remove the row."
        )
    require_memory(16.0 * sizes.sum(), f"Column {name}", "Use fewer rows.")
    try:
        return np.array(cells, np.float64).reshape(len(cells), -1)
    except (TypeError, ValueError) as error:
        raise InputError(f"Column {name} is no column of vectors of numbers: {error}") from None


def _with_vectors(grid: Grid, frame: pd.DataFrame, vectors: list[int], columns: Any) -> Grid:
    """One column of vectors gives the features, and the plain columns describe the objects."""
    names = [frame.columns[place] for place in vectors]
    asked = (
        [columns] if is_name(columns) else columns if isinstance(columns, list | tuple) else None
    )
    chosen = [name for name in names if columns is None or name in (asked or ())]
    if columns is None and len(names) > 1:
        raise InputError(
            f"Columns {name_some(names)} each hold vectors. Choose the features, as in "
            f"columns=[{names[0]!r}]."
        )
    plain = [place for place in range(frame.shape[1]) if place not in vectors]
    own = [frame.columns[place] for place in plain]
    grid = _with_cells(replace(grid, names=own), frame.iloc[:, plain])
    blocks = {name: _stacked(name, frame[name]) for name in chosen}
    parts = [f"{name}[{k}]" for name, block in blocks.items() for k in range(block.shape[1])]
    if not chosen:
        return grid
    numbers = np.hstack([grid.numbers, *blocks.values()])
    measured = [*parts, *(name for name in asked or () if name not in chosen)]
    return replace(grid, numbers=numbers, names=[*own, *parts], shape="table", measured=measured)
