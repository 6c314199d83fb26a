"""Bytes to lines, and lines to a grid."""

import csv
import re
from itertools import islice

from mdswidget.errors import InputError
from mdswidget.io.cells import looks_numeric
from mdswidget.io.files.lines import LineGrid
from mdswidget.io.files.spaced import unwrapped, with_quoted_names

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp932", "gb18030"),
    *(f"cp{page}" for page in range(1250, 1255)),
)
_DELIMITERS = "\t;,| "
_OPENING_LINES = 300
_STUCK = re.compile(r"[\t;]-?\d|^-?\d+ +-?\d+$")
# Two names and a value with a decimal comma.
_SPACED_PAIR = re.compile(r'(("[^"]*"|[^\s,"]+) +){2}-?\d+,\d+')
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|%PDF)', re.IGNORECASE)
_WAY_OUT = "Save the table as CSV in UTF-8, or as an Excel workbook."


def lines_of(data: bytes, encoding: str | None) -> tuple[list[str], list[str]]:
    """The lines, and a note if a code page was guessed."""
    import chardet

    if not data:
        raise InputError("The file is empty.")
    used = (
        encoding
        or chardet.detect(
            data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
    )
    if used is None:
        raise InputError(f"The file is not text, or it needs encoding= to be named. {_WAY_OUT}")
    try:
        text = data.decode(used).strip("\ufeff\x1a")
    except (LookupError, TypeError, UnicodeError) as error:
        raise InputError(f"Cannot read the file as {used!r}: {error}. Check encoding.") from None
    if "\0" in text:
        raise InputError(f"The file has a NUL byte, so it is not text. {_WAY_OUT}")
    if _MARKUP.match(text):
        raise InputError(f"The file is JSON, markup or a PDF, and not a table. {_WAY_OUT}")
    notes = []
    if not (encoding or used.startswith("utf") or text.isascii()):
        word = next(re.finditer(r"\w{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}", text))[0]
        notes.append(
            f"The file's encoding was guessed to be {used}, which gives {word!r}. If that is "
            "wrong, pass another as encoding, such as encoding='cp1252' or encoding='cp1250'."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text.split("\n"), notes


def without_example(note: str) -> str:
    """The note on an encoding quotes a word of the file, which new labels may be meant to hide."""
    return re.sub(
        r"(?<=encoding was guessed to be )(\w+), which gives .*(?=\. If that)", r"\1", note
    )


def _delimiter(lines: list[str]) -> str:
    """The one that sets the most numbers free, and leaves the fewest stuck together.

    Sniffers look for rows of equal length. Triangles and decimal commas mislead them.
    """
    sample = [line[:600] for line in lines[:: 1 + len(lines) // 60]]
    sample = [line for line in sample if line.strip() and not line.startswith("# ")]

    def score(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter)) for line in sample]
        divided = sum(len(row) > 1 for row in rows)
        cells = [cell.strip() for row in rows for cell in row]
        stuck = sum(bool(_STUCK.search(cell)) and not looks_numeric(cell) for cell in cells)
        stuck += sum(bool(_SPACED_PAIR.fullmatch(line)) for line in sample) * (delimiter == ",")
        free = sum(map(looks_numeric, cells)) - 2 * stuck
        return free, divided

    scores = {delimiter: score(delimiter) for delimiter in _DELIMITERS}
    # Any text has spaces, and may have numbers between them: years in a title, or "Site 1".
    spaced = scores.pop(" ")[0]
    best = max(scores, key=scores.__getitem__)
    free, divided = scores[best]
    regular = divided > 0.9 * len(sample) and best != "," and free >= 0
    by_spaces = spaced > free and spaced * 3 > len(sample) and not regular
    return " " if by_spaces or not (free or divided) else best


def _is_rule(line: str) -> bool:
    """The line that Markdown and printed tables draw under a header."""
    return line[-1:] in "|+-=_" and not line.strip(" |+:-=_") and any(c * 3 in line for c in "-=_")


def _with_whole_records(lines: list[str], delimiter: str) -> list[str]:
    """A quoted cell that runs over several lines is put on the first, and the others left empty."""
    swallowed_row = re.compile(rf"\n.*({re.escape(delimiter)}[-\d.]+){{2}}|\n$")
    lines = [*lines, ""]
    for first in [row for row, line in enumerate(lines) if '"' in line and line.count('"') % 2]:
        following = (lines[row] + "\n" for row in range(first, len(lines)))
        try:
            cells = next(csv.reader(following, delimiter=delimiter, skipinitialspace=True))
            if any(swallowed_row.search(cell[:5000]) for cell in cells):
                raise csv.Error("a quotation mark is never closed")
        except csv.Error as error:
            raise InputError(f"Cannot split line {first + 1}: {error}. Correct it.") from None
        if extra := sum(cell.count("\n") for cell in cells):
            span = slice(first, first + extra + 1)
            lines[span] = [" ".join(lines[span]), *[""] * extra]
    return lines


def read_delimited(
    lines: list[str], delimiter: str | None, decimal: str | None, notes: list[str]
) -> LineGrid:
    opening = ["" if _is_rule(line) else line for line in islice(lines, _OPENING_LINES)]
    delimiter = delimiter or _delimiter(opening)
    lines = _with_whole_records(opening + lines[_OPENING_LINES:], delimiter)
    if delimiter != " ":
        return LineGrid(lines, delimiter, decimal, *notes)
    grid = LineGrid(unwrapped(lines), " ", decimal, *notes)
    quoted = with_quoted_names(grid)
    return grid if quoted is None else LineGrid(quoted, " ", decimal, *notes)
