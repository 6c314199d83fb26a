"""Triangles in a grid, with their labels at the side, on top, underneath or on the diagonal."""

from dataclasses import replace

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.cells import text_column
from mdswidget.data.files.columns import refuse_text
from mdswidget.data.files.grid import EMPTY, MISSING, NUMBER, TEXT, Grid
from mdswidget.data.files.region import Region
from mdswidget.data.labels import positions_of
from mdswidget.data.table import Table
from mdswidget.data.triangles import ends_in_diagonal, from_triangle, half_of
from mdswidget.errors import InputError


def named_on_diagonal(grid: Grid, rows: Ints) -> Table | None:
    """A road atlas's chart. If the diagonal is merely crossed out, mark it as missing instead."""
    if len(rows) > 2 * grid.kinds.shape[1] + 200:
        return None
    is_text = grid.kinds[rows] == TEXT
    is_text |= (grid.kinds[rows] == MISSING) & ~is_text.any(1, keepdims=True)
    columns = np.where(is_text.any(1), is_text.shape[1] - 1 - is_text[:, ::-1].argmax(1), -9)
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
    found = []
    for side in _label_columns(region):
        start = side[-1] + 1 if side else region.left
        rows = _with_tip(region, start)
        columns = start + np.flatnonzero(grid.kinds[rows, start:].any(0))
        filled = grid.kinds[np.ix_(rows, columns)] != EMPTY
        if not filled.size:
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
    named = _named(region, rows, side, values, half)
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
        return not region.header[left] or np.mean(positions_of(cells, region.header) >= 0) > 0.5
    if any(cell[0] == "0" and cell != "0" for cell in cells):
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


def _with_tip(region: Region, start: int) -> Ints:
    """The body, and the row at either end that holds only a dash for its diagonal."""
    kinds, body = region.grid.kinds, region.body
    tips = [
        row
        for row in (
            *region.rest[region.rest < body[0]][-1:],
            *region.rest[region.rest > body[-1]][:1],
        )
        if row > region.top and kinds[row, start:].sum() == MISSING
    ]
    return np.union1d(body, np.array(tips, int))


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
    """The objects that the header names, or else a row of names under the triangle."""
    header = region.header
    above, below = region.rest[region.rest < rows[0]][-2:], region.rest[region.rest > rows[-1]][:2]
    for row in () if header else (*above, *below):
        cells = region.grid.row(row)
        if len(rows) - 1 <= sum(map(bool, cells)) <= len(rows) + 2 and sum(map(bool, cells)) > 1:
            if (
                not side
                or np.mean(positions_of(region.grid.column(side[0], rows), cells) >= 0) >= 0.5
            ):
                header = cells
    return [cell for cell in header or () if cell]


def _named(
    region: Region, rows: Ints, side: list[int], values: list, half: str
) -> tuple[list[str] | None, bool] | None:
    """The labels, and whether the rows include the diagonal."""
    filled = [row for row in values if len(row)]
    count, top = len(filled), _top_names(region, side, rows)
    diagonal = count == len(values) and ends_in_diagonal(filled, half)
    if not side:
        if len(top) == count + 1 and not (
            diagonal
            and not np.nanmax(np.abs([r[-1 if half == "lower" else 0] for r in filled]), initial=0)
        ):
            return top, False
        if top and (count < 3 or not diagonal) and len(top) == count:
            if count < 3 and not diagonal:
                return None
            raise InputError(_one_name_short(count, half))
        return (top[-count:] if len(top) >= count and diagonal else None), diagonal
    labels = region.grid.column(side[0], rows)
    places = positions_of(labels, top)
    known = places[places >= 0]
    if (np.diff(known) < 0).any() or (top and not len(known) and count < 3):
        return None
    if count < len(values):
        return labels, False
    # The one object that has no row of numbers may be named at the side, or else on top.
    extra = _bare_name(region, rows, side, half)
    if diagonal and not (extra and extra[0] in top):
        return labels, True
    if not extra and len(known):
        beyond = known[0] - 1 if half == "lower" else known[-1] + 1
        in_header = 0 <= beyond < len(top)
        is_corner = (
            region.header is not None and in_header and top[beyond] in region.header[: side[-1] + 1]
        )
        extra = (
            [top[beyond]]
            if in_header
            and not (
                is_corner
                and len(known) == count
                and len(top) == count + 1
                and region.grid.delimiter != " "
            )
            else []
        )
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
