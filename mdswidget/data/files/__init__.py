"""Files to a `Table`. The contents decide the format, never the file's name."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import Any

from mdswidget.compute import require_memory
from mdswidget.data.files import mega, phylip, text, workbook
from mdswidget.data.table import Table
from mdswidget.errors import InputError, check_choice

MOST_BYTES = 2_000_000_000
# The bytes, the text, its lines and the numbers are not all alive at once.
_MEMORY_PER_BYTE = 4


def _check_size(size: int) -> None:
    way_out = "Load it yourself in a compact type, such as float32, and pass the array."
    if size > MOST_BYTES:
        raise InputError(
            f"Files can have up to {MOST_BYTES / 1e9:g} GB, and this has more. {way_out}"
        )
    require_memory(_MEMORY_PER_BYTE * size, "Reading the file", way_out)


def _contents(source: Any) -> bytes | str:
    if hasattr(source, "read"):
        return source.read()
    path = Path(source).expanduser()
    if not path.is_file():
        what = "is a folder" if path.is_dir() else "is no file on this computer"
        raise InputError(
            f"{os.fspath(source)[:200]!r} {what}. Give the path of a table, from {Path.cwd()}."
        )
    _check_size(path.stat().st_size)
    return path.read_bytes()


def _unpacked(source: Any) -> bytes | str:
    try:
        contents = _contents(source)
        if isinstance(contents, str) or not contents.startswith(b"\x1f\x8b"):
            return contents
        unpacked = bytearray()
        with gzip.open(io.BytesIO(contents)) as stream:
            while part := stream.read(1 << 26):
                unpacked += part
                _check_size(len(unpacked))
        return bytes(unpacked)
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error) as error:
        raise InputError(f"Cannot read the file: {error}") from None


def read_file(source: Any, sheet: str | int | None, decimal: str | None) -> Table:
    """`source` is a path, or a file that is open for reading."""
    check_choice("decimal", decimal, (None, ".", ","))
    contents = _unpacked(source)
    _check_size(len(contents))
    if isinstance(contents, bytes) and contents.startswith(workbook.SIGNATURES):
        return workbook.read_workbook(contents, sheet, decimal)
    if sheet is not None:
        raise InputError("The file is not a workbook, so it has no sheets. Leave out sheet.")
    # Rebinding frees each form of a large file as soon as the next exists.
    contents = text.decoded(contents)
    lines = text.lines_of(contents)
    del contents
    for read_format in (mega.read_mega, phylip.read_phylip):
        if (table := read_format(lines)) is not None:
            return table
    return text.read_delimited(lines, decimal)
