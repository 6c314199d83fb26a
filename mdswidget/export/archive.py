"""The container of a saved map: a ZIP of one JSON text and plain arrays, with no pickle."""

import json
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from mdswidget.compute import require_memory
from mdswidget.data.storage import Arrays, Facts
from mdswidget.errors import InputError
from mdswidget.version import VERSION

NEWEST_FORMAT = 2
_CONTENTS = "mdswidget.json"
FilePath = str | os.PathLike[str]


class UnreadableError(InputError):
    """A file that is refused for a reason other than damage."""


def as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Give the name of a file, not {type(path).__name__}.")
    return Path(path).expanduser()


def is_saved_map(path: Any) -> bool:
    """Whether this names a file that `save` wrote, even one that has since been cut short."""
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(file := as_path(path)):
        return False
    if not os.access(file, os.R_OK):
        return False
    with file.open("rb") as opened:
        # A ZIP file begins with 30 bytes about its first member, and then that member's name.
        start = opened.read(30 + len(_CONTENTS))
    return start.startswith(b"PK") and start[30:] == _CONTENTS.encode()


@contextmanager
def replacing(path: FilePath, is_ours: Callable[[Path], bool], kind: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is written whole.

    A file that is there already must be empty, or of the same `kind` as `is_ours` tells.
    """
    target = as_path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}, which is not a file. Give the name of one.")
    if target.exists() and target.stat().st_size and not is_ours(target):
        raise InputError(
            f"{path} exists and is not {kind}, so it was left as it is. Choose another name, or "
            "delete that file first."
        )
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_archive(file: IO[bytes], facts: Facts, arrays: Arrays) -> None:
    header = {"format": facts["format"], "written_by": VERSION}
    with ZipFile(file, "w") as archive:
        text = json.dumps(header | facts, default=lambda number: number.item())
        archive.writestr(ZipInfo(_CONTENTS), text)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array(member, np.ascontiguousarray(array), (1, 0), allow_pickle=False)


def _array(content: bytes) -> NDArray[Any]:
    """Unlike `np.load`, this allocates for the bytes that are there and not for those claimed."""
    stream = BytesIO(content)
    npy.read_magic(stream)
    shape, by_columns, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in "biuf" or by_columns:
        raise ValueError("an array is not of plain numbers")
    cells = np.frombuffer(content, dtype, offset=stream.tell())
    return cells.reshape(shape).astype(dtype.newbyteorder("="))


def _contents(path: Path) -> tuple[Facts, Arrays]:
    foreign = UnreadableError(
        f"{path} is not a map that `save` wrote. To open a file of data, use mds.explore."
    )
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise foreign
        archive, size = ZipFile(file), path.stat().st_size
        if _CONTENTS not in archive.namelist():
            raise foreign

        def read(name: str) -> bytes:
            member = archive.getinfo(name)
            if member.compress_type != ZIP_STORED or member.compress_size > size:
                raise ValueError(f"{name} is compressed, or larger than the file")
            return archive.read(member)

        facts = json.loads(read(_CONTENTS))
        if facts["format"] > NEWEST_FORMAT:
            raise UnreadableError(
                f"{path} is in format {facts['format']}, from a newer mdswidget. This one "
                f"({VERSION}) reads up to format {NEWEST_FORMAT}. Upgrade mdswidget to open it."
            )
        if facts["format"] not in (1, 2) or sum(m.compress_size for m in archive.infolist()) > size:
            raise ValueError("its format or its size is impossible")
        try:
            require_memory(3 * size, f"Opening {path}", "Free some, or use a larger machine.")
        except InputError as error:
            raise UnreadableError(*error.args) from None
        names = [name for name in archive.namelist() if name != _CONTENTS]
        return facts, {name.removesuffix(".npy"): _array(read(name)) for name in names}


@contextmanager
def reading_archive(given: FilePath) -> Iterator[tuple[Facts, Arrays]]:
    """Whatever goes wrong, here or in making sense of the contents, is an `InputError`."""
    path = as_path(given)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise InputError(f"There is no file {path} that can be read.")
    try:
        yield _contents(path)
    except UnreadableError as error:
        raise InputError(*error.args) from None
    except Exception as error:
        raise InputError(
            f"{path} is damaged or incomplete ({str(error)[:200]}). Copy or save it again."
        ) from error
