"""Which row, if any, names the columns. Headings can be numbers, and titles can hold some."""

from dataclasses import replace

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data.labels import names_rows, positions_of
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import is_zero_padded
from mdswidget.io.files.grid import EMPTY, MISSING, NUMBER, TEXT, tally
from mdswidget.io.files.region import Region, together

_MOST_TITLE_ROWS = 200


def find_header(region: Region, comments: Ints) -> Region:
    """The region with its header set, and with whatever is above the header set aside."""
    grid, body = region.grid, region.body
    counts = tally(grid.kinds[body] == NUMBER)
    # Above the header there may be rows with a number or two, but none like those of the table.
    certain = (counts > 2) | (counts >= np.median(counts))
    first_full = body[certain.argmax()]
    above = together(region.rest, body)
    above = above[above <= first_full][-_MOST_TITLE_ROWS:]

    for row in above[::-1][:20].tolist():
        if _repeats_the_labels(region, row):
            return _headed(region, row)
    worded = [row for row in above.tolist() if row not in body and _spans_the_table(region, row)]
    numbered = [row for row in body[body <= first_full].tolist() if _spans_the_table(region, row)]
    if numbered and not (worded and (grid.delimiter == " " or grid.kinds[numbered[0] - 1].any())):
        if _corner_shows_header(region, numbered[0]):
            return _headed(region, numbered[0])
        if _numbers_stand_out(region, numbered[0]):
            note = (
                f"The numbers on {grid.place(numbered[0])} were read as the columns' names. If "
                "they are data, put a row of names above them."
            )
            return replace(_headed(region, numbered[0]), notes=(note,))
    worded = worded or [
        row
        for row in comments[comments < body[0]][-3:].tolist()
        if _spans_the_table(region, row)
        and (grid.delimiter != " " or (row == body[0] - 1 and NUMBER not in grid.kinds[row]))
    ]
    if not worded:
        return region
    # Of stacked headers, such as groups, names and units, the names vary most.
    stack = [row for row in worded if all(r in worded for r in range(row, worded[-1]))]
    best = max(
        stack[::-1], key=lambda row: len({c for c in _cells(region, row) if c[:1] not in "(["})
    )
    headed = _headed(region, best)
    return replace(headed.setting_aside(headed.body[headed.body < worded[-1]]), top=worded[-1])


def _cells(region: Region, row: int) -> list[str]:
    """A header's cells, less the mark that makes it a comment."""
    cells = region.grid.row(row)
    if cells[0] == "#" and region.grid.delimiter == " ":
        return [*cells[1:], ""]
    return [cells[0].removeprefix("# "), *cells[1:]]


def _below(region: Region, row: int) -> Ints:
    return region.body[region.body > row]


