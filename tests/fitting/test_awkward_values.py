"""Inputs from which other tools draw a wrong map in silence."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.fitting import METHODS

STRESS_METHODS = ["metric", "interval", "nonmetric", "sammon"]
ON_DISTANCES = [name for name in METHODS if name != "pca"]


def cloud(n, width=4, seed=0):
    return np.random.default_rng(seed).standard_normal((n, width)) * np.linspace(2, 1, width)


def noted(solution, *words):
    return any(all(word in note for word in words) for note in solution.notes)


@given(
    seed=st.integers(0, 10**6),
    n=st.integers(12, 40),
    method=st.sampled_from([name for name in METHODS if name != "tsne"]),
    factor=st.sampled_from([1e-7, 0.3, 1e9]),
)
def test_shifting_scaling_and_reordering_change_nothing(seed, n, method, factor):
    features, order = cloud(n, seed=seed), np.random.default_rng(seed).permutation(n)
    plain, changed = mds.fit(features, method), mds.fit((features[order] + 1e3) * factor, method)
    assert changed.stress == pytest.approx(plain.stress, abs=1e-6)
    unit = 1 if method == "conformal_isomap" else factor
    np.testing.assert_allclose(changed.coordinates / unit, plain.coordinates[order], atol=5e-3)


@pytest.mark.parametrize("method", ON_DISTANCES)
@pytest.mark.parametrize("factor", [1e-200, 1e-12, 1e200])
def test_extreme_units(method, factor):
    delta = pdist(cloud(15))
    plain, scaled = mds.fit(delta, method), mds.fit(delta * factor, method)
    shape = scaled.coordinates / np.abs(scaled.coordinates).max()
    tolerance = 0.05 if method == "tsne" else 1e-6
    assert procrustes(shape, plain.coordinates)[2] < tolerance
    assert scaled.stress == pytest.approx(plain.stress, abs=tolerance)
    assert scaled.point_stress.sum() == pytest.approx(1)
    assert len(scaled.notes) == len(plain.notes)
    assert "nan" not in scaled.summary()


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_extreme_units_among_many_objects(factor):
    delta = pdist(cloud(301), "cityblock")
    plain, scaled = mds.fit(delta, "classical"), mds.fit(delta * factor, "classical")
    np.testing.assert_allclose(scaled.coordinates / factor, plain.coordinates, atol=1e-6)


@pytest.mark.parametrize("method", ["metric", "nonmetric", "tsne"])
def test_the_same_seed_gives_the_same_map(method):
    features = cloud(250)
    np.testing.assert_array_equal(*(mds.fit(features, method).coordinates for _ in range(2)))


def farthest_pair_missing():
    delta = pdist(cloud(12, 2))
    gap, truth = delta.argmax(), delta.max()
    delta[gap] = np.nan
    return delta, gap, truth


@pytest.mark.parametrize("method", STRESS_METHODS)
def test_a_missing_pair_is_left_out(method):
    delta, gap, _ = farthest_pair_missing()
    fitted = mds.fit(delta, method)
    d = pdist(fitted.coordinates)
    assert d[gap] > 0.95 * d.max()
    assert fitted.stress < 1e-4


def test_classical_fills_a_missing_pair_by_the_shortest_path():
    delta, gap, truth = farthest_pair_missing()
    fitted = mds.fit(delta, "classical")
    assert pdist(fitted.coordinates)[gap] == pytest.approx(truth, rel=0.03)
    assert np.isnan(fitted.dissimilarities[gap])
    assert noted(fitted, "shortest paths")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [20, 260])
def test_duplicate_rows_share_one_place(method, n):
    features = np.round(cloud(n) * 2)
    features[-6:] = features[0]
    fitted = mds.fit(features, method, n_neighbors=4)
    assert np.ptp(fitted.coordinates[[0, *range(-6, 0)]], axis=0).max() < 1e-7 * np.ptp(
        fitted.coordinates
    )
    assert 0 < fitted.stress < 0.8


@pytest.mark.parametrize("method", ON_DISTANCES)
@pytest.mark.parametrize("delta", [[5.0], [30.0, 40, 50], [1.0, 1, 1], [0.0, 2, 2]])
def test_two_or_three_objects(method, delta):
    fitted = mds.fit(np.array(delta), method)
    assert np.isfinite(fitted.coordinates).all()
    assert "Stress" in fitted.summary()
    if method in ("metric", "sammon", "classical"):
        np.testing.assert_allclose(pdist(fitted.coordinates), delta, atol=1e-6)


def test_a_broken_triangle_reports_its_negative_eigenvalue():
    fitted = mds.fit([[0, 1, 5], [1, 0, 1], [5, 1, 0]], "classical")
    assert np.isfinite(fitted.coordinates).all()
    assert noted(fitted, "negative eigenvalues", "-0.28 times")


def test_pieces_are_joined_and_counted():
    fitted = mds.fit(np.array([[0.0], [1], [10], [11]]), "isomap", n_neighbors=1, n_components=1)
    assert fitted.dissimilarities == pytest.approx([1, 10, 11, 9, 10, 1])
    assert noted(fitted, "2 pieces", "is 2.")
    apart = mds.fit(np.array([[0.0], [1], [10], [11]]), "isomap", radius=2)
    assert noted(apart, "2 pieces", "radius of 9 ")


def test_five_close_points_and_a_far_one_are_degenerate():
    features = np.vstack([cloud(5), np.full(4, 100.0)])
    assert noted(mds.fit(features, "nonmetric"), "degenerate", "metric")
    assert not noted(mds.fit(mds.datasets.european_cities(), "nonmetric"), "degenerate")


@pytest.mark.parametrize("method", [*STRESS_METHODS, "classical", "tsne"])
def test_equal_distances_are_called_arbitrary(method):
    fitted = mds.fit(squareform(np.ones(45)), method)
    assert np.isfinite(fitted.coordinates).all()
    assert noted(fitted, "arbitrary")


def test_too_few_objects_for_the_dimension():
    assert noted(mds.fit(cloud(9, 6), "nonmetric", n_components=3), "too few", "13")


@pytest.mark.parametrize("method", METHODS)
def test_clean_input_has_no_notes(method):
    assert mds.fit(mds.datasets.swiss_roll(400), method, n_neighbors=7).notes == ()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n_components": 10}, "from 1 to 9"),
        ({"n_components": 0}, "from 1 to 9"),
        ({"n_components": 2.5}, "whole number"),
        ({"method": "isomap", "n_neighbors": 10}, "from 1 to 9"),
        ({"method": "isomap", "radius": -1}, "positive"),
        ({"method": "tsne", "perplexity": 30}, "from 1 to 9"),
        ({"method": "nonmetrik"}, "Did you mean 'nonmetric'"),
        ({"n_neighbours": 3}, "Did you mean 'n_neighbors'"),
        ({"ties": "tertiary"}, "'primary', 'secondary'"),
        ({"n_init": 0}, "from 1"),
        ({"random_state": "x"}, "whole number"),
        ({"method": "pca", "metric": "cityblock"}, "classical"),
        ({"init": np.zeros((10, 2))}, "same place"),
        ({"init": cloud(10, 3), "n_components": 2}, "3 columns"),
    ],
)
def test_bad_settings_name_their_cause(options, words):
    with pytest.raises(mds.InputError, match=words):
        mds.fit(cloud(10), **options)


def test_a_solution_cannot_be_changed():
    fitted = mds.fit(cloud(10))
    with pytest.raises(ValueError, match="read-only"):
        fitted.coordinates[0] = 0
    with pytest.raises(AttributeError):
        fitted.coordinates = None


@pytest.mark.parametrize("method", ["metric", "interval", "sammon"])
@pytest.mark.parametrize(("n", "far"), [(30, 1e9), (210, 1e6), (400, 1e4), (400, 1e9)])
@pytest.mark.parametrize("as_pairs", [False, True])
def test_a_far_outlier_does_not_blur_the_rest(method, n, far, as_pairs):
    bulk = np.random.default_rng(n).random((n, 2))
    points = np.vstack([bulk, [far, 0]])
    fitted = mds.fit(pdist(points) if as_pairs else points, method, n_init=3)
    assert procrustes(fitted.coordinates[:n], bulk)[2] < 1e-6


def test_a_large_constant_does_not_blur_an_interval_fit():
    points = np.random.default_rng(0).random((300, 2))
    assert procrustes(mds.fit(pdist(points) + 1e7, "interval").coordinates, points)[2] < 1e-6


def test_principal_components_keep_a_minor_axis_beside_a_far_outlier():
    bulk = np.random.default_rng(0).random((50, 2))
    fitted = mds.fit(np.vstack([bulk, [1e9, 1e9]]), "pca")
    assert procrustes(fitted.coordinates[:50], bulk)[2] < 1e-9
