"""t-SNE: one more objective for the descent, with exact repulsion between all pairs."""

from functools import partial

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel, row_blocks, run_all
from mdswidget.data import Dataset
from mdswidget.fitting import starts
from mdswidget.fitting.constraints import Constrained, Together
from mdswidget.fitting.descent import REASONS, Descent, Objective
from mdswidget.fitting.method import Method
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.report import Report
from mdswidget.geometry.pair_kernels import repulsion_pass
from mdswidget.tasks import Update, Work

# (exaggeration of the attraction, most steps). Strong attraction first lets clusters gather.
_SCHEDULE = ((12.0, 20), (4.0, 40), (1.0, 400))
TOLERANCE = 2e-5
_MOST_OBJECTS = 10_000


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


@kernel
def _attraction(
    points: Floats, begins: Ints, ends: Ints, p: Floats, inverses: Floats, forces: Floats
) -> None:
    """Each point's Σp·q·(own − other) over its neighbours, and each such pair's 1 / q."""
    k, n = points.shape
    steps = np.empty((k, n), points.dtype)
    for i in range(n):
        edges = slice(begins[i], begins[i + 1])
        others, own_p, own_inverses = ends[edges], p[edges], inverses[edges]
        for e in range(len(others)):
            own_inverses[e] = 1
        for axis in range(k):
            along, step, own = points[axis], steps[axis], points[axis, i]
            for e in range(len(others)):
                step[e] = own - along[others[e]]
            for e in range(len(others)):
                own_inverses[e] += step[e] * step[e]
        for axis in range(k):
            force, step, total = forces[axis], steps[axis], points.dtype.type(0)
            for e in range(len(others)):
                step[e] *= own_p[e] / own_inverses[e]
                total += step[e]
            for e in range(len(others)):
                force[others[e]] -= step[e]
            force[i] += total


class Divergence:
    """KL(P‖Q), with P over each object's nearest 3 × perplexity, as in scikit-learn."""

    floor = -np.inf

    def __init__(self, problem: Problem) -> None:
        from scipy.sparse import csr_array, triu

        self.n = n = problem.subset.n
        perplexity = problem.settings.perplexity or 1.0
        indices, lengths = problem.subset.nearest(min(n - 1, int(3 * perplexity + 1)))
        given = neighbour_probabilities(lengths, perplexity)
        rows = np.repeat(np.arange(n), indices.shape[1])
        matrix = csr_array((given.ravel(), (rows, indices.ravel())), shape=(n, n))
        joint = triu(matrix + matrix.T, 1, "csr") / (2 * n)
        joint.eliminate_zeros()
        self._begins, self._ends = joint.indptr.astype(np.int64), joint.indices.astype(np.uint32)
        self._p = joint.data.astype(np.float64 if n <= 200 else np.float32)
        self._entropy = 2 * float(joint.data @ np.log(joint.data))
        self.step_sizes: Floats = 1 / (4 * (joint.sum(axis=0) + joint.sum(axis=1)))
        self.exaggeration = 1.0

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        k = maps.shape[1]
        points = np.zeros((max(k, 2), self.n), self._p.dtype)
        points[:k] = maps[0]

        def over(rows: tuple[int, int] | None) -> tuple[float, Floats]:
            forces = np.zeros_like(points)
            if rows is not None:
                return repulsion_pass(points, *rows, forces), forces
            inverses = np.empty_like(self._p)
            _attraction(points, self._begins, self._ends, self._p, inverses, forces)
            return 2 * float((self._p * np.log(inverses, out=inverses)).sum(dtype=float)), forces

        (energy, pull), *pushes = run_all(over, [None, *row_blocks(self.n)])
        total = 2 * sum(part for part, _ in pushes)
        push = np.sum([forces for _, forces in pushes], axis=0, dtype=float)
        value = self.exaggeration * energy + np.log(total) + self._entropy
        gradient = 4 * (self.exaggeration * pull - push / total)
        return np.array([value]), gradient[None, :k]


def least_divergence(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    """Ignores `warm`, so that a perplexity gives the same map however it is reached."""
    yield Update("Finding neighbours", 0.0)
    divergence, subset = Divergence(problem), problem.subset
    objective: Objective = divergence
    points = starts.loosened(starts.sized((yield from starts.first_start(problem))), subset.places)
    if (originals := subset.direct.originals) is not None:
        objective = Constrained(divergence, Together(originals))
        points = objective.constraint.allowed(points)
    done, planned = 0, sum(steps for _, steps in _SCHEDULE)
    for divergence.exaggeration, most_steps in _SCHEDULE:
        if points.std() < 0.3:
            # Exaggeration can shrink a map of few objects to a dot, from which nothing grows.
            points = starts.sized(points)
        descent = Descent(objective, points[None], TOLERANCE, most_steps)
        while not descent.done:
            descent.step()
            done += 1
            yield Update("Fitting", done / planned, partial(np.transpose, descent.map_of(0)))
        points = descent.maps[0]
    if isinstance(objective, Constrained):
        points = objective.constraint.allowed(points)
    reason = REASONS[descent.status[0]]
    return points.T, Report(starts=1, reason=reason, divergence=float(descent.values[0]))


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
        find_map=least_divergence,
        objective=Divergence,
        headline="trustworthiness",
        options=frozenset({"perplexity", "init"}),
        continues_from_map=True,
        refusal=_too_many,
        detail=lambda problem: f"perplexity {problem.settings.perplexity:g}",
    ),
)
