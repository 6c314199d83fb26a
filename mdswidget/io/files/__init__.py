"""Files to a `Table`. The contents decide the format, never the file's name."""

import gzip
import io
import os
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any

from mdswidget.compute import require_memory
from mdswidget.data.table import Table
from mdswidget.errors import InputError, check_choice
from mdswidget.io.files import mega, phylip, text, workbook

MOST_BYTES = 2_000_000_000
# Enough lines to tell the format by.
_OPENING_LINES = 300


def _check_size(size: int) -> None:
    way_out = "Load it yourself in a compact type, such as float32, and pass the array."
    if size > MOST_BYTES:
        raise InputError(f"Files can have up to {MOST_BYTES / 1e9:g} GB. {way_out}")
    require_memory(3 * size, "Reading the file", way_out)


def _opened(source: Any) -> IO[bytes]:
    if hasattr(source, "read"):
        contents = source.read()
        return io.BytesIO(contents.encode() if isinstance(contents, str) else contents)
    path = Path(os.path.expanduser(source))
    if not path.is_file():
        what = "is a folder" if path.is_dir() else "is no file on this computer"
        raise InputError(
            f"{str(source)[:200]!r} {what}. Give the path of a table, from {Path.cwd()}."
        )
    return path.open("rb", buffering=1 << 20)


def _begins(stream: IO[bytes], signatures: bytes | tuple[bytes, ...]) -> bool:
    start = stream.read(4)
    stream.seek(0)
    return start.startswith(signatures)


def _unpacked(stream: IO[bytes]) -> IO[bytes]:
    _check_size(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    if not _begins(stream, b"\x1f\x8b"):
        return stream
    unpacked = io.BytesIO()
    with gzip.open(stream) as packed:
        while unpacked.write(packed.read(1 << 26)):
            _check_size(unpacked.tell())
    unpacked.seek(0)
    return unpacked


def _read_text(stream: IO[bytes], decimal: str | None) -> Table:
    rest = text.lines_of(stream)
    lines = list(islice(rest, _OPENING_LINES))
    if mega.begins(lines):
        return mega.read_mega([*lines, *rest])
    if phylip.begins(lines):
        lines += rest
        if (table := phylip.read_phylip(lines)) is not None:
            return table
    return text.read_delimited(lines, rest, decimal)


def read_file(source: Any, sheet: str | int | None, decimal: str | None) -> Table:
    """`source` is a path, or a file that is open for reading."""
    check_choice("decimal", decimal, (None, ".", ","))
    try:
        with _opened(source) as file:
            stream = _unpacked(file)
            if _begins(stream, workbook.SIGNATURES):
                return workbook.read_workbook(stream.read(), sheet, decimal)
            if sheet is not None:
                raise InputError(
                    "The file is not a workbook, so it has no sheets. Leave out sheet."
                )
            return _read_text(stream, decimal)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"Cannot read the file: {error}") from None
