"""Every decision about what a grid holds. The result is a `Layout`, and the grid is unchanged."""

from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from mdswidget.arrays import pair_count
from mdswidget.data.labels import distinct, is_name
from mdswidget.data.matching import positions_of, unknown
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.detection import labels, matrices, questions, sites, totals
from mdswidget.io.detection.pair_lists import as_pair_list
from mdswidget.io.detection.rows import locate
from mdswidget.io.detection.text import mixed_columns, with_slips_settled, with_text_apart
from mdswidget.io.files.lines import LineGrid
from mdswidget.io.grid import Grid, TransposedGrid
from mdswidget.io.layout import Layout, ReadOptions


def detect(grid: Grid, options: ReadOptions) -> Layout:
    """What each row and column is for. Two plausible readings raise `InputError` with both."""
    layout = _cells_in_use(grid, options)
    if layout.shape == "table" and (vector := _as_vector(grid, layout, options)):
        return vector
    if _is_bare(grid, layout, options):
        if options.kind == "auto":
            matrices.refuse_damaged_matrix(grid, layout)
        if options.asks and len(layout.rows) != len(layout.measured):
            questions.ask_if_coded_as_missing(grid, layout)
        return layout
    if layout.shape == "table":
        layout = _without_mothur_columns(grid, with_text_apart(grid, layout))
        # Infinite values are refused later, by name.
        with np.errstate(invalid="ignore", over="ignore"):
            layout = _with_roles(grid, layout, options)
    else:
        layout = _with_named_columns(grid, layout, options)
    return with_slips_settled(TransposedGrid(grid) if layout.transposed else grid, layout)


def detect_variables(grid: Grid, header: int | None = None) -> tuple[Layout, int | None]:
    """For a table about the objects: its numbers and text, and the column that labels rows."""
    layout = _cells_in_use(grid, ReadOptions("features", header=header))
    layout = with_text_apart(grid, replace(layout, shape="table"))
    if isinstance(grid, LineGrid):
        # QIIME's metadata may declare a column of numbers to be categories.
        types = [row for row in range(layout.rows[0]) if grid.lines[row].startswith("#q2:types")]
        declared = [
            grid.row(row)[c].lower() == "categorical" for row in types for c in layout.columns
        ]
        text = layout.text.union(np.array(layout.columns)[declared].tolist() if types else ())
        layout = replace(layout.with_variables(*text), text=text)
    headed = layout.names is not None or layout.text
    key = (
        labels.label_column(grid, layout)
        if headed and layout.columns and len(layout.rows)
        else None
    )
    text = layout.text | mixed_columns(grid, layout, layout.measured.tolist())
    return replace(layout.with_variables(*text), text=text, compared=(*sorted(text),)), key


def _cells_in_use(grid: Grid, options: ReadOptions) -> Layout:
    if isinstance(grid, LineGrid):
        layout = locate(grid, options)
        return replace(layout, notes=(*grid.notes, *layout.notes))
    rows, columns = map(np.arange, grid.numbers.shape)
    shape = "matrix" if grid.shape == "matrix" else "table"
    return Layout(shape, rows, columns, grid.names, grid.labels, title=grid.title, notes=grid.notes)


def _is_bare(grid: Grid, layout: Layout, options: ReadOptions) -> bool:
    """Whether these are plain numbers, with no name, text or option that calls for a decision."""
    named = (layout.names, layout.labels, options.labels, options.color, options.columns)
    if any(each is not None for each in named) or options.transpose or grid.text or grid.categories:
        return False
    return not options.of_pairs or len(layout.measured) != 3


def _as_vector(grid: Grid, layout: Layout, options: ReadOptions) -> Layout | None:
    """A single run of numbers is either the pairs of some objects, or one feature."""
    n, width = len(layout.rows), len(layout.measured)
    if min(n, width) > 1 or options.kind == "features" or options.metric or options.scale:
        return None
    if grid.worded(layout.rows) or not isinstance(grid.numbers, np.ndarray):
        return None
    if options.of_pairs or grid.shape == "vector" or (not layout.headed and n == 1):
        return (
            replace(layout, shape="vector", labels=None) if n * width != 1 or grid.shape else None
        )
    objects = (1 + isqrt(1 + 8 * n)) // 2
    unnamed = not layout.headed or grid.shape == "series"
    if unnamed and n > 2 and pair_count(objects) == n and not options.keep_rows:
        raise InputError(
            f"A column of {n:,} numbers could be the pairs of {objects:,} objects, or one feature "
            f"of {n:,}. Pass kind='distances' or kind='features'."
        )
    return None


