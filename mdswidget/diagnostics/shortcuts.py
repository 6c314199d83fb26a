"""Edges of a neighbourhood graph that leap between folds, and the paths that run through it.

Short cuts come in bunches that vouch for each other, so no edge can be judged with the others in
place. Instead the graph is rebuilt from its shortest edge up, and an edge gets in only if it
joins two pieces or spares a modest detour. A crack in a sheet zips shut from its tip that way;
the gap between two folds has no tip.
"""

from typing import Any

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import exact_kernel
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.geometry.neighbours import Graph

# A detour is modest up to this multiple of the edge, or of the usual edges at its ends.
_MODEST = 4.5
# The way round a hole in a sparse sheet is longer, but still small beside the whole graph.
_ROUND_A_HOLE, _SHARE_OF_DIAMETER = 15.0, 0.45
# An edge well within the nearest few of both its ends is trusted, which keeps real loops shut.
_NEAREST, _WELL_WITHIN = 8, 0.95
UNROLLED = 0.05
"""A map with more residual variance than this may be of a surface that is still folded."""


def caveat(residual_variance: float) -> str:
    """What must be said where no suspect is found; nothing if the map fits well."""
    if residual_variance <= UNROLLED:
        return ""
    return (
        f"The map leaves {residual_variance:.0%} of the variance of the paths unexplained: either "
        "the data need more dimensions, or short cuts are too many to stand out, and fold it."
    )


@exact_kernel
def _admit(
    begins: Ints,
    far: Ints,
    edge_of: Ints,
    edges: Ints,
    lengths: Floats,
    limits: Floats,
    waiting: Ints,
    piece_of: Ints,
    admitted: Bools,
) -> None:
    """One round over the waiting edges. Any path within the limit will do, so no heap is kept."""
    n = len(begins) - 1
    reach, visit, queue = np.empty(n), np.full(n, -1), np.empty(n + 1, np.int64)
    queued, leader = np.full(n, -1), np.arange(n)
    for edge in waiting:
        source, goal = edges[edge, 0], edges[edge, 1]
        a, b = piece_of[source], piece_of[goal]
        while leader[a] != a:
            leader[a] = leader[leader[a]]
            a = leader[a]
        while leader[b] != b:
            leader[b] = leader[leader[b]]
            b = leader[b]
        leader[a] = b
        found = a != b
        reach[source], visit[source], queue[0], head, tail = 0.0, edge, source, 0, 1
        while head != tail and not found:
            node = queue[head]
            head, queued[node] = (head + 1) % (n + 1), -1
            for slot in range(begins[node], begins[node + 1]):
                other, length = far[slot], reach[node] + lengths[edge_of[slot]]
                if not admitted[edge_of[slot]] or length > limits[edge]:
                    continue
                found |= other == goal
                if visit[other] != edge or length < reach[other]:
                    reach[other], visit[other] = length, edge
                    if queued[other] != edge:
                        queue[tail], queued[other] = other, edge
                        tail = (tail + 1) % (n + 1)
        admitted[edge] = found


def suspects(graph: Graph) -> Ints:
    """The suspected short cuts, as positions in `graph.edges`. Without them it stays connected."""
    order = np.argsort(graph.lengths, kind="stable")
    edges, lengths = graph.edges[order], graph.lengths[order]
    # Each object's edges, shortest first.
    slots = np.argsort(edges.ravel(), kind="stable")
    begins = np.append(0, np.cumsum(np.bincount(edges.ravel(), minlength=graph.n)))
    far, edge_of = edges.ravel()[slots ^ 1], slots >> 1
    reach = lengths[edge_of[np.minimum(begins[:-1] + _NEAREST, begins[1:]) - 1]]
    usual, nearer = reach[edges], reach[edges].min(axis=1)
    # In a crowded part, an edge may be longer than its ends' usual ones and still be ordinary.
    admitted = lengths <= _WELL_WITHIN * np.clip(np.median(reach), nearer, 2 * nearer)
    scales = np.maximum(lengths, usual.max(axis=1))
    diameter = _search(graph, int(_search(graph, 0).argmax())).max()
    limits = np.clip(_SHARE_OF_DIAMETER * diameter, _MODEST * scales, _ROUND_A_HOLE * scales)
    piece_of = Graph(graph.n, edges[admitted], lengths[admitted]).piece_of().astype(np.int64)
    waiting = np.flatnonzero(~admitted)
    while True:
        _admit(begins, far, edge_of, edges, lengths, limits, waiting, piece_of, admitted)
        if not admitted[waiting].any():
            return np.sort(order[waiting])
        waiting, piece_of = np.flatnonzero(~admitted), np.zeros_like(piece_of)


def _graph_of(problem: Problem) -> Graph:
    if not problem.method.uses_graph:
        raise InputError(
            f'{problem.method.title} has no neighbourhood graph. Fit with method="isomap".'
        )
    return problem.graph


def _search(graph: Graph, source: int | Ints, **options: Any) -> Any:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    begins, far, lengths = graph.adjacency()
    matrix = csr_array((lengths, far, begins), shape=(graph.n, graph.n))
    return dijkstra(matrix, indices=source, **options)


def graph_edges(problem: Problem) -> Ints:
    """The edges of the neighbourhood graph, by the objects' row numbers."""
    return problem.rows[_graph_of(problem).edges]


def shortcuts(problem: Problem) -> tuple[Ints, Floats, Floats]:
    """The suspects' row numbers, their lengths and the detours that they spare, worst first."""
    graph = _graph_of(problem)
    found = suspects(graph)
    ends, lengths = graph.edges[found], graph.lengths[found]
    sources, source_of = np.unique(ends[:, 0], return_inverse=True)
    detours = _search(graph.without(ends), sources)[source_of, ends[:, 1]]
    order = np.argsort(lengths / detours, kind="stable")
    return problem.rows[ends[order]], lengths[order], detours[order]


def shortest_path(problem: Problem, first: int, second: int) -> tuple[Ints, Floats]:
    """The row numbers along the path between two objects, and how far along it each one is."""
    _graph_of(problem)
    for row in (first, second):
        if row not in problem.rows:
            why = "is no landmark" if problem.has_landmarks else "was left out"
            raise InputError(f"{problem.dataset.labels[row]!r} {why}, so it is not in the graph.")
    source, goal = np.searchsorted(problem.rows, [first, second]).tolist()
    reach, before = _search(problem.walked_graph, source, return_predecessors=True)
    path = [goal]
    while path[-1] != source:
        path.append(before[path[-1]])
    return problem.rows[path[::-1]], reach[path[::-1]]