def _spans_the_table(region: Region, row: int) -> bool:
    filled = np.array([bool(cell) for cell in _cells(region, row)])
    if not len(below := _below(region, row)):
        return False
    used = region.grid.kinds[below[:: 1 + len(below) // 500]].any(0) | region.numeric
    if region.grid.delimiter == " ":
        # Any title has some number of words, so a header must also be the last such line.
        later = region.rest[(region.rest > row) & (region.rest < below[0])]
        fits = 0 <= region.grid.lengths[below].max() - filled.sum() <= 1
        return bool(fits and not (region.grid.lengths[later] > filled.sum()).any())
    enough = (filled & used).sum() * 2 > used.sum() or filled[used][1:].all()
    return bool(enough and (filled & used).any())


def _repeats_the_labels(region: Region, row: int) -> bool:
    """Whether the row lists the same objects as one of the first columns below it."""
    grid, below = region.grid, _below(region, row)
    filled = np.flatnonzero(grid.kinds[row])
    if len(filled) < 2 or not len(below) or len(below) > 2 * len(filled) + 5:
        return False
    cells = [cell for cell in _cells(region, row) if cell]
    numbers = np.flatnonzero(grid.kinds[row] == NUMBER).tolist()
    for column in range(region.left, min(region.left + 3, grid.kinds.shape[1])):
        worded = grid.kinds[below, column] == TEXT
        # Matching is slow on a large matrix, and numbers cannot match words.
        unlike = worded.mean() > 0.9 and len(numbers) > 0.9 * len(filled)
        if unlike or not (worded.any() or column == region.left):
            continue
        labels = grid.column(column, below)
        found = positions_of(labels, cells)
        matches = np.count_nonzero(found >= 0)
        # The first row of a short list of pairs names two of the objects too.
        strays = set(cells) - set(labels)
        has_value = cells[-1] in strays or any(grid.cell(row, c) in strays for c in numbers)
        if matches < 3 and has_value and filled[0] == region.left and TEXT in grid.kinds[row]:
            continue
        if matches < 2 or matches * 2 <= max(len(labels), len(cells) - 1):
            continue
        if worded.any() or _numbers_are_labels(region, row, labels):
            return True
    return False


def _numbers_are_labels(region: Region, row: int, labels: list[str]) -> bool:
    """A symmetric matrix with no labels repeats its first row in its first column too."""
    grid, left, below = region.grid, region.left, _below(region, row)
    corner = grid.kinds[row, left]
    if len(set(labels)) < len(labels) or corner == MISSING:
        return False
    if corner == NUMBER:
        # R leaves the corner out, so its header is one cell short.
        lengths, cells = grid.lengths[below], set(grid.row(row)) - {""}
        short = grid.lengths[row] == lengths.max() - 1 == len(labels) + left
        over_triangle = grid.lengths[row] > 2 and (np.diff(lengths) == 1).all()
        return bool((short or over_triangle) and len(cells ^ set(labels)) <= 2 * over_triangle)
    # The empty corner could only be a diagonal cell if the rest of the diagonal is empty too.
    first, last = grid.kinds[below[0], left + 1 : left + 3], grid.kinds[below[-1], left + 1 :]
    if corner == TEXT or first.tolist() != [EMPTY, NUMBER] or last[0] != NUMBER:
        return True
    numbers = grid.numbers[below, left]
    if any(map(is_zero_padded, labels)) or (len(labels) > 2 and (np.diff(numbers) == 1).all()):
        return True
    if (np.diff(numbers) > 0).all() and all(label.isdigit() for label in labels):
        raise InputError(
            f"The first row and column ({name_some(labels)}) could be labels, or the distances of "
            "a first object. Write 0 on the diagonal, and leave the corner empty only for labels."
        )
    return False


def _is_ruler(numbers: Floats) -> bool:
    """Whether the numbers go up or down like years or wavelengths."""
    steps = np.diff(numbers[np.isfinite(numbers)])
    if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
        return False
    years = np.isin(numbers[np.isfinite(numbers)], np.arange(1800, 2101)).all()
    return bool(years or len(steps) > 6 or (len(steps) > 1 and (steps == steps[0]).all()))


def _corner_shows_header(region: Region, row: int) -> bool:
    """Whether the row's first cell is unlike the labels under it."""
    grid, left, below = region.grid, region.left, _below(region, row)
    corner, side = grid.kinds[row, left], grid.kinds[below, left]
    labels = grid.column(left, below[:2000])
    named = TEXT in side or all(label.isdigit() for label in labels)
    if not (named and side.all() and len(set(labels)) == len(labels)):
        return False
    if corner == NUMBER:
        return TEXT in side and bool((grid.lengths[below] == grid.lengths[row] + 1).all())
    if TEXT not in side and _is_ruler(grid.numbers[row]):
        return True
    if corner == TEXT:
        return names_rows(grid.cell(row, left)) and not names_rows(labels[0])
    return corner == EMPTY and TEXT in side


def _numbers_stand_out(region: Region, row: int) -> bool:
    """Whether the row runs like years, wavelengths or 0, 1, 2, and those under it do not."""
    grid, below = region.grid, _below(region, row)
    numbers, others = grid.numbers[row, region.numeric], grid.numbers[below[:20]][:, region.numeric]
    if not _is_ruler(numbers) or sum(map(_is_ruler, others)) * 2 >= len(others):
        return False
    beyond = (numbers > np.fmax.reduce(others)) | (numbers < np.fmin.reduce(others))
    if grid.kinds[row, region.left] != NUMBER:
        return bool(beyond.mean() > 0.6 or len(numbers) > 5)
    counting = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    fractional = (others != np.round(others))[~np.isnan(others)].any()
    unlike = fractional or beyond.mean() > 0.6 or len(below) == len(numbers)
    return bool(counting and unlike and len(below) + 1 != len(numbers))


def _headed(region: Region, row: int) -> Region:
    grid, cells = region.grid, _cells(region, row)
    region = region.setting_aside(region.body[region.body < row])
    body = region.body[region.body != row]
    used = np.flatnonzero(grid.kinds[body].any(0))
    filled = np.flatnonzero([bool(cell) for cell in cells])
    # R writes no heading over the row names, so its header ends one column early.
    if len(used) > 1 and filled[0] == used[0] and not any(cells[used[-1] :]):
        labels = grid.column(used[0], body[:2000])
        last_in_use = grid.kinds[body, used[-1]].astype(bool).mean() > 0.5
        names_a_row = cells[used[0]] in labels or cells[used[0] + 1] in labels[:1]
        unnamed = grid.lengths[row] < grid.lengths[body].max() or grid.delimiter in (" ", None)
        if (
            len(set(labels)) == len(labels)
            and (names_a_row or (last_in_use and unnamed))
            and len(filled) == len(used) - 1
        ):
            cells = ["", *cells[:-1]]
    return replace(region, body=body, rest=region.rest[region.rest != row], header=cells, top=row)
