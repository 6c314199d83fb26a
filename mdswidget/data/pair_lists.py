"""Lists of pairs: one row for each, with two names and a value."""

from typing import Any

import numpy as np

from mdswidget.arrays import Ints, pair_count
from mdswidget.compute import require_memory
from mdswidget.data.labels import names_rows
from mdswidget.data.table import Table
from mdswidget.errors import InputError, name_some


def _numbered(table: Table, ends: list[Any]) -> tuple[list[Any], Ints, Ints]:
    """The objects, in order of appearance, and the two of each row."""
    first, second = (table.as_labels(name) for name in ends)
    # A lower triangle begins with (second object, first object), and so does its next row.
    if len(first) > 1 and first[0] != first[1] and second[0] == second[1] != first[0]:
        met = [label for pair in zip(second, first, strict=True) for label in pair]
    else:
        met = [label for pair in zip(first, second, strict=True) for label in pair]
    numbers = {label: number for number, label in enumerate(dict.fromkeys(met))}
    i, j = (np.array([numbers[label] for label in end]) for end in (first, second))
    return list(numbers), i, j


def _ends(table: Table, declared: bool) -> list[Any] | None:
    """The two columns that could name a pair's objects."""
    names = list(table.column_names)
    if len(table.text) >= 2:
        return list(table.text)[:2] if names else None
    if len(names) + len(table.text) != 3 or len(table) == len(names):
        return None
    if table.names is None and not table.spelling and not declared:
        return None
    ends = [*table.text, *names][:2]
    numeric = [table.column(name) for name in ends if name not in table.text]
    return ends if all((column == np.round(column)).all() for column in numeric) else None


def as_square(table: Table, kind: str, value: Any = None) -> Table | None:
    """The matrix that a list of pairs stands for; None if the table is no such list."""
    declared = kind in ("distances", "similarities")
    if kind == "features" or table.of_pairs or not len(table):
        return None
    if (ends := _ends(table, declared)) is None:
        return None
    others = [name for name in table.column_names if name not in ends]
    if len(others) > 1 and (names_rows(others[0]) and len(table) > 1):
        others = others[1:]
    if len(others) == len(table) > 2:
        return None
    labels, i, j = _numbered(table, ends)
    n, values = len(labels), table.column(others[0] if value is None else value)
    listed = len(np.unique(i * n + j))
    in_both = len(np.intersect1d(i, j))
    if all(name in table.text for name in ends):
        few_repeats = listed >= 0.8 * len(table)
        if not (declared or (in_both and few_repeats and len(table) >= n - 1)):
            if len(others) == 1 and listed == len(table) > n and len(table.text) == 2:
                _refuse_long_table(ends, others[0])
            return None
        if len(others) > 1 and value is None:
            if not declared and (len(table) < n or 2 * in_both < n - 2):
                return None
            raise InputError(
                f"Columns {ends[0]} and {ends[1]} look like pairs of objects, but there are "
                f"several columns of numbers ({name_some(others)}). For a list of pairs keep one "
                "of them; for a table with one object in each row pass kind='features'."
            )
        notes = []
    else:
        apart = i != j
        unordered = len(np.unique((np.minimum(i, j) * n + np.maximum(i, j))[apart]))
        whole = n > 3 and listed == len(table) and unordered >= 0.8 * pair_count(n)
        if not declared and not (whole and not values[~apart].any() and (values >= 0).all()):
            return None
        notes = (
            []
            if declared
            else [
                "The first two columns run through the pairs of some objects, so the table was read as "
                "a list of pairs. If its rows are objects instead, pass kind='features'."
            ]
        )
    if None in labels:
        row = int(np.argmax((i == labels.index(None)) | (j == labels.index(None))))
        raise InputError(f"Pair {row + 1} of the list lacks a name. Fill it in, or remove the row.")
    require_memory(12 * n * n, f"A matrix of the {n:,} objects in the list", "Use fewer objects.")
    square = np.full((n, n), np.nan)
    square[i, j] = values
    if (clash := (square[i, j] != values) & ~np.isnan(values)).any():
        row = int(clash.argmax())
        raise InputError(
            f"The pair {labels[i[row]]}, {labels[j[row]]} is listed twice, as {values[row]:g} and "
            f"as {square[i[row], j[row]]:g}. Keep one, or average them."
        )
    return Table(square, labels, labels, of_pairs=True, notes=(*table.notes, *notes))


def _refuse_long_table(ends: list[Any], value: Any) -> None:
    raise InputError(
        f"The table could be read two ways: as a long table with one {value} for each {ends[0]} "
        f"and {ends[1]}, or with one object in each row and {value} as its only feature. For the "
        f"first, reshape it with frame.pivot(index={ends[0]!r}, columns={ends[1]!r}, "
        f"values={value!r}).fillna(0); for the second, pass kind='features'."
    )
