"""AnnData: a representation as the features, and `obs` as the variables."""

import re
from typing import Any

import numpy as np

from mdswidget.data.features.scaling import is_sparse
from mdswidget.errors import InputError, name_some
from mdswidget.io.grid import Grid

# These are maps already, or places on a slide.
_PICTURE = re.compile(r"umap|tsne|draw_graph|spatial|phate|mds", re.IGNORECASE)


def from_anndata(data: Any, columns: Any) -> Grid:
    """`columns` may name an entry of `obsm`, a layer or "X"; or else some columns of X."""
    from mdswidget.io.frames import variables_of

    layers = {name: layer for name, layer in data.layers.items() if name is not None}
    tables = {**({} if data.X is None else {"X": data.X}), **layers, **data.obsm}
    name = columns[0] if isinstance(columns, list | tuple) and len(columns) == 1 else columns
    named, notes = isinstance(name, str) and name in tables, []
    if columns is None:
        offered = [key for key in data.obsm if not _PICTURE.search(key)]
        offered = offered or list(tables)[: 1 if "X" in tables else None]
        if len(offered) != 1:
            raise InputError(
                f"The AnnData has several representations ({name_some(list(tables), 12)}). Choose "
                f"one, as in columns={offered[0]!r}."
                if offered
                else "The AnnData has no numbers."
            )
        name = offered[0]
        if name != "X" and "X" in tables:
            notes.append(f"The features are obsm[{name!r}]. For X itself, pass columns='X'.")
    elif not named:
        name = "X"
        if "X" not in tables or (isinstance(columns, str) and columns not in data.var_names):
            raise InputError(
                f"The AnnData has no {columns!r}. It has {name_some(list(tables), 12)}."
            )
    values = tables[name].to_memory() if hasattr(tables[name], "to_memory") else tables[name]
    names = list(getattr(values, "columns", ())) if name in data.obsm else data.var_names.tolist()
    values = values.tocsr() if is_sparse(values) else np.asarray(values)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(f"{name} of the AnnData is no table of numbers. Name another in columns.")
    return Grid(
        values,
        names or [f"{name}[{k}]" for k in range(values.shape[1])],
        data.obs_names.tolist(),
        variables=variables_of(data.obs),
        shape="table",
        measured=[] if named else None,
        notes=tuple(notes),
    )
