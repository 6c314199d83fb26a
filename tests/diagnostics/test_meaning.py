import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from scipy.stats import mannwhitneyu
from sklearn.manifold import trustworthiness

import mdswidget as mds
from mdswidget.api import prepare
from mdswidget.diagnostics.feature_weights import learn_weights
from mdswidget.diagnostics.trust import neighbours_of


def noise(n, k, seed=0):
    return np.random.default_rng(seed).standard_normal((n, k))


@given(st.integers(12, 300), st.sampled_from(["pca", "isomap"]))
def test_trustworthiness_is_scikit_learns(n, method):
    data = noise(n, 5, n)
    solution = mds.fit(data, method)
    assert solution.trustworthiness == pytest.approx(trustworthiness(data, solution.coordinates))
    assert solution.point_trustworthiness.mean() == pytest.approx(solution.trustworthiness)


def test_a_misplaced_point_has_false_neighbours():
    data = noise(200, 2)
    point, moved = data[:, 0].argmax(), data.copy()
    moved[point] *= -1
    solution = mds.assess(data, moved)
    assert solution.point_trustworthiness.argmin() == point
    true, shown = (squareform(pdist(x))[point].argsort()[1:6] for x in (data, moved))
    found = neighbours_of(solution.problem, moved, point)
    assert [list(rows) for rows in found] == [[], list(shown), list(true)]
    assert list(neighbours_of(solution.problem, data, point).kept) == list(true)


def test_missing_pairs_do_not_flatter_trustworthiness():
    pairs, unrelated = pdist(noise(200, 3)), noise(200, 2, 1)
    pairs[np.random.default_rng(0).random(len(pairs)) < 0.5] = np.nan
    assert mds.assess(pairs, unrelated).trustworthiness == pytest.approx(0.52, abs=0.05)


def test_contrast_ranks_features_and_variables():
    iris = mds.datasets.iris()
    chosen = iris.species == "versicolor"
    solution = mds.fit(iris, "pca", scale="standard")
    table = solution.contrast(iris.index[chosen])
    assert table.equals(solution.contrast(chosen))
    assert list(table.iloc[0]) == ["versicolor", 1, 0, 1]
    assert table.effect.abs().is_monotonic_decreasing
    for name, column in iris.iloc[:, :4].items():
        effect = 2 * mannwhitneyu(column[chosen], column[~chosen]).statistic / 5000 - 1
        expected = [column[chosen].mean(), column[~chosen].mean(), effect]
        assert list(table.loc[name][1:]) == pytest.approx(expected)
    with pytest.raises(mds.InputError, match="not all"):
        solution.contrast(iris.index)


def test_contrast_of_a_sparse_table():
    cells = (np.random.default_rng(0).random((1100, 2000)) < 0.01).astype(float)
    cells[:20, 1234] = 1
    assert mds.fit(csr_array(cells), "pca").contrast(range(20)).index[0] == 1234


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("slip", [0, 0.1])
def test_twelve_points_give_their_two_features_the_weight(seed, slip):
    data = noise(300, 12, seed)
    places = 40 * (data[:12, [3, 8]] + slip * noise(12, 2, 99)) @ [[0.6, 0.8], [-0.8, 0.6]]
    weights = learn_weights(prepare(data).dataset, np.arange(12), places)
    assert weights.min() >= 0
    assert weights.mean() == pytest.approx(1)
    assert weights[[3, 8]].sum() / 12 > 0.8


def test_weights_make_up_for_units():
    wines = mds.datasets.wine()
    dataset, rows = prepare(wines).dataset, np.arange(0, 178, 15)
    chosen = wines[["hue", "proline"]]
    weights = learn_weights(dataset, rows, (chosen / chosen.std()).to_numpy()[rows])
    shares = pd.Series(weights, dataset.feature_names) * wines.var(numeric_only=True)
    assert list(shares[chosen.columns] / shares.sum()) == pytest.approx([0.5, 0.5], abs=0.05)


def test_weights_are_steady_when_features_outnumber_pairs():
    dataset, places = prepare(noise(100, 500)).dataset, noise(6, 2, 1)
    first, second = (
        learn_weights(dataset, np.arange(6), places + 0.02 * noise(6, 2, seed)) for seed in (2, 3)
    )
    assert np.maximum(first - second, 0).sum() / 500 < 0.15


@pytest.mark.parametrize(
    ("options", "places", "cause"),
    [
        ({"metric": "cosine"}, noise(4, 2), "Euclidean"),
        ({}, noise(2, 2), "at least 3"),
        ({}, np.ones((4, 2)), "must differ"),
    ],
)
def test_weights_need_features_and_places(options, places, cause):
    with pytest.raises(mds.InputError, match=cause):
        learn_weights(prepare(noise(9, 3), **options).dataset, np.arange(len(places)), places)
