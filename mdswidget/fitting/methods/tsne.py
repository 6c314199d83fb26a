"""t-SNE: one more objective for the descent, with exact repulsion between all pairs."""

from math import log
from typing import Any, NamedTuple, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import block_edges, inlined, lanes, subroutine
from mdswidget.data import Dataset
from mdswidget.fitting import starts
from mdswidget.fitting.constraints import twins_of
from mdswidget.fitting.descent import REASONS, descending
from mdswidget.fitting.method import Method
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.report import Report
from mdswidget.fitting.vectors import MAP, MAP_GRADIENT
from mdswidget.tasks import Update, Work, staged

# Exaggeration of the attraction, most steps, and share of the progress from and to. Strong
# attraction first lets clusters gather.
_SCHEDULE = ((12.0, 20, 0.0, 0.1), (4.0, 40, 0.1, 0.2), (1.0, 400, 0.2, 1.0))
_TOLERANCE = 2e-5
_MOST_OBJECTS = 10_000
_LOG_2 = log(2)


def neighbour_probabilities(lengths: Floats, perplexity: float) -> Floats:
    """Gaussians over each row of sorted dissimilarities, as wide as gives the perplexity."""
    seen = np.isfinite(lengths)
    lengths = np.where(seen, lengths, lengths[:, :1])
    lengths /= np.maximum(lengths.max(axis=1, keepdims=True), 1e-300)
    squares = lengths**2 - lengths[:, :1] ** 2
    low, high = np.full((2, len(lengths), 1), [[[-10.0]], [[40.0]]])
    log_precision = np.full(low.shape, 2.0)
    for _ in range(60):
        energies = squares * np.exp(log_precision)
        p = np.exp(-energies) * seen
        totals = p.sum(axis=1, keepdims=True)
        p /= totals
        mean = np.vecdot(p, energies)[:, None]
        excess = np.log(totals) + mean - np.log(perplexity)
        if not ((np.abs(excess) > 1e-6) & (high - low > 1e-2)).any():
            break
        low, high = (
            np.where(excess > 0, log_precision, low),
            np.where(excess > 0, high, log_precision),
        )
        # Newton's step, or bisection where that would leave the bracket.
        variance = np.vecdot(p * energies, energies)[:, None] - mean**2
        newton = log_precision + excess / np.maximum(variance, 1e-12)
        log_precision = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2)
    return p


@inlined
def _log(values: Any) -> Any:
    """By the series of artanh about √2, to 1e-11."""
    mantissa, exponent = lanes.frexp(values)
    z = (mantissa - 2**0.5) / (mantissa + 2**0.5)
    w = z * z
    series = 2 + w * (2 / 3 + w * (2 / 5 + w * (2 / 7 + w * (2 / 9 + w * (2 / 11)))))
    return z * series + (exponent + 0.5) * _LOG_2


