"""What the points can be coloured by."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import frozen
from mdswidget.data.labels import by_label_or_position, positions_of
from mdswidget.data.table import Labels
from mdswidget.errors import InputError
from mdswidget.io.cells import is_absent, plain_number, text_column

Colors = dict[str, NDArray[Any]]
_FEW_LEVELS = 12
_NO_CATEGORY = "(missing)"


def as_color(column: NDArray[Any]) -> NDArray[Any]:
    """Values as float64, with NaN for the missing; categories as an array of str."""
    if column.dtype.kind in "iuf":
        return frozen(column.astype(np.float64))
    cells = column.tolist() if column.dtype.kind in "OU" else text_column(column).tolist()
    return frozen(np.array([_NO_CATEGORY if cell is None else cell for cell in cells], object))


def default_color(colors: Colors) -> str | None:
    for name, column in colors.items():
        if column.dtype == object and 1 < len(set(column)) <= min(_FEW_LEVELS, len(column) - 1):
            return name
    return None


def _typed(cells: list[Any], categorical: bool) -> NDArray[Any]:
    def is_value(cell: Any) -> bool:
        named = isinstance(cell, str | bool | np.bool_)
        return is_absent(cell) or (not named and plain_number(cell) is not None)

    if not categorical and all(map(is_value, cells)):
        return np.array([plain_number(cell) for cell in cells], np.float64)
    return text_column(cells)


def given_color(color: Any, labels: Labels) -> tuple[str, NDArray[Any]]:
    """The name and values of a `color` that is an array, a list, a Series or a dict by label."""
    name = getattr(color, "name", None)
    name = "color" if name is None or name == "" else str(name)
    if isinstance(color, Mapping):
        found, cells = positions_of(labels, list(color)), [*color.values(), None]
        if found.max() < 0:
            raise InputError(f"No key of color is an object's label, such as {labels[0]!r}.")
        return name, as_color(_typed([cells[i] for i in found], categorical=False))
    if getattr(color, "ndim", 1) != 1 or not hasattr(color, "__len__"):
        raise InputError(
            "color must be a column's name, one value for each object, or a dict by label."
        )
    offered = None
    if hasattr(color, "iloc"):
        from mdswidget.io.frames import own_labels

        offered = own_labels(color.index)
        # Leftover row numbers, of a frame whose name column gave the labels, say nothing.
        if color.index.dtype.kind in "iu" and positions_of(labels, offered or ()).max() < 0:
            offered = None
    order = by_label_or_position(labels, offered, len(color), "color")
    dtype = getattr(color, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
        return name, as_color(np.ma.filled(np.ma.asarray(color, np.float64), np.nan)[order])
    categorical = str(dtype).lower().startswith(("categor", "enum"))
    return name, as_color(_typed(list(color), categorical)[order])
