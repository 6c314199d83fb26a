"""Tables whose cells are separated by spaces: names such as New York, and R's wrapped printing."""

from itertools import pairwise

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.errors import InputError
from mdswidget.io.cells import NUMBER, TEXT
from mdswidget.io.files.lines import LineGrid, tally

_MOST_WORDS = 6


def unwrapped(lines: list[str]) -> list[str]:
    """R prints a wide matrix in blocks of columns, each with its header and all the row names."""
    tops = [row for row, line in enumerate(lines) if line[:1] == " " and line.strip()]
    if len(tops) < 2 or (height := tops[1] - tops[0]) < 3:
        return lines
    if any(later - top != height for top, later in pairwise(tops)):
        return lines
    padded = [*lines, *[""] * height]
    blocks = [padded[top : top + height] for top in tops]
    indent = min(len(lines[top]) - len(lines[top].lstrip()) for top in tops)
    for width in range(indent, 1, -1):
        sides = {tuple(line.ljust(width)[:width] for line in block) for block in blocks}
        if len(sides) == 1 and all(name[-1] == " " for name in sides.pop()):
            joined = [
                " ".join([first, *(line[width:] for line in others)])
                for first, *others in zip(*blocks, strict=True)
            ]
            return [*lines[: tops[0]], *joined, *lines[tops[-1] + height :]]
    return lines


def _leading_words(grid: LineGrid, rows: Ints) -> tuple[Bools, Ints]:
    """Which rows are a name and then numbers, and how many words begin each row."""
    kinds = grid.kinds_in(rows)
    words = (kinds != TEXT).argmax(1)
    counts, texts = tally(kinds == NUMBER), tally(kinds == TEXT)
    # Titles have words after their numbers, or hardly any numbers.
    trailing = np.median((texts - words)[counts > 0]) if counts.any() else 0
    is_data = (counts > 0) & (words > 0) & (texts - words <= trailing) & (words <= _MOST_WORDS)
    # A header with a label such as 001 in it looks like a row with a long name.
    firsts = set(grid.column(0, rows[is_data][:1000]))
    for k in np.flatnonzero(is_data & (words > 1))[:5]:
        is_data[k] = not firsts.intersection(grid.row(rows[k])[1 : words[k]])
    # A title, unlike a name, stands alone in having so many words, or is followed by a gap.
    for end in np.flatnonzero(is_data)[[0, -1]] if is_data.sum() > 2 else ():
        apart = not np.isin(rows[end] + [-1, 1], rows[is_data]).any() and counts[end] < 2
        alone = words[end] > 3 and (words[is_data] >= words[end] - 1).sum() < 2
        is_data[end] = not (alone or (apart and 1 in np.diff(rows[is_data])))
    return is_data, words


def with_quoted_names(grid: LineGrid) -> list[str] | None:
    """The lines with each row's name made one cell; None if no name shows itself to have spaces."""
    filled = np.flatnonzero(grid.kinds.any(1)).tolist()
    rows = np.array([row for row in filled if not grid.lines[row].startswith("# ")], int)
    is_data, words = _leading_words(grid, rows)
    data, words = rows[is_data], words[is_data]
    firsts = grid.column(0, data[:1000])
    if len(data) < 2 or any(" " in cell for cell in firsts):
        return None
    if np.ptp(words) == 0:
        seconds = grid.column(1, data[:1000])
        # Site 1, Site 2 and so on.
        numbered = len(set(seconds)) == len(seconds) > 2 and all(map(str.isdigit, seconds))
        names = " ".join(" ".join(grid.row(row)[: words[0]]) for row in data[1:3])
        headers = (" ".join(grid.row(row)) for row in rows[rows < data[0]][-3:])
        if numbered and len(set(firsts)) == 1:
            words = words + 1
        elif words[0] < 2 or not any(names in header for header in headers):
            return None
    elif np.ptp(grid.lengths[data]) == 0:
        return None
    elif tally(grid.kinds_in(data) == NUMBER).max() == 1:
        raise InputError(
            f"Cannot tell where the names on {grid.place(data[words.argmax()])} end. Put names "
            "with spaces in quotation marks, or separate the cells with tabs or commas."
        )
    lines, known = list(grid.lines), set()
    for row, count in zip(data.tolist(), words.tolist(), strict=True):
        cells = grid.row(row)[: grid.lengths[row]]
        known.add(name := " ".join(cells[:count]))
        lines[row] = _quoted([name, *cells[count:]])
    first, last = data[[0, -1]]
    for row in rows[~is_data & ((rows < first) | (rows == last + 1))][-20:].tolist():
        cells = grid.row(row)[: grid.lengths[row]]
        lines[row] = _quoted(_regrouped(cells, known, alone=row in (first - 1, last + 1)))
    return lines


def _quoted(cells: list[str]) -> str:
    return " ".join('"' + cell.replace('"', '""') + '"' for cell in cells)


def _regrouped(cells: list[str], names: set[str], alone: bool) -> list[str]:
    """A header that repeats the names, or the bare name at the tip of a triangle, joined alike."""
    grouped = []
    while cells:
        size = next((k for k in range(_MOST_WORDS, 1, -1) if " ".join(cells[:k]) in names), 1)
        grouped.append(" ".join(cells[:size]))
        cells = cells[size:]
    bare = alone and len(grouped) == 2 < len(names) and not names.intersection(grouped)
    return [" ".join(grouped)] if bare else grouped
