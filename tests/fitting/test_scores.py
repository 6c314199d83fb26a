"""Exact figures against SciPy, at sizes that take every route through the code."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

import mdswidget as mds
from benchmarks import scorer
from mdswidget.fitting.scores import quality

MODELS = [
    ("ratio", "primary"),
    ("interval", "primary"),
    ("ordinal", "primary"),
    ("ordinal", "secondary"),
]


def rough_case(n, levels, weighted):
    random = np.random.default_rng(n)
    truth = random.standard_normal((n, 4))
    delta = pdist(truth)
    if levels:
        delta = np.ceil(delta / delta.max() * levels)
    weights = None
    if weighted:
        weights = random.random(len(delta)) * (random.random(len(delta)) > 0.1)
        delta[random.random(len(delta)) < 0.05] = np.nan
    return delta, truth[:, :3], weights


@pytest.mark.parametrize("n", [12, 600])
@pytest.mark.parametrize("levels", [0, 3, 500])
@pytest.mark.parametrize("weighted", [False, True])
def test_every_figure_matches_scipy(n, levels, weighted):
    delta, points, weights = rough_case(n, levels, weighted)
    d, w = pdist(points), np.ones(len(delta)) if weights is None else weights
    seen = ~np.isnan(delta) & (w > 0)
    for model, ties in MODELS:
        judged = mds.assess(delta, points, model, ties=ties, weights=weights)
        squares = np.zeros(len(d))
        fitted = scorer.disparities(delta[seen], d[seen], w[seen], model, ties)
        squares[seen] = w[seen] * (d[seen] - fitted) ** 2
        spread = w[seen] @ (d[seen] - np.average(d[seen], weights=w[seen])) ** 2
        assert judged.raw_stress == pytest.approx(squares.sum(), rel=1e-10)
        assert judged.stress == pytest.approx(
            np.sqrt(squares.sum() / (w @ (seen * d**2))), rel=1e-10
        )
        assert judged.stress2 == pytest.approx(np.sqrt(squares.sum() / spread), rel=1e-10)
        shares = squareform(squares).sum(axis=1) / (2 * squares.sum())
        np.testing.assert_allclose(judged.point_stress, shares, rtol=1e-8, atol=1e-14)
    assert judged.spearman == pytest.approx(spearmanr(delta[seen], d[seen]).statistic, rel=1e-10)


@pytest.mark.parametrize("ties", ["primary", "secondary"])
@pytest.mark.parametrize("weighted", [False, True])
def test_runs_of_ties_too_long_to_sort(ties, weighted):
    delta, points, weights = rough_case(1300, 5, weighted)
    judged = mds.assess(delta, points, "ordinal", ties=ties, weights=weights)
    expected = scorer.stress(delta, points, "ordinal", ties, weights)
    assert judged.stress == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("nudge", [0, 1e-3])
def test_a_near_perfect_fit_with_its_steps_in_bundles(monkeypatch, nudge):
    monkeypatch.setattr("mdswidget.fitting.exact_steps._MOST_STEPS", 0)
    points = np.random.default_rng(0).random((700, 2))
    delta = pdist(points) ** 2
    points[0] += nudge
    judged = mds.assess(delta, points, "ordinal")
    assert len(judged.curve.levels) < len(delta) / 10
    assert judged.stress == pytest.approx(scorer.stress(delta, points, "ordinal"), abs=1e-12)


def test_spearman_over_several_ranges_of_tied_distances():
    grid = np.random.default_rng(0).integers(0, 12, (1600, 3)).astype(float)
    expected = spearmanr(pdist(grid), pdist(grid[:, :2])).statistic
    assert mds.assess(grid, grid[:, :2]).spearman == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("model", ["ratio", "interval", "ordinal"])
@pytest.mark.parametrize("size", [1e-150, 1e150])
def test_stress_ignores_the_size_of_the_map(model, size):
    delta, points, _ = rough_case(20, 0, False)
    expected = scorer.stress(delta, points, model)
    assert mds.assess(delta, points * size, model).stress == pytest.approx(expected)


@pytest.mark.parametrize(
    ("stress", "word"),
    [
        (0, "perfect"),
        (0.025, "excellent"),
        (0.03, "good"),
        (0.1, "fair"),
        (0.2, "poor"),
        (0.21, "worse than poor"),
    ],
)
def test_kruskals_words(stress, word):
    assert quality(stress) == quality(2 * stress, formula=2) == word
