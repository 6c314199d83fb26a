"""The two kinds of HDF5 file that hold a table: BIOM 2 and AnnData."""

import io
from typing import Any

from mdswidget.compute import require_memory
from mdswidget.errors import InputError

_OF_ANNDATA = ("X", "obs", "var", "obsm", "layers")


def read(contents: bytes) -> Any:
    import h5py

    def size_of(group: Any, name: str) -> int:
        """Unpacked. Data that lies in other files is refused, so that none is opened."""
        item = group[name] if isinstance(group.get(name, getlink=True), h5py.HardLink) else None
        if isinstance(item, h5py.Group):
            return sum(size_of(item, inner) for inner in item)
        if item is None or item.external or item.is_virtual:
            raise InputError(f"The HDF5 file links to other data ({name}). Save it whole.")
        return int(item.nbytes)

    with h5py.File(io.BytesIO(contents)) as file:
        is_biom = {"observation", "sample"} <= set(file)
        if not (is_biom or "obs" in file):
            raise InputError(
                "The HDF5 file is neither BIOM nor AnnData. Pass its table as an array."
            )
        parts = [name for name in file if is_biom or name in _OF_ANNDATA]
        size = sum(size_of(file, name) for name in parts)
        require_memory(2 * size, "Unpacking the file", "Save a part of it.")
        if is_biom:
            import biom

            return biom.Table.from_hdf5(file)
        import anndata

        elements: dict[str, Any] = {name: anndata.io.read_elem(file[name]) for name in parts}
        return anndata.AnnData(**elements)
