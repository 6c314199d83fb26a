"""Find the table among a grid's titles, comments and footnotes."""

import re
from dataclasses import replace

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.labels import positions_of
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import similarity_word
from mdswidget.io.files.asides import comment_rows, numbered_asides
from mdswidget.io.files.columns import table_of_columns
from mdswidget.io.files.grid import EMPTY, MISSING, NUMBER, TEXT, Grid, tally
from mdswidget.io.files.header import find_header
from mdswidget.io.files.region import Region, apart_from
from mdswidget.io.files.spaced import join_spaced_names
from mdswidget.io.files.staircases import named_on_diagonal, triangle_in

# As journals print correlations.
_STARRED = re.compile(r"[-−]?(\.\d\d|0?\.\d+\*+)")
_SLIP = re.compile(r"#[A-Z]|(\w+ |[<>~])?\d[\d.,]*( ?\w{0,3}|\W)$")


def table_in(grid: Grid) -> Table:
    rows: Ints = np.flatnonzero(grid.kinds.any(1))
    if not len(rows):
        raise InputError("The file is empty.")
    comments = comment_rows(grid, rows)
    rows = apart_from(rows, comments)
    asides = numbered_asides(grid, rows)
    if not len(rows := apart_from(rows, asides)):
        raise InputError("The file has only comments.")
    if (table := named_on_diagonal(grid, rows)) is not None:
        return table.noting(*grid.notes)
    if grid.delimiter == " ":
        join_spaced_names(grid, rows)
    region = _region(grid, rows, comments)
    region = _with_tips(region)
    if (table := triangle_in(region)) is None:
        region = _with_named_rows(region)
        table = table_of_columns(region)
    notes = _notes_on_the_rest(region.setting_aside(asides), table.labels or ())
    return replace(table, sign_of_similarity=_sign_of_similarity(region)).noting(
        *grid.notes, *notes
    )


def _region(grid: Grid, rows: Ints, comments: Ints) -> Region:
    kinds = grid.kinds[rows]
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    counts, texts, filled = (tally(cells) for cells in (is_number, is_text, kinds != EMPTY))
    if (counts > 0).sum() * 5 < min(len(rows), (filled > 1).sum()) or not counts.any():
        return _region_of_text(grid, rows)
    # The fuller rows of numbers say which columns are numeric. Other rows are judged by those.
    fuller = counts * 2 >= np.median(counts[counts > 0])
    numeric = tally(is_number[fuller], 0) >= np.maximum(tally(is_text[fuller], 0), 1)
    numbers, words = (
        found - cells[:, ~numeric].sum(1)
        for found, cells in ((counts, is_number), (texts, is_text))
    )
    if not numeric.any():
        return _region_of_text(grid, rows)
    left = int(kinds[fuller].any(0).argmax())
    # The first column may mix names and numbers, as in 1, 2, 2b.
    if numeric[left] and numeric.sum() > 1:
        words = words - (is_text[:, left] & (numbers > 0))
        numeric[left] = is_text[counts > 0, left].mean() < 0.25
    is_data = (numbers > 0) & (numbers >= words)
    if grid.delimiter == " ":
        usual = np.median(texts[fuller])
        is_data &= texts <= max(usual + 1, counts.max() / 2)
    if not is_data.any():
        return _region_of_text(grid, rows)

    # A row whose only number has a slip in it is data too, and is to be refused as such.
    for k in np.flatnonzero((words == 1) & (numbers == 0) & (filled > 1))[:100].tolist():
        cell = grid.cell(rows[k], int((is_text[k] & numeric).argmax()))
        follows = k > 0 and filled[k - 1] >= filled[k] and rows[k] == rows[k - 1] + 1
        is_data[k] = follows and grid.delimiter != " " and bool(_SLIP.match(cell))

    region = Region(grid, rows[is_data], rows[~is_data], left, numeric)
    region = find_header(region, comments)
    _check_between(region, rows[~is_data & (words > 0)])
    return region


