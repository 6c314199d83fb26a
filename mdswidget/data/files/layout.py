"""Find the table among a grid's titles, comments and footnotes."""

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.files.columns import table_of_columns
from mdswidget.data.files.grid import EMPTY, NUMBER, TEXT, Grid
from mdswidget.data.files.header import find_header
from mdswidget.data.files.region import Region
from mdswidget.data.files.spaced import join_spaced_names
from mdswidget.data.files.staircases import named_on_diagonal, triangle_in
from mdswidget.data.labels import positions_of
from mdswidget.data.table import Table
from mdswidget.errors import InputError, name_some


def table_in(grid: Grid) -> Table:
    rows = np.flatnonzero(grid.kinds.any(1))
    if not len(rows):
        raise InputError("The file is empty.")
    comments = _comments(grid, rows)
    rows = np.setdiff1d(rows, comments)
    if grid.delimiter == " ":
        join_spaced_names(grid, rows)
    if (table := named_on_diagonal(grid, rows)) is not None:
        return table.noting(*grid.notes)
    region = _region(grid, rows, comments)
    if (table := triangle_in(region)) is None:
        region = _with_named_rows(region)
        table = table_of_columns(region)
    return table.noting(*grid.notes, *_notes_on_the_rest(region))


def _comments(grid: Grid, rows: Ints) -> Ints:
    """Lines that begin with #, unless that is how a label begins, as in #12."""
    texts = rows[grid.kinds[rows, 0] == TEXT].tolist()
    return np.array(
        [
            row
            for row, cell in zip(texts, grid.column(0, texts), strict=True)
            if cell[0] == "#"
            and (
                not cell.lstrip("#")[:1].strip() or cell[1] == "#" or NUMBER not in grid.kinds[row]
            )
        ],
        int,
    )


def _region(grid: Grid, rows: Ints, comments: Ints) -> Region:
    kinds = grid.kinds[rows]
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    counts = np.count_nonzero(is_number, axis=1)
    if (counts > 0).sum() * 4 < min(
        len(rows), (kinds.astype(bool).sum(1) > 1).sum()
    ) or not counts.any():
        return _region_of_text(grid, rows)
    # The fuller rows of numbers say which columns are numeric. Other rows are judged by those.
    fuller = counts * 2 >= np.median(counts[counts > 0])
    numeric = is_number[fuller].sum(0) >= np.maximum(is_text[fuller].sum(0), 1)
    numbers, words = is_number[:, numeric].sum(1), is_text[:, numeric].sum(1)
    if not numeric.any():
        return _region_of_text(grid, rows)
    left = int(kinds[fuller].any(0).argmax())
    # The first column may mix names and numbers, as in 1, 2, 2b.
    if numeric[left] and numeric.sum() > 1:
        words = words - is_text[:, left]
    is_data = (numbers > 0) & (numbers >= words)
    if grid.delimiter == " ":
        usual = np.median(is_text[fuller].sum(1))
        is_data &= is_text.sum(1) <= max(usual + 1, counts.max() / 2)
    if not is_data.any():
        return _region_of_text(grid, rows)

    region = Region(grid, rows[is_data], rows[~is_data], left, numeric)
    region = _without_margins(find_header(region, comments))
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
    return Region(grid, full[1:], np.setdiff1d(rows, full), left, numeric, grid.row(full[0]))


def _without_margins(region: Region) -> Region:
    """Drop the likes of "Year, 2024": short rows that a gap sets apart from a table of full ones."""
    body = region.body
    filled = np.count_nonzero(region.grid.kinds[body], axis=1)
    blocks = np.split(np.arange(len(body)), np.flatnonzero(np.diff(body) > 1) + 1)
    if not 1 < len(blocks) < 10:
        return region
    main = max(blocks, key=lambda block: filled[block].sum())
    width = filled[main].max()
    # Rows of a triangle are short too, but each differs from its neighbour by one.
    if len(main) > 2 and (np.abs(np.diff(filled)) == 1).all():
        return region
    known = set(region.header or ())

    def is_margin(block: Ints) -> bool:
        named = known.intersection(region.grid.column(region.left, body[block])) - {""}
        return filled[block].max() <= min(2, width - 1) and len(block) < 6 and not named

    if region.header is None and is_margin(blocks[0]) and blocks[0] is not main:
        region = region.setting_aside(body[blocks[0]])
    if is_margin(blocks[-1]) and blocks[-1] is not main:
        region = region.setting_aside(body[blocks[-1]])
    return region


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


def _with_named_rows(region: Region) -> Region:
    """A row with a name and no number is an object if the header names it or it has NA cells."""
    grid, rest = region.grid, region.rest
    kinds = grid.kinds[rest][:, region.numeric]
    if region.numeric[region.left]:
        kinds = kinds[:, 1:]
    rest_names = grid.column(region.left, rest)
    named = positions_of(rest_names, region.header or ()) >= 0
    marked = kinds.any(1) & (rest < region.body[-1] + 2)
    blank = ~np.isin(kinds, (NUMBER, TEXT)).any(1) & (rest > region.top)
    objects = rest[blank & (marked | (named & (grid.kinds[rest, region.left] != EMPTY)))]
    return region.taking_in(objects)


def _notes_on_the_rest(region: Region) -> list[str]:
    grid, rest = region.grid, region.rest
    inside = (rest > region.body[0]) & (rest < region.body[-1])
    # Titles and footnotes go without saying, unless they might have been data.
    numbers = (grid.kinds[rest] == NUMBER).sum(1)
    wordy = (grid.kinds[rest] == TEXT).sum(1)
    adjoining = (rest == region.body[-1] + 1) & (np.count_nonzero(grid.kinds[rest], axis=1) > 1)
    doubtful = (inside | (adjoining & (grid.delimiter != " ")) | (numbers > wordy)) & (
        rest > region.top
    )
    places = [
        f"{grid.place(row)} ({' '.join(grid.row(row)).strip()[:30]})" for row in rest[doubtful][:50]
    ]
    notes = list(region.notes)
    if places:
        notes.append(
            f"Left out as not part of the table: {name_some(places)}. Check that no data is lost."
        )
    return notes
