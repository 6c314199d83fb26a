"""Nearest neighbours, and the graph that joins them."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel, run_all
from mdswidget.geometry.pairs import row_batches

Rows = Callable[[Ints], Floats]
"""Gives some objects' dissimilarities to all, in a new array, NaN where missing."""


@exact_kernel
def _select(block: Floats, places: Ints, indices: Ints, lengths: Floats) -> None:
    """Keep each row's least entries in order, by insertion. NaN never qualifies."""
    last = indices.shape[1] - 1
    for r in range(len(block)):
        row, index, length = block[r], indices[r], lengths[r]
        worst = np.inf
        for j in range(len(row)):
            value = row[j]
            if not value <= worst or (value == worst and places[j] > places[index[last]]):
                continue
            at = last
            while at > 0 and (
                length[at - 1] > value
                or (length[at - 1] == value and places[index[at - 1]] > places[j])
            ):
                length[at], index[at] = length[at - 1], index[at - 1]
                at -= 1
            length[at], index[at] = value, j
            worst = length[last]


def least_entries(block: Floats, places: Ints, k: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's k least entries; infinite where there are fewer.

    Ties go to the lower place, so that the order of the rows has no say.
    """
    indices, lengths = np.zeros((len(block), k), np.int64), np.full((len(block), k), np.inf)
    _select(np.ascontiguousarray(block), places, indices, lengths)
    return indices, lengths


def nearest(rows: Rows, places: Ints, k: int) -> tuple[Ints, Floats]:
    """Each object's k nearest others, nearest first, and its dissimilarities to them."""
    everyone = np.arange(len(places))

    def over(batch: slice) -> tuple[Ints, Floats]:
        own = everyone[batch]
        block = rows(own)
        block[np.arange(len(own)), own] = np.nan
        return least_entries(block, places, k)

    parts = run_all(over, row_batches(len(places), len(places)))
    return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])


@dataclass(frozen=True, eq=False)
class Graph:
    """Undirected edges (i, j) with i < j, each once. A zero length joins identical objects."""

    n: int
    edges: Ints
    lengths: Floats
    pieces: int = 1
    """How many pieces there were before links were added to join them."""

    @classmethod
    def of(cls, n: int, i: Ints, j: Ints, lengths: Floats) -> Graph:
        real = np.isfinite(lengths)
        keys = (np.minimum(i, j) * n + np.maximum(i, j))[real]
        keys, first = np.unique(keys, return_index=True)
        return cls(n, np.column_stack(np.divmod(keys, n)), lengths[real][first])

    @classmethod
    def of_neighbours(cls, indices: Ints, lengths: Floats) -> Graph:
        """Joins two objects if either is among the other's nearest."""
        n, k = indices.shape
        return cls.of(n, np.repeat(np.arange(n), k), indices.ravel(), lengths.ravel())

    @classmethod
    def within(cls, rows: Rows, n: int, radius: float) -> Graph:
        def over(batch: slice) -> tuple[Ints, Ints, Floats]:
            block = rows(np.arange(n)[batch])
            i, j = np.nonzero(np.triu(block <= radius, batch.start + 1))
            return i + batch.start, j, block[i, j]

        parts = run_all(over, row_batches(n, n))
        return cls.of(n, *map(np.concatenate, zip(*parts, strict=True)))

    def without(self, edges: Ints) -> Graph:
        kept = ~np.isin(self.edges @ [self.n, 1], np.sort(edges, axis=1) @ [self.n, 1])
        return replace(self, edges=self.edges[kept], lengths=self.lengths[kept])

    def piece_of(self) -> Ints:
        """The number of the connected piece that each object is in."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        links = coo_array((np.ones(len(self.edges)), self.edges.T), shape=(self.n, self.n))
        return connected_components(links, directed=False)[1]

    def joined(self, rows: Rows, places: Ints) -> Graph:
        """Connected by the shortest links between its pieces (Borůvka's rounds)."""
        graph, piece_of = self, self.piece_of()
        pieces = int(piece_of.max()) + 1
        while piece_of.max() > 0:

            def across(own: Ints, piece_of: Ints = piece_of) -> Floats:
                return np.where(piece_of[own, None] == piece_of, np.nan, rows(own))

            found = nearest(across, places, 1)
            partners, lengths = found[0][:, 0], found[1][:, 0]
            # Ranked alike from both ends, equal links cannot close a loop.
            ends = np.sort([places, places[partners]], axis=0)
            order = np.lexsort((*ends, lengths, piece_of))
            best = order[np.flatnonzero(np.diff(piece_of[order], prepend=-1))]
            if not np.isfinite(lengths[best]).all():
                raise ValueError("no observed pair joins the pieces")
            graph = Graph.of(
                self.n,
                np.append(graph.edges[:, 0], best),
                np.append(graph.edges[:, 1], partners[best]),
                np.append(graph.lengths, lengths[best]),
            )
            piece_of = graph.piece_of()
        return replace(graph, pieces=pieces)

    def adjacency(self) -> tuple[Ints, Ints, Floats]:
        """Compressed rows: where each object's edges begin, their far ends and their lengths."""
        near, far = self.edges.T.ravel(), self.edges.T[::-1].ravel()
        order = np.argsort(near, kind="stable")
        begins = np.append(0, np.cumsum(np.bincount(near, minlength=self.n)))
        return begins, far[order], np.tile(self.lengths, 2)[order]


def least_connecting_k(rows: Rows, places: Ints, indices: Ints, lengths: Floats) -> int:
    """The fewest neighbours that leave one piece, given some of each object's nearest."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    def pieces_with(k: int) -> Ints:
        return Graph.of_neighbours(indices[:, :k], lengths[:, :k]).piece_of()

    known = indices.shape[1]
    if not (piece_of := pieces_with(known)).any():
        return bisect_left(range(known + 1), True, 1, key=lambda k: not pieces_with(k).any())
    # Otherwise it is the worst link in the best tree of pieces, with ranks for lengths.
    n, by_place = len(places), np.argsort(places)
    by_piece = np.argsort(piece_of[by_place], kind="stable")
    firsts = np.flatnonzero(np.diff(piece_of[by_place][by_piece], prepend=-1))

    def ranks_of_pieces(batch: slice) -> Ints:
        block = rows(np.arange(n)[batch])
        block[np.arange(len(block)), np.arange(n)[batch]] = -1
        block = block[:, by_place]
        ranks = np.empty(block.shape, int)
        np.put_along_axis(ranks, np.argsort(block, axis=1, kind="stable"), np.arange(n), axis=1)
        ranks[np.isnan(block)] = n
        return np.minimum.reduceat(ranks[:, by_piece], firsts, axis=1)

    links = np.full((len(firsts), len(firsts)), n)
    np.minimum.at(links, piece_of, np.concatenate(run_all(ranks_of_pieces, row_batches(n, n))))
    return int(minimum_spanning_tree(np.minimum(links, links.T)).max())
