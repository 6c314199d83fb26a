"""The rectangle of a region to a `Table`: which columns are numbers, and which are text."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.labels import distinct, names_rows
from mdswidget.data.table import Table
from mdswidget.errors import InputError
from mdswidget.io.cells import is_zero_padded, text_column
from mdswidget.io.files.grid import MISSING, NUMBER, TEXT, Grid
from mdswidget.io.files.region import Region

_WITH_UNIT = re.compile(r"[<>~≤≥]?\s?-?\d+([.,]\d+\s?|\s)[^\d\s]{1,6}")


def refuse_text(grid: Grid, rows: Ints, columns: Ints, names: list[str] | None = None) -> None:
    """Refuse the first cell of a block of numbers that is not one."""
    stray = grid.kinds[rows].take(columns, 1) == TEXT
    if stray.any():
        i, j = divmod(int(stray.argmax()), len(columns))
        column = (names and names[columns[j]]) or columns[j] + 1
        raise InputError(
            f"{grid.cell(rows[i], columns[j])[:60]!r} on {grid.place(rows[i])}, column {column}, "
            "is not a number. Correct it, or leave the cell empty if the value is missing."
        )


def _check_lengths(region: Region, columns: Ints) -> None:
    grid, body = region.grid, region.body
    reach = grid.kinds.shape[1] - (grid.kinds[body][:, ::-1] != 0).argmax(1)
    usual = int(np.median(grid.lengths[body]))
    if grid.delimiter == " ":
        odd = grid.lengths[body] != usual
        # More cells than headings: some name has a space in it.
        if region.header and region.header[0] and not region.header[usual - 1]:
            odd[:] = True
    elif region.header is None or grid.delimiter is None:
        odd = (reach > usual) | (grid.lengths[body] < np.median(reach))
    else:
        usual = max(i + 1 for i, cell in enumerate(region.header) if cell or not i)
        # A remark beside a row is harmless, but a number there means that cells have shifted.
        odd = (grid.kinds[body, usual:] == NUMBER).any(1) & (np.median(reach) <= usual)
        # Spreadsheets may leave out trailing empty cells, but a cut-off file looks the same.
        odd[-1] |= grid.lengths[body[-1]] < usual <= grid.lengths[body[:-1]].min(initial=usual)
    if odd.any():
        row = body[odd.argmax()]
        raise InputError(
            f"The row on {grid.place(row)} ({grid.cell(row, columns[0])[:40]}) has a different "
            f"number of cells ({grid.lengths[row]}) from the other rows or the header, and they "
            "make no triangle. Give each row the same cells, with NA for a missing value and "
            "quotation marks around a name that has a separator in it."
        )


def _holds_text(region: Region, column: int, position: int, width: int) -> bool:
    """For a column with some text. If it is numbers with a slip, the slip is to be refused."""
    kinds = region.grid.kinds[region.body, column]
    numbers = region.grid.numbers[region.body[kinds == NUMBER], column]
    texts = np.count_nonzero(kinds == TEXT)
    whole = np.array_equal(numbers, np.round(numbers))
    if len(numbers) * (1 if whole else 4) <= texts:
        return True
    if (
        region.header
        and names_rows(region.header[column])
        and (position == 0 or region.header[column])
    ):
        return True
    cells = region.grid.column(column, region.body)
    if position == 0 and len(set(cells)) == len(cells):
        return bool(whole or len(numbers) <= texts or set(cells) <= set(region.header or ()))
    # The two ends of a list of pairs share their names.
    if position < 2 and width == 3:
        other = region.grid.column(column + (1 if position == 0 else -1), region.body)
        return len(set(cells) & set(other)) * 2 >= len(set(cells))
    return False


def table_of_columns(region: Region) -> Table:
    grid, body, header = region.grid, region.body, region.header
    kinds = grid.kinds[body]
    used = kinds.any(0) | np.array([bool(cell) for cell in header or [""]])
    columns = np.flatnonzero(used)
    columns = columns[columns >= region.left]
    _check_lengths(region, columns)
    worded = (kinds == TEXT).any(0)
    is_text = worded[columns]
    for position in np.flatnonzero(is_text).tolist():
        is_text[position] = _holds_text(region, int(columns[position]), position, len(columns))
    numeric = columns[~is_text]
    refuse_text(grid, body, numeric, header)

    headings = [
        (header[c] if header else "") or ("" if header and c == columns[0] else f"column {c + 1}")
        for c in columns.tolist()
    ]
    name_of = dict(zip(columns.tolist(), distinct(headings)[0], strict=True))
    column_of = {name: column for column, name in name_of.items()}

    def spelling(name: Any) -> list[str]:
        return grid.column(column_of[name], body)

    text = {name_of[c]: _text_in(region, c, columns) for c in columns[is_text].tolist()}
    names = [name_of[column] for column in numeric.tolist()]
    table = Table(grid.numbers_in(body, numeric), names, None, text, spelling=spelling)
    table = replace(table, headed=header is not None)
    for name, cells in list(text.items())[1 if is_text[0] else 0 :]:
        # A zero needs no unit.
        given = [cell for cell in cells[:100] if cell not in (None, "0")]
        measured = [cell for cell in given if _WITH_UNIT.fullmatch(cell)]
        if len(measured) > 0.7 * len(given):
            raise InputError(
                f"Column {name} holds numbers with units, such as {measured[0]!r}. "
                "Remove the units, or put a letter first if these are categories."
            )
    if headings[0].lstrip("#") in ("OTU ID", "Feature ID"):
        note = (
            "This looks like a QIIME table, with a sample in each column, but it is the rows that "
            "are mapped. To map the samples, transpose it."
        )
        table = replace(table, notes=(*table.notes, note))
    # mothur's tables of counts carry two columns that are no counts.
    if names[:2] == ["label", "numOtus"]:
        return table.without("label").without("numOtus")
    return table if is_text[0] else _with_numbered_rows(table, region, names[0])


def _text_in(region: Region, column: int, columns: Ints) -> Any:
    """NA is a name like any other, unless it stands in a later column for no category."""
    cells = text_column(region.grid.column(column, region.body))
    if column not in columns[: 2 if len(columns) < 5 else 1]:
        missing = region.grid.kinds[region.body, column] == MISSING
        cells[missing & np.isin(cells, ["NA", "N/A", "#N/A", "NaN", "nan", "?", "."])] = None
    return cells


def _with_numbered_rows(table: Table, region: Region, first: str) -> Table:
    """A first column of numbers may be labels, whatever its heading."""
    n, width = table.values.shape
    column = table.column(first)
    if width < 2 or names_rows(first) or len(np.unique(column)) < n:
        return table
    cells = table.as_labels(first)
    if not all(cell.isdigit() for cell in cells):
        return table
    inner = table.values[:, 1:]
    before_matrix = width == n + 1 and len(set(np.nan_to_num(inner.diagonal()))) == 1 and n > 2
    if before_matrix or any(map(is_zero_padded, cells)):
        return table.labelled_by(first)
    if n > 4 and n != width and (np.diff(column) == 1).all():
        return replace(table, counter=first)
    return table
