import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist

import mdswidget as mds
from benchmarks import samples, scorer
from mdswidget.api import prepare
from mdswidget.compute import memory


@pytest.mark.parametrize(
    ("method", "model"), [("metric", "ratio"), ("nonmetric", "ordinal"), ("interval", "interval")]
)
def test_landmarks_come_close_to_the_exact_fit(method, model):
    features = samples.clusters(1200)
    rough, exact = mds.fit(features, method, landmarks=400), mds.fit(features, method)
    assert (
        scorer.stress(pdist(features), rough.coordinates, model)
        < (1.02 if model == "ratio" else 1.03) * exact.stress
    )
    assert "400 of the 1,200 objects are landmarks" in rough.notes[0]


def test_large_tables_switch_to_landmarks_and_estimate_their_stress():
    features = samples.clusters(27_000)
    fitted = mds.fit(features, n_init=1)
    assert "estimated" in fitted.notes[0]
    assert fitted.stress == pytest.approx(
        scorer.stress(pdist(features[:4000]), fitted.coordinates[:4000]), rel=0.02
    )
    assert fitted.point_stress.sum() == pytest.approx(1)
    assert (fitted.point_stress > 0).all()


@pytest.mark.parametrize(
    ("method", "surface"),
    [("isomap", mds.datasets.swiss_roll), ("conformal_isomap", mds.datasets.fishbowl)],
)
def test_landmark_isomap_recovers_the_sheet(method, surface):
    fitted = mds.fit(surface(12_000), method, n_neighbors=12)
    assert procrustes(fitted.coordinates, surface(12_000, hidden=True))[2] < 0.01


def test_landmarks_do_not_depend_on_the_order_of_the_rows():
    features = samples.roll(900)
    order = np.random.default_rng(0).permutation(900)
    plain, shuffled = (
        mds.fit(rows, "isomap", landmarks=400) for rows in (features, features[order])
    )
    np.testing.assert_allclose(shuffled.coordinates, plain.coordinates[order], atol=1e-6)


def test_pca_of_a_large_table_is_exact():
    features = samples.clusters(20_000)
    singular = np.linalg.svd(features - features.mean(axis=0), compute_uv=False)
    fitted = mds.fit(features, "pca")
    assert fitted.eigenvalues == pytest.approx(singular[:2] ** 2)
    assert "map is exact" in fitted.notes[0]


def test_what_cannot_fit_is_refused_with_its_size(monkeypatch):
    monkeypatch.setattr(memory, "_available", lambda: 2e9)
    with pytest.raises(mds.InputError, match=r"5\.8 GB.*landmarks"):
        mds.fit(samples.roll(30_000), landmarks=30_000)
    with pytest.raises(mds.InputError, match="10,000 objects"):
        mds.fit(samples.roll(30_000), "tsne")


def with_rare_groups(seed, n=12_000):
    random = np.random.default_rng(seed)
    features = random.standard_normal((n, 6)) * [3, 2, 1.5, 1, 1, 0.5]
    features[:12, 5] += 40
    features[12:15, 4] -= 60
    return features


@pytest.mark.parametrize("seed", range(3))
def test_landmarks_cover_rare_distant_groups(seed):
    subset = prepare(with_rare_groups(seed), landmarks=500, random_state=seed).subset
    assert len(set(subset.rows)) == 500
    assert set(range(15)) <= set(subset.rows)
    assert subset.stands_for.sum() == pytest.approx(12_000)
    assert subset.stands_for[:15].sum() == pytest.approx(15, rel=0.5)


def test_more_remote_objects_than_room_leave_no_group_out():
    features = with_rare_groups(0)
    features[100:180, 3] += 100 * np.repeat(np.arange(1, 9), 10)
    rows = prepare(features, landmarks=200).rows
    assert set(rows[(rows >= 100) & (rows < 180)] // 10) == set(range(10, 18))
    assert rows[0] < 12


@pytest.mark.parametrize("method", ["isomap", "metric"])
def test_a_rare_group_is_drawn_outside_the_bulk(method):
    coordinates = mds.fit(with_rare_groups(1), method, landmarks=500, n_init=1).coordinates
    radii = np.linalg.norm(coordinates - np.median(coordinates, axis=0), axis=1)
    assert radii[:12].min() > radii[15:].max()
