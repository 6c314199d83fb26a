"""Files as a grid. The contents decide the format, never the file's name."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from mdswidget.compute import require_memory
from mdswidget.errors import InputError
from mdswidget.io import formats
from mdswidget.io.files import workbook
from mdswidget.io.formats import archives
from mdswidget.io.grid import Grid

MOST_BYTES = 2_000_000_000
_UNPACKERS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = b"PK\x03\x04"
# Enough lines to tell the format by.
_OPENING_LINES = 300


def _check_size(size: int) -> None:
    way_out = "Load it yourself in a compact type, such as float32, and pass the array."
    if size > MOST_BYTES:
        raise InputError(f"Files can have up to {MOST_BYTES / 1e9:g} GB, unpacked. {way_out}")
    require_memory(4 * size, "Reading the file", way_out)


def _contents(source: Any) -> bytes:
    if hasattr(source, "read"):
        contents = source.read()
        _check_size(len(contents))
        return contents.encode() if isinstance(contents, str) else bytes(contents)
    path = Path(os.path.expanduser(source))
    if not path.is_file():
        what = "is a folder" if path.is_dir() else "is no file on this computer"
        raise InputError(
            f"{str(source)[:200]!r} {what}. Give the path of a table, from {Path.cwd()}."
        )
    _check_size(path.stat().st_size)
    return path.read_bytes()


def _unpacked(contents: bytes) -> bytes:
    """Its size is counted first, so a small file that unpacks to a huge one takes no memory."""
    for signature, unpacker in _UNPACKERS.items():
        if contents.startswith(signature):
            if unpacker is gzip.open:
                _check_size(int.from_bytes(contents[-4:], "little") % (1100 * len(contents)))
            with unpacker(io.BytesIO(contents)) as stream:
                while stream.read(1 << 24):
                    _check_size(stream.tell())
                stream.seek(0)
                return stream.read()
    return contents


def _from_archive(contents: bytes) -> tuple[bytes, str]:
    """The table's file and its name; or a workbook as it is, once it is known not to be huge."""
    with ZipFile(io.BytesIO(contents)) as archive:
        if "mdswidget.json" in archive.namelist():
            raise InputError(
                "This file is a saved map, and not a table. Open it with mdswidget.load(path); "
                "its .solution has the fit."
            )
        member = archives.table_file(archive)
        _check_size(sum(each.file_size for each in ([member] if member else archive.infolist())))
        if member:
            return archive.read(member), "distances" * member.filename.endswith(
                "distance-matrix.tsv"
            )
        workbook.check_extents(archive)
    return contents, ""


def _read_text(
    contents: bytes, encoding: str | None, delimiter: str | None, decimal: str | None, plain: bool
) -> Grid:
    from mdswidget.io.files import delimited, mega, nexus, phylip

    lines, notes = delimited.lines_of(contents, encoding)
    opening, grid = lines[:_OPENING_LINES], None
    if mega.begins(opening):
        grid = mega.read_mega(lines)
    elif nexus.begins(opening):
        grid = nexus.read_nexus(lines)
    elif not plain and phylip.begins(opening):
        grid = phylip.read_phylip(lines)
    if grid is None:
        return delimited.read_delimited(lines, delimiter, decimal, notes)
    grid.notes = tuple(notes)
    return grid


def read_file(
    source: Any,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: int | None = None,
) -> Any:
    """A grid, or what a format's library gives. `source` is a path, or a file open for reading."""
    title = ""
    try:
        contents = _unpacked(_contents(source))
        if contents.startswith(_ZIP):
            contents, title = _from_archive(contents)
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"Cannot read the file: {error}") from None
    except (BadZipFile, NotImplementedError, RuntimeError) as error:
        raise InputError(f"The workbook or archive is damaged or locked: {error}.") from None
    if contents.startswith((_ZIP, b"\xd0\xcf\x11\xe0")):
        return workbook.read_workbook(contents, sheet, decimal)
    if sheet is not None:
        raise InputError("The file is not a workbook, so it has no sheets. Leave out sheet.")
    if (found := formats.read_binary(contents)) is not None:
        return found
    encoding = "utf-8" if isinstance(source, io.TextIOBase) else encoding
    grid = _read_text(contents, encoding, delimiter, decimal, bool(delimiter or header))
    grid.title = title or grid.title
    grid.transposed = contents.startswith(b"# Constructed from biom file")
    return grid
