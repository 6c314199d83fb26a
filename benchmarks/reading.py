"""Reading a large CSV of distances, beside pandas.read_csv: python -m benchmarks.reading"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from mdswidget.io import read


def _write_matrix(path: Path, points: np.ndarray, number_format: str) -> None:
    labels = [f"object {i}" for i in range(len(points))]
    row_format = ",".join(["%s", *[number_format] * len(points)]) + "\n"
    with path.open("w") as file:
        file.write(",".join(["", *labels]) + "\n")
        for label, point in zip(labels, points, strict=True):
            file.write(row_format % (label, *cdist([point], points)[0].tolist()))


def _timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def measure(n: int = 5000) -> list[dict[str, Any]]:
    """Our time includes every check on the matrix; pandas' is only for parsing it."""
    points = np.random.default_rng(0).random((n, 5))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "distances.csv")
        # Imports and compiling happen once in a session, whatever the size of the file.
        _write_matrix(path, points[:400], "%.4f")
        read(path)
        for digits, number_format in (("4 decimals", "%.4f"), ("17 digits", "%.17g")):
            _write_matrix(path, points, number_format)
            theirs, frame = _timed(pd.read_csv, path, index_col=0)
            ours, dataset = _timed(read, path)
            np.testing.assert_allclose(dataset.dissimilarities[: n - 1], frame.iloc[0, 1:])
            rows.append(
                {
                    "file": f"{n:,} × {n:,} CSV, {digits}",
                    "megabytes": round(path.stat().st_size / 1e6),
                    "seconds": round(ours, 2),
                    "pandas_seconds": round(theirs, 2),
                    "ratio": round(ours / theirs, 2),
                }
            )
    return rows


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False))
