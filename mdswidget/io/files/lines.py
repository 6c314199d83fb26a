"""A grid made of lines of delimited text, with each cell classed as a number, a gap or text."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Bools, Ints
from mdswidget.compute import require_memory, run_all
from mdswidget.errors import InputError
from mdswidget.io import cells
from mdswidget.io.cells import EMPTY, NUMBER, TEXT, parse
from mdswidget.io.grid import Grid

SHEET = "\x01"
"""The delimiter of a sheet's rows, which no cell contains."""
# Above this many characters, pandas parses all but the lines at either end.
_LONG_FILE = 1_000_000
_NOT_PLAIN = re.compile(r"(?!NA$|NaN$)(?:.*[^-+.,\deE ]|\D+$|.*[.,].*[.,])").match
_TIMED = re.compile(r"[:h] ?\d").search
_END_LINES = 40
# A table is wide if it has this many columns for each one of words.
_WIDE = 50
_SAMPLE_LINES = 200
_BLOCK_CELLS, _BLOCK_LINES = 400_000, 1300
# Few enough for their strings to stay in the processor's cache.
_BATCH_CELLS = 20_000


def _unless_missing(cell: str) -> str:
    return "" if cell.strip().lower() in cells.MISSING_WORDS else cell


def tally(marks: Bools, axis: int = 1) -> Ints:
    """How many are true in each row (or column); several times quicker than a plain sum."""
    return marks.view(np.uint8).sum(axis, dtype=np.int32)


def split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """The cells of each line."""
    if delimiter == SHEET:
        yield from (line.split(SHEET) for line in lines)
        return
    if delimiter == " ":
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for count, found in enumerate(reader, 1):
            if reader.line_num > count:
                raise csv.Error(f"a quotation mark in {found[-1][:40]!r} is never closed")
            yield found
    except csv.Error as error:
        raise InputError(f"Cannot split the file into cells: {error}. Correct it.") from None


