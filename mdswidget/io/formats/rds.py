"""R's .rds files, and .RData files of one object: a dist, a matrix or a data frame."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from mdswidget.errors import InputError, name_some
from mdswidget.io.grid import Grid


def _dist(values: Any, attributes: Mapping[str, Any]) -> Grid:
    from scipy.spatial.distance import squareform

    square = squareform(np.ma.filled(np.ma.asarray(values, float), np.nan), checks=False)
    labels = np.asarray(attributes["Labels"]).tolist() if "Labels" in attributes else None
    return Grid(square, labels=labels, shape="matrix")


def read(contents: bytes) -> Any:
    import pandas as pd
    import rdata

    classes: dict[str | bytes, Any] = {
        "dist": _dist,
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
    }
    is_workspace = contents.startswith(b"RDX")
    parsed = rdata.parser.parse_data(contents, extension=".rda" if is_workspace else ".rds")
    with warnings.catch_warnings(action="ignore"):
        # It warns of each class that it leaves as a plain array, such as R's table.
        found = rdata.conversion.convert(
            parsed, {**rdata.conversion.DEFAULT_CLASS_MAP, **classes}, default_encoding="utf-8"
        )
    if is_workspace and len(found) == 1:
        (found,) = found.values()
    if hasattr(found, "to_pandas"):
        found = found.to_pandas()
    if isinstance(found, pd.DataFrame):
        # R numbers the rows of a frame that has no row names.
        unnamed = found.index.equals(pd.RangeIndex(1, len(found) + 1))
        found = found.rename(columns=lambda name: str(name) if isinstance(name, str) else name)
        return found.reset_index(drop=True) if unnamed else found.rename_axis(None)
    if isinstance(found, Grid | np.ndarray | pd.Series):
        return found
    what = f"several objects ({name_some(list(found))})" if isinstance(found, dict) else "an object"
    raise InputError(
        f"The R file holds {what}, and not one dist, matrix or data frame. Save just the table, as "
        "saveRDS(as.matrix(x), path) does."
    )
