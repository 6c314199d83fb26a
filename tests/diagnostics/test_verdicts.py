import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness

import mdswidget as mds
from mdswidget.diagnostics.headline import moving_headline


def noise(n, k, seed=0):
    return np.random.default_rng(seed).standard_normal((n, k))


def ratio_stress(delta, d):
    return np.sqrt(1 - (delta @ d) ** 2 / (delta @ delta) / (d @ d))


@pytest.mark.parametrize("method", ["metric", "interval", "sammon", "pca", "isomap", "nonmetric"])
@pytest.mark.parametrize("far", [[7], [7, 8, 60]])
def test_outliers_earn_no_praise(method, far):
    data = noise(100, 10)
    data[far] += 1000 * np.arange(1, len(far) + 1)[:, None]
    solution = mds.fit(data, method, labels=[f"row{i}" for i in range(100)], n_init=2)
    assert solution.quality in ("unreliable", "degenerate")
    assert solution.quality in repr(solution)
    note = next(note for note in solution.notes if "'row7'" in note)
    if method in ("metric", "pca"):
        rest = (pdist(np.delete(x, far, axis=0)) for x in (data, solution.coordinates))
        assert f"{ratio_stress(*rest):.0%}" in note


def test_an_outlier_does_not_spoil_a_map_that_is_right():
    data = noise(50, 2)
    data[0] = 1e4
    assert mds.fit(data).quality == "perfect"


@pytest.mark.parametrize("method", ["nonmetric", "interval"])
@pytest.mark.parametrize(("people", "items"), [(20, 10), (42, 15)])
def test_preferences_without_their_diagonal_blocks_are_degenerate(method, people, items):
    ranks = 1.0 + cdist(noise(people, 5), noise(items, 5, 1)).argsort(1).argsort(1)
    square = np.full((people + items,) * 2, np.nan)
    square[:people, people:], square[people:, :people] = ranks, ranks.T
    np.fill_diagonal(square, 0)
    solution = mds.fit(square, method, kind="distances", n_init=4)
    assert solution.quality == "degenerate"
    assert any("degenerate" in note for note in solution.notes)


@pytest.mark.parametrize("power", [0.05, 1, 6])
def test_a_true_order_is_not_degenerate(power):
    solution = mds.fit(pdist(noise(40, 2)) ** power, "nonmetric", kind="distances", n_init=2)
    assert solution.quality in ("perfect", "excellent")


def test_two_groups_are_degenerate_only_if_they_shrink():
    flat, deep = (noise(60, k) + 30 * (np.arange(60) < 30)[:, None] for k in (2, 6))
    assert mds.assess(flat, flat, "ordinal").quality == "perfect"
    assert mds.fit(deep, "nonmetric", n_init=2).quality == "degenerate"


def test_too_few_pairs_fit_anything():
    square = np.full((12, 12), np.nan)
    for i in range(11):
        square[i, i + 1] = square[i + 1, i] = 1 + i % 3
    np.fill_diagonal(square, 0)
    assert mds.fit(square, kind="distances", n_init=2).quality == "unreliable"


def test_maps_of_neighbours_lead_with_trustworthiness():
    data = noise(150, 8) + 8 * np.eye(8)[np.arange(150) % 5]
    tsne = mds.fit(data, "tsne")
    outside = mds.assess(data, tsne.coordinates, name="UMAP")
    expected = trustworthiness(data, tsne.coordinates)
    for solution, name in ((tsne, "t-SNE"), (outside, "UMAP")):
        assert (solution.headline.name, solution.headline.value) == (name, pytest.approx(expected))
        assert f"trustworthiness {expected:.3f}" in repr(solution)
        text = solution.summary()
        assert text.startswith(name)
        assert text.index("Trustworthiness") < text.index("Stress")
        assert "poor" not in text
        assert not moving_headline(solution.problem, 0.4, solution.headline).verdict
    assert "UMAP" in repr(outside.rotate(30))
    assert tsne.quality == "unreliable"


@pytest.mark.parametrize("seed", range(3))
def test_an_estimate_is_within_its_error(seed):
    data = np.random.default_rng(0).lognormal(0, 2, (4_500, 10))
    solution = mds.fit(data, "pca", landmarks=100, random_state=seed)
    exact = ratio_stress(pdist(data), pdist(solution.coordinates))
    assert abs(solution.stress - exact) < solution.stress_error < 0.02
    assert "±" in repr(solution)


def test_estimates_of_trustworthiness_and_spearman_are_within_their_errors():
    data = noise(3_200, 4)
    exact, sampled = (mds.assess(data, data[:, :2], landmarks=count) for count in (None, 50))
    assert exact.headline.error is exact.stress_error is None
    assert abs(sampled.trustworthiness - exact.trustworthiness) < sampled.headline.error < 0.03
    assert sampled.point_trustworthiness.mean() == pytest.approx(sampled.trustworthiness)
    expected = spearmanr(pdist(data)[::7], pdist(data[:, :2])[::7]).statistic
    for value, error in (exact.measures.quick_spearman, sampled.measures.quick_spearman):
        assert abs(value - expected) < error < 0.05


def test_the_headline_says_what_shapes_it():
    cities = mds.datasets.european_cities()
    solution = mds.fit(cities, "isomap", radius=1500, cut_edges=[("Paris", "London")])
    assert solution.headline.conditions == ("1 edge cut", "radius 1500")
    without = solution.problem.changed(omitted_points=frozenset({0}))
    assert f"without {cities.index[0]}" in repr(mds.Solution(without, solution.coordinates))


def test_a_map_with_no_starts_has_the_minima_of_the_data_in_use():
    solution = mds.fit(pdist(noise(12, 6)), n_init=20)
    problem = solution.problem.changed(omitted_pairs=frozenset({(0, 1)}))
    minima = mds.Solution(problem, solution.coordinates).minima
    assert sum(minimum.found for minimum in minima) == 20
    pairs = pdist(noise(12, 6))
    pairs[0] = np.nan
    assert minima[0].stress == pytest.approx(mds.fit(pairs, n_init=20).stress, rel=1e-3)


@pytest.mark.parametrize(
    "call",
    [
        lambda data: mds.fit(data, "pca").stability(10**12),
        lambda data: mds.scree(data, chance=10**12),
        lambda data: mds.scree(data, max_components=10**9),
        lambda data: mds.neighbors(data, n_neighbors=range(10**9)),
    ],
)
def test_counts_past_a_limit_are_refused(call):
    with pytest.raises(mds.InputError, match=r"to 1[0,]+"):
        call(noise(200, 3))
