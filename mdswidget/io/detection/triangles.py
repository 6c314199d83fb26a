"""Triangles in a file, with their labels at the side, on top, underneath or on the diagonal."""

from copy import copy

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.errors import InputError
from mdswidget.io import headings
from mdswidget.io.cells import EMPTY, MISSING, NUMBER, TEXT, is_zero_padded
from mdswidget.io.detection.region import Region
from mdswidget.io.files.lines import LineGrid, tally
from mdswidget.io.layout import Layout
from mdswidget.io.triangles import ends_in_diagonal, half_of

# The labels, and whether the rows include the diagonal.
type Naming = tuple[list[str] | None, bool]


def _words_on_diagonal(grid: LineGrid, rows: Ints) -> tuple[Ints, Ints, list[str]] | None:
    """The rows, columns and cells of a line of words that runs down a matrix's diagonal."""
    if len(rows) > 2 * grid.kinds.shape[1] + 200:
        return None
    kinds = grid.kinds_in(rows)
    is_text, with_numbers = kinds == TEXT, (kinds == NUMBER).any(1)
    is_text |= (kinds == MISSING) & ~is_text.any(1, keepdims=True)
    words = tally(is_text)
    named_once = (words == 1) | ((words == 2) & (with_numbers | (grid.delimiter != " ")))
    columns = np.where(named_once, is_text.shape[1] - 1 - is_text[:, ::-1].argmax(1), -9)
    run = max(np.split(np.arange(len(rows)), np.flatnonzero(np.diff(columns) != 1) + 1), key=len)
    if len(run) < 3 or with_numbers[run].sum() < len(run) - 1:
        return None
    return rows[run], columns[run], list(map(grid.cell, rows[run], columns[run], strict=True))


def atlas_in(grid: LineGrid, rows: Ints) -> Layout | None:
    """A road atlas's chart, which has the names on the diagonal."""
    if (found := _words_on_diagonal(grid, rows)) is None:
        return None
    down, across, names = found
    inside = grid.kinds[np.ix_(down, across)]
    whole = (inside == NUMBER).sum() == (grid.kinds_in(rows) == NUMBER).sum()
    if not whole or len(set(names)) < len(names):
        return None
    return Layout("matrix", down, across, labels=names)


def without_crosses(grid: LineGrid, rows: Ints) -> LineGrid:
    """The grid with a diagonal that is crossed out, by an x say, as missing."""
    found = _words_on_diagonal(grid, rows)
    if found is None or len(set(found[2])) > 1:
        return grid
    plain = copy(grid)
    plain.kinds = grid.kinds.copy()
    plain.kinds[found[:2]] = MISSING
    return plain


def triangle_in(region: Region) -> Layout | None:
    """None if the rows do not grow or shrink by one, or if the header orders them otherwise."""
    grid, rows, left = region.grid, region.body, region.left
    if len(rows) > grid.kinds.shape[1] + 1 or not region.numeric.any():
        return None
    kinds = grid.kinds_in(rows)
    worded = (kinds == TEXT).any(0)
    leading = [column for column in range(left, region.numeric.argmax()) if worded[column]]
    # With no words at the side, the first column may be labels or distances.
    found = []
    for side in [leading] if leading else [[left]] if worded[left] else [[], [left]]:
        start = side[-1] + 1 if side else left
        columns = start + np.flatnonzero(kinds[:, start:].any(0))
        filled = kinds[:, columns] != EMPTY
        if not filled.size or not (side or filled.any(1).all()):
            continue
        last = np.where(filled.any(1), len(columns) - filled[:, ::-1].argmax(1), 0)
        # A blank at the straight edge is a missing pair.
        for first in (filled.argmax(1), np.zeros_like(last)):
            if half := half_of((last - first).tolist()):
                found.append((side, columns, first, last, half))
                break
    if not found:
        return None
    side, columns, first, last, half = found[len(found) > 1 and _counts_rows(region)]
    if region.header and _begins_with_summaries([region.header[column] for column in columns]):
        return None
    values = [grid.numbers[row, columns[a:b]] for row, a, b in zip(rows, first, last, strict=True)]
    top = _top_names(region, side)
    named = _named_at_side(region, side, top, values, half) if side else _named(top, values, half)
    if named is None:
        return None
    labels, has_diagonal = named
    header = region.header or [""] * kinds.shape[1]
    others = tuple(side[1:]) if len(labels or ()) == len(rows) else ()
    return Layout(
        f"{half} triangle",
        rows,
        columns,
        [name or f"column {column + 1}" * (column != left) for column, name in enumerate(header)],
        labels,
        label_column=side[0] if side else None,
        variables=others,
        text=frozenset(others),
        spans=(first, last),
        has_diagonal=has_diagonal,
    )


