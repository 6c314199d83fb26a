"""What a single cell of text means."""

import re
from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nd", "n.d.", "n/c", "missing"}
    | {"\\n", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "?", "*"}
)
_SIMILARITY = re.compile(
    r"similarit\w*|correlat\w*|identity|^(r|rho|sim|corr?|weight)$", re.IGNORECASE
)
_DISTANCE = re.compile(r"dist|dissimil|1 ?[-−]", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)


def is_absent(cell: Any) -> bool:
    """Whether a Python object stands for no value."""
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or (cell != cell) is True


def plain_number(cell: Any) -> float | None:
    """The cell as a number, NaN if it marks a missing one, and None if it is text."""
    if isinstance(cell, str):
        if cell.strip().lower() in MISSING_WORDS:
            return np.nan
        return float(cell) if _PLAIN_NUMBER.fullmatch(cell.strip()) else None
    if is_absent(cell):
        return np.nan
    real = isinstance(cell, Number | np.bool_) and not isinstance(cell, complex)
    try:
        return float(cell) if real else None
    except OverflowError:
        return np.inf


def text_column(cells: Iterable[Any]) -> NDArray[Any]:
    """An object array of str, with None for the empty cells."""
    listed = [
        (cell or None) if type(cell) is str else None if is_absent(cell) else str(cell)
        for cell in cells
    ]
    return np.array(listed, dtype=object)


def is_zero_padded(cell: str) -> bool:
    """001 is a name: nobody writes a quantity so."""
    return len(cell) > 1 and cell[0] == "0" and cell.isdigit()


def similarity_word(text: str) -> str | None:
    """The word by which a title or heading speaks of similarities, if it speaks of no distances."""
    found = _SIMILARITY.search(text)
    return found[0] if found and not _DISTANCE.search(text) else None
