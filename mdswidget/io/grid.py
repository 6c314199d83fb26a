"""The cells of an array, a frame or a file, before anything is decided about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Floats, Ints
from mdswidget.data.labels import Labels
from mdswidget.data.variables import Variable
from mdswidget.io.cells import spelt


@dataclass(eq=False, repr=False)
class Grid:
    """Cells by row and column. Nothing changes a grid once it is made."""

    numbers: Any
    """Of any real type, dense or sparse, and perhaps the caller's own memory. NaN is no number."""
    names: Labels | None = None
    labels: Labels | None = None
    """`names` and `labels` are those that the source keeps apart from its cells."""
    text: Mapping[int, NDArray[Any]] = field(default_factory=dict)
    """The columns that hold strings, as object arrays with "" for an empty cell."""
    categories: Mapping[int, Variable] = field(default_factory=dict)
    """The columns that the source declares to be categories."""
    variables: tuple[Variable, ...] = ()
    """What the source says about its objects, apart from the cells."""
    shape: str | None = None
    """"table", "matrix" or "vector", where the source leaves no doubt; "series" for a Series."""
    transposed: bool = False
    """Whether the format has its objects in columns."""
    title: str = ""
    """Words that may tell distances from similarities."""
    measured: list[Any] | None = None
    """Where `columns` chose a part of the source, the columns that it comes to; [] for all."""
    numbered: bool = False
    """Whether the labels are a pandas index of whole numbers with no name."""
    notes: tuple[str, ...] = ()

    def worded(self, rows: Ints) -> list[int]:
        """The columns that may have text in these rows."""
        return [*self.text, *self.categories]

    def column(self, column: int, rows: Ints) -> list[str]:
        """As typed, less surrounding blanks."""
        if column in self.categories:
            return [cell or "" for cell in self.categories[column].take(rows).cells]
        if column in self.text:
            return list(self.text[column][rows])
        return [spelt(number) for number in self.values(column, rows).tolist()]

    def cell(self, row: int, column: int) -> str:
        return self.column(column, np.array([row]))[0]

    def row(self, row: int) -> list[str]:
        return [self.cell(row, column) for column in range(self.numbers.shape[1])]

    def typed(self, row: int) -> Iterable[tuple[int, str]]:
        """Those of a row's cells that were written as text, with their columns."""
        return ((column, cells[row]) for column, cells in self.text.items())

    def block(self, rows: Ints, columns: Ints) -> Any:
        """A view where the block is in one piece, as a large matrix nearly always is."""
        down, across = _as_slice(rows), _as_slice(columns)
        if isinstance(down, slice) or isinstance(across, slice):
            return self.numbers[down, across]
        return self.numbers[np.ix_(rows, columns)]

    def values(self, column: int, rows: Ints) -> Floats:
        found = self.block(rows, np.array([column]))
        return np.ravel(found if isinstance(found, np.ndarray) else found.toarray()).astype(float)

    def place(self, row: int) -> str:
        return f"row {row if self.labels is None else self.labels[row]}"


def _as_slice(positions: Ints) -> Any:
    if len(positions) and (positions[1:] - positions[:-1] == 1).all():
        return slice(positions[0], positions[-1] + 1)
    return positions


class TransposedGrid(Grid):
    """Another grid, with its columns as rows."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.numbers.T, grid.labels, grid.names, shape=grid.shape)
        self._grid = grid

    def worded(self, rows: Ints) -> list[int]:
        if not self._grid.worded(np.arange(self.numbers.shape[1])):
            return []
        return np.flatnonzero(np.isnan(self.numbers[rows]).any(0)).tolist()

    def column(self, column: int, rows: Ints) -> list[str]:
        cells = self._grid.row(column)
        return [cells[row] for row in rows.tolist()]

    def place(self, row: int) -> str:
        return f"column {row + 1}"
