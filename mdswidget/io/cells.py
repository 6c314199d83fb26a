"""What a cell means: numbers as people and spreadsheets write them, gaps, and text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Floats, Ints
from mdswidget.errors import InputError

EMPTY, MISSING, NUMBER, TEXT = range(4)
MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nd", "n.d.", "n/c", "missing"}
    | {"\\n", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "?", "*"}
)
CODES_FOR_MISSING = (99, 999, 9999, 99999, 999999, 99.9, 999.9, 9999.9, 32768)
_FAR = 5
# 1:30, 1:30:15, 1h30, 1 h 30 min, or as pandas writes it, 0 days 01:30:00.
TIME = re.compile(
    r"(?:(\d{1,5}) days?,? )?(\d{1,5})(?::(?=\d\d)| ?h ?)([0-5]?\d)"
    r"(?::([0-5]\d(?:\.\d+)?)| ?m(?:in)?)?"
)
HOURS_NOTE = "Times were read as hours, so 1:30 is 1.5. For another unit, give plain numbers."
_SWAP_MARKS = str.maketrans(",.", ".,")
_SPACES = " \xa0\u202f\u2009'’"
_DRESSED = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+−–]?)[$€£¥]?\s?(?P<late_sign>[-−]?)"
    rf"(?P<whole>[1-9]\d{{0,2}}(?:[,{_SPACES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d*)"
    r"(?P<fraction>\.\d*)?(?:[eE](?P<power>[-+−]?\d+)|[dD](?P<fortran>[-+]\d+))?"
    r"\s?(?P<unit>[%$€£¥]?)(?(open)\))[*†‡]{0,3}"
)
_MARKED = re.compile(r"\d*(?:[.,]\d+)+")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WORDS = {"true": 1.0, "false": 0.0, "inf": np.inf, "-inf": -np.inf}


def is_absent(cell: Any) -> bool:
    """Whether a Python object stands for no value."""
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or (cell != cell) is True


def is_zero_padded(cell: str) -> bool:
    """001 is a name: nobody writes a quantity so."""
    return len(cell) > 1 and cell[0] == "0" and cell.isdigit()


def stands_for_missing(code: float, values: Floats) -> bool:
    """Whether a value such as -999, or a repeated 999, is far from all the others."""
    others = values[(values != code) & (values == values)]
    if abs(code) not in CODES_FOR_MISSING or not len(others):
        return False
    if code < 0:
        return bool(others.min() > code / _FAR)
    return bool(code >= 999 and others.max() < code / _FAR and (values == code).sum() > 1)


def as_missing(code: float) -> str:
    return f"mark it as missing: write NA in a file, or use frame.replace({code:g}, numpy.nan)"


def text_column(cells: Iterable[Any]) -> NDArray[Any]:
    """An object array of str, with None for the empty cells."""
    listed = [
        (cell or None) if type(cell) is str else None if is_absent(cell) else str(cell)
        for cell in cells
    ]
    return np.array(listed, dtype=object)


def spelt(number: float, decimal: str = ".") -> str:
    return repr(float(number)).removesuffix(".0").replace(".", decimal) if number == number else ""


def spelt_cell(cell: Any, decimal: str = ".") -> str:
    """A cell of a sheet or a frame, as a text file would have it."""
    if type(cell) is str:
        return cell
    if isinstance(cell, float):
        return spelt(cell, decimal)
    if is_absent(cell):
        return ""
    # Excel counts a time of 24 hours or more from the start of its calendar.
    if isinstance(cell, datetime) and (cell.year, cell.month) == (1900, 1):
        cell = cell.replace(tzinfo=None) - datetime(1899, 12, 31)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")
    return str(cell).removesuffix(" 00:00:00")


@lru_cache(maxsize=16384)
def _meaning(cell: str) -> tuple[float, int]:
    """The number and the kind of a cell such as 1,234.5, $12, 45%, (3), −2, 0.31** or NA."""
    cell = cell.strip()
    if cell.lower() in MISSING_WORDS or cell.translate(_SWAP_MARKS).lower() in MISSING_WORDS:
        return np.nan, MISSING if cell else EMPTY
    if (match := _DRESSED.fullmatch(cell)) is None:
        return _WORDS.get(cell.lower(), np.nan), NUMBER if cell.lower() in _WORDS else TEXT
    digits = re.sub(r"\D", "", match["whole"]) + (match["fraction"] or "")
    power = (match["power"] or match["fortran"] or "0").replace("−", "-")
    if not digits.strip(".") or len(power) > 5:
        return np.nan, TEXT
    size = float(f"{digits}e{int(power) - 2 * (match['unit'] == '%')}")
    negative = match["open"] or match["sign"].strip("+") or match["late_sign"]
    return -size if negative else size, NUMBER


def plain_number(cell: Any) -> float | None:
    """Any object as a number, NaN if it marks a missing one, and None if it is text."""
    if isinstance(cell, str):
        number, kind = _meaning(cell)
        return None if kind == TEXT else number
    if is_absent(cell):
        return np.nan
    real = isinstance(cell, Number | np.bool_) and not isinstance(cell, complex)
    try:
        return float(cell) if real else None
    except OverflowError:
        return np.inf


def looks_numeric(cell: str) -> bool:
    """Under either decimal mark."""
    return NUMBER in (_meaning(cell)[1], _meaning(cell.translate(_SWAP_MARKS))[1])


def parse(cells: list[str], decimal: str = ".") -> tuple[Floats, Ints]:
    """Each cell's number, or NaN, and its kind: `EMPTY`, `MISSING`, `NUMBER` or `TEXT`."""
    from fastnumbers import try_array

    if decimal == "," and cells:
        cells = "\0".join(cells).translate(_SWAP_MARKS).split("\0")
    numbers = try_array(cells, on_fail=np.nan)
    kinds = np.full(len(cells), NUMBER, np.uint8)
    odd = np.flatnonzero(np.isnan(numbers))
    kinds[odd] = EMPTY
    if filled := [i for i in odd.tolist() if cells[i]]:
        numbers[filled], kinds[filled] = zip(*[_meaning(cells[i]) for i in filled], strict=True)
    return numbers, kinds


