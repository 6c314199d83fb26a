"""A picture of each object, from arrays or files. A file is decoded only when it is shown."""

import os
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import frozen
from mdswidget.data import Dataset
from mdswidget.data.matching import index_labels
from mdswidget.errors import InputError, name_some

if TYPE_CHECKING:
    from PIL.Image import Image

type Pixels = NDArray[np.uint8]
type Picture = Pixels | Path | bytes | None
"""Pixels, a file, the contents of a file, or no picture."""

LARGEST_SIDE = 512
"""In pixels. No picture is shown or saved any larger."""
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_WAYS = (
    "images is one picture for each object: an array of n × height × width, with 3 or 4 channels "
    "last for colour; or a list of arrays or of paths"
)


class Images:
    def __init__(self, pictures: Sequence[Picture] | Pixels) -> None:
        self.pictures = pictures

    def __len__(self) -> int:
        return len(self.pictures)

    def __repr__(self) -> str:
        return f"<Images: {len(self):,} pictures>"

    def _fitted(self, row: int, side: int) -> Image | None:
        """None if there is no picture, or its file has since been removed or is damaged."""
        from PIL import Image, ImageOps

        if (picture := self.pictures[row]) is None:
            return None
        try:
            if isinstance(picture, np.ndarray):
                image = Image.fromarray(picture)
            else:
                with _opened(picture) as file:
                    file.draft(None, (side, side))
                    image = ImageOps.exif_transpose(file)
                if image.mode.startswith(("I", "F")):
                    image = Image.fromarray(_as_bytes([np.asarray(image)])[0])
        except OSError, ValueError, Image.DecompressionBombError:
            return None
        image = image.convert("RGBA")
        image.thumbnail((side, side))
        return image

    def png(self, row: int, side: int | None = None) -> bytes:
        """One picture, shrunk if need be to fit a square of this side. Empty if there is none."""
        file = BytesIO()
        if (image := self._fitted(row, side or LARGEST_SIDE)) is not None:
            image.save(file, "PNG")
        return file.getvalue()

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """One array of pixels; or PNG files end to end, without the originals' metadata."""
        if isinstance(self.pictures, np.ndarray):
            return {"images": self.pictures}
        files = [self.png(row) for row in range(len(self))]
        ends = np.cumsum([len(file) for file in files])
        return {"images": np.frombuffer(b"".join(files), np.uint8), "image_ends": ends}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]], dataset: Dataset) -> Images | None:
        if (ends := arrays.get("image_ends")) is None:
            return read_images(arrays.get("images"), dataset)
        if ends.shape != (dataset.n,) or np.any(np.diff(ends) < 0):
            raise ValueError("its pictures do not match the data")
        return cls([part.tobytes() or None for part in np.split(arrays["images"], ends[:-1])])


def _opened(picture: Path | bytes) -> Image:
    from PIL import Image

    return Image.open(BytesIO(picture) if isinstance(picture, bytes) else picture, formats=_FORMATS)


def _as_bytes(arrays: Sequence[NDArray[Any]]) -> list[Pixels]:
    """All on one scale, from zero or the least value to the greatest. Bytes stay as they are."""
    if all(array.dtype == np.uint8 for array in arrays):
        return [frozen(array.copy()) for array in arrays]
    low = min(0.0, *(float(np.nanmin(array)) for array in arrays))
    high = max(float(np.nanmax(array)) for array in arrays)
    if not np.isfinite(high - low):
        raise InputError("images has infinite values, or a picture with no values at all.")
    step = np.float32(255 / ((high - low) or 1))
    return [
        frozen(np.nan_to_num((array.astype(np.float32) - low) * step + 0.5).astype(np.uint8))
        for array in arrays
    ]


def _checked(array: NDArray[Any], leading: int) -> NDArray[Any]:
    """Pixels with `leading` axes before each picture's own."""
    if array.ndim == leading + 3 and array.shape[-1] == 1:
        array = array[..., 0]
    shape = array.shape[leading:]
    shaped = len(shape) == 2 or (len(shape) == 3 and shape[2] in (3, 4))
    if array.dtype.kind not in "biuf" or not shaped or not array.size:
        hint = ""
        if len(shape) == 1:
            hint = " Rows of pixels need `reshape`, as in pixels.reshape(-1, 8, 8)."
        elif len(shape) == 3 and shape[0] in (1, 3, 4):
            hint = " Move the channels last, as with np.moveaxis(images, 1, -1)."
        raise InputError(f"{_WAYS}; not {array.dtype} of shape {array.shape}.{hint}")
    return array


def _picture(given: Any) -> Any:
    if given is None or (isinstance(given, float) and np.isnan(given)):
        return None
    if isinstance(given, str | os.PathLike):
        return Path(given).expanduser().absolute()
    if isinstance(given, bytes):
        return given
    if hasattr(given, "convert"):
        given = given.convert("RGBA")
    return _checked(np.asarray(given), 0)


def _check_files(pictures: list[Picture]) -> None:
    """Every file must be there. Only the first is opened, since there may be many thousands."""
    files = [picture for picture in pictures if isinstance(picture, Path | bytes)]
    if absent := [file for file in files if isinstance(file, Path) and not os.path.isfile(file)]:
        raise InputError(
            f"images names files that don't exist: {name_some(absent, 3)}. Give paths on this "
            "machine, and None for an object with no picture."
        )
    try:
        for file in files[:1]:
            _opened(file).close()
    except OSError:
        raise InputError(
            f"The first of images is not a picture in {name_some(_FORMATS, 6)}."
        ) from None


def _in_order(given: Any, dataset: Dataset) -> Any:
    """A picture for each object, from a column's name or by label if there are labels."""
    if isinstance(given, str) and given in dataset.variables:
        return dataset.variable(given).cells
    if isinstance(given, str | bytes | os.PathLike) or not hasattr(given, "__len__"):
        raise InputError(f"{_WAYS}, or the name of a column of paths; not {given!r:.60}.")
    keyed = isinstance(given, Mapping)
    rows = dataset.match(list(given) if keyed else index_labels(given), len(given), "images").rows
    if not keyed and getattr(given, "ndim", 0) != 1:
        return given
    listed = list(given.values() if keyed else given)
    return [listed[row] for row in rows]


def read_images(given: Any, dataset: Dataset) -> Images | None:
    """Check the `images` that a user gave."""
    if given is None:
        return None
    given = _in_order(given, dataset)
    if isinstance(given, Images):
        return given
    if getattr(given, "ndim", 1) > 1:
        return Images(_as_bytes([_checked(np.asarray(given), 1)])[0])
    pictures = [_picture(item) for item in given]
    _check_files(pictures)
    rows = [row for row, picture in enumerate(pictures) if isinstance(picture, np.ndarray)]
    for row, pixels in zip(rows, _as_bytes([pictures[row] for row in rows]), strict=True):
        pictures[row] = pixels
    return Images(pictures)
