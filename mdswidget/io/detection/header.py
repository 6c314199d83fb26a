"""Which row, if any, names the columns. Headings can be numbers, and titles can hold some."""

from dataclasses import replace

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.cells import EMPTY, MISSING, NUMBER, TEXT, is_zero_padded
from mdswidget.io.detection.region import Region, together
from mdswidget.io.files.lines import SHEET, tally

_MOST_TITLE_ROWS = 200
_SAMPLE_ROWS = 2000
# Numbers head the columns if this share of them lie outside the range of those below.
_OUT_OF_RANGE = 0.6


def with_header(region: Region, comments: Ints, line: int | None) -> Region:
    """The region with its header set, and with whatever is above the header set aside."""
    grid, body = region.grid, region.body
    if line is not None:
        if line and not (line <= body[-1] and grid.kinds[line - 1].any()):
            raise InputError(f"header={line} names an empty line, or one with no table under it.")
        return _headed(region, line - 1) if line else region
    counts = tally(grid.kinds_in(body) == NUMBER)
    # Above the header there may be rows with a number or two, but none like those of the table.
    first_full = body[((counts > 2) | (counts >= np.median(counts))).argmax()]
    opening = body[body <= first_full]
    above = together(region.rest[region.rest < first_full], opening)[-_MOST_TITLE_ROWS:].tolist()
    for row in above[:-21:-1]:
        if _repeats_the_labels(region, row):
            return _headed(region, row)
    spanning = [row for row in above if _spans_the_table(region, row)]
    worded = [row for row in spanning if row not in opening and not _is_like_the_rows(region, row)]
    numbered = next((row for row in spanning if row in opening), None)
    if numbered is not None and not (
        worded and (grid.delimiter == " " or grid.kinds[numbered - 1].any())
    ):
        if _corner_shows_header(region, numbered):
            return _headed(region, numbered)
        if _numbers_stand_out(region, numbered):
            note = (
                f"The numbers on {grid.place(numbered)} were read as the columns' names. If they "
                "are data, pass header=0."
            )
            return replace(_headed(region, numbered), notes=(note,))
    worded = worded or [
        row
        for row in comments[comments < body[0]][-3:].tolist()
        if "#" in grid.lines[row]
        and _spans_the_table(region, row)
        and (grid.delimiter != " " or (row == body[0] - 1 and NUMBER not in grid.kinds[row]))
    ]
    if not worded:
        return region

    def variety(row: int) -> tuple[int, bool]:
        cells = _cells(region, row)
        names = {cell for cell in cells[region.left + 1 :] if cell[:1] not in "(["}
        return len(names), bool(cells[region.left]) and headings.names_rows(cells[region.left])

    # Of stacked headers, such as groups, names and units, the names vary most.
    between = set(above) - set(worded)
    stack = [row for row in worded if not any(row < other < worded[-1] for other in between)]
    if grid.delimiter == " " or any(not grid.kinds[row + 1].any() for row in stack[:-1]):
        stack = [row for row in stack if all(r in stack for r in range(row, stack[-1]))]
    return _headed(region, max(stack[::-1] if grid.delimiter == " " else stack, key=variety))


def _cells(region: Region, row: int) -> list[str]:
    """A header's cells, less the mark that makes it a comment."""
    cells = region.grid.row(row)
    if cells[0] == "#" and region.grid.delimiter == " ":
        return [*cells[1:], ""]
    return [cells[0].removeprefix("# "), *cells[1:]]


def _below(region: Region, row: int) -> Ints:
    return region.body[np.searchsorted(region.body, row, "right") :]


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


def _is_like_the_rows(region: Region, row: int) -> bool:
    """Whether a row without numbers is data: NA for each, or names that recur below it."""
    grid, below = region.grid, _below(region, row)[:_SAMPLE_ROWS]
    cells, kinds = grid.row(row), grid.kinds[row, region.numeric]
    values = {cells[column] for column in np.flatnonzero(region.numeric)}
    if (MISSING in kinds and TEXT not in kinds) or (len(values) == 1 and "<" in values.pop()[:1]):
        return True
    columns = [c for c in np.flatnonzero(~region.numeric)[:3].tolist() if cells[c]]
    names = {name for column in columns for name in grid.column(column, below)}
    return len(columns) > 1 and all(cells[column] in names for column in columns)


