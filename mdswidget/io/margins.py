"""What the names along the two sides of a table say about it."""

from dataclasses import replace

import numpy as np

from mdswidget.data.labels import positions_of
from mdswidget.data.table import Labels, Table, picked
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import is_absent


def _are_counters(labels: Labels) -> bool:
    return all(str(label).isdigit() for label in labels)


def lined_up(table: Table) -> Table:
    """If the columns name the same objects as the rows, put them in order and mark the table."""
    labels, names = table.labels, table.names
    n, width = table.values.shape
    if labels is None or names is None or n != width or not table.headed:
        return table
    if list(labels) == list(names):
        return replace(table, of_pairs=not _are_counters(labels) or table.of_pairs)
    order = positions_of(labels, names)
    known = order >= 0
    if known.sum() * 2 < n:
        return table
    if n > 1 and (staggered := _with_diagonal(table, order)) is not None:
        return staggered
    strays = np.setdiff1d(np.arange(n), order)
    in_order = np.array_equal(order[known], np.flatnonzero(known))
    if not in_order and _are_counters(labels) and len(strays):
        return table
    if not in_order and len(strays) > sum(map(is_absent, labels)):
        raise InputError(
            f"The rows and columns are in different orders, and row {labels[int(known.argmin())]} "
            "has no column of its name. Spell them alike, or pass kind='features'."
        )
    order[~known] = strays
    # pandas reads the label NA as no value, but only at the side.
    labels = [
        names[j] if is_absent(label) else label for label, j in zip(labels, order, strict=True)
    ]
    values = table.values if in_order else table.values[:, order]
    if not in_order and _are_counters(labels) and np.nan_to_num(np.ptp(values.diagonal())):
        return table
    of_pairs = not _are_counters(labels) and known.sum() * 2 > n
    return replace(
        table, values=values, labels=labels, names=labels, of_pairs=of_pairs or table.of_pairs
    )


def _with_diagonal(table: Table, order: np.ndarray) -> Table | None:
    """Complete a triangle whose columns are A to E and whose rows are B to F, or the reverse."""
    n, labels, names = len(table), list(table.row_labels), list(table.column_names)
    if min(order[0], order[-1]) >= 0 or not isinstance(table.values, np.ndarray):
        return None
    square = np.full((n + 1, n + 1), np.nan)
    if order.tolist() == [*range(1, n), -1] and not np.nan_to_num(np.triu(table.values, 1)).any():
        square[1:, :n], labels = np.where(np.tri(n), table.values, np.nan), [names[0], *labels]
    elif (
        order.tolist() == [-1, *range(n - 1)] and not np.nan_to_num(np.tril(table.values, -1)).any()
    ):
        square[:n, 1:], labels = np.where(np.tri(n).T, table.values, np.nan), [*labels, names[-1]]
    else:
        return None
    return replace(table, values=square, labels=labels, names=labels, text={}, of_pairs=True)


def refuse_damaged_matrix(table: Table) -> None:
    """A matrix of pairs with a row or column too many must not pass for features."""
    n, width = table.values.shape
    side = min(n, width)
    if side < 2 or n > 10 * width or not isinstance(table.values, np.ndarray):
        return
    shape = f"it has {n:,} rows and {width:,} columns of numbers"
    way_out = "Make it square, or pass kind='features' if each row describes an object."
    if table.labels is not None and table.names is not None:
        found = positions_of(table.labels, table.names)
        matched = picked(table.labels, found >= 0)
        # Rows and columns that are merely numbered have nothing to do with each other.
        if len(matched) > max(1, side / 2) and not _are_counters(matched):
            odd = picked(table.labels, found < 0)
            odd += picked(table.names, np.setdiff1d(np.arange(width), found))
            raise InputError(
                f"The rows and columns name the same objects, as in a matrix of distances, but "
                f"{shape}: there is no match for {name_some(odd)}. {way_out}"
            )
    size = min(side, 50)
    for top, left in {(0, 0), (n - side, width - side)} if side > 2 else ():
        corner = table.values[top : top + size, left : left + size]
        if corner[0, 1] != corner[1, 0] or corner[0, 0] != corner[1, 1]:
            continue
        level = (corner.diagonal() == corner[0, 0]).all()
        if level and (corner == corner.T).all() and len(np.unique(corner)) > 3:
            raise InputError(
                f"The table is symmetric like a matrix of distances, but {shape}. {way_out}"
            )
