"""Each method against scikit-learn or a map whose truth is known."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import MDS, TSNE, ClassicalMDS, Isomap, trustworthiness

import mdswidget as mds
from benchmarks import samples, scorer


def disparity(a, b):
    return procrustes(a, b)[2]


def cloud(n, width, seed=0):
    return np.random.default_rng(seed).standard_normal((n, width)) * np.linspace(2, 1, width)


@pytest.mark.parametrize(("n", "width"), [(30, 5), (30, 400), (700, 8), (700, 300)])
def test_pca_matches_scikit_learn(n, width):
    features = cloud(n, width) * 0.9 ** np.arange(width)
    theirs, ours = PCA(3, svd_solver="full").fit(features), mds.fit(features, "pca", n_components=3)
    np.testing.assert_allclose(abs(ours.coordinates), abs(theirs.transform(features)), atol=1e-7)
    assert ours.eigenvalues == pytest.approx(theirs.explained_variance_ * (n - 1))


@pytest.mark.parametrize("n", [30, 500])
def test_classical_matches_scikit_learn(n):
    square = squareform(pdist(cloud(n, 6), "cityblock"))
    theirs = ClassicalMDS(3, metric="precomputed").fit_transform(square)
    ours = mds.fit(square, "classical", n_components=3).coordinates
    np.testing.assert_allclose(abs(ours), abs(theirs), atol=1e-7)


def test_classical_finds_both_copies_of_a_repeated_eigenvalue():
    angles = np.arange(600) * 2 * np.pi / 600
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ours = mds.fit(pdist(circle) ** 0.2, "classical")
    assert disparity(ours.coordinates, circle) < 1e-12


@pytest.mark.parametrize("graph", [{"n_neighbors": 8}, {"radius": 4.5}])
def test_isomap_matches_scikit_learn(graph):
    roll = mds.datasets.swiss_roll(700)[["x", "y", "z"]].to_numpy()
    theirs = Isomap(**{"n_neighbors": None, **graph}, eigen_solver="dense").fit(roll)
    ours = mds.fit(roll, "isomap", **graph)
    np.testing.assert_allclose(squareform(ours.dissimilarities), theirs.dist_matrix_, atol=1e-9)
    np.testing.assert_allclose(abs(ours.coordinates), abs(theirs.embedding_), atol=1e-6)


def test_only_conformal_isomap_flattens_the_fishbowl():
    bowl, disk = mds.datasets.fishbowl(1000), mds.datasets.fishbowl(1000, hidden=True)
    assert disparity(mds.fit(bowl, "conformal_isomap", n_neighbors=15).coordinates, disk) < 0.01
    assert 0.08 < disparity(mds.fit(bowl, "isomap", n_neighbors=15).coordinates, disk) < 0.16


@pytest.mark.parametrize("n", [25, 300])
@pytest.mark.parametrize(
    ("method", "distort"),
    [
        ("metric", lambda d: d),
        ("sammon", lambda d: d),
        ("interval", lambda d: 3 + d),
        ("nonmetric", np.exp),
    ],
)
def test_a_plane_is_recovered_through_the_models_distortion(n, method, distort):
    plane = cloud(n, 2)
    fitted = mds.fit(distort(pdist(plane)), method)
    assert disparity(fitted.coordinates, plane) < (1e-3 if method == "nonmetric" else 1e-9)
    assert fitted.stress < 1e-3


def test_metric_maps_are_in_the_units_of_the_input():
    cities = mds.datasets.european_cities()
    np.testing.assert_allclose(pdist(mds.fit(cities).coordinates), squareform(cities), rtol=0.02)


def test_one_start_is_as_good_as_scikit_learn_and_the_default_better():
    digits = load_digits().data[:250]
    theirs = scorer.stress(pdist(digits), MDS(init="classical_mds").fit_transform(digits))
    assert mds.fit(digits).stress <= mds.fit(digits, n_init=1).stress <= theirs * 1.002


def test_tsne_matches_scikit_learn():
    digits = load_digits().data[:400]
    theirs, ours = TSNE(random_state=0).fit(digits), mds.fit(digits, "tsne")
    assert ours.kl_divergence == pytest.approx(theirs.kl_divergence_, rel=0.08)
    assert (
        trustworthiness(digits, ours.coordinates)
        > trustworthiness(digits, theirs.embedding_) - 0.005
    )


def test_weights_decide_which_pairs_give_way():
    delta, weights = pdist(cloud(12, 5)), np.ones(66)
    weights[7] = 1e4
    fitted = mds.fit(delta, weights=weights)
    assert pdist(fitted.coordinates)[7] == pytest.approx(delta[7], rel=1e-3)
    assert fitted.stress == pytest.approx(scorer.stress(delta, fitted.coordinates, weights=weights))


@pytest.mark.parametrize(
    "method", ["metric", "nonmetric", "interval", "sammon", "classical", "isomap"]
)
def test_any_dimension_up_to_one_less_than_the_objects(method):
    features = cloud(9, 12)
    for k in (1, 5, 8):
        assert mds.fit(features, method, n_components=k, n_neighbors=8).coordinates.shape == (9, k)
    assert mds.fit(features, method, n_components=8, n_neighbors=8).stress < 1e-6


def test_init_is_followed_to_its_own_minimum():
    features = cloud(30, 8)
    worse = mds.fit(features).minima[2]
    assert mds.fit(features, init=worse).stress == pytest.approx(worse.stress, rel=1e-4)


def test_minima_are_distinct_ranked_and_account_for_every_start():
    fitted = mds.fit(cloud(30, 8), n_init=40)
    minima = fitted.minima
    assert sum(minimum.found for minimum in minima) == 40
    assert minima[0].stress == pytest.approx(fitted.stress)
    assert (np.diff([minimum.stress for minimum in minima]) > -1e-5).all()
    assert disparity(minima[0].coordinates, minima[1].coordinates) > 1e-3
    hits = sum(m.found for m in minima if m.stress <= fitted.stress * 1.001)
    assert f"{hits} of 40 found the best value" in fitted.summary()
    assert "converged" in fitted.summary()


@pytest.mark.parametrize("n", [300, 1200])
def test_starts_on_a_sample_untwist_a_gradient_that_the_classical_start_twists(n):
    pairs = samples.DISSIMILARITIES["species"](n)
    many = mds.fit(pairs, n_init=30).stress
    assert mds.fit(pairs, n_init=1).stress > 1.02 * many
    assert mds.fit(pairs).stress < 1.001 * many
