import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from mdswidget.api import prepare
from mdswidget.diagnostics.shepard import SAMPLE_SIZE, Region, Shepard

N = 600
RANDOM = np.random.default_rng(0)
GIVEN = pdist(RANDOM.random((N, 4)))
GIVEN[RANDOM.random(len(GIVEN)) < 0.1] = np.nan
MAP = RANDOM.random((N, 2))
OBSERVED = ~np.isnan(GIVEN)


@pytest.fixture(scope="module")
def shepard():
    return Shepard(prepare(GIVEN))


def assert_true_pairs(pairs):
    np.testing.assert_array_equal(
        pairs.x, squareform(GIVEN, checks=False)[pairs.first, pairs.second]
    )
    np.testing.assert_allclose(pairs.y, squareform(pdist(MAP))[pairs.first, pairs.second])
    assert not np.isnan(pairs.x).any()
    assert len(set(zip(pairs.first, pairs.second, strict=True))) == len(pairs.x)


def test_the_density_counts_every_observed_pair(shepard):
    counts, longest = shepard.density(MAP, Region((0, 2), (0, 1.5)), 32)
    d = pdist(MAP)[OBSERVED]
    expected = np.histogram2d(d, GIVEN[OBSERVED], 32, [(0, 1.5), (0, 2)])[0]
    np.testing.assert_array_equal(counts, expected)
    assert longest == pytest.approx(d.max())


def test_the_sample_is_of_true_pairs_spread_like_the_whole(shepard):
    sample = shepard.sample(MAP)
    assert_true_pairs(sample)
    assert len(sample.x) == pytest.approx(SAMPLE_SIZE, rel=0.02)
    assert sample.x.mean() == pytest.approx(np.nanmean(GIVEN), rel=0.01)


def test_a_region_gives_all_its_pairs_or_some_with_the_exact_count(shepard):
    region, d = Region((0.5, 0.9), (0.2, 0.4)), pdist(MAP)
    expected = np.count_nonzero((GIVEN >= 0.5) & (GIVEN <= 0.9) & (d >= 0.2) & (d <= 0.4))
    found, count = shepard.within(MAP, region)
    assert_true_pairs(found)
    assert count == len(found.x) == expected
    some, count = shepard.within(MAP, region, about=500)
    assert count == expected
    assert 400 < len(some.x) < 600


def test_a_point_has_a_pair_with_each_object_that_it_was_measured_against(shepard):
    pairs = shepard.of_point(77).measured(MAP)
    assert_true_pairs(pairs)
    assert ((pairs.first == 77) | (pairs.second == 77)).all()
    assert len(pairs.x) == squareform(OBSERVED)[77].sum()


def test_an_object_that_is_no_landmark_is_paired_with_the_landmarks():
    features = RANDOM.random((N, 3))
    problem = prepare(features, landmarks=40)
    point = np.setdiff1d(np.arange(N), problem.rows)[0]
    pairs = Shepard(problem).of_point(point)
    np.testing.assert_allclose(pairs.x, squareform(pdist(features))[point, problem.rows])


def test_a_group_has_each_of_its_pairs_once_and_each_pair_with_the_rest(shepard):
    group = np.arange(0, N, 10)
    among, others = shepard.of_points(group)
    observed = squareform(OBSERVED)[group]
    assert len(among.x) == observed[:, group].sum() / 2
    assert len(others.x) == np.delete(observed, group, axis=1).sum()
    for pairs in (among, others):
        assert_true_pairs(pairs.measured(MAP))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_distances_are_right_in_any_unit(shepard, scale):
    np.testing.assert_allclose(shepard.sample(MAP * scale).y, shepard.sample(MAP).y * scale)
