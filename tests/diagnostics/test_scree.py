import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist

import mdswidget as mds
from mdswidget.api import prepare
from mdswidget.diagnostics.scree import Scree


def cloud(n, k, seed=0):
    return np.random.default_rng(seed).standard_normal((n, k))


def noise(n, seed=0):
    return np.random.default_rng(seed).random(n * (n - 1) // 2)


@pytest.mark.parametrize(
    ("method", "model"), [("metric", "ratio"), ("nonmetric", "ordinal_primary")]
)
def test_reaches_the_best_known_stress_in_each_dimension(reference, method, model):
    known = reference("fits.json")["dune"]["best_known_stress1"]
    table = mds.scree(reference("dissimilarities/dune.csv"), method, 4, chance=False)
    assert list(table.index) == [1, 2, 3, 4]
    assert (table.stress <= [1.01 * known[str(k)][model] for k in table.index]).all()
    assert table.chance.isna().all()


@pytest.mark.parametrize(("method", "n", "error"), [("metric", 150, 0.01), ("isomap", 80, 1e-7)])
def test_agrees_with_fit(method, n, error):
    data = cloud(n, 6)
    fits = [mds.fit(data, method, n_components=k) for k in (1, 2, 3)]
    table = mds.scree(data, method, 3, chance=False)
    assert list(table.stress) == pytest.approx([fit.stress for fit in fits], rel=error)
    assert list(table.stress2) == pytest.approx([fit.stress2 for fit in fits], rel=2 * error)


@settings(max_examples=8)
@given(st.integers(0, 99), st.sampled_from(["metric", "nonmetric", "interval", "sammon"]))
def test_never_rises(seed, method):
    table = mds.scree(noise(9, seed), method, 20, chance=False, n_init=1, kind="distances")
    assert len(table) == 8
    assert (np.diff(table.stress) <= 0).all()


@pytest.mark.parametrize(("n", "expected"), [(12, 0.224), (20, 0.299), (40, 0.359)])
def test_chance_matches_spence(n, expected):
    table = mds.scree(pdist(cloud(n, 2)), "nonmetric", 2, n_init=1)
    assert table.chance[2] == pytest.approx(expected, abs=0.015)
    assert table.attrs["looks_like_noise"] is False


@pytest.mark.parametrize("method", ["metric", "nonmetric", "classical"])
def test_noise_is_called_noise(method):
    attrs = mds.scree(noise(30), method, 3, n_init=4).attrs
    assert "look like noise" in attrs["verdict"]
    assert attrs["elbow"] is None


@pytest.mark.parametrize(("k", "elbow"), [(1, 1), (2, 2), (3, 3), (20, None)])
def test_elbow_only_when_clear(k, elbow):
    data = np.hstack([cloud(120, k), 0.02 * cloud(120, 8, seed=1)])
    assert mds.scree(data, chance=False).attrs["elbow"] == elbow


def test_chance_has_a_p_and_only_where_stress_is_minimised(reference):
    attrs = mds.scree(reference("dissimilarities/wish.csv"), "nonmetric", 2).attrs
    assert attrs["p"] == pytest.approx(0.04, abs=0.025)
    assert "look like noise" not in attrs["verdict"]
    for method in ("tsne", "isomap"):
        attrs = mds.scree(cloud(30, 9), method, 2, chance=1).attrs
        assert attrs["p"] is attrs["looks_like_noise"] is None
        assert "noise" not in attrs["verdict"]


def test_noise_seldom_passes_for_structure():
    p = [
        mds.scree(noise(10, seed), "classical", 2, chance=1, kind="distances").attrs["p"]
        for seed in range(20)
    ]
    assert np.count_nonzero(np.array(p) <= 0.05) <= 3
    assert np.mean(p) == pytest.approx(0.5, abs=0.15)


def test_isomap_has_residual_variance():
    data = mds.datasets.swiss_roll(600)
    table = mds.scree(data, "isomap", chance=False, n_neighbors=7)
    fit = mds.fit(data, "isomap", n_neighbors=7)
    r = np.corrcoef(fit.dissimilarities, pdist(fit.coordinates))[0, 1]
    assert table.residual_variance[2] == pytest.approx(1 - r**2)
    assert table.attrs["elbow"] == 2


@pytest.mark.parametrize("name", ["eurodist", "dune", "morse"])
def test_spectrum_and_cailliez_match_r(reference, name):
    data, known = (
        reference(f"dissimilarities/{name}.csv"),
        reference("fits.json")[name]["classical"],
    )
    plain, error = mds.fit(data, "classical"), 1e-9 * known["eigenvalues"][0]
    assert plain.spectrum == pytest.approx(known["eigenvalues"], abs=error)
    table = mds.scree(data, "classical", chance=False)
    assert list(table.eigenvalue) == pytest.approx(known["eigenvalues"][:6], abs=error)
    corrected = mds.fit(data, "classical", cailliez=True)
    added = corrected.dissimilarities - plain.dissimilarities
    assert added == pytest.approx(known["cailliez_constant"], rel=1e-6)
    assert corrected.spectrum.min() > -1000 * error


def test_spectrum_of_features_is_their_singular_values_squared():
    data = cloud(30, 4)
    expected = np.linalg.svd(data - data.mean(axis=0), compute_uv=False) ** 2
    assert mds.fit(data, "pca").spectrum == pytest.approx([*expected, *[0] * 26])


def test_slices_and_workers_change_nothing():
    from joblib import parallel_config

    data = noise(10)
    data[3] = np.nan
    study, seen = Scree(prepare(data, n_init=2), 3, chance=3), set()
    for _ in study.work():
        seen.add(int(study.to_frame().stress.count()))
    assert seen == {0, 1, 2, 3}
    with parallel_config("threading"):
        assert_frame_equal(
            study.to_frame(), mds.scree(data, "metric", 3, chance=3, n_init=2, n_jobs=2)
        )


def test_landmarks_are_declared():
    table = mds.scree(cloud(400, 2), max_components=3, landmarks=40, chance=1)
    assert table.stress[2] < 1e-6
    assert "40 landmarks" in table.attrs["notes"][0]


@pytest.mark.parametrize("name", ["max_components", "chance", "n_jobs"])
def test_bad_options_are_named(name):
    with pytest.raises(mds.InputError, match=name):
        mds.scree(cloud(9, 3), **{name: "many"})
