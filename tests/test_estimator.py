import pickle

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import Isomap
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import mdswidget as mds


@parametrize_with_checks(
    [mds.MDS(), mds.MDS(method="isomap"), mds.MDS(method="nonmetric", n_init=1)]
)
def test_scikit_learns_checks(estimator, check, monkeypatch):
    # Without it, one of the checks is skipped.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize("metric", ["jaccard", "gower", "mahalanobis", "braycurtis"])
def test_a_fitted_estimator_survives_pickling(metric):
    counts = np.random.default_rng(0).poisson(2, (25, 8))
    model = mds.MDS(metric=metric, scale="sqrt", method="nonmetric").fit(counts[:20])
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.transform(counts[20:]), model.transform(counts[20:]))


def cloud(n, width, seed=0):
    return np.random.default_rng(seed).standard_normal((n, width)) * np.linspace(2, 1, width)


@pytest.mark.parametrize("method", ["classical", "pca"])
def test_classical_transform_is_projection(method):
    old, new = cloud(50, 5), cloud(10, 5, seed=1)
    placed = mds.MDS(method=method).fit(old).transform(new)
    np.testing.assert_allclose(abs(placed), abs(PCA(2).fit(old).transform(new)), atol=1e-9)


def test_isomap_transform_matches_scikit_learn():
    roll = mds.datasets.swiss_roll(550)[["x", "y", "z"]].to_numpy()
    placed = mds.MDS(method="isomap", n_neighbors=7).fit(roll[:500]).transform(roll[500:])
    theirs = Isomap(n_neighbors=7).fit(roll[:500]).transform(roll[500:])
    np.testing.assert_allclose(abs(placed), abs(theirs), atol=1e-6)


def test_conformal_transform_lands_on_the_hidden_disk():
    bowl, disk = mds.datasets.fishbowl(1100), mds.datasets.fishbowl(1100, hidden=True)
    placed = (
        mds.MDS(method="conformal_isomap", n_neighbors=15).fit(bowl[:1000]).transform(bowl[1000:])
    )
    assert procrustes(placed, disk[1000:])[2] < 0.02


@pytest.mark.parametrize(
    ("method", "distort"),
    [
        ("metric", abs),
        ("sammon", abs),
        ("interval", lambda d: (d + 2) * (d > 0)),
        ("nonmetric", np.sqrt),
    ],
)
def test_new_points_of_a_plane_find_their_places(method, distort):
    plane = cloud(70, 2)
    square = distort(cdist(plane, plane[:60]))
    model = mds.MDS(method=method, metric="precomputed").fit(square[:60])
    square[60:, ::7] = np.nan
    both = np.vstack([model.embedding_, model.transform(square[60:])])
    assert procrustes(both, plane)[2] < (1e-3 if method == "nonmetric" else 1e-8)


def test_metric_transform_is_the_place_of_least_stress():
    old, new = cloud(40, 6), cloud(5, 6, seed=1)
    model = mds.MDS().fit(old)
    for wanted, placed in zip(cdist(new, old), model.transform(new), strict=True):

        def raw(point, wanted=wanted):
            return ((np.linalg.norm(model.embedding_ - point, axis=1) - wanted) ** 2).sum()

        assert (
            raw(placed) <= min(minimize(raw, start).fun for start in model.embedding_[::4]) * 1.0001
        )


def test_in_a_pipeline_with_named_columns():
    iris = mds.datasets.iris()
    features, species = iris.select_dtypes("number"), iris["species"]
    pipeline = make_pipeline(StandardScaler(), mds.MDS(n_init=1), LogisticRegression())
    assert cross_val_score(pipeline, features, species, cv=3).mean() > 0.85
    framed = mds.MDS().set_output(transform="pandas").fit_transform(iris)
    assert list(framed.columns) == ["mds0", "mds1"]
    np.testing.assert_array_equal(framed, mds.fit(iris).coordinates)
