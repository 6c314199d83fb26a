"""Time, memory and stress of each kind of fit, beside the peers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from scipy.spatial.distance import num_obs_y

from benchmarks import samples, scorer
from benchmarks.report import Row, duration, speed_up
from benchmarks.runner import Run, run

SIZES = (30, 300, 2000, 10_000)


@dataclass(frozen=True)
class Peer:
    name: str
    tool: str
    most: int
    """The most objects that it fits in minutes. Its largest size runs on one kind of data."""
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    options: dict[str, Any]
    model: str
    peers: tuple[Peer, ...]


JOBS = {
    "metric, one start": Job({"n_init": 1}, "ratio", (Peer("scikit-learn", "sklearn_mds", 2000),)),
    "metric, default": Job({}, "ratio", (Peer("s_gd2", "s_gd2", 10_000),)),
    "non-metric, one start": Job(
        {"method": "nonmetric", "n_init": 1},
        "ordinal",
        (
            Peer("scikit-learn", "sklearn_mds", 2000, {"metric_mds": False}),
            Peer("monoMDS", "monoMDS", 2000),
        ),
    ),
    "non-metric, default": Job(
        {"method": "nonmetric"}, "ordinal", (Peer("metaMDS", "metaMDS", 300),)
    ),
    "classical": Job(
        {"method": "classical"},
        "ratio",
        (Peer("scikit-learn", "sklearn_classical", 2000), Peer("scikit-bio", "skbio_fsvd", 10_000)),
    ),
}


def side_by_side(ours: Run, our_stress: float, peer: Run | None, stress: float) -> Row:
    if peer is None:
        return {"its time": "absent"}
    return {
        "its time": duration(peer.seconds),
        "its MB": f"{peer.added_mb:,.0f}",
        "its stress": f"{stress:.4f}",
        "speed-up": speed_up(peer.seconds / ours.seconds),
        "our stress against it": f"{our_stress / stress - 1:+.2%}",
    }


def our_side(ours: Run, stress: float) -> Row:
    return {
        "time": duration(ours.seconds),
        "MB": f"{ours.added_mb:,.0f}",
        "stress": f"{stress:.4f}",
    }


def measure(job: Job, kinds: Collection[str], sizes: Collection[int]) -> Iterator[Row]:
    for size in sizes:
        for kind in kinds:
            pairs = samples.DISSIMILARITIES[kind](size)
            ours = run("ours", pairs, **job.options)
            assert ours is not None
            our_stress = scorer.stress(pairs, ours.coordinates, job.model)
            row = {"data": kind, "n": f"{num_obs_y(pairs):,}", **our_side(ours, our_stress)}
            peers = [
                p for p in job.peers if size <= (p.most if kind == "digits" else min(p.most, 2000))
            ]
            for peer in peers:
                theirs = run(peer.tool, pairs, **peer.options)
                stress = scorer.stress(pairs, theirs.coordinates, job.model) if theirs else 0.0
                yield row | {"peer": peer.name} | side_by_side(ours, our_stress, theirs, stress)
            if not peers:
                yield row
