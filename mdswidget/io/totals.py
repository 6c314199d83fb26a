"""The rows and columns of totals that spreadsheets put around a table."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data.table import Table
from mdswidget.errors import name_some
from mdswidget.io.cells import is_absent

_TOTAL = re.compile(
    r"((grand|sub|row|column|col|overall)[\W_]?)?(totals?|totaal|totale|gesamt|mean|average)\W{0,2}",
    re.IGNORECASE,
)
# These may be names (South Dakota, a river, a leukaemia), so they need other evidence.
_PERHAPS = re.compile(
    r"(all|sum|summe|somme|suma|avg|median|min|max|sd|std|stdev)\W{0,2}", re.IGNORECASE
)


def _is(pattern: re.Pattern[str], name: Any) -> bool:
    return isinstance(name, str) and pattern.fullmatch(name) is not None


def _sums_up(parts: Floats, whole: Floats, or_mean: bool = True) -> bool:
    """Whether `whole` is the sum or the mean of the rows of `parts`, give or take rounding."""
    given = np.isfinite(whole)
    if len(parts) < 2 or not whole[given].any() or np.isinf(parts).any():
        return False
    total = np.nansum(parts[:, given], 0, dtype=np.float64)
    divisors = (1, len(parts)) if or_mean else (1,)
    return any(np.allclose(total / k, whole[given], rtol=2e-3, atol=0) for k in divisors)


def _name_of(table: Table, row: int) -> Any:
    sides: list[Any] = [*([table.labels] if table.labels is not None else []), *table.text.values()]
    return next((side[row] for side in sides if not is_absent(side[row])), None)


def _is_total(table: Table, row: int) -> bool:
    name, values = _name_of(table, row), table.values
    if name is None and table.labels is None and not table.text:
        # In a file of bare numbers, only the arithmetic can tell.
        ample = table.spelling is not None and row > 3 and values.shape[1] > 1
        return ample and _sums_up(values[:row], values[row], or_mean=False)
    if name is None or _is(_PERHAPS, name):
        return values.shape[1] > 1 and _sums_up(values[:row], values[row])
    # In a matrix or a list of pairs, Total may be an object like the others.
    in_header = row < values.shape[1] and table.column_names[row] == name
    if in_header and np.array_equal(values[row, row], values[0, 0], equal_nan=True):
        return False
    return _is(_TOTAL, name) and not any(name in cells[:row] for cells in table.text.values())


def _rows_of_data(table: Table) -> int:
    """Summaries come last, and begin with one that is certain."""
    first = len(table)
    while first > 2 and any(_is(words, _name_of(table, first - 1)) for words in (_TOTAL, _PERHAPS)):
        first -= 1
    candidates = range(min(first, len(table) - 1), len(table))
    return next((row for row in candidates if _is_total(table, row)), len(table))


def without_totals(table: Table) -> Table:
    if not isinstance(table.values, np.ndarray) or len(table) < 3 or table.of_pairs:
        return table
    if table.labels is None and not table.text and table.names is None:
        return table
    n = _rows_of_data(table)
    dropped = [f"row {_name_of(table, row) or row + 1}" for row in range(n, len(table))]
    if dropped:
        spelling = table.spelling
        table = replace(
            table,
            values=table.values[:n],
            labels=table.labels and table.labels[:n],
            text={name: cells[:n] for name, cells in table.text.items()},
            spelling=spelling and (lambda name: spelling(name)[:n]),
        )
    last = table.names[-1] if table.names else None
    if (_is(_TOTAL, last) or _is(_PERHAPS, last)) and table.values.shape[1] > 2:
        columns = table.values.T
        if any(_sums_up(columns[first:-1], columns[-1]) for first in (0, 1)):
            table = table.without(last)
            dropped.append(f"column {last}")
    if not dropped:
        return table
    return table.noting(f"Left out as totals: {name_some(dropped)}. Rename any that is data.")
