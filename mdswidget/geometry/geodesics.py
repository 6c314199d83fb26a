"""Shortest paths between all pairs of a connected graph, straight into a condensed vector.

Objects are searched from in turn, the best connected first and otherwise at random. A search that
reaches an object whose row is finished takes a vector minimum with that row and goes no further
there. Finished objects soon fence every search in, and a row needs only its later columns.
"""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count, row_starts
from mdswidget.compute import exact_kernel, kernel, require_memory, run_all, shares
from mdswidget.geometry.neighbours import Graph

_FAR = 1e300
_MOST_AT_ONCE = 8000


@kernel
def _push(keys: Floats, nodes: Ints, size: int, key: float, node: int) -> None:
    at = size
    while at > 0 and keys[(at - 1) >> 1] > key:
        keys[at], nodes[at] = keys[(at - 1) >> 1], nodes[(at - 1) >> 1]
        at = (at - 1) >> 1
    keys[at], nodes[at] = key, node


@kernel
def _drop_least(keys: Floats, nodes: Ints, size: int) -> None:
    """`size` is that of the heap afterwards."""
    at, child = 0, 1
    while child < size:
        if child + 1 < size and keys[child + 1] < keys[child]:
            child += 1
        if keys[child] >= keys[size]:
            break
        keys[at], nodes[at] = keys[child], nodes[child]
        at, child = child, 2 * child + 1
    keys[at], nodes[at] = keys[size], nodes[size]


@kernel
def search_paths(
    begins: Ints,
    ends: Ints,
    lengths: Floats,
    starts: Ints,
    finished: int,
    paths: Floats,
    sources: Ints,
) -> None:
    """Fill the rows of `sources`, given that all rows before `finished` are there."""
    n = len(begins) - 1
    keys, nodes = np.empty(len(ends) + 1), np.empty(len(ends) + 1, np.int64)
    reach = np.empty(n)
    for source in sources:
        for v in range(n):
            reach[v] = _FAR
        open_reach = reach[finished:]
        reach[source], keys[0], nodes[0], size = 0.0, 0.0, source, 1
        while size:
            key, node = keys[0], nodes[0]
            size -= 1
            _drop_least(keys, nodes, size)
            if key > reach[node]:
                continue
            for edge in range(begins[node], begins[node + 1]):
                other, length = ends[edge], key + lengths[edge]
                if length >= reach[other]:
                    continue
                if other >= finished:
                    reach[other] = length
                    _push(keys, nodes, size, length, other)
                    size += 1
                    continue
                row = paths[starts[other] + finished - other - 1 : starts[other + 1]]
                known = row[source - finished]
                # A finished object that is nearer by another way is covered by that way's row.
                reach[other] = known * (1 + 1e-12) + 1e-300
                if length < reach[other]:
                    reach[other] = -1.0
                    for v in range(len(row)):
                        open_reach[v] = min(open_reach[v], known + row[v])
        row, later = paths[starts[source] : starts[source + 1]], reach[source + 1 :]
        for v in range(len(row)):
            row[v] = later[v]


@exact_kernel
def _scatter(
    paths: Floats, rows: Ints, objects: Ints, turns: Ints, below: int, starts: Ints, out: Floats
) -> None:
    """Write the pairs of these turns that have an object `below` to their places in `out`."""
    for turn in turns:
        row, own, others = paths[rows[turn] : rows[turn + 1]], objects[turn], objects[turn + 1 :]
        for v in range(len(row)):
            low, high = min(own, others[v]), max(own, others[v])
            if low < below:
                out[np.uint64(starts[low] + high - low - 1)] = row[v]


def _in_original_order(paths: Floats, objects: Ints) -> Floats:
    """Uses `paths` up. A large one is moved in stages, so that the two are never both whole."""
    n = len(objects)
    starts, out = row_starts(n), np.empty(len(paths))
    while True:
        left = len(objects)
        below = n if left <= _MOST_AT_ONCE else n - int(0.8 * left)
        # In the original order, consecutive rows write to neighbouring memory.
        rows, turns = row_starts(left), np.argsort(objects)
        move = partial(_scatter, paths, rows, objects, below=below, starts=starts, out=out)
        run_all(move, [turns[part] for part in shares(left, 4 * left)])
        if below == n:
            return out
        waiting, at = objects >= below, 0
        for turn in np.flatnonzero(waiting):
            kept = paths[rows[turn] : rows[turn + 1]][waiting[turn + 1 :]]
            paths[at : at + len(kept)] = kept
            at += len(kept)
        objects = objects[waiting]
        paths.resize(at, refcheck=False)


def geodesics(graph: Graph) -> Generator[float, None, Floats]:
    """Yields the share of the work that is done, and returns the condensed path lengths."""
    n = graph.n
    require_memory(
        12 * pair_count(n),
        f"The shortest paths among {n:,} objects",
        "Give a table of features with `landmarks`, or fewer objects.",
    )
    degrees = np.bincount(graph.edges.ravel(), minlength=n)
    objects = np.argsort(np.random.default_rng(0).random(n) - degrees)
    turns, starts = np.argsort(objects), row_starts(n)
    begins, ends, lengths = replace(graph, edges=turns[graph.edges]).adjacency()
    paths = np.empty(pair_count(n))
    finished = 0
    while finished < n - 1:
        # The rows of one wave do not use each other, so threads can share it.
        wave = np.arange(finished, min(n - 1, finished + min(256, 2 + finished // 4)))
        parts = shares(len(wave), 40 * n + 200 * len(ends) / (1 + finished) ** 0.5)
        search = partial(search_paths, begins, ends, lengths, starts, finished, paths)
        run_all(search, [wave[part] for part in parts])
        finished += len(wave)
        yield (finished / n) ** 0.5
    return _in_original_order(paths, objects)