def hours(cell: str) -> float:
    """A cell such as 1:30 or 1:30:15 in hours; NaN if it is no time."""
    if (time := TIME.fullmatch(cell.strip())) is None:
        return np.nan
    days, whole, minutes, seconds = (float(part or 0) for part in time.groups())
    return 24 * days + whole + minutes / 60 + seconds / 3600


def decimal_mark(rows: Mapping[int, list[str]], delimiter: str | None) -> tuple[str, list[str]]:
    """The mark that a sample of rows uses, and a note if it took an assumption.

    `delimiter` is None for a workbook or a frame.
    """
    votes: Counter[str] = Counter()
    undecided: dict[str, dict[int, tuple[int, str]]] = defaultdict(dict)
    with_hundreds = set()
    for line, row in rows.items():
        for column, cell in enumerate(row[:200]):
            cell = cell.strip()
            if len(cell) == 3 and cell.isdigit():
                with_hundreds.add(column)
            elif (found := _MARKED.search(cell[:40])) and looks_numeric(cell):
                if _EITHER_WAY.fullmatch(found[0]):
                    undecided[found[0][-4]].setdefault(column, (line + 1, cell))
                else:
                    votes["." if _meaning(cell)[1] == NUMBER else ","] += 1
        if votes.total() > 1000:
            break
    if votes:
        return max(".,", key=votes.__getitem__), []
    for mark in ",.":
        if not (columns := undecided[mark]):
            continue
        # 1,234 in a column with 987 is likely over a thousand.
        mixed = sorted(with_hundreds.intersection(columns))
        line, cell = columns[mixed[0] if mixed else min(columns)]
        if mark == "." and (not mixed or delimiter in (",", None)):
            break
        fraction, whole = cell.replace(",", "."), cell.replace(mark, "")
        if mark == "," and (delimiter == "," or (mixed and delimiter != ";")):
            return ".", [f"{cell} was read as {whole}. To read {fraction}, pass decimal=','."]
        if mark == "," and delimiter == ";" and not mixed:
            return ",", [f"{cell} was read as {fraction}. To read {whole}, pass decimal='.'."]
        raise InputError(
            f"{cell} on line {line} could be {fraction} or {whole}. Pass decimal={mark!r} for the "
            f"first, or decimal={mark.translate(_SWAP_MARKS)!r} for the second."
        )
    return ".", []
