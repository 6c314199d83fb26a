"""From a new Python process to the first map of the cities."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median
from time import perf_counter

import mdswidget
from benchmarks.report import Row, duration

_CITIES = "import mdswidget as mds; cities = mds.datasets.european_cities()\n"
_SKLEARN = """
import numpy as np
from sklearn.manifold import MDS
places = np.random.default_rng(0).random((25, 1, 3))
square = np.linalg.norm(places - places[:, 0], axis=2)
MDS(metric="precomputed", init="classical_mds").fit(square)
"""
_PROGRAMS = {
    "import mdswidget": "import mdswidget",
    "fit, with its stress": _CITIES + "mds.fit(cities).stress",
    "widget, settled, with its stress": _CITIES + "mds.explore(cities).stress",
    "scikit-learn's MDS, 25 objects": _SKLEARN,
}


def _seconds(program: str, cache: str) -> float:
    began = perf_counter()
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return perf_counter() - began


def measure() -> Iterator[Row]:
    # As pip does on installing, and has done for scikit-learn.
    compileall.compile_dir(mdswidget.__path__[0], quiet=1)
    for name, program in _PROGRAMS.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (_seconds(program, cache) for _ in range(4))
        yield {"program": name, "cache warm": duration(median(warm)), "cache cold": duration(cold)}
