import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness

import mdswidget as mds
from mdswidget.api import prepare
from mdswidget.diagnostics.comparison import Comparison
from mdswidget.tasks import finish


@given(st.integers(12, 300), st.integers(1, 5), st.floats(1e-3, 1e3))
def test_an_outside_map_is_scored_as_scipy_and_scikit_learn_do(n, k, size):
    data = np.random.default_rng(n).standard_normal((n, 5))
    xy = size * data[:, :2]
    row = mds.compare(data, [], {"UMAP": xy}, trust_neighbors=k).loc["UMAP"]
    delta, d = pdist(data), pdist(xy)
    assert row.stress == pytest.approx(np.sqrt(1 - (delta @ d) ** 2 / (delta @ delta) / (d @ d)))
    assert row.spearman == pytest.approx(spearmanr(delta, d).statistic)
    assert row.trustworthiness == pytest.approx(trustworthiness(data, xy, n_neighbors=k))
    assert row.continuity == pytest.approx(trustworthiness(xy, data, n_neighbors=k))
    assert np.isnan(row.time)


def test_cities_lie_on_a_line_for_metric_mds_and_not_for_tsne():
    cities = mds.datasets.european_cities()
    table = mds.compare(cities)
    assert list(table.index) == ["classical", "metric", "nonmetric", "isomap", "tsne"]
    assert table.stress["metric"] < 0.005
    assert table.stress["tsne"] > 0.1
    assert table.stress.idxmin() == "metric"


def test_leaves_match_the_published_correlations(reference):
    leaves = reference("tables/leaf.csv").drop(columns=["class", "specimen_number"])
    table = mds.compare(leaves, ["classical", "metric", "nonmetric", "tsne"], scale="range")
    assert list(table.spearman[:3]) == pytest.approx([0.936, 0.962, 0.969], abs=0.002)
    assert 0.6 < table.spearman["tsne"] < 0.9
    assert table.trustworthiness.idxmax() == "tsne"


def test_maps_are_aligned_to_the_first():
    data = np.random.default_rng(0).standard_normal((20, 2))
    entries = finish(Comparison(prepare(data), ["pca"], {"turned": data[:, ::-1]}).work()).entries
    assert entries["turned"].coordinates == pytest.approx(entries["pca"].coordinates)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"methods": ["metrik"]}, "Did you mean 'metric'"),
        ({"methods": []}, "nothing to compare"),
        ({"maps": np.zeros((25, 2))}, "a name"),
        ({"maps": {"UMAP": np.eye(3)}}, "25 objects"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(mds.InputError, match=cause):
        mds.compare(mds.datasets.european_cities(), **options)
