"""Numbers as people and spreadsheets write them."""

import re
from collections import Counter, defaultdict

from mdswidget.errors import InputError

SWAP_MARKS = str.maketrans(",.", ".,")
_SPACES = " \xa0\u202f\u2009'’"
_DRESSED = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+−–]?)[$€£¥]?\s?(?P<late_sign>[-−]?)"
    rf"(?P<whole>[1-9]\d{{0,2}}(?:[,{_SPACES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d*)"
    r"(?P<fraction>\.\d*)?(?:[eE](?P<power>[-+−]?\d+)|[dD](?P<fortran>[-+]\d+))?"
    r"\s?(?P<unit>[%$€£¥]?)(?(open)\))[*†‡]{0,3}"
)
_MARKED = re.compile(r"\d*(?:[.,]\d+)+")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TRUTH = {"true": 1.0, "false": 0.0}


def dressed_number(cell: str) -> float | None:
    """Reads 1,234.5, $12, 45%, (3), −2 and 0.31**, with a point for the decimal mark."""
    if (match := _DRESSED.fullmatch(cell)) is None:
        return _TRUTH.get(cell.lower())
    digits = re.sub(r"\D", "", match["whole"]) + (match["fraction"] or "")
    power = (match["power"] or match["fortran"] or "0").replace("−", "-")
    if not digits.strip(".") or len(power) > 5:
        return None
    size = float(f"{digits}e{int(power) - 2 * (match['unit'] == '%')}")
    return -size if match["open"] or match["sign"].strip("+") or match["late_sign"] else size


def spelt(number: float, mark: str) -> str:
    return repr(float(number)).removesuffix(".0").replace(".", mark)


def looks_numeric(cell: str) -> bool:
    """Under either decimal mark."""
    cell = cell.strip()
    return any(dressed_number(c) is not None for c in (cell, cell.translate(SWAP_MARKS)))


def decimal_mark(rows: list[list[str]], delimiter: str | None) -> tuple[str, list[str]]:
    """The mark that a sample of rows uses, and a note if it took an assumption.

    `delimiter` is None for a workbook.
    """
    votes: Counter[str] = Counter()
    undecided: dict[str, dict[int, tuple[int, str]]] = defaultdict(dict)
    with_hundreds = set()
    for line, row in enumerate(rows, 1):
        for column, cell in enumerate(row[:200]):
            cell = cell.strip()
            if len(cell) == 3 and cell.isdigit():
                with_hundreds.add(column)
            elif (found := _MARKED.search(cell[:40])) and looks_numeric(cell):
                if _EITHER_WAY.fullmatch(found[0]):
                    undecided[found[0][-4]].setdefault(column, (line, cell))
                else:
                    votes["," if dressed_number(cell) is None else "."] += 1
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
            f"{cell} on line {line} could be {fraction} or {whole}. "
            f"Pass decimal={mark!r} for the first, or decimal={mark.translate(SWAP_MARKS)!r} for "
            "the second."
        )
    return ".", []
