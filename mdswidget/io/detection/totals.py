"""The rows and columns of totals that spreadsheets put around a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.errors import name_some
from mdswidget.io import headings
from mdswidget.io.files.lines import LineGrid
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout

_ROUNDING = 2e-3


def is_summary(name: Any) -> bool:
    tests = (headings.names_totals, headings.names_means, headings.may_name_summaries)
    return any(test(name) for test in tests)


def _sums_up(parts: Floats, whole: Floats, or_mean: bool = True) -> bool:
    """Whether `whole` is the sum or the mean of the rows of `parts`, give or take rounding."""
    given = np.isfinite(whole)
    if len(parts) < 2 or not whole[given].any():
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        total = np.nansum(parts, 0, dtype=np.float64)[given]
    divisors = (1, len(parts)) if or_mean else (1,)
    return any(np.allclose(total / k, whole[given], rtol=_ROUNDING, atol=0) for k in divisors)


def without_total_rows(grid: Grid, layout: Layout) -> Layout:
    """Summaries come last, and begin with one that is certain."""
    rows, values = layout.rows, grid.block(layout.rows, layout.measured)

    def name_of(row: int) -> Any:
        own = [layout.labels[row]] if isinstance(layout.labels, list | tuple) else []
        cells = (grid.cell(rows[row], column) for column in layout.variables)
        return next((name for name in (*own, *cells) if name and isinstance(name, str)), None)

    def is_total(row: int) -> bool:
        name, wide = name_of(row), values.shape[1] > 1
        if name is None and not layout.variables:
            # In a file of bare numbers, only the arithmetic can tell.
            ample = isinstance(grid, LineGrid) and row > 3 and wide
            return ample and _sums_up(values[:row], values[row], or_mean=False)
        if name is None or headings.may_name_summaries(name):
            return wide and _sums_up(values[:row], values[row])
        # In a matrix or a list of pairs, Total may be an object like the others.
        in_header = row < values.shape[1] and layout.name(layout.measured[row]) == name
        if not is_summary(name) or (in_header and not values[row, row] > values[0, 0]):
            return False
        return not any(name in grid.column(column, rows[:row]) for column in layout.variables)

    first = len(rows)
    while first > 2 and is_summary(name_of(first - 1)):
        first -= 1
    n = next(filter(is_total, range(min(first, len(rows) - 1), len(rows))), len(rows))
    if n == len(rows):
        return layout
    dropped = [f"row {name_of(row) or row + 1}" for row in range(n, len(rows))]
    return replace(
        layout,
        rows=rows[:n],
        labels=layout.labels and layout.labels[:n],
        skipped=(*layout.skipped, *(f"{row} (totals)" for row in dropped)),
    ).noting(f"Left out as totals: {name_some(dropped)}. Rename any that is data.")


def without_total_column(grid: Grid, layout: Layout) -> Layout:
    if len(layout.measured) < 3:
        return layout
    for column in layout.measured[[-1, 0]].tolist():
        if is_summary(name := layout.name(column)):
            parts = grid.block(layout.rows, layout.without(column).measured).T
            if any(_sums_up(parts[first:], grid.values(column, layout.rows)) for first in (0, 1)):
                note = f"Left out as totals: column {name}. If it is data, name it in columns."
                return layout.skipping("totals", column).noting(note)
    return layout
