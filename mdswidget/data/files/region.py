"""Where in a grid the table lies."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.data.files.grid import Grid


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
        return replace(self, body=np.setdiff1d(self.body, rows), rest=np.union1d(self.rest, rows))

    def taking_in(self, rows: Ints) -> Self:
        return replace(self, body=np.union1d(self.body, rows), rest=np.setdiff1d(self.rest, rows))
