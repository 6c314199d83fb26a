"""Bytes to lines, and lines to cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from charset_normalizer import from_bytes

from mdswidget.data.table import Table
from mdswidget.errors import InputError
from mdswidget.io.files.grid import Grid, Row
from mdswidget.io.files.layout import table_in
from mdswidget.io.files.numbers import looks_numeric

_DELIMITERS = "\t;,| "
_LONG_LINE = 800
_STUCK = re.compile(r"[\t;]-?\d|^-?\d+ +-?\d+$")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\ufeff?\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|%PDF)', re.IGNORECASE)
_SAMPLE_BYTES = 8_000_000
_WAY_OUT = "Save the table as CSV in UTF-8, or as an Excel workbook."
_NOT_TEXT = f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_WAY_OUT}"


def lines_of(stream: IO[bytes]) -> Iterator[str]:
    """The lines, a few at a time, in the encoding that the first megabytes show."""
    opening = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    if len(opening) == _SAMPLE_BYTES:
        # End on a whole character, in any of the encodings.
        end = opening.rfind(b"\n") + 1
        opening = opening[: end + end % 2 * (b"\0" in opening)]
    match = from_bytes(opening, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or _CONTROL.search(str(match), 0, 100_000):
        raise InputError(_NOT_TEXT)
    if _MARKUP.match(str(match)):
        raise InputError(f"The file is JSON, markup or a PDF, and not a table. {_WAY_OUT}")
    try:
        with io.TextIOWrapper(stream, match.encoding) as lines:
            for line in lines:
                if "\0" in line:
                    raise InputError(_NOT_TEXT)
                yield line.strip("\n\ufeff\x1a")
    except UnicodeError:
        raise InputError(_NOT_TEXT) from None


def _delimiter(lines: list[str]) -> str:
    """The one that sets the most numbers free, and leaves the fewest stuck together.

    Sniffers look for rows of equal length. Triangles and decimal commas mislead them.
    """
    sample = [line[:600] for line in lines[:: 1 + len(lines) // 60]]
    sample = [line for line in sample if line.strip() and not line.startswith("# ")]

    def score(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter)) for line in sample]
        split = sum(len(row) > 1 for row in rows)
        cells = [cell.strip() for row in rows for cell in row]
        stuck = sum(bool(_STUCK.search(cell)) and not looks_numeric(cell) for cell in cells)
        free = sum(map(looks_numeric, cells)) - 2 * stuck
        # Any title has spaces, and may have a year between them.
        return (free * (free * 3 > len(sample)), 0) if delimiter == " " else (free, split)

    best = max(_DELIMITERS, key=score)
    return best if any(score(best)) else " "


def _is_rule(line: str) -> bool:
    """The line that Markdown and printed tables draw under a header."""
    return line[-1:] in "|+-=_" and not line.strip(" |+:-=_") and any(c * 3 in line for c in "-=_")


def _end_of_head(line: str, delimiter: str) -> int:
    """Where a long line is past its labels and quotation marks, so that a plain split will do."""
    quote = line.rfind('"')
    if len(line) < _LONG_LINE or line.count('"', 0, quote + 1) % 2:
        return len(line)
    cut = line.find(delimiter, max(_LONG_LINE // 4, quote), -1)
    return len(line) if cut < 0 else cut


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """One row for each line, so that messages can give line numbers."""
    done, tail = 0, ""

    def heads() -> Iterator[str]:
        nonlocal tail
        for number, line in enumerate(lines):
            if delimiter == " ":
                line = line.replace("\t", " ").replace("\xa0", " ").strip()
            # A line that goes on with a quoted cell is left whole.
            cut = _end_of_head(line, delimiter) if number == done else len(line)
            tail = line[cut + 1 :]
            yield "\n" if _is_rule(line) else (line[:cut].rstrip(" ") if tail else line) + "\n"

    reader = csv.reader(heads(), delimiter=delimiter, skipinitialspace=True)
    swallowed_row = re.compile(rf"\n.*({re.escape(delimiter)}[-\d.]+){{2}}|\n$")
    try:
        for cells in reader:
            extra = reader.line_num - done - 1
            if extra and any(swallowed_row.search(cell[:5000]) for cell in cells):
                raise csv.Error("a quotation mark is never closed")
            yield cells, tail if cells else ""
            yield from [([], "")] * extra
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"Cannot split line {done + 1} into cells: {error}. Correct it.") from None


def read_delimited(opening: list[str], rest: Iterable[str], decimal: str | None) -> Table:
    delimiter = _delimiter(opening)
    return table_in(Grid(_split(chain(opening, rest), delimiter), delimiter, decimal))
