import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import mdswidget as mds

ROWS = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 12)), columns=list("abcdefghijkl"))


@pytest.mark.parametrize("method", ["metric", "pca"])
def test_twelve_points_placed_by_two_features_teach_those_in_one_step(model, method):
    w = model(ROWS, method=method, n_init=1)
    places = ROWS[["c", "h"]].to_numpy()
    for row in range(12):
        w.move(row, places[row])
    before, weights = w.state, w.learn_weights()
    assert weights.mean() == pytest.approx(1)
    assert weights[["c", "h"]].sum() > 0.8 * weights.sum()
    assert (w.pinned, w.feature_weights.tolist()) == ([], weights.tolist())
    assert w.stress == pytest.approx(
        mds.fit(ROWS, method, n_init=1, feature_weights=weights).stress
    )
    for found, wanted in zip(w.solution.coordinates.T, places.T, strict=True):
        assert np.corrcoef(found, wanted)[0, 1] > 0.95
    assert "weight" in " ".join(w.solution.headline.conditions)
    w.undo()
    assert (w.feature_weights, w.pinned) == (None, list(range(12)))
    assert w.state.coordinates is before.coordinates


def test_a_dragged_bar_is_followed_from_the_map_at_hand_and_undone_at_once(model):
    w = model(ROWS, n_init=1)
    before = w.stress
    for weight in (2, 4, 9):
        w.live.change("bar", feature_weights={"a": weight})
        assert w.live.has_map
    assert w.solution.dissimilarities == pytest.approx(pdist(ROWS.assign(a=3 * ROWS.a)))
    w.undo()
    assert (w.feature_weights, w.stress) == (None, before)


def test_what_cannot_be_weighted_says_why_and_changes_nothing(model):
    with pytest.raises(mds.InputError, match="pinned points"):
        model(ROWS, method="pca").learn_weights()
    for w, cause in [(model(), "features"), (model(ROWS, metric="cosine"), "Euclidean")]:
        w.pinned = w.solution.labels[:4]
        before = w.state
        with pytest.raises(mds.InputError, match=cause):
            w.learn_weights()
        with pytest.raises(mds.InputError, match=cause):
            w.feature_weights = {"a": 2}
        assert w.state is before
