import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import (
    connected_components,
    csgraph_from_dense,
    minimum_spanning_tree,
    shortest_path,
)
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import kneighbors_graph

from mdswidget.api import prepare
from mdswidget.geometry.geodesics import geodesics
from mdswidget.geometry.neighbours import Graph
from mdswidget.tasks import finish


@given(seed=st.integers(0, 10**6), n=st.integers(2, 150), whole=st.booleans())
def test_geodesics_match_scipy_with_ties_and_zero_lengths(seed, n, whole):
    random = np.random.default_rng(seed)
    i = np.append(np.arange(1, n), random.integers(1, n, 2 * n))
    lengths = random.integers(0, 4, len(i)).astype(float) if whole else random.random(len(i))
    graph = Graph.of(n, i, random.integers(0, i), lengths)
    square = np.full((n, n), np.inf)
    square[tuple(graph.edges.T)] = graph.lengths
    expected = shortest_path(csgraph_from_dense(square, null_value=np.inf), directed=False)
    np.testing.assert_allclose(squareform(finish(geodesics(graph))), expected, rtol=1e-10)


def test_large_graphs_are_put_back_in_order_in_stages(monkeypatch):
    graph = prepare(np.random.default_rng(0).random((90, 2)), method="isomap").graph
    at_once = finish(geodesics(graph))
    monkeypatch.setattr("mdswidget.geometry.geodesics._MOST_AT_ONCE", 40)
    np.testing.assert_array_equal(finish(geodesics(graph)), at_once)


def test_joining_lone_points_gives_the_minimum_spanning_tree():
    points = np.random.default_rng(0).random((80, 3))
    graph = prepare(points, method="isomap", radius=1e-9).graph
    assert (graph.pieces, len(graph.edges)) == (80, 79)
    assert graph.lengths.sum() == pytest.approx(
        minimum_spanning_tree(squareform(pdist(points))).sum()
    )


@pytest.mark.parametrize("size", [6, 70])
def test_the_least_k_that_connects(size):
    random = np.random.default_rng(1)
    points = np.concatenate([random.random((size + 3 * i, 2)) + 4 * i for i in range(3)])
    least = prepare(points).subset.least_k
    pieces = [connected_components(kneighbors_graph(points, k))[0] for k in (least - 1, least)]
    assert pieces[0] > pieces[1] == 1


def test_tied_neighbours_do_not_depend_on_the_order_of_the_rows():
    grid = np.indices((7, 8)).reshape(2, -1).T.astype(float)
    order = np.random.default_rng(0).permutation(56)
    plain, shuffled = (
        squareform(prepare(rows, method="isomap", n_neighbors=5).pairs.values)
        for rows in (grid, grid[order])
    )
    np.testing.assert_allclose(shuffled, plain[np.ix_(order, order)])
