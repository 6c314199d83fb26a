"""Isomap, conformal Isomap and t-SNE beside scikit-learn's, from tables of features."""

from collections.abc import Iterator

from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import squareform
from sklearn.manifold import trustworthiness
from sklearn.neighbors import kneighbors_graph

from benchmarks import samples, scorer
from benchmarks.report import Row, duration, speed_up
from benchmarks.runner import run


def isomap() -> Iterator[Row]:
    """Stress is against SciPy's shortest paths, over the pairs that have one."""
    for kind, size in (("roll", 300), ("roll", 2000), ("roll", 5000), ("digits", 5000)):
        features = samples.FEATURES[kind](size)
        paths = shortest_path(kneighbors_graph(features, 10, mode="distance"), directed=False)
        paths = squareform(paths, checks=False)
        theirs = run("sklearn_isomap", features)
        plain, conformal = (
            run("ours", features, method=method, n_neighbors=10)
            for method in ("isomap", "conformal_isomap")
        )
        assert theirs and plain and conformal  # noqa: PT018
        stress = scorer.stress(paths, plain.coordinates)
        yield {
            "data": kind,
            "n": f"{size:,}",
            "time": duration(plain.seconds),
            "speed-up": speed_up(theirs.seconds / plain.seconds),
            "our stress": f"{stress / scorer.stress(paths, theirs.coordinates) - 1:+.2%}",
            "conformal's speed-up": speed_up(theirs.seconds / conformal.seconds),
        }


def tsne() -> Iterator[Row]:
    for kind, size in (("digits", 300), ("digits", 2000), ("clusters", 2000), ("digits", 10_000)):
        features = samples.FEATURES[kind](size)
        ours, theirs = run("ours", features, method="tsne"), run("sklearn_tsne", features)
        assert ours and theirs  # noqa: PT018
        yield {
            "data": kind,
            "n": f"{len(features):,}",
            "time": duration(ours.seconds),
            "trustworthiness": f"{trustworthiness(features, ours.coordinates):.4f}",
            "scikit-learn's time": duration(theirs.seconds),
            "its trustworthiness": f"{trustworthiness(features, theirs.coordinates):.4f}",
            "speed-up": speed_up(theirs.seconds / ours.seconds),
        }
