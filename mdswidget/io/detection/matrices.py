"""Tables whose columns name the same objects as their rows."""

from dataclasses import replace

import numpy as np

from mdswidget.data.labels import Labels, picked
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.cells import is_absent
from mdswidget.io.detection.totals import is_summary
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout

_WAY_OUT = "Make it square, or pass kind='features' if each row describes an object."


def _are_counters(labels: Labels) -> bool:
    return all(str(label).isdigit() for label in labels)


def as_matrix(grid: Grid, layout: Layout) -> Layout | None:
    """The layout with its columns in the order of its rows; None if they name other things."""
    n, width = len(layout.rows), len(layout.measured)
    if layout.labels is None or not layout.headed or not 0 < n < 10 * width < 100 * n:
        return None
    labels, names = list(layout.labels), list(map(layout.name, layout.measured))
    order = headings.columns_of(labels, names)
    matched = picked(labels, order >= 0)
    if not matched or len(matched) < min(n, width) / 2:
        return None
    # Journals print means and deviations beside a table of correlations, or under it.
    spare = np.setdiff1d(np.arange(width), order).tolist()
    beside = [k for k in spare if is_summary(names[k]) or headings.names_rows(names[k])]
    if all(map(headings.is_numbered, matched)):
        beside = [k for k in spare if headings.stem(names[k]) not in ("", "X")] or beside
    if beside and width > n - 1 and not (width == n and _has_level_diagonal(grid, layout)):
        return as_matrix(grid, layout.with_variables(*layout.measured[beside].tolist()))
    if order[-1] < 0 and is_summary(labels[-1]):
        note = f"Row {labels[-1]} is not among the columns of the matrix, and was left out."
        shorter = replace(layout, rows=layout.rows[:-1], labels=labels[:-1])
        return as_matrix(grid, shorter.noting(note))
    if triangle := _as_triangle(grid, layout, labels, names, order.tolist()):
        return triangle
    in_order = np.array_equal(order[order >= 0], np.flatnonzero(order >= 0))
    # Rows and columns that are merely numbered need have nothing to do with each other.
    few = len(matched) < 2 or (n != width and len(matched) * 2 <= min(n, width))
    if few or (_are_counters(matched) and (n != width or (spare and not in_order))):
        return None
    if n != width:
        odd = [*picked(labels, order < 0), *(names[k] for k in spare)]
        raise InputError(
            f"The rows and columns name the same objects, as in a matrix of distances, but there "
            f"are {n:,} rows and {width:,} columns: there is no match for {name_some(odd)}. "
            f"{_WAY_OUT}"
        )
    # pandas reads the label NA as no value, but only at the side.
    lost = [is_absent(label) or label == f"row {k + 1}" for k, label in enumerate(labels)]
    if not in_order and len(spare) > sum(lost):
        raise InputError(
            f"The rows and columns are in different orders, and row {labels[order.argmin()]} has "
            "no column of its name. Spell them alike, or pass kind='features'."
        )
    order[order < 0] = spare
    labels = [names[k] if gap else label for label, k, gap in zip(labels, order, lost, strict=True)]
    matrix = replace(layout, shape="matrix", measured=layout.measured[order], labels=labels)
    if _are_counters(matched) and not _has_level_diagonal(grid, matrix):
        return None
    return matrix


def _has_level_diagonal(grid: Grid, layout: Layout) -> bool:
    diagonal = grid.block(layout.rows[:50], layout.measured[:50]).diagonal()
    return len(set(np.nan_to_num(diagonal).round(6))) == 1


def may_be_matrix(grid: Grid, layout: Layout) -> bool:
    """Whether a table is square and begins like a matrix of pairs, whatever its names."""
    if not len(layout.rows) == len(layout.measured) > 1:
        return False
    corner = grid.block(layout.rows[:3], layout.measured[:3])
    return _has_level_diagonal(grid, layout) or not (corner != corner.T).sum()


def _as_triangle(
    grid: Grid, layout: Layout, labels: Labels, names: Labels, order: list[int]
) -> Layout | None:
    """A triangle with no diagonal, which lacks the row of one end and the column of the other."""
    n, width = len(labels), len(names)
    values, steps = grid.block(layout.rows, layout.measured), np.arange(n)
    if not isinstance(values, np.ndarray) or width not in (n, n - 1):
        return None
    square = width == n
    if order == [*range(square, width), -1] and not np.nan_to_num(np.triu(values, square)).any():
        half, spans, labels = "lower", (0 * steps, steps + square), [*names[:square], *labels]
    elif order == [-1, *range(n - 1)] and not np.nan_to_num(np.tril(values, -1)).any():
        half, spans = "upper", (steps, 0 * steps + width)
        labels = [*labels, *names[n - 1 :]]
    else:
        return None
    layout = layout.skipping("no row for each object", *layout.variables) if square else layout
    return replace(layout, shape=f"{half} triangle", labels=labels, spans=spans, has_diagonal=False)


def refuse_matrix_of_words(grid: Grid, layout: Layout) -> None:
    """Pairs whose values cannot be read must not pass for categories."""
    if len(layout.measured) or layout.labels is None or len(layout.variables) != len(layout.rows):
        return
    if (headings.columns_of(layout.labels, list(map(layout.name, layout.variables))) >= 0).all():
        raise InputError(
            "The rows and columns name the same objects, as in a matrix of distances, but cells "
            f"such as {grid.cell(layout.rows[-1], layout.variables[0])!r} are no numbers. Write "
            "numbers, or times such as 1:30; or pass kind='features' if they are categories."
        )


def refuse_damaged_matrix(grid: Grid, layout: Layout) -> None:
    """A matrix of pairs with a row or column too many must not pass for features."""
    n, width = len(layout.rows), len(layout.measured)
    side = min(n, width)
    if side < 3 or n == width or n > 2 * width or not isinstance(grid.numbers, np.ndarray):
        return
    for top, left in ((0, 0), (n - side, width - side)):
        rows, columns = layout.rows[top : top + side][:50], layout.measured[left : left + side][:50]
        if grid.numbers[rows[0], columns[1]] != grid.numbers[rows[1], columns[0]]:
            continue
        corner = grid.block(rows, columns)
        level = (corner.diagonal() == corner[0, 0]).all()
        if level and (corner == corner.T).all() and len(np.unique(corner)) > 3:
            raise InputError(
                f"The table is symmetric like a matrix of distances, but it has {n:,} rows and "
                f"{width:,} columns of numbers. {_WAY_OUT}"
            )