def _region_of_text(grid: Grid, rows: Ints) -> Region:
    """A table of categories only: a header, then rows that are about as full."""
    filled = np.count_nonzero(grid.kinds[rows], axis=1)
    full = rows[(filled > 1) & (filled * 2 >= filled.max(initial=0))]
    if len(full) < 3 or grid.delimiter == " " or np.ptp(grid.lengths[full[1:]]):
        raise InputError(
            "Found no table of numbers in the file. Give it a row for each object, with cells "
            "separated by commas, semicolons, tabs or spaces."
        )
    left = int(grid.kinds[full].any(0).argmax())
    numeric = np.zeros(grid.kinds.shape[1], bool)
    return Region(grid, full[1:], apart_from(rows, full), left, numeric, grid.row(full[0]))


def _check_between(region: Region, wordy: Ints) -> None:
    """Words among the numbers are a repeated header, a second table, or a fault."""
    grid = region.grid
    if not len(region.body):
        raise InputError("The file has a header, but no rows of numbers under it.")
    for row in wordy[(wordy > region.body[0]) & (wordy < region.body[-1])].tolist():
        cells = [cell for cell in grid.row(row) if cell]
        if len(cells) == 1 or cells == [cell for cell in region.header or () if cell]:
            continue
        raise InputError(
            f"There is text among the numbers, on {grid.place(row)}: {name_some(cells, 4)[:200]}. "
            "If a second table begins there, keep one table in the file; otherwise correct it."
        )


def _with_tips(region: Region) -> Region:
    """Take in the row at either end of a triangle that holds only a dash for its diagonal."""
    kinds, body, rest = region.grid.kinds, region.body, region.rest
    start = max(int(region.numeric.argmax()), region.left + 1)
    ends = np.array([*rest[rest < body[0]][-1:], *rest[rest > body[-1]][:1]], int)
    cells = kinds[ends, start:].sum(1)
    dashed = (cells == MISSING) | (
        (cells == 0) & (kinds[ends, region.left] == MISSING) & region.numeric[region.left]
    )
    named = region.numeric[region.left] | (kinds[ends, region.left] != EMPTY)
    return region.taking_in(ends[dashed & named & (ends > region.top)])


def _with_named_rows(region: Region) -> Region:
    """A row with a name and no number is an object if the header names it or it has NA cells."""
    grid, rest = region.grid, region.rest
    kinds = grid.kinds[rest][:, region.numeric]
    if region.numeric[region.left]:
        kinds = kinds[:, 1:]
    rest_names = grid.column(region.left, rest)
    named = positions_of(rest_names, region.header or ()) >= 0
    marked = kinds.any(1) & (rest < region.body[-1] + 2)
    if not region.numeric[region.left]:
        marked &= grid.kinds[rest, region.left] != EMPTY
    blank = ~np.isin(kinds, (NUMBER, TEXT)).any(1) & (rest > region.top)
    objects = rest[blank & (marked | (named & (grid.kinds[rest, region.left] != EMPTY)))]
    return region.taking_in(objects)


def _notes_on_the_rest(region: Region, labels: Labels) -> list[str]:
    """Titles and footnotes go without saying, unless they might have been data."""
    grid, body, known = region.grid, region.body, {"", *labels}
    longest = max(map(len, grid.column(region.left, body[:1000])))
    places = []
    for row in region.rest[region.rest > region.top][:200].tolist():
        cells, kinds = [cell for cell in grid.row(row) if cell], grid.kinds[row].tolist()
        short = len(cells[0]) <= longest + 2 and not region.numeric[region.left]
        like_a_row = row == body[-1] + 1 and grid.delimiter != " " and (len(cells) > 1 or short)
        inside = body[0] < row < body[-1] or (region.header and row < body[0] and short)
        numeric = kinds.count(NUMBER) > kinds.count(TEXT)
        if (inside or like_a_row or numeric) and not known.issuperset(cells):
            places.append(f"{grid.place(row)} ({' '.join(cells)[:30]})")
    note = f"Left out as not part of the table: {name_some(places)}. Check that no data is lost."
    return [*region.notes, *([note] if places else [])]


def _sign_of_similarity(region: Region) -> str | None:
    """What suggests correlations, in case the diagonal is blank and cannot tell."""
    grid = region.grid
    for row in range(max(0, region.body[0] - 10), region.body[0]):
        if word := similarity_word(
            " ".join(grid.row(row)[: region.left + 12 if row != region.top else region.left + 1])
        ):
            return f"the word {word!r}"
    starred = (
        cell for cell in grid.row(region.body[len(region.body) // 2]) if _STARRED.fullmatch(cell)
    )
    return next((f"a value written as {cell}" for cell in starred), None)
