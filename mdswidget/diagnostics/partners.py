"""One object's pairs with those that are fitted."""

from typing import NamedTuple

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_index
from mdswidget.fitting import Problem


class Partners(NamedTuple):
    rows: Ints
    dissimilarities: Floats
    weights: Floats
    positions: Ints | None
    """Among the problem's pairs. None for an object that is only placed on the map."""


def partners(problem: Problem, point: int) -> Partners:
    """Those that are observed, with the dissimilarities and weights that stress goes by."""
    rows, pairs = problem.rows, problem.pairs
    place = np.searchsorted(rows, point)
    if place == len(rows) or rows[place] != point:
        return _of_outsider(problem, point)
    others = np.delete(np.arange(len(rows)), place)
    positions = pair_index(len(rows), place, others)
    weights = np.ones(len(others)) if pairs.weights is None else pairs.weights[positions]
    seen = weights > 0
    positions = positions[seen]
    return Partners(rows[others[seen]], pairs.values[positions], weights[seen], positions)


def _of_outsider(problem: Problem, point: int) -> Partners:
    # It has no paths in the graph.
    dataset, rows = problem.dataset, problem.rows[: 0 if problem.method.uses_graph else None]
    given = dataset.paired(np.full(len(rows), point), rows) + problem.added_constant
    weights: Floats = np.ones(len(rows))
    if dataset.weights is not None:
        weights = dataset.weights[pair_index(dataset.n, point, rows)]
    if problem.method.reciprocal_weights:
        weights = weights / np.where(given > 0, given, np.inf)
    seen = ~np.isnan(given) & (weights > 0)
    return Partners(rows[seen], given[seen], weights[seen], None)
