"""Large tables of 20 features: time, and the peak memory of the whole process."""

from collections.abc import Iterator

from scipy.spatial.distance import pdist

from benchmarks import samples, scorer
from benchmarks.report import Row, duration
from benchmarks.runner import run

_EXACT = ("metric", "nonmetric", "interval", "sammon", "classical", "isomap", "tsne")
_CASES = (
    *((method, 10_000, None) for method in _EXACT),
    ("metric", 10_000, 2000),
    ("metric", 100_000, None),
    ("nonmetric", 100_000, None),
    ("isomap", 100_000, None),
    ("metric", 1_000_000, None),
)


def measure() -> Iterator[Row]:
    """Stress is that of the first 10,000 rows, and shown for metric fits alone."""
    for method, n, landmarks in _CASES:
        features = samples.clusters(n)
        ours = run("ours", features, method=method, landmarks=landmarks)
        assert ours is not None
        row = {
            "method": method,
            "rows": f"{n:,}",
            "fit": "landmarks" if landmarks or n > 10_000 else "exact",
            "time": duration(ours.seconds),
            "peak MB": f"{ours.peak_mb:,.0f}",
        }
        if method == "metric":
            row["stress"] = (
                f"{scorer.stress(pdist(features[:10_000]), ours.coordinates[:10_000]):.4f}"
            )
        yield row
