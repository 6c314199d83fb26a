import gc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import mdswidget as mds
from benchmarks import samples
from mdswidget.fitting.curve import Steps
from mdswidget.geometry.pairs import WeightedPairs
from mdswidget.geometry.ranking import Ranking


def test_the_fourth_corner_of_a_rectangle():
    model = mds.MDS().fit([[0, 0], [3, 0], [0, 4]])
    np.testing.assert_allclose(cdist(model.transform([[3, 4]]), model.embedding_), [[5, 4, 3]])


@pytest.mark.parametrize("method", ["metric", "interval", "sammon", "classical"])
@pytest.mark.parametrize("n", [4, 12, 300])
def test_new_points_in_the_plane_keep_their_distances_on_either_side_of_a_narrow_map(method, n):
    random = np.random.default_rng(n)
    old, new = random.standard_normal((n, 2)) * [1, 0.05], 3 * random.standard_normal((40, 2))
    model = mds.MDS(method=method).fit(old)
    reached = cdist(model.transform(new), model.embedding_)
    np.testing.assert_allclose(reached, cdist(new, old), atol=2e-3)


@pytest.mark.parametrize("method", ["metric", "nonmetric", "isomap"])
def test_the_pairs_are_freed_without_the_garbage_collector(method):
    def use():
        mds.MDS(method=method, n_init=1).fit(features).transform(features + 1)

    def alive():
        return sum(type(thing) in (WeightedPairs, Ranking) for thing in gc.get_objects())

    features = samples.clusters(60)
    use()
    gc.collect()
    gc.disable()
    try:
        before = alive()
        use()
        assert alive() == before
    finally:
        gc.enable()


def test_steps_predict_as_numpy_interpolates():
    random = np.random.default_rng(0)
    # Skewed, and with risers.
    ends = np.sort(random.lognormal(size=600).round(1) + 0.1)
    steps = Steps(ends[::2], ends[1::2], np.sort(random.random(300)))
    given = np.append(random.lognormal(0, 1.5, 5000), [0, np.nan, ends[-1]])
    middles = np.append(0, (steps.firsts + steps.lasts) / 2)
    expected = np.interp(given, middles, [0, *steps.levels]) * np.maximum(given / ends[-1], 1)
    np.testing.assert_allclose(steps.predict(given), expected, rtol=1e-9)
