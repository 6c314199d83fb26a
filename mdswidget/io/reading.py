"""From whatever the user has to a checked `Dataset`."""

from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from mdswidget.arrays import pair_count
from mdswidget.compute import require_memory
from mdswidget.data.dataset import FEATURES_ONLY, Dataset
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import is_sparse
from mdswidget.data.labels import Labels, distinct, is_name
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Table
from mdswidget.errors import InputError, check_choice
from mdswidget.io import proximities
from mdswidget.io.attachments import attach
from mdswidget.io.containers import grid_of
from mdswidget.io.detection import detect
from mdswidget.io.headings import columns_of
from mdswidget.io.layout import Layout, ReadOptions, extract
from mdswidget.io.square import SYMMETRIZE, summarised

KINDS = ("auto", "features", "distances", "similarities")


def read(
    data: Any,
    *,
    kind: str = "auto",
    metric: Any = None,
    scale: Any = None,
    symmetrize: str | None = None,
    weights: Any = None,
    labels: Any = None,
    color: Any = None,
    variables: Any = None,
    feature_weights: Any = None,
    columns: Any = None,
    transpose: bool | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: int | None = None,
    keep_rows: bool = False,
) -> Dataset:
    """Understand an array, a condensed vector, a frame or a file, or raise `InputError`.

    The options are those of `fit`. With `keep_rows`, as in a pipeline, every row is an object, and
    no question is asked about the columns.
    """
    check_choice("kind", kind, KINDS)
    check_choice("symmetrize", symmetrize, SYMMETRIZE)
    if isinstance(metric, str) and metric == "precomputed":
        metric, kind = None, "distances" if kind == "auto" else kind
    if isinstance(data, Dataset):
        if kind not in ("auto", data.kind) or columns is not None or transpose:
            raise InputError(f"The data was already read, as {data.kind}. Pass its source again.")
        dataset = data.remeasured(metric, scale or data.scale)
    else:
        file = {"sheet": sheet, "decimal": decimal, "encoding": encoding, "delimiter": delimiter}
        grid = grid_of(data, columns, header=header, **file)
        beside = {"labels": labels, "color": color, "weights": weights}
        named = {option: given for option, given in beside.items() if is_name(given)}
        columns = columns if grid.measured is None else grid.measured or None
        options = ReadOptions(
            kind, metric, scale, symmetrize, columns, transpose, header, keep_rows, **named
        )
        layout = detect(grid, options)
        if options.weights is not None:
            weights = _weight_column(grid, layout, weights)
        labels = None if is_name(labels) else labels
        dataset = _dataset(extract(grid, layout), layout, options, labels)
        if layout.label_column is not None:
            dataset = replace(dataset, label_column=layout.name(layout.label_column))
        elif grid.numbered and layout.shape in ("table", "matrix") and not layout.transposed:
            dataset = replace(dataset, indexed=True)
        dataset = dataset if weights is not None else dataset.checked()
    return attach(
        dataset,
        labels=labels,
        color=color,
        variables=variables,
        weights=weights,
        feature_weights=feature_weights,
    )


def _weight_column(grid: Any, layout: Layout, name: Any) -> Table:
    if layout.weights is None or layout.weights in layout.text:
        raise InputError(
            f"weights={name!r} names a column, which suits only a list of pairs with numbers in "
            "it. Pass a weight for each pair, as a square matrix or a condensed vector."
        )
    return extract(grid, replace(layout, measured=np.array([layout.weights])))


