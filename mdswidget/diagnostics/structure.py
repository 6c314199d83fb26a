"""Structure in the original dissimilarities, to draw over a map. Objects go by row number."""

from functools import cached_property
from math import inf
from typing import Self

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_members
from mdswidget.compute import exact_kernel, require_memory
from mdswidget.diagnostics.groups import Groups
from mdswidget.errors import InputError, check_choice, whole_number
from mdswidget.fitting import Problem
from mdswidget.geometry.neighbours import Graph, least_entries
from mdswidget.geometry.pairs import row_batches
from mdswidget.tasks import Task, Update, Work, in_waves

LINKAGES = ("average", "complete", "single", "ward")
_BATCHES_A_SLICE = 8


@exact_kernel
def _prim(values: Floats, starts: Ints, ends: Ints, lengths: Floats) -> None:
    """Object i + 1 gets the edge that brought it into the tree. NaN never qualifies."""
    outside, newest = np.arange(1, len(starts) - 1), 0
    for left in range(len(outside), 0, -1):
        closest = 0
        for slot in range(left):
            other = outside[slot]
            low, high = min(newest, other), max(newest, other)
            value = values[starts[low] + high - low - 1]
            if value < lengths[other - 1]:
                lengths[other - 1], ends[other - 1, 0], ends[other - 1, 1] = value, low, high
            if lengths[other - 1] < lengths[outside[closest] - 1]:
                closest = slot
        newest = outside[closest]
        for slot in range(closest, left - 1):
            outside[slot] = outside[slot + 1]


def _refuse_landmarks(problem: Problem, what: str) -> None:
    if problem.has_landmarks:
        raise InputError(
            f"{what} needs all pairs, but these {problem.dataset.n:,} objects were fitted through "
            f"{len(problem.rows):,} landmarks. Fit a sample of them instead."
        )


def _observed(problem: Problem) -> Floats:
    pairs = problem.subset.direct
    return pairs.values if pairs.weights is None else np.where(pairs.weights, pairs.values, np.nan)


def spanning_tree(problem: Problem) -> tuple[Ints, Floats]:
    """The ends and dissimilarities of the minimum spanning tree's edges, shortest first."""
    _refuse_landmarks(problem, "A minimum spanning tree")
    pairs = problem.subset.direct
    ends, lengths = np.zeros((pairs.n - 1, 2), np.int64), np.full(pairs.n - 1, np.inf)
    _prim(_observed(problem), pairs.starts, ends, lengths)
    order = np.argsort(lengths, kind="stable")
    return problem.rows[ends[order]], lengths[order]


def least(values: Floats, count: int) -> Ints:
    """The positions of the least values, in order; ties go to the earlier, and NaN to nobody."""
    # A sample gives a bound that rules out nearly everything at a glance.
    sample = values[:: max(1, len(values) // (1000 * count))]
    bound = np.partition(sample, count - 1)[count - 1] if count <= len(sample) else np.inf
    found = np.flatnonzero(values <= (np.inf if np.isnan(bound) else bound))
    return found[np.argsort(values[found], kind="stable")[:count]]


def similar_pairs(problem: Problem, count: int) -> tuple[Ints, Floats]:
    """The ends and dissimilarities of the most similar pairs, closest first."""
    count = whole_number("count", count, 1, inf)
    _refuse_landmarks(problem, "Finding the most similar pairs")
    values = _observed(problem)
    found = least(values, count)
    return problem.rows[np.column_stack(pair_members(len(problem.rows), found))], values[found]


class Hierarchy:
    """Once it is done, any number of clusters is cheap.

    Objects that were not fitted, beyond the landmarks or left out, follow their nearest one.
    """

    def __init__(self, problem: Problem, linkage: str = "average") -> None:
        check_choice("linkage", linkage, LINKAGES)
        self.problem, self.linkage, self._complete = problem, linkage, False
        self._leader = np.zeros(problem.dataset.n, np.int64)
        self._leader[problem.rows] = np.arange(len(problem.rows))

    @cached_property
    def _merges(self) -> Ints:
        from scipy.cluster.hierarchy import linkage

        pairs = self.problem.subset.filled
        require_memory(16 * pairs.count, f"Clustering {pairs.n:,} objects", "Fit with `landmarks`.")
        # SciPy makes a copy of its own, so another is made only where squares would overflow.
        values = pairs.values if 1e-100 < pairs.unit < 1e100 else pairs.values / pairs.unit
        return linkage(values, self.linkage)[:, :2].astype(np.int64)

    def work(self) -> Work[Self]:
        if self._complete:
            return self
        dataset, rows, subset = self.problem.dataset, self.problem.rows, self.problem.subset
        yield from subset.filling()
        yield Update("Clustering", 0.0)
        self._merges  # noqa: B018
        rest = np.setdiff1d(np.arange(dataset.n), rows, assume_unique=True)

        def follow(batch: slice) -> None:
            block = dataset.between(rest[batch], rows)
            self._leader[rest[batch]] = least_entries(block, subset.places, 1)[0][:, 0]

        batches = row_batches(len(rest), len(rows))
        yield from in_waves(follow, batches, _BATCHES_A_SLICE, "Clustering")
        self._complete = True
        return self

    def clusters(self, k: int) -> Groups:
        """Exactly k clusters, named 1 to k in the order of their first members."""
        n = len(self.problem.rows)
        k = whole_number("The number of clusters", k, 1, n)
        Task(self.work).run()
        children = self._merges[: n - k].ravel()
        links = np.column_stack([children, n + np.arange(len(children)) // 2])
        piece_of = Graph(2 * n - k, links, np.ones(len(links))).piece_of()[self._leader]
        _, firsts, codes = np.unique(piece_of, return_index=True, return_inverse=True)
        return Groups(list(range(1, k + 1)), np.argsort(np.argsort(firsts))[codes])
