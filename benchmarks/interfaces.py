"""The same work through the function, the estimator and the widget, and the other public calls."""

from collections.abc import Callable, Iterator
from statistics import median
from time import perf_counter
from typing import Any

from sklearn.datasets import make_classification
from sklearn.manifold import MDS

import mdswidget as mds
from benchmarks.report import Row, duration

_SIZES = (50, 500, 3000)


def _settled(table: Any, method: str) -> float:
    widget = mds.explore(table, method=method)
    stress = widget.stress
    widget.close()
    return stress


_CALLS: dict[str, Callable[[Any], Any]] = {
    "metric: `fit`": lambda table: mds.fit(table).stress,
    "metric: `MDS`": lambda table: mds.MDS().fit(table).stress_,
    "metric: `explore`": lambda table: _settled(table, "metric"),
    "non-metric: `fit`": lambda table: mds.fit(table, "nonmetric").stress,
    "non-metric: `MDS`": lambda table: mds.MDS(method="nonmetric").fit(table).stress_,
    "non-metric: `explore`": lambda table: _settled(table, "nonmetric"),
    "metric: `fit` and `summary`": lambda table: mds.fit(table).summary(),
    "metric: `MDS` and `transform`": lambda table: mds.MDS().fit(table).transform(table + 0.1),
    "`scree`, six dimensions": lambda table: mds.scree(table, max_components=6, chance=False),
    "`neighbors`": mds.neighbors,
    "`compare`": mds.compare,
}


def _timed(call: Callable[[Any], Any], table: Any) -> str:
    times: list[float] = []
    while sum(times) < 1 and len(times) < 7:
        began = perf_counter()
        call(table)
        times.append(perf_counter() - began)
    return duration(median(times))


def measure() -> Iterator[Row]:
    """On tables of 12 features, of a kind that nothing else here uses."""
    tables = {n: make_classification(n, 12, n_informative=6, random_state=n)[0] for n in _SIZES}
    for name, call in _CALLS.items():
        call(tables[500])
        yield {"call": name} | {f"{n:,} rows": _timed(call, table) for n, table in tables.items()}
    theirs = MDS(init="classical_mds").fit
    yield {"call": "one fit by scikit-learn's `MDS`"} | {
        f"{n:,} rows": _timed(theirs, table) for n, table in tables.items()
    }
