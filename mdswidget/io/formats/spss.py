"""SPSS .sav files."""

import io
from typing import Any

from mdswidget.compute import require_memory


def read(contents: bytes) -> Any:
    """Nominal variables with value labels become categories; ratings stay numbers."""
    import pandas as pd
    import pyreadstat

    about = pyreadstat.read_sav(io.BytesIO(contents), metadataonly=True)[1]
    size = 24 * (about.number_rows or 0) * len(about.column_names)
    require_memory(size, "Unpacking the file", "Save a part of it.")
    frame, about = pyreadstat.read_sav(io.BytesIO(contents))
    for name, labels in about.variable_value_labels.items():
        nominal = about.variable_measure[name] not in ("scale", "ordinal")
        if nominal and frame[name].dropna().isin(list(labels)).all():
            levels = list(dict.fromkeys(labels[code] for code in sorted(labels)))
            frame[name] = pd.Categorical(frame[name].map(labels), levels)
    return frame
