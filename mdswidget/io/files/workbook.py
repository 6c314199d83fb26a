"""Excel and OpenDocument workbooks."""

import io
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mdswidget.data.labels import unknown
from mdswidget.data.table import Table
from mdswidget.errors import InputError, name_some
from mdswidget.io.files.grid import NUMBER, Grid
from mdswidget.io.files.layout import table_in
from mdswidget.io.files.numbers import decimal_mark, spelt

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
Cells = list[list[Any]]


def _sheets(contents: bytes, sheet: str | int | None) -> dict[str, Cells]:
    """The chosen sheet, or else all that are visible."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(contents))
        about = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [s.name for s in about]
        if sheet is None:
            names = [s.name for s in about if s.visible == SheetVisibleEnum.Visible]
        elif isinstance(sheet, int) and 0 <= sheet < len(names):
            names = [names[sheet]]
        elif sheet in names:
            names = [str(sheet)]
        else:
            raise unknown("sheet", sheet, names)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        return {name: found.to_python(skip_empty_area=False) for name, found in sheets.items()}
    except InputError, KeyboardInterrupt:
        raise
    # On some damaged files the library panics, which is not an Exception.
    except BaseException as error:
        raise InputError(
            f"The file is an archive, or a workbook that is damaged or locked ({error}). Unpack "
            "it, or save it again."
        ) from None


def grid_of(cells: Cells, decimal: str | None) -> Grid:
    """True numbers are spelt with the decimal mark of those that were typed as text."""
    typed = [[cell if isinstance(cell, str) else "" for cell in row] for row in cells[:200]]
    mark, notes = (decimal, []) if decimal else decimal_mark(typed, None)

    def as_text(cell: Any) -> str:
        if isinstance(cell, float):
            return spelt(cell, mark)
        return "" if cell is None else str(cell).replace("\0", "")

    grid = Grid((([as_text(cell) for cell in row], "") for row in cells), None, mark)
    grid.notes = notes
    return grid


def read_workbook(contents: bytes, sheet: str | int | None, decimal: str | None) -> Table:
    grids = {
        name: grid_of(cells, decimal) for name, cells in _sheets(contents, sheet).items() if cells
    }
    if not grids:
        raise InputError(
            "The workbook is empty." if sheet is None else f"Sheet {sheet!r} is empty."
        )
    counts = {name: (grid.kinds == NUMBER).sum(1) for name, grid in grids.items()}
    # A cover sheet has no numbers, or just a date and a version.
    names = [name for name, count in counts.items() if count.sum() > 3 and (count > 0).sum() > 1]
    names = names or [name for name, count in counts.items() if count.any()] or list(grids)
    if len(names) > 1:
        raise InputError(
            f"The workbook has tables on the sheets {name_some([repr(n) for n in names], 12)}. "
            f"Choose one, as in sheet={names[0]!r}."
        )
    return table_in(grids[names[0]])