def _dataset(table: Table, layout: Layout, options: ReadOptions, given_labels: Any) -> Dataset:
    n = _objects_in(table)
    square = table.values.shape == (n, n) and options.kind != "features"
    own = table.row_labels if table.values.ndim == 2 else range(n)
    # Messages name the objects as the user knows them.
    listed = isinstance(given_labels, list | tuple | np.ndarray) and len(given_labels) == n
    source: Pairs | FeatureTable
    if table.values.ndim == 1 or square:
        headed = table.labels is None and table.headed and table.names is not None
        names = table.column_names if headed else own
        reading = _pairs(table, layout, options, given_labels if listed else names)
    else:
        reading = None
    if reading is not None:
        (source, notes), own = reading, names
        if options.metric is not None or options.scale is not None:
            raise InputError(FEATURES_ONLY)
        shape = "condensed vector" if layout.shape == "vector" else layout.shape
        what = "distances" if source.ceiling is None else "similarities"
        size = f"{what} between {n:,} objects, as a {shape.replace('table', 'matrix')}"
    else:
        shown = replace(table, labels=given_labels) if listed else table
        source, notes = _features(shown, options, square)
        size = f"{n:,} objects × {source.width:,} feature{'s' * (source.width != 1)}"
    labels, renaming = distinct(own)
    notes = [*layout.notes, *notes, *(renaming if given_labels is None else ())]
    more = [variable.name for variable in table.variables[len(layout.variables) :]]
    line = "; ".join([size.replace("a upper", "an upper"), *layout.account(*more)])
    variables = {variable.name: variable for variable in table.variables}
    return Dataset(source, labels, None, variables, None, tuple(notes), line)


def _objects_in(table: Table) -> int:
    n = count = len(table)
    if (
        table.values.ndim == 1
        and count
        and pair_count(n := (1 + isqrt(1 + 8 * count)) // 2) != count
    ):
        raise InputError(
            f"A vector of {count:,} values is no condensed matrix: {n:,} objects have "
            f"{pair_count(n):,} pairs, and {n + 1:,} have {pair_count(n + 1):,}. If it holds one "
            "feature of each object, pass kind='features'."
        )
    if n < 2:
        raise InputError(f"A map needs at least 2 objects, and the data has {n}.")
    return n


def _pairs(
    table: Table, layout: Layout, options: ReadOptions, labels: Labels
) -> proximities.Reading | None:
    """None if a square table holds features."""
    values, kind = table.values, options.kind
    if values.ndim == 1:
        require_memory(8 * len(values), f"The pairs of {len(labels):,} objects", "Use fewer.")
        folded = summarised(np.array(values, np.float64))
        return proximities.read_condensed(folded, labels, kind, layout.title, no_diagonal=False)
    if not is_sparse(values):
        how = None if layout.repeats else options.symmetrize
        certain = layout.shape != "table"
        return proximities.read_square(values, labels, kind, how, layout.title, certain)
    hollow = values.nnz and not values.diagonal().any() and not (values != values.T).nnz
    if options.of_pairs or hollow:
        raise InputError(
            "In a sparse matrix of pairs, an empty cell could mean identical or unknown. Pass a "
            "dense one, with 0 for the first and NaN for the second; or if each row describes an "
            "object, pass kind='features'."
        )
    return None


def _features(table: Table, options: ReadOptions, square: bool) -> tuple[FeatureTable, list[str]]:
    (n, width), metric, notes = table.values.shape, options.metric, []
    if options.of_pairs and options.kind != "features":
        asked = "symmetrize" if options.kind == "auto" else f"kind={options.kind!r}"
        raise InputError(
            f"{asked} needs a square matrix, a triangle or a list of pairs, but the table has "
            f"{n:,} rows and {width:,} columns of numbers."
        )
    # Names on both sides that have nothing in common leave no doubt.
    if square and table.labels is not None and table.names is not None and table.headed:
        square = bool((columns_of(table.labels, table.names) >= 0).any())
    if square and metric is None and options.scale is None and options.columns is None:
        notes.append(
            "The table is square, but unlike a symmetric matrix with a zero diagonal, so its rows "
            "were read as features. Pass kind='features' to say so, or kind='distances'."
        )
    if not width and metric is None:
        if len(table.text) < 2:
            raise InputError("The table has no column of numbers to compare its rows by.")
        metric = "gower"
        notes.append(
            "The table has no column of numbers, so rows were compared by their categories. Pass "
            "metric='gower' to say so."
        )
    values = own_copy(table.values)
    plain = Table(values, table.names, table.labels, table.text, table.levels, (), table.headed)
    return FeatureTable(plain, metric, options.scale), notes
