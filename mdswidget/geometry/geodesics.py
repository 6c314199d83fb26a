"""Shortest paths between all pairs of a connected graph, straight into a condensed vector.

Objects are renumbered in random order and searched from in turn. A search that reaches an object
whose row is finished takes a vector minimum with that row and goes no further there. Finished
objects soon fence every search in, and a row needs only its later columns.
"""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count, row_starts
from mdswidget.compute import exact_kernel, kernel, require_memory, run_all, shares
from mdswidget.geometry.neighbours import Graph

_FAR = 1e300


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
def _search(
    begins: Ints,
    ends: Ints,
    lengths: Floats,
    starts: Ints,
    finished: int,
    sources: Ints,
    paths: Floats,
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
def _renumber(
    paths: Floats, starts: Ints, objects: Ints, turns: Ints, first: int, last: int, out: Floats
) -> None:
    """Write the rows of the objects `first` to `last` to their places in the original order."""
    for i in range(first, last):
        row, others = paths[starts[turns[i]] : starts[turns[i] + 1]], objects[turns[i] + 1 :]
        for v in range(len(row)):
            low, high = min(i, others[v]), max(i, others[v])
            out[np.uint64(starts[low] + high - low - 1)] = row[v]


def geodesics(graph: Graph) -> Generator[float, None, Floats]:
    """Yields the share of the work that is done, and returns the condensed path lengths."""
    n = graph.n
    require_memory(
        16 * pair_count(n),
        f"The shortest paths among {n:,} objects",
        "Give a table of features with `landmarks`, or fewer objects.",
    )
    objects = np.random.default_rng(0).permutation(n)
    turns, starts = np.argsort(objects), row_starts(n)
    begins, ends, lengths = replace(graph, edges=turns[graph.edges]).adjacency()
    paths = np.empty(pair_count(n))
    finished = 0
    while finished < n - 1:
        # The rows of one wave do not use each other, so threads can share it.
        wave = np.arange(finished, min(n - 1, finished + min(256, 2 + finished // 4)))
        run_all(
            lambda part, done=finished, wave=wave: _search(  # type: ignore[misc]
                begins, ends, lengths, starts, done, wave[part], paths
            ),
            shares(len(wave), 40 * n + 200 * len(ends) / (1 + finished) ** 0.5),
        )
        finished += len(wave)
        yield (finished / n) ** 0.5
    out = np.empty(len(paths))
    run_all(
        lambda part: _renumber(paths, starts, objects, turns, part.start, part.stop, out),
        shares(n, 4 * n),
    )
    return out
