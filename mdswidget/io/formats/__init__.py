"""Other programs' binary files, each read by its own library. Nothing is unpickled."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np

from mdswidget.errors import InputError
from mdswidget.io.formats import biom, hdf5, parquet, rds, spss

_PACKAGES = {"biom": "biom-format"}


def _read_npy(contents: bytes) -> Any:
    return np.load(io.BytesIO(contents), allow_pickle=False)


_BY_SIGNATURE: dict[tuple[bytes, ...], tuple[str, Callable[[bytes], Any]]] = {
    (b"\x93NUMPY",): ("NumPy", _read_npy),
    (b"PAR1\x15",): ("Parquet", parquet.read),
    (b"\x89HDF\r\n",): ("HDF5", hdf5.read),
    (b"$FL2", b"$FL3"): ("SPSS", spss.read),
    (b"X\n\0\0\0", b"RDX2\n", b"RDX3\n"): ("R", rds.read),
}


def read_binary(contents: bytes) -> Any:
    """An array, a frame, a library's object or a grid; None if the format is not one of these."""
    known = (found for starts, found in _BY_SIGNATURE.items() if contents.startswith(starts))
    name, read = ("BIOM", biom.read_json) if biom.is_json(contents) else next(known, ("", None))
    if read is None:
        return None
    try:
        return read(contents)
    except InputError:
        raise
    except ImportError as error:
        library = (error.name or "").partition(".")[0]
        package = _PACKAGES.get(library, library)
        raise InputError(
            f"This {name} file needs the library {package}. Install it with `pip install "
            f'{package}`, or get all such with `pip install ".[formats]"` in a clone of mdswidget.'
        ) from None
    # Each library has its own errors for a damaged file.
    except Exception as error:
        raise InputError(f"Cannot read this {name} file: {error}") from None
