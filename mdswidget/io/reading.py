"""The one place that decides what an input is."""

from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from mdswidget.arrays import pair_count
from mdswidget.compute import require_memory
from mdswidget.data.dataset import FEATURES_ONLY, Dataset
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import is_sparse
from mdswidget.data.labels import column_named, distinct, given_labels, is_name, relabelled
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Labels, Table, picked
from mdswidget.errors import InputError, check_choice, name_some
from mdswidget.io import proximities
from mdswidget.io.attachments import with_options
from mdswidget.io.colors import Colors, as_color, default_color
from mdswidget.io.containers import to_table
from mdswidget.io.margins import lined_up, refuse_damaged_matrix
from mdswidget.io.pair_lists import as_square
from mdswidget.io.square import SYMMETRIZE, summarised
from mdswidget.io.totals import without_totals

KINDS = ("auto", "features", "distances", "similarities")


def read(
    data: Any,
    *,
    kind: str = "auto",
    metric: Any = None,
    scale: str | None = None,
    symmetrize: str | None = None,
    weights: Any = None,
    labels: Any = None,
    color: Any = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    columns: Any = None,
    transpose: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: int | None = None,
    keep_rows: bool = False,
) -> Dataset:
    """Understand an array, a condensed vector, a frame or a file, or raise `InputError`.

    docs/inputs.md describes every layout and option.
    """
    check_choice("kind", kind, KINDS)
    check_choice("symmetrize", symmetrize, SYMMETRIZE)
    if isinstance(metric, str) and metric == "precomputed":
        metric, kind = None, "distances" if kind == "auto" else kind
    if isinstance(data, Dataset):
        if kind not in ("auto", data.kind):
            raise InputError(f"The data was already read as {data.kind}, not as {kind}.")
        dataset = data.remeasured(metric, scale or data.scale)
        return with_options(dataset, labels, weights, color)

    table = to_table(data, sheet, decimal)
    table = _as_vector_or_column(
        table, "features" if kind == "auto" and (metric or scale) else kind
    )
    colors: Colors = {}
    source: Pairs | FeatureTable
    if table.values.ndim == 1:
        source, notes = _from_condensed(table, kind, labels)
    else:
        table = table if keep_rows else without_totals(table)
        if is_name(weights) and table.has(weights):
            weights, table = _weight_column(table, weights), table.without(weights)
            kind = "distances" if kind == "auto" else kind
        table, colors = _arranged(table, kind, labels, color)
        labels = None if is_name(labels) else labels
        table, source, notes = _from_table(table, kind, metric, scale, symmetrize, labels)

    names, renaming = distinct(range(len(source)) if table.labels is None else table.labels)
    notes = [*table.notes, *notes, *(renaming if labels is None else ())]
    dataset = Dataset(source, names, None, colors, default_color(colors), tuple(notes))
    dataset = with_options(dataset, labels, weights, str(color) if is_name(color) else color)
    return dataset if weights is not None else dataset.checked()


def read_table(data: Any, *, sheet: str | int | None = None, decimal: str | None = None) -> Table:
    """A frame, an array or a file with all its rows and columns, for a table of variables."""
    return _as_vector_or_column(to_table(data, sheet, decimal), "features")


def _as_vector_or_column(table: Table, kind: str) -> Table:
    """A single run of numbers is either a condensed vector or one feature."""
    values = table.values
    if values.ndim == 1:
        return replace(table, values=values[:, None]) if kind == "features" else table
    if kind == "features" or min(values.shape) != 1 or table.text or is_sparse(values):
        return table
    bare_file = not table.headed and table.labels is None
    if kind != "auto" or (bare_file and len(values) == 1):
        return Table(values.ravel(), notes=table.notes)
    if bare_file and values.size > 2 and pair_count(_objects_for(values.size)) == values.size:
        raise InputError(
            f"A column of {values.size:,} numbers could be the pairs of "
            f"{_objects_for(values.size):,} objects, or one feature of {values.size:,}. Pass "
            "kind='distances' or kind='features'."
        )
    return table


def _objects_for(pairs: int) -> int:
    return (1 + isqrt(1 + 8 * pairs)) // 2


def _weight_column(table: Table, name: Any) -> Table:
    if (square := as_square(table, "distances", name)) is None or name in table.text:
        raise InputError(
            f"weights={name!r} names a column, which suits only a list of pairs with numbers in "
            "it. Pass a weight for each pair, as a square matrix or a condensed vector."
        )
    return square


