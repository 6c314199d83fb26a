"""The cells of a file or sheet, each classed as empty, missing, a number or text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import numpy as np
from fastnumbers import try_array

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import require_memory
from mdswidget.io.cells import MISSING_WORDS
from mdswidget.io.files.numbers import SWAP_MARKS, decimal_mark, dressed_number, spelt

EMPTY, MISSING, NUMBER, TEXT = range(4)
# Few enough for their strings to stay in the processor's cache.
_BATCH_CELLS = 4000
# Joined by this, a row takes a third of the memory of its separate cells. No text contains it.
_JOINT = "\0"
# In characters. Beyond this, the text of a tail that is all numbers is not kept.
_MOST_SPELLING = 20_000_000
# A row's first cells, and the rest of a long line, unsplit. The csv module is slow on those.
Row = tuple[list[str], str]
# Parsed cells: their first row and column, how many are in each row, their numbers and kinds.
Piece = tuple[int, int, list[int], Floats, Ints]


def tally(cells: Bools, axis: int = 1) -> Ints:
    """How many are true in each row (or column); several times quicker than a plain sum."""
    return cells.view(np.uint8).sum(axis, dtype=np.int32)


def _batch(rows: Iterator[Row], weight: Callable[[Row], int]) -> list[Row]:
    batch, total = [], 0
    for row in rows:
        batch.append(row)
        if (total := total + 1 + weight(row)) > _BATCH_CELLS:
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
        first = _batch(rows, lambda row: min(len(row[0]) + len(row[1]), 200) // 5)
        sample = [cells + self._split(tail[:400])[:-1] for cells, tail in first]
        self.decimal, self.notes = (decimal, []) if decimal else decimal_mark(sample, delimiter)
        self._heads: list[str] = []
        self._tails: dict[int, str] = {}
        self._read(chain(first, rows))

    def _read(self, rows: Iterator[Row]) -> None:
        lengths: list[int] = []
        pieces: list[Piece] = []
        kept = 0
        while batch := _batch(rows, lambda row: len(row[0]) + len(row[1]) // 100):
            top, widths = len(lengths), [len(head) for head, _ in batch]
            self._heads += [_JOINT.join(head) for head, _ in batch]
            lengths += widths
            heads = self._parsed(list(chain.from_iterable(head for head, _ in batch)))
            pieces.append((top, 0, widths, *heads))
            for row, (head, tail) in enumerate(batch, top):
                if tail:
                    numbers, kinds = self._parsed_tail(tail)
                    pieces.append((row, len(head), [len(numbers)], numbers, kinds))
                    lengths[row] += len(numbers)
                    if (kept := kept + len(tail)) < _MOST_SPELLING or (kinds != NUMBER).any():
                        self._tails[row] = tail
        # How many cells each line has, empty ones included.
        self.lengths = np.array(lengths, int)
        self._lay_out(pieces)

    def _split(self, tail: str) -> list[str]:
        return tail.split(self._separator) if tail else []

    def _parsed(self, cells: list[str]) -> tuple[Floats, Ints]:
        if self.decimal == "," and cells:
            cells = _JOINT.join(cells).translate(SWAP_MARKS).split(_JOINT)
        numbers = try_array(cells, on_fail=np.nan)
        kinds = np.full(len(cells), NUMBER, np.uint8)
        odd = np.flatnonzero(np.isnan(numbers))
        kinds[odd] = EMPTY
        if filled := [i for i in odd.tolist() if cells[i]]:
            numbers[filled], kinds[filled] = zip(*[_meaning(cells[i]) for i in filled], strict=True)
        return numbers, kinds

    def _parsed_tail(self, tail: str) -> tuple[Floats, Ints]:
        # NumPy makes no string for each cell, which wins on short numbers. On long ones it is slow.
        start = self._split(tail[:120])
        if len(start) > 10 and self.decimal == "." and self._separator:
            with suppress(ValueError):
                numbers = np.loadtxt([tail], delimiter=self._separator, comments=None)
                if not np.isnan(numbers).any():
                    return numbers, np.broadcast_to(np.uint8(NUMBER), numbers.shape)
        return self._parsed(self._split(tail))

    def _lay_out(self, pieces: list[Piece]) -> None:
        shape = len(self.lengths), int(self.lengths.max(initial=1))
        what = f"A table of {shape[0]:,} rows and {shape[1]:,} columns"
        require_memory(16.0 * shape[0] * shape[1], what, "Split it, or remove stray cells.")
        self.numbers, self.kinds = np.full(shape, np.nan), np.zeros(shape, np.uint8)
        for top, left, widths, numbers, kinds in pieces:
            block = slice(top, top + len(widths)), slice(left, left + max(widths))
            present = np.arange(max(widths)) < np.array(widths)[:, None] if len(widths) > 1 else 0
            self.numbers[block][present], self.kinds[block][present] = numbers, kinds

    def row(self, row: int) -> list[str]:
        """As typed, less surrounding blanks, and as wide as the grid."""
        cells = self._heads[row].split(_JOINT) + self._split(self._tails.get(row, ""))
        forgotten = self.numbers[row, len(cells) : self.lengths[row]].tolist()
        cells += [spelt(number, self.decimal) for number in forgotten]
        return [cell.strip() for cell in cells] + [""] * (self.kinds.shape[1] - len(cells))

    def column(self, column: int, rows: Iterable[int]) -> list[str]:
        found = []
        for row in rows:
            cells = self._heads[row].split(_JOINT, column + 1)
            if len(cells) <= column < self.lengths[row]:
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