def _begins_with_summaries(names: list[str]) -> bool:
    """Journals print means and the like before the columns 1, 2, 3 of their correlations."""
    worded = len(headings.stem(names[0])) > 0 and not any(map(str.isdigit, names[0]))
    numbered = (headings.columns_of(["1", "2"], names) > 0).all()
    return bool(headings.names_means(names[0]) or (worded and numbered and not names[-1].isalpha()))


def _counts_rows(region: Region) -> bool:
    """Whether a first column of numbers holds labels, though it would fit the triangle too."""
    grid, left, header = region.grid, region.left, region.header
    cells = grid.column(left, region.body)
    if len(set(cells)) < len(cells) or not all(cell.isdigit() for cell in cells):
        return False
    if header:
        return not header[left] or bool(np.mean(headings.columns_of(cells, header) >= 0) > 0.5)
    if any(map(is_zero_padded, cells)):
        return True
    if len(cells) < 3 or (np.diff(grid.numbers[region.body, left]) != 1).any():
        return False
    others = grid.numbers[region.body, left + 1 :]
    if np.array_equal(others, np.round(others), equal_nan=True) and cells[0] in "01":
        raise InputError(
            f"The triangle's first column ({', '.join(cells[:3])}, ...) could be labels or "
            "distances. Add a header row that names the objects."
        )
    return True


def _bare_name(region: Region, side: list[int], half: str) -> list[str]:
    """The label that has no numbers, just above a lower triangle or just below an upper one."""
    grid, rows, rest = region.grid, region.body, region.rest[region.rest > region.top]
    beside = rest[rest < rows[0]][-1:] if half == "lower" else rest[rest > rows[-1]][:1]
    return [
        grid.cell(row, side[0])
        for row in beside
        if grid.kinds[row, side[0]]
        and not grid.kinds[row, side[-1] + 1 :].any()
        and np.abs(rows - row).min() <= np.diff(rows).min()
    ]


def _top_names(region: Region, side: list[int]) -> list[str]:
    """The objects that the header names, or else a row of names just above or below."""
    grid, rows, rest = region.grid, region.body, region.rest
    if region.header:
        return [cell for cell in region.header if cell]
    labels = grid.column(side[0], rows) if side else None
    for row in (*rest[rest < rows[0]][:-3:-1], *rest[rest > rows[-1]][:2]):
        cells = [cell for cell in grid.row(row) if cell]
        if labels and len(cells) > 1 and np.mean(headings.columns_of(labels, cells) >= 0) >= 0.5:
            return cells
        if not labels and 0 < rows[0] - row < 3 and len(cells) == len(rows) + 1 > 3:
            return cells
    return []


def _named(top: list[str], values: list[Floats], half: str) -> Naming | None:
    """For a triangle with no labels at its side."""
    count, diagonal = len(values), ends_in_diagonal(values, half)
    hollow = not any(abs(row[-1 if half == "lower" else 0]) > 0 for row in values)
    if len(top) == count + 1 and not hollow:
        return top, False
    if len(top) == count and not diagonal:
        if count < 3:
            return None
        raise _one_name_short(count, half)
    return (top[-count:] if len(top) >= count and diagonal else None), diagonal


def _named_at_side(
    region: Region, side: list[int], top: list[str], values: list[Floats], half: str
) -> Naming | None:
    grid, count = region.grid, len(values)
    labels = grid.column(side[0], region.body)
    places = headings.columns_of(labels, top)
    known = places[places >= 0]
    reordered = len(set(known - np.flatnonzero(places >= 0))) > 1
    unrelated = top and not len(known) and count < 3 and grid.delimiter != " "
    # Names on top that no row follows up: the file was cut short.
    cut_short = len(known) and len(top) - 1 - known[-1] > count - len(known) + (half == "upper")
    if reordered or unrelated or cut_short:
        return None
    if not all(map(len, values)):
        return labels, False
    # The one object that has no row of numbers may be named at the side, or else on top.
    extra = _bare_name(region, side, half)
    if ends_in_diagonal(values, half) and not (extra and extra[0] in top):
        return labels, True
    if not extra and len(known):
        beyond = known[0] - 1 if half == "lower" else known[-1] + 1
        has_corner = region.header and region.header[side[0]] and grid.delimiter != " "
        in_corner = has_corner and beyond == 0 and len(known) == count
        extra = [top[beyond]] if 0 <= beyond < len(top) and not in_corner else []
    if not extra and len(known) == count:
        return labels, True
    if not extra:
        raise _one_name_short(count, half)
    return (extra + labels if half == "lower" else labels + extra), False


def _one_name_short(count: int, half: str) -> InputError:
    return InputError(
        f"The {half} triangle could be {count} objects with a diagonal that is not zero, or "
        f"{count + 1} objects with no diagonal and one name missing. Add the diagonal or the name."
    )
