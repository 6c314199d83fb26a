"""Triangles in a grid, with their labels at the side, on top, underneath or on the diagonal."""

from dataclasses import replace

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.data.labels import positions_of
from mdswidget.data.table import Table
from mdswidget.errors import InputError
from mdswidget.io.cells import is_zero_padded, text_column
from mdswidget.io.files.columns import refuse_text
from mdswidget.io.files.grid import EMPTY, MISSING, NUMBER, TEXT, Grid, tally
from mdswidget.io.files.region import Region
from mdswidget.io.triangles import ends_in_diagonal, from_triangle, half_of

# The labels, and whether the rows include the diagonal.
Naming = tuple[list[str] | None, bool]


def _names_once(grid: Grid, rows: Ints, is_text: Bools) -> Bools:
    """Rows with one word, or with numbers and at most a label besides."""
    words = tally(is_text)
    return (words == 1) | (
        (words == 2) & ((grid.kinds[rows] == NUMBER).any(1) | (grid.delimiter != " "))
    )


def named_on_diagonal(grid: Grid, rows: Ints) -> Table | None:
    """A road atlas's chart. If the diagonal is merely crossed out, mark it as missing instead."""
    if len(rows) > 2 * grid.kinds.shape[1] + 200:
        return None
    is_text = grid.kinds[rows] == TEXT
    is_text |= (grid.kinds[rows] == MISSING) & ~is_text.any(1, keepdims=True)
    columns = np.where(
        _names_once(grid, rows, is_text), is_text.shape[1] - 1 - is_text[:, ::-1].argmax(1), -9
    )
    runs = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(columns) != 1) + 1)
    run = max(runs, key=len)
    with_numbers = (grid.kinds[rows] == NUMBER).any(1)
    if len(run) < 3 or with_numbers[run].sum() < len(run) - 1:
        return None
    rows, columns = rows[run], columns[run]
    names = [grid.cell(row, column) for row, column in zip(rows, columns, strict=True)]
    if len(set(names)) == 1:
        grid.kinds[rows, columns] = MISSING
    if len(set(names)) < len(names) or with_numbers.sum() > len(run):
        return None
    block = np.ix_(rows, columns)
    if (grid.kinds[rows] == NUMBER).sum() > (grid.kinds[block] == NUMBER).sum():
        return None
    grid.kinds[rows, columns] = EMPTY
    refuse_text(grid, rows, columns)
    return Table(grid.numbers[block], labels=names, of_pairs=True)


def _label_columns(region: Region) -> list[list[int]]:
    """The possibilities: the leading columns of text, or else none, or else one of numbers."""
    kinds = region.grid.kinds[region.body]
    texts = (kinds == TEXT).sum(0)
    leading = range(region.left, int(region.numeric.argmax()))
    if columns := [column for column in leading if texts[column]]:
        return [columns]
    if texts[region.left]:
        return [[region.left]]
    return [[], [region.left]]


def triangle_in(region: Region) -> Table | None:
    """None if the rows do not grow or shrink by one, or if the header orders them otherwise."""
    grid = region.grid
    if len(region.body) > grid.kinds.shape[1] + 1 or not region.numeric.any():
        return None
    found, rows = [], region.body
    for side in _label_columns(region):
        start = side[-1] + 1 if side else region.left
        columns = start + np.flatnonzero(grid.kinds[rows, start:].any(0))
        filled = grid.kinds[rows].take(columns, 1) != EMPTY
        if not filled.size or not (side or filled.any(1).all()):
            continue
        first = filled.argmax(1)
        last = np.where(filled.any(1), len(columns) - filled[:, ::-1].argmax(1), 0)
        # A blank at the straight edge is a missing pair.
        for begins in (first, np.zeros_like(first)):
            if half := half_of((last - begins).tolist()):
                found.append((side, rows, columns, begins, last, half))
                break
    if not found:
        return None
    side, rows, columns, first, last, half = found[0]
    if len(found) > 1 and _counts_rows(region):
        side, rows, columns, first, last, half = found[1]
    values = [grid.numbers[row, columns[a:b]] for row, a, b in zip(rows, first, last, strict=True)]
    top = _top_names(region, side, rows)
    named = (
        _named_at_side(region, side, top, values, half)
        if side
        else _named_on_top(top, values, half)
    )
    if named is None:
        return None
    refuse_text(grid, rows, columns)
    labels, diagonal = named
    table = from_triangle(values, diagonal)
    assert table is not None
    text = {
        (region.header[c] if region.header else "") or f"column {c + 1}": text_column(
            grid.column(c, rows)
        )
        for c in side[1:]
        if len(rows) == len(table)
    }
    return replace(table, labels=labels, text=text)


