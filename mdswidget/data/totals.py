"""The rows and columns of totals that spreadsheets put around a table."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data.table import Table
from mdswidget.errors import name_some

_SUMMARY = re.compile(
    r"((grand|sub|row|column|col|overall)[\W_]?)?(totals?|totaal|totale|sum|summe|somme|suma|gesamt"
    r"|mean|average|avg|median|sd|std|stdev)\W{0,2}",
    re.IGNORECASE,
)


def _names_summary(name: Any) -> bool:
    return isinstance(name, str) and _SUMMARY.fullmatch(name) is not None


def _sums_up(parts: Floats, whole: Floats, or_mean: bool = True) -> bool:
    """Whether `whole` is the sum or the mean of the rows of `parts`, give or take rounding."""
    given = np.isfinite(whole)
    if len(parts) < 2 or not whole[given].any() or np.isinf(parts).any():
        return False
    total = np.nansum(parts[:, given], 0, dtype=np.float64)
    divisors = (1, len(parts)) if or_mean else (1,)
    return any(np.allclose(total / k, whole[given], rtol=2e-3, atol=0) for k in divisors)


def _is_total_row(table: Table, row: int) -> bool:
    names = [table.labels[row]] if table.labels is not None else []
    names += [cells[row] for cells in table.text.values()]
    if not names:
        # In a file of bare numbers, only the arithmetic can tell.
        ample = table.spelling is not None and row > 3 and table.values.shape[1] > 1
        return ample and _sums_up(table.values[:row], table.values[row], or_mean=False)
    if any(map(_names_summary, names[:2])):
        # In a matrix of correlations, say, the total is an object like the others.
        square = row < table.values.shape[1] and table.column_names[row] in names
        return not (square and table.values[row, row] == table.values[0, 0])
    unnamed = names[0] is None or names[0] == "All"
    return unnamed and _sums_up(table.values[:row], table.values[row])


def without_totals(table: Table) -> Table:
    if not isinstance(table.values, np.ndarray) or len(table) < 3 or table.of_pairs:
        return table
    n = len(table)
    dropped: list[str] = []
    while n > 2 and _is_total_row(table, n - 1):
        n -= 1
        cells = [table.labels, *table.text.values()]
        dropped.insert(0, f"row {next((c[n] for c in cells if c is not None and c[n]), n + 1)}")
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
    if (_names_summary(last) or last == "All") and table.values.shape[1] > 2:
        columns = table.values.T
        if any(_sums_up(columns[first:-1], columns[-1]) for first in (0, 1)):
            table = table.without(last)
            dropped.append(f"column {last}")
    if not dropped:
        return table
    return table.noting(f"Left out as totals: {name_some(dropped)}. Rename any that is data.")