class Divergence(NamedTuple):
    """KL(P‖Q), with P over each object's nearest 3 × perplexity, as in scikit-learn."""

    k: int
    n: int
    width: int
    blocks: int
    cost: float
    entropy: float
    step_sizes: Floats
    begins: Ints
    neighbours: Ints
    p: Floats
    """Compressed rows of the symmetric P, each padded with zeros to whole lanes."""
    edges: Ints
    """The first row of each block, and the end of the last."""
    points: Floats
    planes: Floats
    """The same, as (x, y) for each two axes, for looking up neighbours."""
    pushes: Floats
    """Three for each block, as for stress."""
    pulls: Floats
    energies: Floats
    """Each object's Σp·log(1 + d²) over its neighbours, and Σq over later objects."""
    exaggeration: float = 1.0
    stages: int = 1
    floor: float = -1e300

    @classmethod
    def of(cls, problem: Problem) -> Self:
        from scipy.sparse import csr_array

        n, k, perplexity = problem.subset.n, problem.k, problem.settings.perplexity or 1.0
        indices, lengths = problem.subset.nearest(min(n - 1, int(3 * perplexity + 1)))
        given = neighbour_probabilities(lengths, perplexity)
        rows = np.repeat(np.arange(n), indices.shape[1])
        matrix = csr_array((given.ravel(), (rows, indices.ravel())), shape=(n, n))
        joint = (matrix + matrix.T) / (2 * n)
        joint.eliminate_zeros()
        precision, counts = np.float64 if n <= 200 else np.float32, np.diff(joint.indptr)
        begins = np.append(0, np.cumsum(lanes.padded(counts.astype(np.int64))))
        neighbours, p = np.zeros(begins[-1], np.uint16), np.zeros(begins[-1], precision)
        places = np.arange(joint.nnz) + np.repeat(begins[:-1] - joint.indptr[:-1], counts)
        neighbours[places], p[places] = joint.indices, joint.data
        width, edges = lanes.padded(n), block_edges(n)
        step_sizes = np.zeros((max(k, 2), width))
        step_sizes[:k, :n] = 1 / (4 * joint.sum(axis=1))
        blocks, size = len(edges) - 1, step_sizes.size
        return cls(
            *(k, n, width, blocks, n * n * k / 4 + 10.0 * len(p)),
            float(joint.data @ np.log(joint.data)),
            *(step_sizes.ravel(), begins, neighbours, p, edges),
            lanes.aligned_zeros(size, precision),
            np.zeros(((k + 1) // 2, n, 2), precision),
            lanes.aligned_zeros(3 * blocks * size, precision),
            np.zeros(size + width, precision),
            np.zeros((2, n)),
        )

    def with_own_scratch(self) -> Self:
        names = "points", "planes", "pushes", "pulls", "energies"
        return self._replace(**{name: getattr(self, name).copy() for name in names})

    @subroutine
    def begin(self, start: int, vectors: Floats) -> None:
        for axis in range(self.k):
            for i in range(self.n):
                at = axis * self.width + i
                self.points[at] = self.planes[axis >> 1, i, axis & 1] = vectors[MAP, at]

    @subroutine
    def sweep(self, stage: int, block: int) -> None:
        if self.k > 2:
            self._sweep(block, self.k)
        else:
            self._sweep(block, 2)

    @inlined
    def _sweep(self, block: int, k: int) -> None:
        self._repel(block, k)
        for i in range(block * self.n // self.blocks, (block + 1) * self.n // self.blocks):
            self._attract(i, (k + 1) >> 1)

    @inlined
    def _attract(self, i: int, count: int) -> None:
        """Σp·q·(own − other) over the neighbours, for q = 1 / (1 + d²)."""
        planes, zero = self.planes, lanes.full(self.p, 0)
        for plane in range(count):
            energy = sum_x = sum_y = zero
            for at in range(self.begins[i], self.begins[i + 1], lanes.count(self.p)):
                inverse, dx, dy = zero + 1, zero, zero
                for other in range(count):
                    x, y = lanes.look_up(planes[other], self.neighbours, at)
                    x, y = planes[other, i, 0] - x, planes[other, i, 1] - y
                    inverse += x * x + y * y
                    if other == plane:
                        dx, dy = x, y
                p = lanes.load(self.p, at)
                energy += p * _log(inverse)
                pull = p / inverse
                sum_x += pull * dx
                sum_y += pull * dy
            self.energies[0, i] = lanes.total(energy)
            self.pulls[2 * plane * self.width + i] = lanes.total(sum_x)
            self.pulls[(2 * plane + 1) * self.width + i] = lanes.total(sum_y)

    @inlined
    def _repel(self, block: int, k: int) -> None:
        """Σq²·(own − other) over all pairs in a block."""
        n, width, points, pushes = self.n, self.width, self.points, self.pushes
        step, size, zero = lanes.count(points), len(points), lanes.full(points, 0)
        seconds, firsts, running = 3 * block * size, (3 * block + 1) * size, (3 * block + 2) * size
        for at in range(seconds, running, step):
            lanes.store(pushes, at, zero)
        for i in range(self.edges[block], self.edges[block + 1]):
            x, y = lanes.one(points, i), lanes.one(points, width + i)
            total = sum_x = sum_y = zero
            for j in range((i + 1) & -step, n, step):
                dx, dy = x - lanes.load(points, j), y - lanes.load(points, width + j)
                inverse = dx * dx + (dy * dy + 1)
                for axis in range(2, k):
                    dz = lanes.one(points, axis * width + i) - lanes.load(points, axis * width + j)
                    inverse += dz * dz
                q = lanes.keep(1 / inverse, i + 1 - j, n - 1 - i)
                total += q
                q *= q
                sum_x += q * dx
                sum_y += q * dy
                lanes.add_to(pushes, seconds + j, q * dx)
                lanes.add_to(pushes, seconds + width + j, q * dy)
                for axis in range(2, k):
                    at = axis * width
                    push = q * (lanes.one(points, at + i) - lanes.load(points, at + j))
                    lanes.add_to(pushes, seconds + at + j, push)
                    lanes.add_to(pushes, running + at, push)
            self.energies[1, i] = lanes.total(total)
            pushes[firsts + i], pushes[firsts + width + i] = lanes.total(sum_x), lanes.total(sum_y)
            for axis in range(2, k):
                at = axis * width
                pushes[firsts + at + i] = lanes.total(lanes.load(pushes, running + at))
                lanes.store(pushes, running + at, zero)

    @subroutine
    def collect(self, stage: int, vectors: Floats) -> float:
        energy, total, size = 0.0, 0.0, len(self.points)
        for i in range(self.n):
            energy += self.energies[0, i]
            total += 2 * self.energies[1, i]
        for at in range(0, size, 8):
            push = lanes.full(vectors, 0)
            for block in range(self.blocks):
                own = 3 * block * size + at
                push += lanes.widen(self.pushes, own + size) - lanes.widen(self.pushes, own)
            gradient = self.exaggeration * lanes.widen(self.pulls, at) - push / total
            lanes.store(vectors, MAP_GRADIENT * size + at, 4 * gradient)
        return self.exaggeration * energy + log(total) + self.entropy


def least_divergence(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    """Ignores `warm`, so that a perplexity gives the same map however it is reached."""
    yield Update("Finding neighbours", 0.0)
    divergence, subset = Divergence.of(problem), problem.subset
    maps = starts.loosened(starts.sized((yield from starts.first_start(problem))), subset)[None]
    twins = twins_of(subset.direct, problem.k)
    for exaggeration, most_steps, begin, end in _SCHEDULE:
        if maps.std() < 0.3:
            # Exaggeration can shrink a map of few objects to a dot, from which nothing grows.
            maps = starts.sized(maps)
        objective = divergence._replace(exaggeration=exaggeration)
        work = descending(objective, maps, _TOLERANCE, most_steps, twins, np.transpose)
        maps, values, statuses = yield from staged(work, begin, end)
    reason = REASONS[statuses[0]]
    return maps[0].T, Report(starts=1, reason=reason, divergence=float(values[0]))


def _too_many(dataset: Dataset) -> str | None:
    if dataset.n <= _MOST_OBJECTS:
        return None
    return (
        f"t-SNE here is exact and takes up to {_MOST_OBJECTS:,} objects, not {dataset.n:,}. "
        "Fit a sample of them, or make the map with openTSNE or UMAP and explore that."
    )


DEFINED = (
    Method(
        name="tsne",
        title="t-SNE",
        position=90,
        aliases=("t-sne",),
        fit=least_divergence,
        objective=Divergence.of,
        headline="trustworthiness",
        options=frozenset({"perplexity", "init"}),
        continues_from_map=True,
        refusal=_too_many,
        detail=lambda problem: f"perplexity {problem.settings.perplexity:g}",
    ),
)