def _counts_rows(region: Region) -> bool:
    """Whether a first column of numbers holds labels, though it would fit the triangle too."""
    grid, left = region.grid, region.left
    cells = grid.column(left, region.body)
    if len(set(cells)) < len(cells) or not all(cell.isdigit() for cell in cells):
        return False
    if region.header:
        return not region.header[left] or bool(
            np.mean(positions_of(cells, region.header) >= 0) > 0.5
        )
    if any(map(is_zero_padded, cells)):
        return True
    whole = grid.numbers[region.body, left + 1 :]
    if (np.diff(grid.numbers[region.body, left]) == 1).all() and len(cells) > 2:
        if np.array_equal(whole, np.round(whole), equal_nan=True) and cells[0] in "01":
            raise InputError(
                f"The triangle's first column ({', '.join(cells[:3])}, ...) could be labels "
                "or distances. Add a header row that names the objects."
            )
        return True
    return False


def _bare_name(region: Region, rows: Ints, side: list[int], half: str) -> list[str]:
    """The label that has no numbers, just above a lower triangle or just below an upper one."""
    rest, grid = region.rest[region.rest > region.top], region.grid
    beside = rest[rest < rows[0]][-1:] if half == "lower" else rest[rest > rows[-1]][:1]
    gap = np.diff(rows).min()
    return [
        grid.cell(row, side[0])
        for row in beside
        if grid.kinds[row, side[0]]
        and not grid.kinds[row, side[-1] + 1 :].any()
        and np.abs(rows - row).min() <= gap
    ]


def _top_names(region: Region, side: list[int], rows: Ints) -> list[str]:
    """The objects that the header names, or else a row of names just above or below."""
    grid, rest = region.grid, region.rest
    if region.header:
        return [cell for cell in region.header if cell]
    labels = grid.column(side[0], rows) if side else None
    for row in (*rest[rest < rows[0]][:-3:-1], *rest[rest > rows[-1]][:2]):
        cells = [cell for cell in grid.row(row) if cell]
        if labels and len(cells) > 1 and np.mean(positions_of(labels, cells) >= 0) >= 0.5:
            return cells
        if not labels and 0 < rows[0] - row < 3 and len(cells) == len(rows) + 1 > 3:
            return cells
    return []


def _named_on_top(top: list[str], values: list[Floats], half: str) -> Naming | None:
    """For a triangle with no labels at its side."""
    count, diagonal = len(values), ends_in_diagonal(values, half)
    hollow = not any(abs(row[-1 if half == "lower" else 0]) > 0 for row in values)
    if len(top) == count + 1 and not hollow:
        return top, False
    if len(top) == count and not diagonal:
        if count < 3:
            return None
        raise InputError(_one_name_short(count, half))
    return (top[-count:] if len(top) >= count and diagonal else None), diagonal


def _named_at_side(
    region: Region, side: list[int], top: list[str], values: list[Floats], half: str
) -> Naming | None:
    grid, count = region.grid, len(values)
    labels = grid.column(side[0], region.body)
    places = positions_of(labels, top)
    known = places[places >= 0]
    if len(set(known - np.flatnonzero(places >= 0))) > 1 or (
        top and not len(known) and count < 3 and grid.delimiter != " "
    ):
        return None
    # Names on top that no row follows up: the file was cut short.
    if len(known) and len(top) - 1 - known[-1] > count - len(known) + (half == "upper"):
        return None
    if not all(map(len, values)):
        return labels, False
    # The one object that has no row of numbers may be named at the side, or else on top.
    extra = _bare_name(region, region.body, side, half)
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
        raise InputError(_one_name_short(count, half))
    return (extra + labels if half == "lower" else labels + extra), False


def _one_name_short(count: int, half: str) -> str:
    return (
        f"The {half} triangle could be {count} objects with a diagonal that is not zero, or "
        f"{count + 1} objects with no diagonal and one name missing. Add the diagonal or the name."
    )
