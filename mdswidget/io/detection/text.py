"""Which columns hold text, and which hold numbers, perhaps with a slip among them."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.errors import InputError
from mdswidget.io import headings
from mdswidget.io.cells import MISSING_WORDS, is_zero_padded
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout

_WITH_UNIT = re.compile(r"[<>~≤≥]?\s?-?\d+([.,]\d+\s?|\s)[^\d\s]{1,6}")
_CENSORED = re.compile(r"[<>≤≥]=?\s?([\d.,]+|lo[dq]|m?dl)|bdl|tr|trace|\+", re.IGNORECASE)
_SAMPLE_ROWS = 100
# Words that outnumber a column's fractions by this factor are not slips.
_WORDS_PER_FRACTION = 4
# Words are measurements if this share of them are like "3 km" or "<0.1".
_MEASURED_SHARE = 0.7
# Below this many rows for each, different values such as "10 mg" are no categories.
_ROWS_PER_CATEGORY = 4


def _words_in(grid: Grid, column: int, rows: Ints) -> dict[int, str]:
    """By row, the cells that are neither numbers nor gaps."""
    rows = rows[np.isnan(grid.values(column, rows))]
    cells = zip(rows.tolist(), grid.column(column, rows), strict=True)
    return {row: cell for row, cell in cells if cell.lower() not in MISSING_WORDS}


def _holds_text(grid: Grid, layout: Layout, column: int) -> bool:
    if column in grid.categories:
        return True
    rows, columns = layout.rows, layout.measured
    numbers = grid.values(column, rows)
    numbers = numbers[~np.isnan(numbers)]
    # With no number to weigh them against, some of the words stand for all.
    sample = rows if len(numbers) else rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    words = list((_words_in(grid, column, sample) or _words_in(grid, column, rows)).values())
    if not words:
        return False
    is_first, some = column == columns[0] and layout.labels is None, words[:_SAMPLE_ROWS]
    varied = len(set(words)) * _ROWS_PER_CATEGORY > len(words) and not is_first
    censored = np.mean([bool(_CENSORED.fullmatch(word)) for word in some]) * bool(len(numbers))
    with_units = np.mean([bool(_WITH_UNIT.fullmatch(word)) for word in some]) * varied
    if max(censored, with_units) > _MEASURED_SHARE:
        return False
    whole = np.array_equal(numbers, np.round(numbers))
    if len(numbers) * (1 if whole else _WORDS_PER_FRACTION) <= len(words):
        return True
    if layout.headed and headings.names_rows(layout.name(column)):
        return True
    cells = grid.column(column, rows)
    if is_first and len(set(cells)) == len(cells):
        return bool(whole or len(numbers) <= len(words) or set(cells) <= set(layout.names or ()))
    # The two ends of a list of pairs share their names.
    if len(columns) == 3 and column in columns[:2]:
        other = grid.column(columns[0] + columns[1] - column, rows)
        return len(set(cells) & set(other)) * 2 >= len(set(cells))
    return False


def with_text_apart(grid: Grid, layout: Layout) -> Layout:
    """The layout with its columns of text as variables. Codes such as 007 are text."""
    columns = set(layout.measured.tolist())
    worded = [column for column in grid.worded(layout.rows) if column in columns]
    text = {column for column in worded if _holds_text(grid, layout, column)}
    padded = {
        column
        for row in layout.rows[:: 1 + len(layout.rows) // 12].tolist()
        for column, cell in grid.typed(row)
        if column in columns and is_zero_padded(cell)
    }
    # Where many columns have leading zeros, they are just numbers of one width.
    text |= padded if len(padded) <= max(1, len(columns) / 3) else set()
    return replace(layout.with_variables(*text), text=frozenset(text)) if text else layout


def mixed_columns(grid: Grid, layout: Layout, columns: Iterable[int]) -> set[int]:
    """Those of these columns that have a word among their numbers."""
    worded = set(grid.worded(layout.rows)).intersection(columns) - layout.text
    return {column for column in worded if _words_in(grid, column, layout.rows)}


def with_slips_settled(grid: Grid, layout: Layout) -> Layout:
    """Refuse a word in a measured column. In a variable, it makes the whole column text."""
    worded = set(grid.worded(layout.rows))
    slips = []
    for place, column in enumerate(layout.measured.tolist()):
        words = _words_in(grid, column, layout.rows) if column in worded else {}
        if layout.shape != "table" and layout.pairs is None:
            # A matrix's diagonal may have names or crosses.
            words.pop(layout.rows[min(place, len(layout.rows) - 1)], None)
        slips += [(row, column, word) for row, word in words.items()][:1]
        if len(slips) > 20:
            break
    if not slips:
        return replace(layout, text=layout.text | mixed_columns(grid, layout, layout.variables))
    row, column, word = min(slips)
    name = layout.name(column) if layout.headed and layout.names else column + 1
    way_out = "Correct it, or leave the cell empty if the value is missing."
    if _WITH_UNIT.fullmatch(word):
        way_out = "Remove the units."
    if len(slips) > 1 and all(slip[0] == row > layout.rows[0] for slip in slips):
        way_out += " If a second table begins there, keep one table in the file."
    elif len(slips) > 1 and all(slip[0] == row for slip in slips):
        way_out += " If the row holds more headings, remove it."
    elif layout.shape == "table":
        way_out += " If the column is no measurement, name those that are in columns."
    raise InputError(
        f"{word[:60]!r} on {grid.place(row)}, column {name}, is not a number. {way_out}"
    )
