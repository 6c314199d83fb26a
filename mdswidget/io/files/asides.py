"""Rows that are no part of the table, although they may hold numbers."""

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.io.files.grid import NUMBER, TEXT, Grid

_MOST_ROWS = 30


def comment_rows(grid: Grid, rows: Ints) -> Ints:
    """Lines that begin with #, unless that is how a label begins, as in #12."""
    left = int(grid.kinds.any(0).argmax())
    texts = rows[grid.kinds[rows, left] == TEXT].tolist()
    marked = [
        row
        for row, cell in zip(texts, grid.column(left, texts), strict=True)
        if cell[0] == "#" and (cell[1:2] in "# " or NUMBER not in grid.kinds[row])
    ]
    return np.array(marked, int)


def numbered_asides(grid: Grid, rows: Ints) -> Ints:
    """The likes of "Year, 2024": apart from the table, above or below it, and unlike its rows."""
    gaps = np.diff(rows)
    cuts = np.flatnonzero(gaps > gaps.min(initial=2)) + 1
    if not len(cuts):
        return rows[:0]
    kinds = grid.kinds[rows]
    numbers, words = (np.count_nonzero(kinds == kind, axis=1) for kind in (NUMBER, TEXT))
    begins_with_word = kinds[np.arange(len(rows)), kinds.astype(bool).argmax(1)] == TEXT
    wordy = begins_with_word & ((numbers < 3) | (numbers < words))
    main = max(np.split(np.arange(len(rows)), cuts), key=lambda block: numbers[block].sum())
    width = (numbers + words)[main].max()
    is_triangle = (
        (np.abs(np.diff((numbers + words)[main])) == 1).mean() > 0.5 if len(main) > 1 else True
    )
    found = []
    for outer in (np.arange(main[0]), np.arange(main[-1] + 1, len(rows))):
        counted = outer[numbers[outer] > 0]
        if not len(counted) or len(outer) > _MOST_ROWS or not wordy[counted].all():
            continue
        is_above = outer[0] == 0
        # Under a header, a row is data however little it holds.
        is_header = (numbers + words)[outer] >= max(2, width - 1)
        if is_above and grid.delimiter != " " and (is_header & (outer < counted[0])).any():
            continue
        nearest, edge = (counted[-1], main[0]) if is_above else (counted[0], main[-1])
        like_a_row = (words[main] == words[nearest]) & (numbers[main] == numbers[nearest])
        next_step = words[edge] == words[nearest] and numbers[edge] == numbers[nearest] + 1
        if not (like_a_row.mean() > 0.6 or (next_step and is_triangle)):
            found += counted.tolist()
    return rows[found]
