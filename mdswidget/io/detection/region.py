"""Where in a file the table lies, among its titles, comments and footnotes."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.errors import InputError
from mdswidget.io import headings
from mdswidget.io.cells import EMPTY, NUMBER, TEXT
from mdswidget.io.files.lines import LineGrid, tally

_ARFF = re.compile(r"@(relation|attribute|data)\b|%+( \D|$)", re.IGNORECASE)
_MOST_ASIDES = 30
# A table has numbers in at least this share of its rows; otherwise it is one of categories.
_ROWS_WITH_NUMBERS = 0.2
# A first column with this share of words holds names, though most are numbers, as in 1, 2, 2b.
_WORDS_AMONG_NAMES = 0.25


def apart_from(rows: Ints, others: Ints) -> Ints:
    """NumPy's own set operations hash every row, which takes seconds on a long file."""
    return rows[~np.isin(rows, others)] if len(others) else rows


def together(rows: Ints, others: Ints) -> Ints:
    return np.sort(np.concatenate([apart_from(rows, others), others])) if len(others) else rows


@dataclass(frozen=True)
class Region:
    grid: LineGrid
    body: Ints
    """The rows of data."""
    rest: Ints
    """The other rows that are neither empty, comments nor the header."""
    left: int
    """The first column in use."""
    numeric: Bools
    """Which columns hold mostly numbers."""
    header: list[str] | None = None
    top: int = -1
    """The header's row."""
    notes: tuple[str, ...] = ()

    def setting_aside(self, rows: Ints) -> Self:
        return replace(self, body=apart_from(self.body, rows), rest=together(self.rest, rows))

    def taking_in(self, rows: Ints) -> Self:
        return replace(self, body=together(self.body, rows), rest=apart_from(self.rest, rows))


def comment_rows(grid: LineGrid) -> Ints:
    """Lines that begin with #, unless that is how a label or a header begins: #12, #SampleID."""
    left = int(grid.kinds.any(0).argmax())

    def is_comment(row: int) -> bool:
        cell = grid.cell(row, left)
        heads = cell[1:2].isalpha() and headings.names_rows(cell) and grid.lengths[row] > 1
        return (
            cell[:1] == "#" and not heads and (cell[1:2] in "# " or NUMBER not in grid.kinds[row])
        )

    marked = [row for row, line in enumerate(grid.lines) if "#" in line and grid.kinds[row, left]]
    declarations = [row for row, line in enumerate(grid.lines[:5000]) if _ARFF.match(line)]
    return np.array(sorted({*filter(is_comment, marked), *declarations}), int)


def numbered_asides(grid: LineGrid, rows: Ints) -> Ints:
    """The likes of "Year, 2024": apart from the table, above or below it, and unlike its rows."""
    gaps = np.diff(rows)
    cuts = np.flatnonzero(gaps > gaps.min(initial=2)) + 1
    if not len(cuts):
        return rows[:0]
    kinds = grid.kinds_in(rows)
    numbers, words = tally(kinds == NUMBER), tally(kinds == TEXT)
    filled = numbers + words
    main = max(np.split(np.arange(len(rows)), cuts), key=lambda block: numbers[block].sum())
    is_triangle = len(main) < 2 or (np.abs(np.diff(filled[main])) == 1).mean() > 0.5
    found = []
    for outer in (np.arange(main[0]), np.arange(main[-1] + 1, len(rows))):
        counted = outer[numbers[outer] > 0]
        if not len(counted) or len(outer) > _MOST_ASIDES:
            continue
        begins_with_word = kinds[counted, kinds[counted].astype(bool).argmax(1)] != NUMBER
        if not (begins_with_word & (numbers[counted] < np.maximum(3, words[counted]))).all():
            continue
        is_above = outer[0] == 0
        # Under a header, a row is data however little it holds.
        is_header = filled[outer] >= max(2, filled[main].max() - 1)
        if is_above and grid.delimiter != " " and (is_header & (outer < counted[0])).any():
            continue
        nearest, edge = (counted[-1], main[0]) if is_above else (counted[0], main[-1])
        like_a_row = (words[main] == words[nearest]) & (numbers[main] == numbers[nearest])
        next_step = words[edge] == words[nearest] and numbers[edge] == numbers[nearest] + 1
        if not (like_a_row.mean() > 0.6 or (next_step and is_triangle)):
            found += counted.tolist()
    return rows[found]


def region_of_numbers(grid: LineGrid, rows: Ints) -> Region:
    """The rows that hold mostly numbers. Any header that is made of numbers is among them."""
    kinds = grid.kinds_in(rows)
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    counts, texts, filled = (tally(cells) for cells in (is_number, is_text, kinds != EMPTY))
    if not counts.any() or (counts > 0).sum() < _ROWS_WITH_NUMBERS * (filled > 1).sum():
        return _region_of_text(grid, rows, filled)
    # The fuller rows of numbers say which columns are numeric. Other rows are judged by those.
    fuller = (counts * 2 >= np.median(counts[counts > 0]))[:, None]
    numeric = tally(is_number & fuller, 0) >= np.maximum(tally(is_text & fuller, 0), 1)
    numbers, words = counts - tally(is_number[:, ~numeric]), texts - tally(is_text[:, ~numeric])
    left = int(((kinds != EMPTY) & fuller).any(0).argmax())
    if numeric[left] and numeric.sum() > 1:
        words = words - (is_text[:, left] & (numbers > 0))
        numeric[left] = is_text[counts > 0, left].mean() < _WORDS_AMONG_NAMES
    is_data = (numbers > 0) & (numbers >= words)
    if grid.delimiter == " ":
        is_data &= texts <= max(np.median(texts[fuller[:, 0]]) + 1, counts.max() / 2)
    if not is_data.any():
        return _region_of_text(grid, rows, filled)
    return Region(grid, rows[is_data], rows[~is_data], left, numeric)


def _region_of_text(grid: LineGrid, rows: Ints, filled: Ints) -> Region:
    """A table of categories only: a header, then rows that are about as full."""
    full = rows[(filled > 1) & (filled * 2 >= filled.max(initial=0))]
    if len(full) < 3 or grid.delimiter == " " or np.ptp(grid.lengths[full[1:]]):
        raise InputError(
            "Found no table of numbers in the file. Give it a row for each object, with cells "
            "separated by commas, semicolons, tabs or spaces, or name another mark in delimiter."
        )
    left = int(grid.kinds_in(full).any(0).argmax())
    return Region(
        grid, full[1:], apart_from(rows, full[1:]), left, np.zeros_like(grid.kinds[0], bool)
    )
