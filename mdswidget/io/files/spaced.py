"""Names with spaces, such as New York, in a file whose cells are separated by spaces."""

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.errors import InputError
from mdswidget.io.files.grid import NUMBER, TEXT, Grid


def _leading_words(grid: Grid, rows: Ints) -> tuple[Bools, Ints]:
    """Which rows are a name and then numbers, and how many words begin each row."""
    kinds = grid.kinds[rows]
    words = (kinds != TEXT).argmax(1)
    counts, texts = (kinds == NUMBER).sum(1), (kinds == TEXT).sum(1)
    # Titles have words after their numbers, or hardly any numbers.
    trailing = np.median((texts - words)[counts > 0]) if counts.any() else 0
    is_data = (counts > 0) & (words > 0) & (texts - words <= trailing) & (words < 7)
    # A header with a label such as 001 in it looks like a row with a long name.
    firsts = set(grid.column(0, rows[is_data][:1000]))
    for k in np.flatnonzero(is_data & (words > 1))[:5]:
        is_data[k] = not firsts.intersection(grid.row(rows[k])[1 : words[k]])
    # A title, unlike a name, stands alone in having so many words.
    for end in np.flatnonzero(is_data)[[0, -1]] if is_data.sum() > 2 else ():
        is_data[end] &= words[end] < 4 or (words[is_data] >= words[end] - 1).sum() > 1
    return is_data, words


def _are_numbered(grid: Grid, rows: Ints) -> bool:
    """Site 1, Site 2 and so on."""
    numbers = grid.column(1, rows)
    distinct = len(set(numbers)) == len(rows) > 2 and all(map(str.isdigit, numbers))
    return distinct and len(set(grid.column(0, rows))) == 1


def _header_repeats(grid: Grid, above: Ints, rows: Ints, words: int) -> bool:
    names = " ".join(" ".join(grid.row(row)[:words]) for row in rows[1:3])
    return words > 1 and any(names in " ".join(grid.row(row)) for row in above[-3:])


def join_spaced_names(grid: Grid, rows: Ints) -> None:
    """Make one cell of the words that begin each row, where they show themselves to be a name."""
    is_data, words = _leading_words(grid, rows)
    data = rows[is_data]
    if len(data) < 2 or any(" " in cell for cell in grid.column(0, data[:1000])):
        return
    if np.ptp(words[is_data]) == 0:
        if _are_numbered(grid, data):
            words = words + 1
        elif not _header_repeats(grid, rows[rows < data[0]], data, words[is_data][0]):
            return
    elif np.ptp(grid.lengths[data]) == 0:
        return
    elif (grid.kinds[data] == NUMBER).sum(1).max() == 1:
        raise InputError(
            f"Cannot tell where the names on {grid.place(data[words[is_data].argmax()])} end. Put "
            "names with spaces in quotation marks, or separate the cells with tabs or commas."
        )
    names = []
    for row, count in zip(data.tolist(), words[is_data].tolist(), strict=True):
        cells = grid.row(row)[: grid.lengths[row]]
        names.append(" ".join(cells[:count]))
        if count > 1:
            grid.rewrite(row, [names[-1], *cells[count:]])
    first, last = data[[0, -1]]
    for row in rows[~is_data & ((rows < first) | (rows == last + 1))][-20:].tolist():
        cells = grid.row(row)[: grid.lengths[row]]
        grid.rewrite(row, _regrouped(cells, names, alone=row in (first - 1, last + 1)))


def _regrouped(cells: list[str], names: list[str], alone: bool) -> list[str]:
    """A header that repeats the names, or the bare name at the tip of a triangle, joined alike."""
    known, grouped = set(names), []
    while cells:
        size = next((k for k in range(6, 1, -1) if " ".join(cells[:k]) in known), 1)
        grouped.append(" ".join(cells[:size]))
        cells = cells[size:]
    bare = alone and len(grouped) < min(4, len(names)) and not known.intersection(grouped)
    return [" ".join(grouped)] if bare and len(grouped) == 2 else grouped