def _column(layout: Layout, name: Any, option: str) -> int:
    """The column with this heading, or else with this position from 0."""
    columns = sorted(c for c in {*layout.columns, layout.label_column} if c is not None)
    names = [layout.name(column) for column in columns]
    if (place := positions_of([name], names)[0]) >= 0:
        return columns[place]
    if is_name(name) and not isinstance(name, str) and -len(columns) <= name < len(columns):
        return columns[name]
    raise unknown(f"column for {option}=", name, names)


def _chosen(layout: Layout, columns: Any) -> list[int] | None:
    """The columns that the `columns` option names. A slice of names includes both its ends."""
    if columns is None:
        return None
    if not isinstance(columns, slice):
        listed = [columns] if is_name(columns) else list(columns)
        known = dict(zip(map(layout.name, layout.columns), layout.columns, strict=True))
        found = [known[x] if x in known else _column(layout, x, "columns") for x in listed]
        return list(dict.fromkeys(found))
    if not any(isinstance(end, str) for end in (columns.start, columns.stop)):
        return layout.columns[columns]
    first = -1 if columns.start is None else _column(layout, columns.start, "columns")
    last = np.inf if columns.stop is None else _column(layout, columns.stop, "columns")
    return [column for column in layout.columns if first <= column <= last][:: columns.step]


def _without_mothur_columns(grid: Grid, layout: Layout) -> Layout:
    columns = layout.columns[:3]
    if [layout.name(column) for column in columns] != ["label", "Group", "numOtus"]:
        return layout
    cutoffs = list(dict.fromkeys(grid.column(columns[0], layout.rows)))
    if len(cutoffs) > 1:
        raise InputError(
            f"This is a mothur .shared file with a table for each of the cutoffs "
            f"{name_some(cutoffs)}, so each sample comes {len(cutoffs)} times. Keep the header and "
            f"the lines of one cutoff, such as those that begin with {cutoffs[0]}."
        )
    layout = labels.labelled_by(grid, layout, columns[1])
    return layout.skipping("mothur's own", columns[0], columns[2])


def _with_named_columns(grid: Grid, layout: Layout, options: ReadOptions) -> Layout:
    """A column that is named in `color` or `labels` is not a feature."""
    if options.color is not None and options.color in map(layout.name, layout.columns):
        layout = layout.with_variables(_column(layout, options.color, "color"))
    if options.labels is not None:
        column = _column(layout, options.labels, "labels")
        colors = [column] if options.labels == options.color else []
        layout = labels.labelled_by(grid, layout, column).with_variables(*colors)
    return layout


def _with_roles(grid: Grid, layout: Layout, options: ReadOptions) -> Layout:
    """A rectangle is a list of pairs, a matrix, or features in its rows or in its columns."""
    plain, dense = grid.shape != "table", isinstance(grid.numbers, np.ndarray)
    may_be_pairs = options.kind != "features" and plain
    if not len(layout.rows) or not layout.columns:
        return layout
    if plain and dense and len(layout.rows) > 2 and not options.keep_rows:
        layout = totals.without_total_rows(grid, layout)
    transposed = grid.transposed if options.transpose is None else options.transpose
    if transposed:
        return _transposed(grid, layout, options)
    layout = _with_named_columns(grid, layout, options)
    chosen = _chosen(layout, options.columns)
    if may_be_pairs and dense and options.labels is None:
        weights = None if options.weights is None else _column(layout, options.weights, "weights")
        wanted = options.of_pairs or not options.keep_rows
        if wanted and (pairs := as_pair_list(grid, layout, options, chosen, weights)):
            return pairs
    square = may_be_pairs and dense and chosen is None and matrices.may_be_matrix(grid, layout)
    # Numbers left over from filtering or sorting make poorer labels than a column of names.
    if (layout.labels is None or grid.numbered) and layout.label_column is None:
        numbers = dense and not square and layout.labels is None and layout.names is not None
        layout = labels.with_labels(grid, layout, numbers, chosen)
    if chosen is not None:
        layout = layout.with_variables(*set(layout.measured.tolist()) - set(chosen))
        layout = replace(
            layout, measured=np.array([c for c in chosen if c in layout.measured], int)
        )
    elif dense and plain:
        layout = totals.without_total_column(grid, layout)
    if may_be_pairs and (matrix := matrices.as_matrix(grid, layout)):
        # The rows may be numbered like the columns, and named besides.
        numbered = options.labels is None and matrix.label_column not in (None, *layout.text)
        return labels.with_labels(grid, matrix, numbers=False) if numbered else matrix
    if options.of_pairs or (may_be_pairs and dense and matrices.may_be_matrix(grid, layout)):
        return layout
    if may_be_pairs:
        matrices.refuse_damaged_matrix(grid, layout)
        matrices.refuse_matrix_of_words(grid, layout)
    if plain and options.transpose is None and chosen is None and not options.keep_rows:
        questions.ask_which_way(grid, layout)
    return _as_features(grid, layout, options, chosen)


