"""The cells of a file or sheet, each classed as empty, missing, a number or text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
from fastnumbers import try_array

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import require_memory
from mdswidget.data.cells import MISSING_WORDS
from mdswidget.data.files.numbers import SWAP_MARKS, decimal_mark, dressed_number

EMPTY, MISSING, NUMBER, TEXT = range(4)
_BATCH_CELLS = 100_000
_SAMPLE_CELLS = 20_000
# Joined by this, a row takes a third of the memory of its separate cells. No text contains it.
_JOINT = "\0"


def _batch(
    rows: Iterator[list[str]], size: int, most_per_row: int = _BATCH_CELLS
) -> list[list[str]]:
    batch = []
    for row in rows:
        batch.append(row)
        if (size := size - 1 - min(len(row), most_per_row)) <= 0:
            break
    return batch


@lru_cache(maxsize=16384)
def _meaning(cell: str) -> tuple[float, int]:
    """For a cell that is no plain number."""
    cell = cell.strip()
    if cell.lower() in MISSING_WORDS or cell.translate(SWAP_MARKS).lower() in MISSING_WORDS:
        return np.nan, MISSING if cell else EMPTY
    number = dressed_number(cell)
    return (np.nan, TEXT) if number is None else (number, NUMBER)


def _parsed(cells: list[str]) -> tuple[Floats, Ints]:
    numbers = try_array(cells, on_fail=np.nan)
    kinds = np.full(len(cells), NUMBER, np.uint8)
    odd = np.flatnonzero(np.isnan(numbers))
    kinds[odd] = EMPTY
    if filled := [i for i in odd.tolist() if cells[i]]:
        numbers[filled], kinds[filled] = zip(*[_meaning(cells[i]) for i in filled], strict=True)
    return numbers, kinds


class Grid:
    """Rows keep their place, so row r is line r + 1."""

    def __init__(
        self, rows: Iterable[list[str]], delimiter: str | None, decimal: str | None
    ) -> None:
        """`delimiter` is None for a sheet."""
        self.delimiter = delimiter
        rows = iter(rows)
        batch = _batch(rows, _SAMPLE_CELLS, most_per_row=200)
        self.decimal, self.notes = (decimal, []) if decimal else decimal_mark(batch, delimiter)
        self._rows: list[str] = []
        lengths: list[int] = []
        parts = []
        while batch:
            joined = [_JOINT.join(row) for row in batch]
            self._rows += joined
            lengths += map(len, batch)
            if self.decimal == ",":
                batch = [
                    j.translate(SWAP_MARKS).split(_JOINT)
                    for j, row in zip(joined, batch, strict=True)
                    if row
                ]
            parts.append(_parsed(list(chain.from_iterable(batch))))
            batch = _batch(rows, _BATCH_CELLS)
        # How many cells each line has, empty ones included.
        self.lengths = np.array(lengths, int)
        shape = len(lengths), max([1, *lengths])
        what = f"A table of {shape[0]:,} rows and {shape[1]:,} columns"
        require_memory(24.0 * shape[0] * shape[1], what, "Split it, or remove stray cells.")
        self.numbers, self.kinds = np.full(shape, np.nan), np.zeros(shape, np.uint8)
        present = np.arange(shape[1]) < self.lengths[:, None]
        if parts:
            self.kinds[present] = np.concatenate([kinds for _, kinds in parts])
            self.numbers[present] = np.concatenate([numbers for numbers, _ in parts])

    def row(self, row: int) -> list[str]:
        """As typed, less surrounding blanks, and as wide as the grid."""
        cells = [cell.strip() for cell in self._rows[row].split(_JOINT)]
        return cells + [""] * (self.kinds.shape[1] - len(cells))

    def column(self, column: int, rows: Iterable[int]) -> list[str]:
        cells = (self._rows[row].split(_JOINT, column + 1)[column : column + 1] for row in rows)
        return [cell[0].strip() if cell else "" for cell in cells]

    def cell(self, row: int, column: int) -> str:
        return self.column(column, [row])[0]

    def rewrite(self, row: int, cells: list[str]) -> None:
        """Replace a row by one that is no wider than the grid."""
        self._rows[row], self.lengths[row] = _JOINT.join(cells), len(cells)
        padded = self.row(row)
        swapped = [cell.translate(SWAP_MARKS) for cell in padded] if self.decimal == "," else padded
        self.numbers[row], self.kinds[row] = _parsed(swapped)

    def place(self, row: int) -> str:
        return f"{'row' if self.delimiter is None else 'line'} {row + 1}"
