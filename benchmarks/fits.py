"""Time and stress of each kind of fit, beside a peer, on every kind of data."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks import samples, scorer
from benchmarks.report import Row, duration, speed_up
from benchmarks.runner import run


@dataclass(frozen=True)
class Peer:
    name: str
    tool: str
    aims: dict[int, float | None]
    """The numbers of objects at which it is run, each with the speed-up that is aimed at."""
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    options: dict[str, Any]
    model: str
    peers: tuple[Peer, ...]


JOBS = {
    "metric, one start": Job(
        {"n_init": 1},
        "ratio",
        (Peer("s_gd2", "s_gd2", {50: 1, 70: 2}), Peer("scikit-learn", "sklearn_mds", {1800: 100})),
    ),
    "metric, default": Job({}, "ratio", (Peer("s_gd2", "s_gd2", {30: None, 300: 2, 1800: 5}),)),
    "non-metric, one start": Job(
        {"method": "nonmetric", "n_init": 1},
        "ordinal",
        (
            Peer("monoMDS", "monoMDS", {30: 2, 900: 20}),
            Peer("scikit-learn", "sklearn_mds", {900: 100}, {"metric_mds": False}),
        ),
    ),
    "non-metric, default": Job(
        {"method": "nonmetric"}, "ordinal", (Peer("metaMDS", "metaMDS", {30: 5, 300: 15}),)
    ),
    "classical": Job(
        {"method": "classical"},
        "ratio",
        (
            Peer("scikit-learn", "sklearn_classical", {30: None, 1800: 15}),
            Peer("scikit-bio's fsvd", "skbio_fsvd", {300: None, 1800: 2}),
        ),
    ),
}


def _beside(job: Job, peer: Peer, size: int, kinds: Collection[str]) -> Row:
    """Our times, a speed-up for each kind of data, and the most that our stress is above its."""
    times, speed_ups, excesses = [], {}, []
    for kind in kinds:
        pairs = samples.DISSIMILARITIES[kind](size)
        if (theirs := run(peer.tool, pairs, **peer.options)) is None:
            return {"our time": "the peer is absent"}
        ours = run("ours", pairs, **job.options)
        assert ours is not None
        own, other = (scorer.stress(pairs, each.coordinates, job.model) for each in (ours, theirs))
        times.append(ours.seconds)
        speed_ups[kind] = speed_up(theirs.seconds / ours.seconds)
        excesses.append(own / other - 1)
    return {
        "our time": f"{duration(min(times))} to {duration(max(times))}",
        **speed_ups,
        "aim": f"{aim}×" if (aim := peer.aims[size]) else "",
        "our stress, at worst": f"{max(excesses):+.2%}",
    }


def measure(
    jobs: Collection[str] = JOBS,
    kinds: Collection[str] = samples.DISSIMILARITIES,
    sizes: Collection[int] | None = None,
) -> Iterator[Row]:
    for name in jobs:
        for peer in JOBS[name].peers:
            for size in peer.aims:
                if sizes is None or size in sizes:
                    row = {"job": name, "objects": f"{size:,}", "peer": peer.name}
                    yield row | _beside(JOBS[name], peer, size, kinds)
