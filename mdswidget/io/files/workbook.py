"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Sequence
from typing import Any
from zipfile import ZipFile

from mdswidget.data.matching import unknown
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import NUMBER, decimal_mark, spelt_cell
from mdswidget.io.files.lines import SHEET, LineGrid

type Cells = Sequence[Sequence[Any]]
# Excel's cells that have a value, with their column's letters and their row's number.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A sheet is read as a whole rectangle. Past this size, that must not be nearly all empty.
_MOST_EMPTY_CELLS, _EMPTY_PER_FILLED = 2_000_000, 20


def _refuse_stray_cell(area: int, filled: int, far: str) -> None:
    if area > _MOST_EMPTY_CELLS + _EMPTY_PER_FILLED * filled:
        raise InputError(
            f"A sheet of the workbook reaches to {far}, which makes {area:,} cells, nearly all "
            "empty. Delete the stray cells, or copy the table to a new workbook."
        )


def check_extents(archive: ZipFile) -> None:
    """The library fills in the whole rectangle at once, and ends the process if that is too big."""
    for member in archive.namelist():
        is_sheet = "worksheets/" in member and member.endswith(".xml")
        if is_sheet and (cells := _FILLED_CELL.findall(archive.read(member))):
            last = max({column for column, _ in cells}, key=lambda c: (len(c), c)).decode()
            width = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(last[::-1]))
            height = int(cells[-1][1])
            _refuse_stray_cell(width * height, len(cells), f"cell {last}{height}")


def _sheets(contents: bytes, sheet: str | int | None) -> dict[str, Cells]:
    """The chosen sheet, or else all that are visible."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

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
        for height, width in (found.end or (0, 0) for found in sheets.values()):
            far = f"row {height + 1:,} and column {width + 1:,}"
            _refuse_stray_cell(height * width, len(contents), far)
        return {name: found.to_python(skip_empty_area=False) for name, found in sheets.items()}
    except InputError, KeyboardInterrupt:
        raise
    # On some damaged files the library panics, which is not an Exception.
    except BaseException as error:
        raise InputError(
            f"The file is an archive, or a workbook that is damaged or locked ({error}). Unpack "
            "it, or save it again."
        ) from None


def grid_of_cells(cells: Cells, decimal: str | None = None) -> LineGrid:
    """True numbers are spelt with the decimal mark of those that were typed as text."""
    typed = [[cell if isinstance(cell, str) else "" for cell in row] for row in cells[:200]]
    mark, notes = (decimal, []) if decimal else decimal_mark(dict(enumerate(typed)), None)
    lines = [SHEET.join([spelt_cell(cell, mark) for cell in row]) for row in cells]
    return LineGrid(
        [line.replace("\n", " ").replace("\0", "") for line in lines], SHEET, mark, *notes
    )


def read_workbook(contents: bytes, sheet: str | int | None, decimal: str | None) -> LineGrid:
    sheets = {name: cells for name, cells in _sheets(contents, sheet).items() if cells}
    grids = {name: grid_of_cells(cells, decimal) for name, cells in sheets.items()}
    if not grids:
        raise InputError(f"{'The workbook' if sheet is None else f'Sheet {sheet!r}'} is empty.")
    counts = {name: (grid.kinds == NUMBER).sum(1) for name, grid in grids.items()}
    # A cover sheet has no numbers, or just a date and a version.
    names = [name for name, count in counts.items() if count.sum() > 3 and (count > 0).sum() > 1]
    names = names or [name for name, count in counts.items() if count.any()] or list(grids)
    if len(names) > 1:
        raise InputError(
            f"The workbook has tables on the sheets {name_some([repr(n) for n in names], 12)}. "
            f"Choose one, as in sheet={names[0]!r}."
        )
    return grids[names[0]]
