"""The cells of a file or sheet, each classed as empty, missing, a number or text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
from fastnumbers import try_array

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import require_memory
from mdswidget.data.cells import MISSING_WORDS
from mdswidget.data.files.numbers import SWAP_MARKS, decimal_mark, dressed_number

EMPTY, MISSING, NUMBER, TEXT = range(4)
_BATCH_CELLS = 20_000
# Joined by this, a row takes a third of the memory of its separate cells. No text contains it.
_JOINT = "\0"
# A row's first cells, and the rest of its line, unsplit: on a long line that is most likely plain
# numbers, which are parsed three times quicker if no string is made for each.
Row = tuple[list[str], str]


def tally(cells: Bools, axis: int = 1) -> Ints:
    """How many are true in each row (or column); several times quicker than a plain sum."""
    return cells.view(np.uint8).sum(axis, dtype=np.int32)


def _batch(rows: Iterator[Row], size: int) -> list[Row]:
    batch = []
    for cells, tail in rows:
        batch.append((cells, tail))
        if (size := size - 1 - min(len(cells) + len(tail), 200)) <= 0:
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


class Grid:
    """Rows keep their place, so row r is line r + 1."""

    def __init__(self, rows: Iterable[Row], delimiter: str | None, decimal: str | None) -> None:
        """`delimiter` is None for a sheet."""
        self.delimiter = delimiter
        self._separator = None if delimiter == " " else delimiter
        rows = iter(rows)
        batch = _batch(rows, _BATCH_CELLS)
        sample = [cells + self._split(tail[:1000])[:-1] for cells, tail in batch]
        self.decimal, self.notes = (decimal, []) if decimal else decimal_mark(sample, delimiter)
        self._heads: list[str] = []
        self._tails: dict[int, str] = {}
        widths: list[int] = []
        parts, runs = [], {}
        while batch:
            for row, (cells, tail) in enumerate(batch, len(widths)):
                if tail and (run := self._plain_numbers(tail)) is not None:
                    self._tails[row], runs[row] = tail, run
                elif tail:
                    cells += self._split(tail)
                self._heads.append(_JOINT.join(cells))
                widths.append(len(cells))
            parts.append(self._parsed(list(chain.from_iterable(cells for cells, _ in batch))))
            batch = _batch(rows, _BATCH_CELLS)
        self._lay_out(np.array(widths, int), parts, runs)

    def _split(self, tail: str) -> list[str]:
        return tail.split(self._separator) if tail else []

    def _with_points(self, text: str) -> str:
        return text.translate(SWAP_MARKS) if self.decimal == "," else text

    def _parsed(self, cells: list[str]) -> tuple[Floats, Ints]:
        if self.decimal == "," and cells:
            cells = self._with_points(_JOINT.join(cells)).split(_JOINT)
        numbers = try_array(cells, on_fail=np.nan)
        kinds = np.full(len(cells), NUMBER, np.uint8)
        odd = np.flatnonzero(np.isnan(numbers))
        kinds[odd] = EMPTY
        if filled := [i for i in odd.tolist() if cells[i]]:
            numbers[filled], kinds[filled] = zip(*[_meaning(cells[i]) for i in filled], strict=True)
        return numbers, kinds

    def _plain_numbers(self, tail: str) -> Floats | None:
        """None unless every cell is a number, but for empty ones at the end."""
        text = self._with_points(tail.rstrip(self.delimiter))
        separator = self._separator and self._with_points(self._separator)
        if not text.strip():
            return None
        try:
            run = np.loadtxt([text], delimiter=separator, comments=None, ndmin=1)
        except ValueError:
            return None
        return None if np.isnan(run).any() else run

    def _lay_out(
        self, widths: Ints, parts: list[tuple[Floats, Ints]], runs: dict[int, Floats]
    ) -> None:
        # How many cells each line has, empty ones included.
        self.lengths = widths.copy()
        for row, tail in self._tails.items():
            self.lengths[row] += len(runs[row]) + len(tail) - len(tail.rstrip(self.delimiter))
        shape = len(widths), int(self.lengths.max(initial=1))
        what = f"A table of {shape[0]:,} rows and {shape[1]:,} columns"
        require_memory(24.0 * shape[0] * shape[1], what, "Split it, or remove stray cells.")
        self.numbers, self.kinds = np.full(shape, np.nan), np.zeros(shape, np.uint8)
        if parts:
            present = np.arange(widths.max()) < widths[:, None]
            for whole, pieces in zip(
                (self.numbers, self.kinds), zip(*parts, strict=True), strict=True
            ):
                whole[:, : widths.max()][present] = np.concatenate(pieces)
        for row, run in runs.items():
            place = row, slice(widths[row], widths[row] + len(run))
            self.numbers[place], self.kinds[place] = run, NUMBER

    def row(self, row: int) -> list[str]:
        """As typed, less surrounding blanks, and as wide as the grid."""
        cells = self._heads[row].split(_JOINT) + self._split(self._tails.get(row, ""))
        return [cell.strip() for cell in cells] + [""] * (self.kinds.shape[1] - len(cells))

    def column(self, column: int, rows: Iterable[int]) -> list[str]:
        found = []
        for row in rows:
            cells = self._heads[row].split(_JOINT, column + 1)
            if column >= len(cells) and row in self._tails:
                cells = self.row(row)
            found.append(cells[column].strip() if column < len(cells) else "")
        return found

    def cell(self, row: int, column: int) -> str:
        return self.column(column, [row])[0]

    def rewrite(self, row: int, cells: list[str]) -> None:
        """Replace a row by one that is no wider than the grid."""
        self._heads[row], self.lengths[row] = _JOINT.join(cells), len(cells)
        self._tails.pop(row, None)
        self.numbers[row], self.kinds[row] = self._parsed(self.row(row))

    def numbers_in(self, rows: Ints, columns: Ints) -> Floats:
        """A view where the block is in one piece, as a large matrix nearly always is."""
        if all(len(side) and side[-1] - side[0] == len(side) - 1 for side in (rows, columns)):
            return self.numbers[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return self.numbers[np.ix_(rows, columns)]

    def place(self, row: int) -> str:
        return f"{'row' if self.delimiter is None else 'line'} {row + 1}"
