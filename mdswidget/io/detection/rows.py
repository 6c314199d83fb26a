"""The rows of a file that are data, and the reason for leaving out each of the others."""

import re
from dataclasses import replace

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.labels import distinct
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.cells import EMPTY, MISSING, NUMBER, TEXT
from mdswidget.io.detection.header import with_header
from mdswidget.io.detection.region import (
    Region,
    apart_from,
    comment_rows,
    numbered_asides,
    region_of_numbers,
)
from mdswidget.io.detection.triangles import atlas_in, triangle_in, without_crosses
from mdswidget.io.files.lines import SHEET, LineGrid, tally
from mdswidget.io.layout import Layout, ReadOptions

_MOST_NAMED = 200
_UNIT = re.compile(r"[(\[{].*|[^#\d]*[/%°µ²³].*|[kcmnu]?[gmsl]|h|min|ppm|years?", re.IGNORECASE)
_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|class|meta|numeric|categorical|text")
_QUESTION = re.compile(r"(?!(not?|below|above) )[^<>\d]\S* .+", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(sources?|notes?)\b|[*†©]|.*:$", re.IGNORECASE)
# As journals print correlations.
_STARRED = re.compile(r"[-−]?([.,]\d\d|0?[.,]\d+\*+)")


def locate(grid: LineGrid, options: ReadOptions) -> Layout:
    """A triangle, if the file has one; or else its rectangle, with every column as measured."""
    filled = np.flatnonzero(grid.kinds.any(1))
    if not len(filled):
        raise InputError("The file is empty.")
    comments = comment_rows(grid)
    rows = apart_from(filled, comments)
    asides = numbered_asides(grid, rows)
    if not len(rows := apart_from(rows, asides)):
        raise InputError("The file has only comments.")
    of_pairs = options.kind != "features"
    if of_pairs and (layout := atlas_in(grid, rows)):
        region = Region(grid, layout.rows, apart_from(rows, layout.rows), 0, grid.kinds[0] > 0)
    else:
        region = region_of_numbers(without_crosses(grid, rows) if of_pairs else grid, rows)
        region = with_header(region, comments, options.header)
        region = _with_rows_of_words(region, tips=True)
        layout = triangle_in(region) if of_pairs else None
        if layout is None:
            region = _with_rows_of_words(region, tips=False)
            layout = _rectangle(region)
    layout = _accounted_for(region.setting_aside(asides), layout)
    return replace(layout, title=_title(region)).noting(*region.notes)


def _with_rows_of_words(region: Region, tips: bool) -> Region:
    """Take in rows of data that have no numbers; or just those that could be a triangle's tip."""
    grid, body = region.grid, region.body
    rest = region.rest[region.rest > region.top]
    if not len(rest):
        return region
    kinds, spaced = grid.kinds[rest], grid.delimiter == " "
    worded = (grid.kinds_in(body) == TEXT).any(0) & ~region.numeric
    worded[region.left] |= not region.numeric[region.left]
    words, gaps = (tally(kinds[:, ~worded] == kind) for kind in (TEXT, MISSING))
    named = region.numeric[region.left] | (kinds[:, region.left] != EMPTY)
    is_row = (words == 0) & named & ((gaps > 0) | (tally(kinds[:, worded] != EMPTY) > 1))
    if not tips:
        first = body[0] if spaced or region.header is None else region.top
        filled, inside = tally(kinds != EMPTY), (first < rest) & (rest < body[-1])
        usual = np.median(tally(grid.kinds[body[:1000]] != EMPTY))
        full = (filled >= max(2, usual)) & (not spaced)
        if spaced and worded.sum() > 1:
            # Any title has some number of words, but it does not begin with two of the names.
            known = {
                x for c in np.flatnonzero(worded).tolist() for x in grid.column(c, body[:1000])
            }
            full = (filled == usual) & [known.issuperset(grid.row(row)[:2]) for row in rest]
        is_row |= (words > 0) & (full | (inside & (filled > 1)))
        if region.header and len(body) < 2 * len(region.header):
            in_header = headings.columns_of(grid.column(region.left, rest), region.header) >= 0
            is_row |= in_header & (words == 0) & (kinds[:, region.left] != EMPTY)
    taken = rest[is_row]
    # Past either end of the table, a gap or a row of another sort closes it.
    step = np.diff(body).min(initial=2 if len(body) > 1 else 1)
    after = [body[-1], *taken[taken > body[-1]]]
    taken = taken[taken <= after[int(np.argmax(np.diff([*after, np.inf]) > step))]]
    if region.header is None:
        before = [body[0], *taken[taken < body[0]][::-1]]
        taken = taken[taken >= before[int(np.argmax(-np.diff([*before, -np.inf]) > step))]]
    rows = [row for row in taken.tolist() if not _is_heading_or_footnote(region, row)]
    return region.taking_in(np.array(rows, int))


def _is_heading_or_footnote(region: Region, row: int) -> bool:
    """A footnote, the header again, or more of the header: units, types or a survey's questions."""
    cells, header = region.grid.row(row), region.header
    if row > region.body[-1]:
        return _FOOTNOTE.match(next(filter(None, cells))) is not None
    if header is None or [*filter(None, cells)] == [*filter(None, header)]:
        return header is not None
    under = [cell for cell, numeric in zip(cells, region.numeric, strict=True) if numeric and cell]
    if row < region.body[0] and all(map(_TYPE.fullmatch, cells)):
        return True
    if row > region.body[0] or TEXT not in region.grid.kinds[row, region.numeric]:
        return False
    corner = cells[region.left]
    restated = (headings.columns_of(cells, header) == np.arange(len(cells)))[region.left]
    varied = len(set(under)) == len(under) > 1
    if restated or (varied and all(map(_QUESTION.fullmatch, under))):
        return True
    if corner and not region.numeric[region.left]:
        return headings.names_rows(corner) or corner[0] in "({"
    # A row of data has a label.
    unlabelled = not corner and all(map(headings.stem, under)) and len(set(under)) > 1
    return unlabelled or all(map(_UNIT.fullmatch, under))


def _rectangle(region: Region) -> Layout:
    grid, header = region.grid, region.header
    used = grid.kinds_in(region.body).any(0) | np.array([bool(cell) for cell in header or [""]])
    columns = np.flatnonzero(used)
    # mothur's rows differ in length by cutoff, which has a message of its own.
    if "numOtus" not in (header or ()):
        _check_lengths(region, columns)
    names = [name or f"column {c + 1}" for c, name in enumerate(header or [""] * len(used))]
    if header and not header[columns[0]]:
        names[columns[0]] = ""
    return Layout("table", region.body, columns, distinct(names)[0], headed=header is not None)


def _check_lengths(region: Region, columns: Ints) -> None:
    grid, body, header = region.grid, region.body, region.header
    kinds, lengths = grid.kinds_in(body), grid.lengths[body]
    usual = int(np.median(lengths))
    sample = kinds[:: 1 + len(body) // 1000, ::-1] != EMPTY
    reach = np.median(kinds.shape[1] - sample.argmax(1))
    if grid.delimiter == " ":
        odd = lengths != usual
        # More cells than headings: some name has a space in it.
        odd |= bool(header and header[0] and not header[usual - 1])
    elif header is None or grid.delimiter == SHEET:
        odd = kinds[:, usual:].any(1) | (lengths < reach)
    else:
        usual = max(i + 1 for i, cell in enumerate(header) if cell or not i)
        # A remark beside a row is harmless, but a number there means that cells have shifted.
        odd = (kinds[:, usual:] == NUMBER).any(1) & (reach <= usual)
        # Spreadsheets may leave out trailing empty cells, but a cut-off file looks the same.
        odd[-1] |= lengths[-1] < usual <= lengths[:-1].min(initial=usual)
    if not odd.any():
        return
    # In a triangle with a slip, the odd row is the one that breaks the steps.
    for steps in (lengths - np.arange(len(body)), lengths + np.arange(len(body))):
        if 0.5 < (steps == np.median(steps)).mean() < 1 < np.ptp(lengths):
            odd = steps != np.median(steps)
    row = body[odd.argmax()]
    raise InputError(
        f"The row on {grid.place(row)} ({grid.cell(row, columns[0])[:40]}) has a different "
        f"number of cells ({grid.lengths[row]}) from what the other rows or the header call for. "
        "Give each row all its cells, with NA for a missing value and quotation marks around a "
        "name that has a separator in it."
    )


def _accounted_for(region: Region, layout: Layout) -> Layout:
    """Every row that is left out has its reason, and a note if it might have been data."""
    grid, body, known = region.grid, layout.rows, {"", *(layout.labels or ())}
    longest = max(map(len, grid.column(region.left, body[:1000])))
    skipped, doubtful = [], []
    for row in apart_from(region.rest, body)[:_MOST_NAMED].tolist():
        cells, kinds = [*filter(None, grid.row(row))], grid.kinds[row].tolist()
        if known.issuperset(cells):
            continue
        heads = region.top < row < body[0] or cells == [*filter(None, region.header or ())]
        heads = heads and region.header is not None and len(cells) > 1
        outer = "title" if row < (region.top if region.header else body[0]) else "footnote"
        inside = (region.top if region.header else body[0]) < row < body[-1]
        reason = "headings" if heads else "no numbers" if inside else outer
        skipped.append(f"{grid.place(row)} ({reason})")
        short = len(cells[0]) <= longest + 2 and not region.numeric[region.left]
        like_a_row = row == body[-1] + 1 and grid.delimiter != " " and (len(cells) > 1 or short)
        numeric = kinds.count(NUMBER) > max(kinds.count(TEXT), row < region.top)
        if numeric or like_a_row or (inside and not heads and (short or row > body[0])):
            doubtful.append(f"{grid.place(row)} ({' '.join(cells)[:30]})")
    note = f"Left out as not part of the table: {name_some(doubtful)}. Check that no data is lost."
    return replace(layout, skipped=(*skipped, *layout.skipped)).noting(*[note] * bool(doubtful))


def _title(region: Region) -> str:
    """The lines above the table, its corner, and a word for values that look like correlations."""
    grid, first = region.grid, region.body[0]
    above = [row for row in range(max(0, first - 10), first) if row != region.top]
    words = [" ".join(grid.row(row)[: region.left + 12]) for row in above]
    some = region.body[:: 1 + len(region.body) // 8].tolist()
    cells = (cell.strip() for row in some for _, cell in grid.typed(row))
    starred = ["correlations"] * any(map(_STARRED.fullmatch, cells))
    return "\n".join([grid.title, *words, *(region.header or ())[: region.left + 1], *starred])
