"""Where in a grid the table lies."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.io.files.grid import Grid


def apart_from(rows: Ints, others: Ints) -> Ints:
    """NumPy's own set operations hash every row, which takes seconds on a long file."""
    return rows[~np.isin(rows, others)]


def together(rows: Ints, others: Ints) -> Ints:
    return np.sort(np.concatenate([apart_from(rows, others), others]))


@dataclass(frozen=True)
class Region:
    grid: Grid
    # The rows of data, and the other rows that are neither empty, comments nor the header.
    body: Ints
    rest: Ints
    # The first column in use, and which columns hold mostly numbers.
    left: int
    numeric: Bools
    # A heading for each column of the grid, and the row that they are on.
    header: list[str] | None = None
    top: int = -1
    notes: tuple[str, ...] = ()

    def setting_aside(self, rows: Ints) -> Self:
        return replace(self, body=apart_from(self.body, rows), rest=together(self.rest, rows))

    def taking_in(self, rows: Ints) -> Self:
        return replace(self, body=together(self.body, rows), rest=apart_from(self.rest, rows))
