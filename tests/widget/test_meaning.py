"""The overlays that draw the data on the map, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import ConvexHull, procrustes
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2, spearmanr
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import kneighbors_graph

import mdswidget as mds
from mdswidget.widget.overlays.meaning import MEANING

CITIES, PLACES = mds.datasets.european_cities(), mds.datasets.european_city_locations()
IRIS, ROLL = mds.datasets.iris(), mds.datasets.swiss_roll(600)
SIZES = IRIS.select_dtypes("number")


def drawn(shown, name, *inputs):
    shown.w.overlays = [name]
    shown.rest().rest(*inputs)
    assert shown.w.live.error == ""
    return shown.layers[name]["marks"]


def links(ends):
    return set(map(frozenset, np.reshape(ends, (-1, 2)).tolist()))


def corners(mark):
    return {frozenset(hull.tolist()) for hull in np.split(mark["points"], mark["starts"][1:-1])}


def hull_of(coordinates, members):
    rows = np.flatnonzero(members)
    return frozenset(rows[ConvexHull(coordinates[rows]).vertices].tolist())


def steps(mark):
    return np.diff(mark["offsets"].reshape(-1, 2, 2), axis=1)[:, 0]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_the_tree_and_the_most_similar_pairs_are_those_of_the_data(screen):
    shown, given = screen(), CITIES.to_numpy()
    tree = np.transpose(minimum_spanning_tree(given).nonzero())
    assert links(drawn(shown, "tree")[0]["points"]) == links(tree)
    shown.w.layers["similar"].count.value = 4
    closest = np.argwhere((given > 0) & (given <= np.sort(squareform(given))[3]))
    assert links(drawn(shown, "similar")[0]["points"]) == links(closest)


def test_the_slider_sets_the_number_of_clusters(screen):
    shown = screen()
    for count in (2, 3):
        shown.w.layers["clusters"].count.value = count
        (mark,) = drawn(shown, "clusters")
        codes = fcluster(linkage(squareform(CITIES), "average"), count, "maxclust")
        assert corners(mark) == {hull_of(shown.w.solution.coordinates, codes == c) for c in codes}


def test_hulls_and_ellipses_follow_the_colours(screen):
    shown = screen(IRIS)
    hulls, ellipses = drawn(shown, "hulls"), drawn(shown, "ellipses")
    coordinates = shown.w.solution.coordinates
    for code, species in enumerate(sorted(set(IRIS["species"]))):
        own = coordinates[members := (IRIS["species"] == species).to_numpy()]
        assert hulls[code]["color"] == ellipses[code]["color"] == code
        assert corners(hulls[code]) == {hull_of(coordinates, members)}
        rim = ellipses[code]["offsets"].reshape(-1, 2) - own.mean(axis=0)
        squares = np.sum(rim @ np.linalg.inv(np.cov(own.T)) * rim, axis=1)
        np.testing.assert_allclose(squares, chi2.ppf(0.95, 2), rtol=1e-3)
    shown.w.color = None
    assert shown.rest().layers == {}


def test_arrows_carry_the_regression_and_turn_with_the_map(screen):
    shown = screen(variables=PLACES)
    for _ in range(2):
        (mark,) = drawn(shown, "vectors")
        coordinates = shown.w.solution.coordinates
        assert len(mark["texts"]) == 2
        for name, step in zip(mark["texts"], steps(mark), strict=True):
            line = LinearRegression().fit(coordinates, PLACES[name])
            figures = f"{name}: r² {line.score(coordinates, PLACES[name]):.2f}, p 0.001"
            assert figures in " ".join(shown.layers["vectors"]["caption"].split())
            np.testing.assert_allclose(unit(step), unit(line.coef_), atol=1e-4)
        shown.w.turn(70)


def test_loadings_and_species(screen):
    shown = screen(IRIS, method="pca")
    (mark,), coordinates = drawn(shown, "loadings"), shown.w.solution.coordinates
    weights = PCA(2).fit(SIZES[mark["texts"]]).components_.T
    np.testing.assert_allclose(abs(unit(steps(mark))), abs(unit(weights)), atol=1e-4)
    (mark,) = drawn(shown, "species")
    means = [np.average(coordinates, axis=0, weights=SIZES[name]) for name in mark["texts"]]
    np.testing.assert_allclose(mark["offsets"].reshape(4, 2), means, atol=1e-5)


def test_promax_draws_its_axes_over_an_undistorted_map(screen):
    shown = screen(IRIS)
    before = shown.w.solution
    shown.w.rotate("promax")
    (mark,) = shown.rest().layers["promax"]["marks"]
    axes = unit(before.rotate("promax").oblique_axes)
    np.testing.assert_allclose(unit(steps(mark)), axes, atol=1e-4)
    np.testing.assert_allclose(pdist(shown.w.solution.coordinates), pdist(before.coordinates))
    shown.w.rotate("varimax")
    assert shown.w.overlays == []


def test_areas_are_shares_of_stress(screen):
    shown = screen()
    drawn(shown, "shares")
    given, d = squareform(CITIES), pdist(shown.w.solution.coordinates)
    shares = squareform((d - given * (d @ given) / (given @ given)) ** 2).sum(axis=0)
    np.testing.assert_allclose(shown.layers["shares"]["sizes"] ** 2, shares / shares.mean(), 1e-3)


def test_residuals_lead_to_the_known_places(screen):
    shown, target = screen(), PLACES[["longitude", "latitude"]].to_numpy()
    with pytest.raises(mds.InputError, match="does not apply"):
        shown.w.overlays = ["residuals"]
    shown.w.align(target)
    shown.w.turn(40)
    (mark,) = drawn(shown, "residuals")
    known, fitted, _ = procrustes(target, shown.w.solution.coordinates)
    expected = unit(np.linalg.norm(known - fitted, axis=1))
    np.testing.assert_allclose(unit(np.linalg.norm(steps(mark), axis=1)), expected, atol=1e-4)


def test_the_graph_and_a_hovered_pairs_path(screen):
    shown = screen(ROLL, method="isomap", n_neighbors=7)
    graph = kneighbors_graph(ROLL[["x", "y", "z"]], 7, mode="distance")
    assert links(drawn(shown, "graph")[0]["points"]) == links(np.transpose(graph.nonzero()))
    straight, path = drawn(shown, "path", {"type": "pair", "pair": [0, 5]})
    _, before = dijkstra(graph, directed=False, indices=0, return_predecessors=True)
    assert straight["points"].tolist() == path["points"][[0, -1]].tolist() == [0, 5]
    np.testing.assert_array_equal(before[path["points"][1:]], path["points"][:-1])


def test_cutting_the_flagged_edges_unrolls_the_roll_and_undo_rolls_it_up(screen):
    shown = screen(ROLL, method="isomap", n_neighbors=14)
    sheet = pdist(mds.datasets.swiss_roll(600, hidden=True))

    def flatness():
        return spearmanr(pdist(shown.w.solution.coordinates), sheet).statistic

    flagged = links(drawn(shown, "shortcuts")[0]["points"])
    assert flatness() < 0.8
    shown.w.layers["shortcuts"].controls[0].click()
    assert flatness() > 0.99
    assert not len(drawn(shown, "shortcuts")[0]["points"])
    shown.w.undo()
    assert links(drawn(shown, "shortcuts")[0]["points"]) == flagged


@pytest.mark.parametrize("method", ["metric", "pca", "isomap"])
def test_everything_follows_changes_of_dimension(screen, method):
    shown = screen(ROLL[:40], method=method)
    shown.w.align(ROLL[["x", "z"]][:40])
    shown.w.layers.button.value = True
    shown.w.overlays = [name for name, overlay in MEANING.items() if overlay.offered(shown.w)]
    for k, panel in ((1, "interpret"), (4, "compare"), (3, "scree"), (2, "interpret")):
        shown.w.n_components, shown.w.panel = k, panel
        shown.rest()
        assert shown.w.live.error == ""
        for layer in shown.layers.values():
            for mark in layer["marks"]:
                assert mark["offsets"] is None or len(mark["offsets"]) == k * mark["starts"][-1]


def test_what_would_stall_a_large_map_is_not_offered(screen):
    w = screen(mds.datasets.swiss_roll(5000), method="pca").w
    for name, value in (("panel", "compare"), ("panel", "scree"), ("overlays", ["tree"])):
        with pytest.raises(mds.InputError, match="does not apply"):
            setattr(w, name, value)
    w.panel, w.overlays = "interpret", ["hulls", "vectors"]
    assert w.overlays == ["hulls", "vectors"]
