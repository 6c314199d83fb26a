import gc

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.diagnostics.stability import Stability
from mdswidget.geometry.pairs import WeightedPairs


@pytest.mark.parametrize("method", ["metric", "nonmetric", "interval", "sammon", "classical"])
@pytest.mark.parametrize("city", ["Prague", "Dublin"])
def test_a_corrupted_point_has_the_widest_spread(method, city):
    cities = mds.datasets.european_cities()
    cities.loc[city] = cities[city] = cities[city] * np.random.default_rng(0).uniform(0.6, 1.4, 25)
    assert mds.fit(cities, method, n_init=4).stability(30).spread.idxmax() == city


def test_spread_is_the_standard_error_under_independent_noise():
    random = np.random.default_rng(0)
    truth = random.random((40, 2))

    def measured():
        return mds.fit(np.abs(pdist(truth) + random.normal(0, 0.02, 780)), n_init=1)

    errors = [measured().align(truth).coordinates - truth for _ in range(20)]
    expected = np.sqrt(2 * np.mean(np.square(errors)))
    assert np.sqrt(np.mean(measured().stability().spread ** 2)) == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("options", [{}, {"method": "pca"}, {"method": "pca", "landmarks": 9}])
def test_an_exact_map_has_no_spread(options):
    solution = mds.fit(np.random.default_rng(0).random((20, 2)), **options)
    assert solution.stability(5).spread.max() < 1e-4


@pytest.mark.parametrize("method", ["isomap", "conformal_isomap", "tsne"])
def test_neighbour_methods_wobble_less_than_the_size_of_their_map(method):
    solution = mds.fit(mds.datasets.european_cities(), method)
    assert 0 < solution.stability(6).spread.median() < solution.coordinates.std()


def test_processes_give_the_same_result():
    data = np.random.default_rng(0).random((25, 4))
    solution = mds.fit(data, scale="standard", metric=lambda a, b: np.abs(a - b).sum(), n_init=1)
    assert_frame_equal(solution.stability(4, n_jobs=2), solution.stability(4), check_exact=True)


def test_ellipses_arrive_one_replicate_at_a_time_despite_missing_pairs():
    square = squareform(pdist(np.random.default_rng(0).random((12, 4))))
    square[0, 3:] = square[3:, 0] = np.nan
    solution = mds.fit(square)
    study, counts = Stability(solution.problem, solution.coordinates, 4), set()
    for _ in study.work():
        counts.add(study.count)
        assert np.isfinite(study.covariances).all()
    assert counts == {0, 1, 2, 3, 4}
    assert study.spread**2 == pytest.approx(np.trace(study.covariances, axis1=1, axis2=2))


@pytest.mark.parametrize("method", ["metric", "nonmetric", "isomap"])
def test_each_refit_frees_its_pairs_at_once(method):
    solution = mds.fit(np.random.default_rng(0).random((250, 4)), method, n_init=1)
    solution.stability(2)
    gc.collect()
    gc.disable()
    try:
        solution.stability(3)
        left = [x for x in gc.get_objects() if type(x) is WeightedPairs and x.n == 200]
    finally:
        gc.enable()
    assert not left


def test_too_few_objects_are_refused():
    with pytest.raises(mds.InputError, match="at least 5 objects"):
        mds.fit([3, 4, 5]).stability()