class LineGrid(Grid):
    """Row r is line r + 1. `kinds` has each cell's kind, and `lengths` each line's cells."""

    def __init__(self, lines: list[str], delimiter: str, decimal: str | None, *notes: str) -> None:
        self.lines, self.delimiter = lines, delimiter
        rows: Ints = np.arange(len(lines))
        size = sum(map(len, lines))
        step = 1 + max(len(rows) // _SAMPLE_LINES, min(size // _LONG_FILE, len(rows) // 20))
        sampled = [*rows[:_END_LINES].tolist(), *rows[_END_LINES::step].tolist()]
        sample = dict(zip(sampled, self._split(sampled), strict=True))
        mark, more = (
            (decimal, [])
            if decimal
            else cells.decimal_mark(sample, None if delimiter == SHEET else delimiter)
        )
        self.decimal = mark
        super().__init__(np.empty((len(lines), 0)), notes=(*notes, *more))
        self.kinds: NDArray[np.uint8] = np.empty((len(lines), 0), np.uint8)
        self.lengths = np.zeros(len(lines), int)
        self._widen(max(1, *map(len, sample.values())))
        self._strings: dict[int, NDArray[Any]] = {}
        if len(rows) > 3 * _END_LINES and size > _LONG_FILE:
            middle = [row for line, row in sample.items() if line >= _END_LINES]
            rows = self._parse_middle(middle)
        self._parse(rows)
        self._read_times(sample)

    def _split(self, rows: Iterable[int]) -> Iterator[list[str]]:
        return split(map(self.lines.__getitem__, rows), self.delimiter)

    def _widen(self, width: int) -> None:
        height, old = self.kinds.shape
        what = f"A table of {height:,} rows and {width:,} columns"
        require_memory(16.0 * height * width, what, "Split it, or remove stray cells.")
        numbers = np.full((height, width), np.nan, order="F")
        kinds = np.zeros((height, width), np.uint8, order="F")
        numbers[:, :old], kinds[:, :old] = self.numbers, self.kinds
        self.numbers, self.kinds = numbers, kinds

    def _parse(self, rows: Ints) -> None:
        # A lower triangle is widest at its end, and to widen the grid line by line is slow.
        for row in sorted(rows[-_END_LINES:].tolist(), key=lambda row: -len(self.lines[row]))[:3]:
            self._fit(len(next(self._split([row]))))
        size = max(8, _BATCH_CELLS // self.kinds.shape[1])
        for batch in batched(rows.tolist(), size, strict=False):
            found = list(self._split(batch))
            self.lengths[list(batch)] = lengths = np.array([len(row) for row in found])
            self._fit(lengths.max())
            down, across = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
            places = np.array(batch)[down], across
            parsed = parse(list(chain.from_iterable(found)), self.decimal)
            self.numbers[places], self.kinds[places] = parsed

    def _fit(self, width: int) -> None:
        if width > self.kinds.shape[1]:
            self._widen(width)

    def _parse_middle(self, sample: list[list[str]]) -> Ints:
        """Let pandas parse what it can of a long rectangle. Returns the rows that are left."""
        import pandas as pd

        height, width = len(self.lines), max(map(len, sample))
        if np.mean([len(row) == width for row in sample]) < 0.5:
            return np.arange(height)
        full = list(chain.from_iterable(row for row in sample if len(row) == width))
        kinds = parse(full, self.decimal)[1].reshape(-1, width)
        for column in np.flatnonzero(tally(kinds == TEXT, 0) > 20 * tally(kinds == NUMBER, 0)):
            self._strings[int(column)] = np.full(height, None)
        # Columns with the likes of 45% or TRUE come back as strings, to be parsed here.
        dressed = (place % width for place, cell in enumerate(full) if _NOT_PLAIN(cell))
        worded = sorted({*self._strings, *dressed})
        plain = np.setdiff1d(np.arange(width), worded)
        left = np.ones(height, bool)
        types: dict[Any, Any] = defaultdict(lambda: np.dtype(float))
        types.update(dict.fromkeys(worded, np.dtype(object)))
        # Types cost pandas time for each column, and converters for each cell.
        as_types: dict[str, Any] = {"dtype": types}
        if width > _WIDE * (1 + len(worded)):
            as_types = {"converters": dict.fromkeys(worded, _unless_missing)}

        def parse_block(block: slice) -> None:
            lines = self.lines[block]
            try:
                frame = pd.read_csv(
                    io.BytesIO("\n".join(["", *lines, ""]).encode()),
                    sep=r"\s+" if self.delimiter == " " else self.delimiter,
                    names=range(width),
                    decimal=self.decimal,
                    quoting=csv.QUOTE_NONE if self.delimiter == SHEET else csv.QUOTE_MINIMAL,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    skiprows=1,
                    low_memory=False,
                    **as_types,
                )
            except ValueError:
                return
            if len(frame) != len(lines) or not isinstance(frame.index, pd.RangeIndex):
                return
            if (numbers := frame.iloc[:, plain].to_numpy()).dtype.kind not in "if" and len(plain):
                return
            self.numbers[block, plain] = numbers
            self.kinds[block, plain] = (numbers == numbers) * np.uint8(NUMBER)
            for column in worded:
                found = frame[column].to_numpy(na_value="")
                if column in self._strings:
                    filled = found.astype(bool)
                    self._strings[column][block][filled] = found[filled]
                    self.kinds[block, column] = filled * np.uint8(TEXT)
                else:
                    parsed = parse(found.tolist(), self.decimal)
                    self.numbers[block, column], self.kinds[block, column] = parsed
            self.lengths[block], left[block] = width, self._are_irregular(block, width)

        first, last = _END_LINES, height - _END_LINES
        step = max(_BLOCK_LINES, _BLOCK_CELLS // width)
        run_all(
            parse_block, [slice(top, min(top + step, last)) for top in range(first, last, step)]
        )
        return np.flatnonzero(left)

    def _are_irregular(self, block: slice, width: int) -> Bools:
        """Lines that are short, or hold no number: pandas shows NA and no cell as empty cells."""
        odd = ~(self.kinds[block] == NUMBER).any(1)
        for row in np.flatnonzero(self.kinds[block, width - 1] == EMPTY).tolist():
            short = self.lines[block.start + row].count(self.delimiter) < width - 1
            odd[row] |= short or self.delimiter == " "
        return odd

    def _read_times(self, sample: dict[int, list[str]]) -> None:
        """Times such as 1:30 are the numbers if they outnumber them, and otherwise text."""
        timed = (found for row, found in sample.items() if _TIMED(self.lines[row]))
        times = sum(bool(cells.TIME.fullmatch(cell)) for cell in chain(*timed))
        if times and times > (self.numbers[list(sample)] > 0).sum():
            for row in np.flatnonzero((self.kinds == TEXT).any(1)).tolist():
                found = np.array([cells.hours(cell) for cell in self.row(row)])
                known = ~np.isnan(found)
                self.numbers[row, known], self.kinds[row, known] = found[known], NUMBER
            self.notes += (cells.HOURS_NOTE,)

    def worded(self, rows: Ints) -> list[int]:
        return np.flatnonzero((self.kinds_in(rows) == TEXT).any(0)).tolist()

    def kinds_in(self, rows: Ints) -> NDArray[np.uint8]:
        """`kinds[rows]` for rows in order, without a copy where they are in one piece."""
        whole = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return self.kinds[rows[0] : rows[-1] + 1] if whole else self.kinds.T.take(rows, 1).T

    def row(self, row: int) -> list[str]:
        found = [cell.strip() for cell in next(self._split([row]))]
        return found + [""] * (self.kinds.shape[1] - len(found))

    def typed(self, row: int) -> Iterable[tuple[int, str]]:
        return enumerate(next(split([self.lines[row][:2000]], self.delimiter)))

    def column(self, column: int, rows: Ints) -> list[str]:
        def cell(line: str) -> str:
            if '"' in line or self.delimiter == " ":
                found = next(split([line[:500]], self.delimiter))
                if len(found) <= column + 1 and len(line) > 500:
                    found = next(split([line], self.delimiter))
            else:
                found = line.split(self.delimiter, column + 1)
            return found[column] if column < len(found) else ""

        if column not in self._strings:
            return [cell(self.lines[row]).strip() for row in rows.tolist()]
        known = self._strings[column][rows].tolist()
        for place in [place for place, found in enumerate(known) if found is None]:
            known[place] = cell(self.lines[rows[place]])
        return list(map(str.strip, known))

    def place(self, row: int) -> str:
        return f"{'row' if self.delimiter == SHEET else 'line'} {row + 1}"
