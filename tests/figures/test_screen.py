"""A figure of an explorer shows what its screen shows."""

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.patches import FancyArrowPatch

import mdswidget as mds
from mdswidget.layers.overlays import LAYERS
from tests.layers.cases import EXERCISES, METHODS, prepared


def vertices(ax, gid):
    found = []
    for artist in ax.findobj(lambda artist: artist.get_gid() == gid):
        if isinstance(artist, FancyArrowPatch):
            found += artist._posA_posB
        elif isinstance(artist, PathCollection):
            found += artist.get_offsets().tolist()
        else:
            found += [xy for path in artist.get_paths() for xy in path.vertices]
    return np.unique(found, axis=0)


def points(ax):
    return [
        each for each in ax.collections if isinstance(each, PathCollection) and not each.get_gid()
    ]


def test_every_overlay_is_in_the_figure_with_its_marks_texts_and_key():
    tried = []
    for method in METHODS:
        w, names = prepared(method)
        (plain,) = points(w.plot().axes[0])
        for name in names:
            w.overlays = [name]
            ax, drawing = w.plot().axes[0], w.overlay_set.finished()[name]
            for place, mark in enumerate(drawing.marks):
                if len(mark) and mark.kind != "text":
                    expected = np.unique(mark.vertices(w.solution.coordinates), axis=0)
                    np.testing.assert_allclose(vertices(ax, f"{name}.{place}"), expected)
                assert set(map(str, mark.texts or ())) <= {text.get_text() for text in ax.texts}
            written = {" ".join(t.get_text().split()) for t in ax.findobj(type(ax.title))}
            assert {text for text, _ in drawing.key} <= written, name
            (own,) = points(ax)
            assert (drawing.sizes is None) == np.array_equal(own.get_sizes(), plain.get_sizes())
            assert (drawing.cloud is None) == (not ax.child_axes)
            same = {*map(tuple, own.get_facecolors())} == {*map(tuple, plain.get_facecolors())}
            assert same == (drawing.colors is None)
            parts = drawing.colors, drawing.sizes, drawing.cloud
            assert any(drawing.marks) or any(x is not None for x in parts) or name in EXERCISES, (
                name
            )
        tried += names
        w.close()
    assert sorted(tried) == sorted(LAYERS)


def test_labels_arrows_left_out_points_and_the_view_are_those_on_screen():
    wine = mds.datasets.wine()[:75]
    w = mds.explore(
        wine, "pca", n_components=3, scale="standard", labels=[f"w{i}" for i in range(75)]
    )
    w.overlays = ["vectors"]
    w.leave_out("w4")
    w.solve()
    w.live.turn(np.array([[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]]))
    ax = w.plot().axes[0]
    assert (len(ax.patches), len(ax.texts)) == (6, 75 + 6)
    filled, hollow = points(ax)
    seen = w.solution.coordinates @ w.state.view[:, :2]
    np.testing.assert_allclose(filled.get_offsets(), np.delete(seen, 4, axis=0))
    np.testing.assert_allclose(hollow.get_offsets(), seen[[4]])
    assert not len(hollow.get_facecolors())
    assert (ax.get_xlabel(), "without w4" in ax.get_title("right")) == ("Across", True)
    other = w.plot(vectors=False, labels=False, dimensions=(1, 3)).axes[0]
    assert (len(other.patches), len(other.texts)) == (0, 0)
    w.close()


def test_an_option_keeps_the_settings_on_screen_and_follows_another_colour():
    env = mds.datasets.dune_variables()
    w = mds.explore(mds.datasets.dune_meadows(), "pca", variables=env, color="Management")
    w.overlays = {"clusters": {"count": 5}, "hulls": {}}
    assert "Clusters, Ward's linkage" in [
        t.get_text() for t in w.plot(clusters=2).findobj(type(w.plot().axes[0].title))
    ]
    for color, count in ((None, 4), ("Use", 3)):
        ids = [each.get_gid() or "" for each in w.plot(color=color).axes[0].collections]
        assert sum(gid.startswith("hulls") for gid in ids) == count
    assert w.plot("shepard").axes[0].get_xlabel() == "Dissimilarity"
    with pytest.raises(mds.InputError, match="no neighbourhood graph"):
        w.plot(graph=True)
    w.close()