def _transposed(grid: Grid, layout: Layout, options: ReadOptions) -> Layout:
    """The columns of numbers are the objects, and the labels of the rows name the features."""
    if layout.labels is None:
        layout = replace(labels.with_labels(grid, layout, layout.headed), notes=layout.notes)
    if grid.shape != "table":
        layout = totals.without_total_column(grid, layout)
        about = [c for c in layout.measured[:5].tolist() if headings.names_ids(layout.name(c))]
        layout = layout.with_variables(*about)
    columns = options.columns
    if isinstance(columns, slice | list | tuple):
        # The option may name the columns as they stand, which are objects, or the features.
        ends = [columns.start, columns.stop] if isinstance(columns, slice) else columns
        if any(isinstance(x, str) and x in (layout.names or ()) for x in ends):
            unchosen = set(layout.measured.tolist()) - set(_chosen(layout, columns) or ())
            layout, columns = layout.skipping("not in columns", *sorted(unchosen)), None
    layout = layout.skipping("about the features", *layout.variables)
    names = None
    if layout.labels is not None:
        by_row = dict(zip(layout.rows.tolist(), distinct(layout.labels)[0], strict=True))
        names = [by_row.get(row, "") for row in range(grid.numbers.shape[0])]
    own = list(map(layout.name, layout.measured)) if layout.headed and layout.names else None
    turned = Layout("table", layout.measured, layout.rows, names, own, transposed=True)
    turned = replace(turned, skipped=layout.skipped, notes=layout.notes)
    view = TransposedGrid(grid)
    turned = _with_named_columns(view, with_text_apart(view, turned), options)
    chosen = _chosen(turned, columns)
    if chosen is not None:
        turned = turned.with_variables(*set(turned.measured.tolist()) - set(chosen))
    return _as_features(view, turned, options, chosen)


def _as_features(grid: Grid, layout: Layout, options: ReadOptions, chosen: Any) -> Layout:
    text = [c for c in layout.variables if c in layout.text and layout.name(c) != options.color]
    if chosen is not None:
        text = [column for column in text if column in chosen]
        listed = not isinstance(options.columns, slice) and len(layout.measured)
        if text and listed and options.metric != "gower":
            raise InputError(
                f"Column {layout.name(text[0])} holds text, which only metric='gower' can "
                "compare. Pass that, or leave it out of columns."
            )
        if options.asks:
            questions.ask_if_coded_as_missing(grid, layout)
    elif grid.shape != "table" and isinstance(grid.numbers, np.ndarray):
        layout = _without_empty_columns(grid, layout)
        if layout.names is not None:
            layout = labels.without_codes(grid, layout)
        if options.asks:
            questions.ask_if_coded_as_missing(grid, layout)
            if options.metric != "gower":
                questions.ask_if_long(grid, layout)
        layout = sites.ask_which_columns(grid, layout, options)
        if options.asks:
            labels.ask_if_identifier(grid, layout)
    return replace(layout, compared=tuple(text))


def _without_empty_columns(grid: Grid, layout: Layout) -> Layout:
    begin_empty = layout.measured[np.isnan(grid.block(layout.rows[:1], layout.measured)[0])]
    worded = grid.worded(layout.rows) if len(begin_empty) else []
    empty = [
        column
        for column in begin_empty.tolist()
        if column not in worded and np.isnan(grid.values(column, layout.rows)).all()
    ]
    names = [layout.name(column) for column in empty]
    names = [name for name in names if not str(name).startswith(("Unnamed: ", "column "))]
    note = f"Column {name_some(names)} holds no value and was left out. Remove it."
    return layout.skipping("empty", *empty).noting(*[note] * bool(names)) if empty else layout
