"""BIOM tables, which have a row for each taxon and a column for each sample."""

import json
from typing import Any

from mdswidget.io.grid import Grid


def is_json(contents: bytes) -> bool:
    return contents[:100].lstrip().startswith(b"{") and b'"matrix_type"' in contents


def read_json(contents: bytes) -> Any:
    import biom

    return biom.Table.from_json(json.loads(contents))


def from_biom(table: Any) -> Grid:
    """The samples are the objects, and their metadata the variables."""
    import pandas as pd

    from mdswidget.io.frames import variables_of

    about = pd.DataFrame([dict(each or {}) for each in table.metadata() or ()])
    return Grid(
        table.matrix_data.tocsr(),
        table.ids().tolist(),
        table.ids("observation").tolist(),
        variables=variables_of(about, numbers_as_text=True),
        shape="table",
        transposed=True,
    )
