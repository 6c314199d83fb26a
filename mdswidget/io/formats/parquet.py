"""Parquet files."""

from typing import Any

from mdswidget.compute import require_memory


def read(contents: bytes) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(contents))
    groups = [file.metadata.row_group(k) for k in range(file.num_row_groups)]
    values = sum(group.column(k).num_values for group in groups for k in range(group.num_columns))
    size = 24 * values + sum(group.total_byte_size for group in groups)
    require_memory(size, "Unpacking the file", "Save a part of it.")
    return file.read().to_pandas()
