"""Tests of groups beside scikit-bio's and vegan's: Bray–Curtis, four groups, 999 permutations."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from skbio import DistanceMatrix
from skbio.stats.distance import permanova, permdisp

import mdswidget as mds
from benchmarks.report import Row, duration, speed_up

SIZES = (24, 200, 1000)


def _seconds(call: Callable[[], Any]) -> float:
    """The median of three calls, after one that compiles."""
    return median(repeat(call, number=1, repeat=4)[1:])


def _vegan(pairs: np.ndarray, sites: pd.DataFrame) -> list[float]:
    """Nothing if R or vegan is not installed."""
    if not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        pairs.tofile(first := Path(folder, "pairs"))
        sites.to_csv(second := Path(folder, "sites.csv"))
        command = ["Rscript", Path(__file__).with_suffix(".R"), first, second]
        printed = subprocess.run(command, capture_output=True, text=True).stdout
        return [float(word) for word in printed.split()]


def _by_pairs(matrix: DistanceMatrix, groups: pd.Series, engine: str) -> None:
    for two in combinations(groups.unique(), 2):
        kept = groups[groups.isin(two)]
        permanova(matrix.filter(kept.index), kept, engine=engine)


def measure(sizes: tuple[int, ...] = SIZES) -> Iterator[Row]:
    for n in sizes:
        random, labels = np.random.default_rng(n), [f"site{i}" for i in range(n)]
        pairs = pdist(random.poisson(random.lognormal(size=100), (n, 100)), "braycurtis")
        sites = pd.DataFrame(
            {"group": np.resize(list("abcd"), n), "depth": random.random(n)}, labels
        )
        solution = mds.fit(pairs, "pcoa", kind="distances", labels=labels, variables=sites)
        given = DistanceMatrix(pairs, labels), sites.group
        tests: dict[str, tuple[Any, Any]] = {
            "PERMANOVA": (partial(solution.permanova, "group"), permanova),
            "by terms": (partial(solution.permanova_terms, "group * depth"), None),
            "by pairs": (partial(solution.permanova_pairs, "group"), _by_pairs),
            "dispersion": (partial(solution.dispersion, "group"), permdisp),
        }
        vegan = dict(zip(tests, _vegan(pairs, sites), strict=False))
        for name, (own, peer) in tests.items():
            ours = _seconds(own)
            row = {"test": name, "n": f"{n:,}", "time": duration(ours)}
            engines = {"scikit-bio": "cython", "scikit-bio, numba": "numba"} if peer else {}
            for column, engine in engines.items():
                row[column] = speed_up(_seconds(partial(peer, *given, engine=engine)) / ours)
            yield row | ({"vegan": speed_up(vegan[name] / ours)} if vegan else {})
