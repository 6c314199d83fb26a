"""Reading large CSV files, beside pandas.read_csv: python -m benchmarks.reading"""

import tempfile
import timeit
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


def _write_features(path: Path, rows: int, labelled: bool) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 8)).round(4)).add_prefix("size ")
    if labelled:
        frame.insert(0, "name", [f"tree {i}" for i in range(rows)])
        frame["species"] = rng.choice(["oak", "elm", "ash"], rows)
    frame.to_csv(path, index=False)


def _seconds(work: Callable[[Path], Any], path: Path) -> float:
    return min(timeit.repeat(lambda: work(path), number=1, repeat=2))


def measure(n: int = 5000, tall: int = 1_000_000) -> list[dict[str, Any]]:
    """Our time includes detection and every check; pandas' is only for parsing."""
    points = np.random.default_rng(0).random((n, 5))
    writers: dict[str, Callable[[Path], None]] = {
        f"{n:,} × {n:,} CSV, 4 decimals": lambda path: _write_matrix(path, points, "%.4f"),
        f"{n:,} × {n:,} CSV, 17 digits": lambda path: _write_matrix(path, points, "%.17g"),
        f"{tall:,} × 8 CSV": lambda path: _write_features(path, tall, labelled=False),
        f"{tall:,} × 8 CSV, names and classes": lambda path: _write_features(path, tall, True),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, write in writers.items():
            write(path)
            theirs, ours = _seconds(pd.read_csv, path), _seconds(read, path)
            rows.append(
                {
                    "file": name,
                    "megabytes": round(path.stat().st_size / 1e6),
                    "seconds": round(ours, 2),
                    "pandas_seconds": round(theirs, 2),
                    "ratio": round(ours / theirs, 2),
                }
            )
    return rows


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False))