def _arranged(table: Table, kind: str, labels: Any, color: Any) -> tuple[Table, Colors]:
    """One row for each object, with the labels and the colours taken out of the columns."""
    colors = {}
    if is_name(color):
        colors[str(color)] = as_color(table.column(column_named(table, color, "color")))
        if not (is_name(labels) and labels == color):
            table = table.without(color)
    elif not is_name(labels):
        table = as_square(table, kind) or table
    table = relabelled(table, labels)
    if kind != "features":
        table = lined_up(table)
    _check_count(len(table))
    return table, colors | {str(name): as_color(column) for name, column in table.text.items()}


def _check_count(n: int) -> None:
    if n < 2:
        raise InputError(f"A map needs at least 2 objects, and the data has {n}.")


def _for_messages(table: Table, labels: Any, n: int) -> Labels:
    """The labels that the user will know the objects by."""
    own = range(n) if table.labels is None else table.labels
    return own if labels is None or is_name(labels) else given_labels(own, labels)


def _from_condensed(table: Table, kind: str, labels: Any) -> proximities.Reading:
    count = len(table)
    n = _objects_for(count)
    _check_count(n if count else 0)
    if pair_count(n) != count:
        raise InputError(
            f"A vector of {count:,} values is no condensed matrix: {n:,} objects have "
            f"{pair_count(n):,} pairs, and {n + 1:,} have {pair_count(n + 1):,}. If it holds one "
            "feature of each object, pass kind='features'."
        )
    require_memory(8 * count, f"The pairs of {n:,} objects", "Use fewer objects.")
    folded = summarised(np.array(table.values, np.float64))
    names = _for_messages(table, labels, n)
    if kind == "similarities":
        return proximities.from_similarities(folded, names, np.empty(0), assumed=False)
    return proximities.from_distances(folded, names), []


def _from_table(
    table: Table, kind: str, metric: Any, scale: str | None, symmetrize: str | None, labels: Any
) -> tuple[Table, Pairs | FeatureTable, list[str]]:
    n, width = table.values.shape
    notes = []
    declared = kind in ("distances", "similarities")
    if kind != "features" and n == width:
        named = table
        if table.labels is None and table.headed and not isinstance(table.names, range):
            named = replace(table, labels=table.names)
        square = replace(named, labels=_for_messages(named, labels, n))
        if is_sparse(table.values):
            _refuse_sparse_pairs(table.values, declared or symmetrize is not None)
        elif reading := proximities.read_square(square, kind, symmetrize):
            if metric is not None or scale is not None:
                raise InputError(FEATURES_ONLY)
            return named, *reading
        notes.append(
            "The table is square, but unlike a symmetric matrix with a zero diagonal, so its rows "
            "were read as features. Pass kind='features' to say so, or kind='distances'."
        )
    elif declared or symmetrize:
        raise InputError(
            f"{f'kind={kind!r}' if declared else 'symmetrize'} needs a square matrix, a triangle "
            f"or a list of pairs, but the table has {n:,} rows and {width:,} columns of numbers."
        )
    elif kind == "auto":
        refuse_damaged_matrix(table)
    shown = replace(table, labels=_for_messages(table, labels, n))
    return table, *_from_features(shown, metric, scale, notes)


def _refuse_sparse_pairs(matrix: Any, declared: bool) -> None:
    if declared or (matrix.nnz and not matrix.diagonal().any() and not (matrix != matrix.T).nnz):
        raise InputError(
            "In a sparse matrix of pairs, an empty cell could mean identical or unknown. Pass a "
            "dense one, with 0 for the first and NaN for the second; or if each row describes an "
            "object, pass kind='features'."
        )


def _from_features(
    table: Table, metric: Any, scale: str | None, notes: list[str]
) -> tuple[FeatureTable, list[str]]:
    table = replace(table, values=own_copy(table.values))
    if not is_sparse(table.values) and np.isnan(table.values[0]).any():
        empty = picked(table.column_names, np.isnan(table.values).all(0))
        for name in empty:
            table = table.without(name)
        table = replace(table, values=own_copy(table.values)) if empty else table
        if named := [name for name in empty if not str(name).startswith("Unnamed: ")]:
            notes.append(f"Column {name_some(named)} holds no value and was left out. Remove it.")
    if not table.values.shape[1] and metric is None:
        if len(table.text) < 2:
            raise InputError("The table has no column of numbers to compare its rows by.")
        metric = "gower"
        notes.append(
            "The table has no column of numbers, so rows were compared by their categories. Pass "
            "metric='gower' to say so."
        )
    return FeatureTable(table, "euclidean" if metric is None else metric, scale), notes