def _repeats_the_labels(region: Region, row: int) -> bool:
    """Whether the row lists the same objects as one of the first columns below it."""
    grid, below = region.grid, _below(region, row)
    filled = np.flatnonzero(grid.kinds[row])
    if len(filled) < 2 or not len(below) or len(below) > 2 * len(filled) + 5:
        return False
    cells = _cells(region, row)
    names = [cell for cell in cells if cell]
    numbers = np.flatnonzero(grid.kinds[row] == NUMBER)
    counts_up = len(numbers) > 1 and (np.abs(np.diff(grid.numbers[row, numbers])) == 1).all()
    reach = 3 if region.numeric.any() else 1
    for column in range(region.left, min(region.left + reach, len(cells))):
        worded = grid.kinds[below, column] == TEXT
        # Matching is slow on a large matrix, and numbers match words only as in 1 and "1. Calm".
        unlike = worded.mean() > 0.9 and len(numbers) > 0.9 * len(filled) and not counts_up
        if unlike or not (worded.any() or column == region.left):
            continue
        labels = grid.column(column, below)
        found = headings.columns_of(labels, names)
        matches = np.count_nonzero(found >= 0)
        # The first row of a short list of pairs names two of the objects too, and has a value.
        spare = set(names) - {names[place] for place in found[found >= 0]}
        has_value = names[-1] in spare or any(cells[c] in spare for c in numbers)
        if matches < 3 and has_value and filled[0] == region.left and TEXT in grid.kinds[row]:
            continue
        if matches < 2 or matches * 2 <= max(len(labels), (len(names) - 1) * (not counts_up)):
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
    steps = np.diff(grid.numbers[below, left])
    if any(map(is_zero_padded, labels)) or (len(labels) > 2 and (steps == 1).all()):
        return True
    if (steps > 0).all() and all(label.isdigit() for label in labels):
        raise InputError(
            f"The first row and column ({name_some(labels)}) could be labels, or the distances of "
            f"a first object. Pass header={row + 1} for labels, or header=0 for distances."
        )
    return False


def _is_ruler(numbers: Floats) -> bool:
    """Whether the numbers go up or down like years or wavelengths."""
    numbers = numbers[np.isfinite(numbers)]
    steps = np.diff(numbers)
    if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
        return False
    years = np.isin(numbers, np.arange(1800, 2101)).all()
    return bool(years or len(steps) > 6 or (len(steps) > 1 and (steps == steps[0]).all()))


def _corner_shows_header(region: Region, row: int) -> bool:
    """Whether the row's first cell is unlike the labels under it."""
    grid, left, below = region.grid, region.left, _below(region, row)[:_SAMPLE_ROWS]
    corner, side = grid.kinds[row, left], grid.kinds[below, left]
    labels = grid.column(left, below)
    named = TEXT in side or all(label.isdigit() for label in labels)
    if not (named and side.all() and len(set(labels)) == len(labels)):
        return False
    if corner == NUMBER:
        return TEXT in side and bool((grid.lengths[below] == grid.lengths[row] + 1).all())
    if TEXT not in side and _is_ruler(grid.numbers[row]):
        return True
    if corner == TEXT:
        tests = (headings.names_rows, headings.names_taxa, headings.may_name_taxa)
        return any(test(grid.cell(row, left)) and not test(labels[0]) for test in tests)
    return corner == EMPTY and TEXT in side


def _numbers_stand_out(region: Region, row: int) -> bool:
    """Whether the row runs like years, wavelengths or 0, 1, 2, and those under it do not."""
    grid, below = region.grid, _below(region, row)
    numbers, others = grid.numbers[row, region.numeric], grid.numbers[below[:20]][:, region.numeric]
    if not _is_ruler(numbers) or sum(map(_is_ruler, others)) * 2 >= len(others):
        return False
    beyond = (numbers > np.fmax.reduce(others)) | (numbers < np.fmin.reduce(others))
    if grid.kinds[row, region.left] != NUMBER:
        return bool(beyond.mean() > _OUT_OF_RANGE or len(numbers) > 5)
    counting = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    fractional = (others != np.round(others))[~np.isnan(others)].any()
    unlike = fractional or beyond.mean() > _OUT_OF_RANGE or len(below) == len(numbers)
    return bool(counting and unlike and len(below) + 1 != len(numbers))


def _headed(region: Region, row: int) -> Region:
    grid, cells, body = region.grid, _cells(region, row), _below(region, row)
    region = region.setting_aside(region.body[region.body < row])
    used, filled = np.flatnonzero(grid.kinds_in(body).any(0)), np.flatnonzero(list(map(len, cells)))
    # R writes no heading over the row names, so its header ends one column early.
    if len(used) == len(filled) + 1 > 1 and filled[0] == used[0] and not any(cells[used[-1] :]):
        labels = grid.column(used[0], body[:_SAMPLE_ROWS])
        last_in_use = grid.kinds[body, used[-1]].astype(bool).mean() > 0.5
        names_a_row = cells[used[0]] in labels or cells[used[0] + 1] in labels[:1]
        unnamed = grid.lengths[row] < grid.lengths[body].max() or grid.delimiter in (" ", SHEET)
        if len(set(labels)) == len(labels) and (names_a_row or (last_in_use and unnamed)):
            cells = ["", *cells[:-1]]
    return replace(region, body=body, rest=region.rest[region.rest != row], header=cells, top=row)
