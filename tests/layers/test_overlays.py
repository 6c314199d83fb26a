"""What each overlay draws, against SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import ConvexHull, procrustes
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2, spearmanr
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import mdswidget as mds
from mdswidget.layers.overlays import LAYERS

CITIES, PLACES = mds.datasets.european_cities(), mds.datasets.european_city_locations()
IRIS, ROLL, WINE = mds.datasets.iris(), mds.datasets.swiss_roll(600), mds.datasets.wine()
SIZES = IRIS.select_dtypes("number")
ROME = CITIES.index.get_loc("Rome")


def drawn(w, name, **settings):
    w.overlays = {name: settings}
    w.solution  # noqa: B018
    return w.overlay_set.finished()[name]


def links(ends):
    return set(map(frozenset, np.reshape(ends, (-1, 2)).tolist()))


def hull_of(coordinates, members):
    rows = np.flatnonzero(members)
    return frozenset(rows[ConvexHull(coordinates[rows]).vertices].tolist())


def steps(mark):
    return np.diff(mark.offsets, axis=1)[:, 0]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_the_tree_and_the_most_similar_pairs_are_those_of_the_data(explore):
    w, given = explore(), CITIES.to_numpy()
    tree = np.transpose(minimum_spanning_tree(given).nonzero())
    assert links(drawn(w, "tree").marks[0].points) == links(tree)
    closest = np.argwhere((given > 0) & (given <= np.sort(squareform(given))[3]))
    assert links(drawn(w, "similar", count=4).marks[0].points) == links(closest)


@pytest.mark.parametrize(("count", "how"), [(2, "average"), (3, "complete"), (3, "ward")])
def test_clusters_are_scipys(explore, count, how):
    w = explore()
    marks = drawn(w, "clusters", count=count, linkage=how).marks
    codes = fcluster(linkage(squareform(CITIES), how), count, "maxclust")
    hulls = {frozenset(mark.points.tolist()) for mark in marks if mark.kind == "polygons"}
    assert hulls == {hull_of(w.solution.coordinates, codes == code) for code in codes}


def test_wards_clusters_find_the_cultivars_and_a_single_wine_is_still_seen(explore):
    w = explore(WINE, "pca", scale="standard")
    w.color = None
    assert adjusted_rand_score(drawn(w, "clusters").colors.codes, WINE["cultivar"]) > 0.75
    w.color = "cultivar"
    drawing = drawn(w, "clusters", linkage="average")
    assert [text for text, _ in drawing.key] == ["1 (n = 174)", "2 (n = 3)", "3 (n = 1)"]
    assert len({mark.color for _, mark in drawing.key}) == 3
    assert [mark.texts for mark in drawing.marks if mark.texts] == [[f"Cluster {i}"] for i in "123"]
    assert [len(mark) for mark in drawing.marks if mark.kind == "dots"] == [1]


def test_hulls_and_ellipses_have_the_colours_of_their_points(explore):
    w = explore(IRIS, palette=["red", "green", "blue"])
    hulls, ellipses = drawn(w, "hulls").marks, drawn(w, "ellipses").marks
    coordinates = w.solution.coordinates
    for code, species in enumerate(sorted(set(IRIS["species"]))):
        own = coordinates[members := (IRIS["species"] == species).to_numpy()]
        assert hulls[code].color.light == ellipses[code].color.light
        assert hulls[code].color.light == ["#ff0000", "#008000", "#0000ff"][code]
        assert set(hulls[code].points) == hull_of(coordinates, members)
        rim = ellipses[code].offsets - own.mean(axis=0)
        squares = np.sum(rim @ np.linalg.inv(np.cov(own.T)) * rim, axis=1)
        np.testing.assert_allclose(squares, chi2.ppf(0.95, 2), rtol=1e-3)


def test_paths_join_each_subjects_objects_in_order_and_skip_the_missing(explore):
    visits = pd.DataFrame({"who": [*"abababab"], "day": [7, 0, 0, 14, 14, np.nan, 3, 7]})
    w = explore(np.random.default_rng(0).normal(size=(8, 3)), variables=visits)
    (mark,) = drawn(w, "trajectories", by="who", order="day").marks
    assert mark.points.reshape(-1, 2).tolist() == [[2, 6], [6, 0], [0, 4], [1, 7], [7, 3]]


def test_arrows_carry_the_regression_and_turn_with_the_map(explore):
    w = explore(variables=PLACES)
    for _ in range(2):
        drawing, coordinates = drawn(w, "vectors"), w.solution.coordinates
        (mark,) = drawing.marks
        assert len(mark) == 2
        for name, step in zip(mark.texts, steps(mark), strict=True):
            line = LinearRegression().fit(coordinates, PLACES[name])
            figures = f"{name}: r² {line.score(coordinates, PLACES[name]):.2f}, p 0.001"
            assert figures in " ".join(drawing.caption.split())
            np.testing.assert_allclose(unit(step), unit(line.coef_), atol=1e-4)
        w.turn(70)


@pytest.mark.parametrize("how", ["ash", WINE["ash"].to_numpy() * 2])
def test_the_variable_turned_towards_is_drawn_however_badly_it_fits(explore, how):
    w = explore(WINE, "pca", scale="standard")
    w.rotate(how)
    own = w.overlay_set.finished()["vectors"].marks[0]
    assert own.texts == ["ash" if isinstance(how, str) else "Variable"]
    np.testing.assert_allclose(unit(steps(own)), [[1, 0]], atol=1e-9)


def test_loadings_and_species(explore):
    w = explore(IRIS, "pca")
    (mark,), coordinates = drawn(w, "loadings").marks, w.solution.coordinates
    weights = PCA(2).fit(SIZES[mark.texts]).components_.T
    np.testing.assert_allclose(abs(unit(steps(mark))), abs(unit(weights)), atol=1e-4)
    (mark,) = drawn(w, "species").marks
    means = [np.average(coordinates, axis=0, weights=SIZES[name]) for name in mark.texts]
    np.testing.assert_allclose(mark.offsets, means, atol=1e-5)


def test_promax_draws_its_axes_over_an_undistorted_map(explore):
    w = explore(IRIS)
    before = w.solution
    w.rotate("promax")
    (mark,) = w.overlay_set.finished()["promax"].marks
    axes = unit(before.rotate("promax").oblique_axes)
    np.testing.assert_allclose(unit(steps(mark)), axes, atol=1e-4)
    np.testing.assert_allclose(pdist(w.solution.coordinates), pdist(before.coordinates))
    w.rotate("varimax")
    assert w.overlays == []


def test_areas_are_shares_of_stress(explore):
    w = explore()
    given, d = squareform(CITIES), pdist(w.solution.coordinates)
    shares = squareform((d - given * (d @ given) / (given @ given)) ** 2).sum(axis=0)
    np.testing.assert_allclose(drawn(w, "shares").sizes.radii ** 2, shares / shares.mean(), 1e-3)


def test_trustworthiness_and_one_points_neighbours_are_scikit_learns(explore):
    data = np.random.default_rng(0).normal(size=(80, 4))
    w = explore(data, "pca")
    coordinates, colors = w.solution.coordinates, drawn(w, "trustworthiness").colors
    values = np.interp(colors.codes, [0, len(colors.colors) - 1], colors.limits)
    assert values.mean() == pytest.approx(trustworthiness(data, coordinates), abs=2e-3)
    w.selected = [7]
    true, shown = (
        set(NearestNeighbors(n_neighbors=5).fit(each).kneighbors()[1][7])
        for each in (data, coordinates)
    )
    ends = [set(mark.points[1::2]) for mark in drawn(w, "neighbours").marks[:3] if len(mark)]
    assert ends == [part for part in (true & shown, shown - true, true - shown) if part]
    assert set(drawn(w, "nearest").marks[0].points[1::2]) == true


def test_many_classes_are_named_on_the_map_until_that_is_switched_off(explore):
    random = np.random.default_rng(0)
    classes = np.arange(385) % 77
    data = 9 * random.normal(size=(77, 2))[classes] + random.normal(size=(385, 2))
    names = pd.DataFrame(
        {"many": [f"c{i}" for i in classes], "few": [f"{i % 2}." for i in classes]}
    )
    w = explore(data, "pca", variables=names, color="many")
    w.solution  # noqa: B018
    marks = w.overlay_set.finished()["class_labels"].marks
    assert sorted(mark.texts[0] for mark in marks) == sorted(set(names["many"]))
    assert all(names["many"][mark.points[0]] == mark.texts[0] for mark in marks)
    w.color = "few"
    assert w.overlays == []
    w.color = "many"
    w.overlays = []
    w.method = "classical"
    assert w.overlays == []


def test_residuals_lead_to_the_known_places(explore):
    w, target = explore(), PLACES[["longitude", "latitude"]].to_numpy()
    with pytest.raises(mds.InputError, match=r"does not apply.*`align`"):
        w.overlays = ["residuals"]
    w.align(target)
    w.turn(40)
    (mark,) = drawn(w, "residuals").marks
    known, fitted, _ = procrustes(target, w.solution.coordinates)
    expected = unit(np.linalg.norm(known - fitted, axis=1))
    np.testing.assert_allclose(unit(np.linalg.norm(steps(mark), axis=1)), expected, atol=1e-4)


def test_the_graph_and_a_pairs_path(explore):
    w = explore(ROLL, "isomap", n_neighbors=7)
    graph = kneighbors_graph(ROLL[["x", "y", "z"]], 7, mode="distance")
    assert links(drawn(w, "graph").marks[0].points) == links(np.transpose(graph.nonzero()))
    w.selected = [0, 5]
    _, before = dijkstra(graph, directed=False, indices=0, return_predecessors=True)
    expected, at = [], 5
    while at:
        expected.append((at, at := before[at]))
    assert links(drawn(w, "path").marks[1].points) == links(expected)


def test_any_edge_can_be_cut_and_restored_by_a_click(explore):
    w = explore(mds.datasets.swiss_roll(200), "isomap")
    edges = drawn(w, "graph").marks[0].points.reshape(-1, 2)
    w.overlay_set.click("graph", "edge", 17)
    # A second click on the old marks, and one on an item that there is not.
    w.overlay_set.click("graph", "edge", 18)
    left, cut = drawn(w, "graph").marks
    w.overlay_set.click("graph", "edge", len(edges))
    assert links(cut.points) == links(edges) - links(left.points) == links(edges[17])
    w.overlay_set.click("graph", "cut", 0)
    assert links(drawn(w, "graph").marks[0].points) == links(edges)


def test_cutting_the_flagged_edges_unrolls_the_roll_and_undo_rolls_it_up(explore):
    w = explore(ROLL, "isomap", n_neighbors=14)
    sheet = pdist(mds.datasets.swiss_roll(600, hidden=True))
    flagged = drawn(w, "shortcuts")
    assert spearmanr(pdist(w.solution.coordinates), sheet).statistic < 0.8
    flagged.actions[0].run(w)
    assert spearmanr(pdist(w.solution.coordinates), sheet).statistic > 0.99
    assert not len(drawn(w, "shortcuts").marks[0])
    w.undo()
    assert links(drawn(w, "shortcuts").marks[0].points) == links(flagged.marks[0].points)


def test_a_folded_roll_with_nothing_flagged_gets_no_all_clear(explore):
    assert "fold it" in drawn(explore(mds.datasets.swiss_roll(200), "isomap"), "shortcuts").caption


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_marked_basin_is_the_least_stress_in_the_plane_of_view(explore, k):
    w = explore(n_components=k)
    home, w.paused = w.solution, True
    if k == 3:
        w.turn(30)
        w.live.turn(np.eye(3)[[2, 0, 1]])
    w.move("Rome", home.coordinates[ROME] + 900 * w.state.view[:, 0])
    w.selected = ["Rome"]
    basins, marked = drawn(w, "landscape").marks[-1], home.coordinates.copy()
    marked[ROME] = basins.offsets[0]
    stress = mds.assess(CITIES, marked).stress
    assert stress == pytest.approx(home.stress, abs=1e-4)
    assert float(basins.texts[0][:-1]) == pytest.approx(100 * stress, abs=0.05)
    depth = (marked[ROME] - home.coordinates[ROME]) @ w.state.view[:, 2]
    assert depth == pytest.approx(0, abs=0.01)


def test_ellipses_tighten_to_those_of_stability(explore):
    w, sizes = explore(overlays=["stability"]), []
    table = w.solution.stability()
    while w.overlay_set.busy:
        w.overlay_set.work(0)
        for mark in w.overlay_set.drawings()["stability"].marks[:1]:
            sizes.append(np.linalg.norm(mark.offsets, axis=1).reshape(len(CITIES), -1).max(axis=1))
    assert sizes[0].sum() > 1.3 * sizes[-1].sum()
    assert sorted(sizes[-1]) == pytest.approx(sorted(table.major))


def test_among_many_points_stability_shows_and_names_the_least_stable(explore):
    w = explore(WINE, "pca", scale="standard")
    ellipses, _, names = drawn(w, "stability").marks
    loosest = w.solution.stability().spread.nlargest(8).index
    assert set(ellipses.points) == set(loosest)
    assert names.texts == [f"row {row}" for row in loosest]


def test_placing_by_hand_says_only_what_happened(explore):
    w = explore(overlays=["place_it_yourself"])
    w.scramble()
    w.step()
    assert "You reached" not in drawn(w, "place_it_yourself").caption
    w.solve()
    assert drawn(w, "place_it_yourself").caption.startswith("From the scrambled map the solver")
    w.scramble()
    w.move("Rome", (0, 0))
    own = w.stress
    w.solve()
    assert drawn(w, "place_it_yourself").caption.startswith(f"You reached {own:.1%}, and from")
    w.move("Rome", (0, 0))
    assert drawn(w, "place_it_yourself").caption == LAYERS["place_it_yourself"].hint


@pytest.mark.parametrize(("method", "scale"), [("metric", 1e120), ("pca", 1e-200), ("isomap", 1)])
def test_all_that_apply_draw_in_any_dimension_and_unit(explore, method, scale):
    data = ROLL[:24].copy()
    data[["x", "y", "z"]] = (data[["x", "y", "z"]] + 20) * scale
    w = explore(data, method)
    w.align(ROLL[["x", "z"]][:24])
    w.selected = [3]
    w.overlays = [name for name in LAYERS if w.overlay_set.offer(name).unmet is None]
    for k in (1, 3, 2):
        w.n_components = k
        coordinates = w.solution.coordinates
        for drawing in w.overlay_set.finished().values():
            assert "nan" not in drawing.caption
            for mark in filter(len, drawing.marks):
                vertices = mark.vertices(coordinates)
                assert vertices.shape == (mark.starts[-1], k)
                assert np.isfinite(vertices).all()
