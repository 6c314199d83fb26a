from itertools import count

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial import procrustes
from sklearn.datasets import make_swiss_roll
from sklearn.neighbors import kneighbors_graph

import mdswidget as mds


def first_leap(data, angle):
    """The least k at which an edge joins two turns of the roll."""
    for k in count(2):
        i, j = kneighbors_graph(data, k).nonzero()
        if np.abs(angle[i] - angle[j]).max() > np.pi:
            return k


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("n", "noise"), [(500, 0), (800, 0.3), (1200, 0.1)])
def test_cutting_the_suspects_unrolls_the_roll(n, noise, seed):
    data, angle = make_swiss_roll(n, noise=noise, random_state=seed)
    sheet, k = np.column_stack([angle**2 / 2, data[:, 1]]), first_leap(data, angle)
    folded = mds.fit(data, "isomap", n_neighbors=k + 2)
    cut = mds.fit(data, "isomap", n_neighbors=k + 2, cut_edges=folded.shortcuts())
    assert procrustes(sheet, cut.coordinates)[2] < 0.02 < procrustes(sheet, folded.coordinates)[2]
    assert cut.shortcuts().empty
    assert len(mds.fit(data, "isomap", n_neighbors=k - 1).shortcuts()) <= 2


@pytest.mark.parametrize("surface", ["s_curve", "fishbowl"])
def test_clean_surfaces_have_no_suspects(surface):
    assert mds.fit(getattr(mds.datasets, surface)(800), "isomap").shortcuts().empty


def test_neighbors_marks_both_ends_of_the_good_range():
    data, angle = make_swiss_roll(700, random_state=0)
    table = mds.neighbors(data)
    pieces = {k: connected_components(kneighbors_graph(data, k), False)[0] for k in table.index}
    assert table.pieces.to_dict() == pieces
    assert table.attrs["least_connected"] == min(k for k in pieces if pieces[k] == 1)
    assert table.attrs["first_shortcut"] == first_leap(data, angle)
    best = table.attrs["best"]
    assert table.stress[best] == pytest.approx(mds.fit(data, "isomap", n_neighbors=best).stress)
    assert table.residual_variance[best] < 0.01 < table.residual_variance[30]


def test_short_cuts_too_many_to_stand_out_do_not_clear_the_smaller_k():
    data = mds.datasets.swiss_roll(300)[["x", "y", "z"]]
    table = mds.neighbors(data)
    angle = np.hypot(data.x, data.z).to_numpy()
    assert table.attrs["first_shortcut"] == first_leap(data, angle)


def test_a_roll_that_stays_folded_gets_no_all_clear():
    data = mds.datasets.swiss_roll(200)
    attrs = mds.neighbors(data).attrs
    assert (attrs["first_shortcut"], attrs["best"]) == (4, None)
    assert "too many to stand out" in mds.neighbors(data, n_neighbors=[12, 14]).attrs["verdict"]
    suspects = mds.fit(data, "isomap", n_neighbors=14).shortcuts()
    assert suspects.empty
    assert "too many to stand out" in suspects.attrs["notes"][0]


def test_path_is_scipys():
    data = np.random.default_rng(0).random((60, 2))
    lengths = shortest_path(kneighbors_graph(data, 5, mode="distance"), directed=False)
    path = mds.fit(data, "isomap", n_neighbors=5).path(3, 40)
    assert (path.index[0], path.index[-1]) == (3, 40)
    assert list(path.length) == pytest.approx(lengths[3, path.index])
    assert np.diff(path.length) == pytest.approx(np.hypot(*np.diff(data[path.index], axis=0).T))


def test_edges_are_cut_by_label():
    cities = mds.datasets.european_cities()
    assert len(mds.fit(cities, "isomap").path("Paris", "London")) == 2
    cut = mds.fit(cities, "isomap", cut_edges=[("Paris", "London")])
    assert len(cut.path("London", "Paris")) > 2
    for edges, cause in [([("Paris", "Londn")], "London"), (("Paris", "London"), "no pair")]:
        with pytest.raises(mds.InputError, match=cause):
            mds.fit(cities, "isomap", cut_edges=edges)
    with pytest.raises(mds.InputError, match="no neighbourhood graph"):
        mds.fit(cities, "classical").shortcuts()
