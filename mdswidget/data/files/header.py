"""Which row, if any, names the columns. Headings can be numbers, and titles can hold some."""

from dataclasses import replace

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data.files.grid import EMPTY, MISSING, NUMBER, TEXT
from mdswidget.data.files.region import Region
from mdswidget.data.labels import names_rows, positions_of
from mdswidget.errors import InputError, name_some

_MOST_TITLE_ROWS = 200


def find_header(region: Region, comments: Ints) -> Region:
    """The region with its header set, and with whatever is above the header set aside."""
    grid, body = region.grid, region.body
    counts = np.count_nonzero(grid.kinds[body] == NUMBER, axis=1)
    # Above the header there may be rows with a number or two, but none like those of the table.
    certain = (counts > 2) | (counts >= np.median(counts))
    first_full = body[certain.argmax()]
    above = np.union1d(region.rest, body)
    above = above[above <= first_full][-_MOST_TITLE_ROWS:]

    for row in above[::-1][:20].tolist():
        if _repeats_the_labels(region, row):
            return _headed(region, row)
    worded = [row for row in above.tolist() if row not in body and _spans_the_table(region, row)]
    numbered = [row for row in body[body <= first_full].tolist() if _spans_the_table(region, row)]
    if (
        numbered
        and (reason := _why_numbers_are_headings(region, numbered[0], bool(worded))) is not None
    ):
        return replace(_headed(region, numbered[0]), notes=(reason,) if reason else ())
    worded = worded or [
        row for row in comments[comments < body[0]][-3:].tolist() if _spans_the_table(region, row)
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
        return bool(0 <= region.grid.lengths[below].max() - filled.sum() <= 1)
    enough = (filled & used).sum() * 2 > used.sum() or filled[used][1:].all()
    return bool(enough and (filled & used).any())


def _repeats_the_labels(region: Region, row: int) -> bool:
    """Whether the row lists the same objects as one of the first columns below it."""
    grid, below = region.grid, _below(region, row)
    filled = np.flatnonzero(grid.kinds[row])
    if len(filled) < 2 or not len(below) or len(below) > 2 * len(filled) + 5:
        return False
    cells = [cell for cell in _cells(region, row) if cell]
    for column in range(region.left, min(region.left + 3, grid.kinds.shape[1])):
        labels = grid.column(column, below)
        matches = np.count_nonzero(positions_of(labels, cells) >= 0)
        if matches < 2 or matches * 2 <= max(len(labels), len(cells) - 1):
            continue
        if (grid.kinds[below, column] == TEXT).any():
            return True
        if column == region.left and _numbers_are_labels(region, row, labels):
            return True
    return False


def _numbers_are_labels(region: Region, row: int, labels: list[str]) -> bool:
    """A symmetric matrix with no labels repeats its first row in its first column too."""
    grid, left, below = region.grid, region.left, _below(region, row)
    corner = grid.kinds[row, left]
    if len(set(labels)) < len(labels):
        return False
    if corner == NUMBER:
        # R leaves the corner out, so its header is one cell short.
        short = grid.lengths[row] == grid.lengths[below].max() - 1 == len(labels) + left
        return bool(short and set(grid.row(row)) >= set(labels))
    inner = grid.kinds[below[0], left + 1 : left + 2]
    if corner == TEXT or corner not in inner:
        return corner != MISSING
    numbers = grid.numbers[below, left]
    if (np.diff(numbers) == 1).all() or any(
        s.isdigit() and s[0] == "0" and s != "0" for s in labels
    ):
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


def _why_numbers_are_headings(region: Region, row: int, worded_above: bool) -> str | None:
    """None if the row is data; otherwise a note, which is empty if there is no doubt."""
    grid, left, below = region.grid, region.left, _below(region, row)
    corner, side = grid.kinds[row, left], grid.kinds[below, left]
    labels = grid.column(left, below[:2000])
    labelled = len(set(labels)) == len(labels) and all(
        kind != NUMBER or label.isdigit() for kind, label in zip(side, labels, strict=False)
    )
    if worded_above and (grid.delimiter == " " or grid.kinds[row - 1].any()):
        return None
    if labelled and side.all():
        if corner == EMPTY and (TEXT in side or _is_ruler(grid.numbers[row])):
            return ""
        if corner == TEXT and (
            TEXT not in side or (names_rows(grid.cell(row, left)) and not names_rows(labels[0]))
        ):
            return ""
        if (
            corner == NUMBER
            and TEXT in side
            and (grid.lengths[below] == grid.lengths[row] + 1).all()
        ):
            return ""
    numbers, others = grid.numbers[row, region.numeric], grid.numbers[below[:20]][:, region.numeric]
    if not _is_ruler(numbers) or sum(map(_is_ruler, others)) * 2 >= len(others):
        return None
    counting = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    outside = np.mean((numbers > np.fmax.reduce(others)) | (numbers < np.fmin.reduce(others))) > 0.6
    if corner == NUMBER:
        fractional = (others != np.round(others))[~np.isnan(others)].any()
        if len(below) + 1 == len(numbers) or not (
            counting and (fractional or outside or len(below) == len(numbers))
        ):
            return None
    elif not (outside or len(numbers) > 5):
        return None
    return (
        f"The numbers on {grid.place(row)} were read as the columns' names. If they are data, put "
        "a row of names above them."
    )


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
