import subprocess
import sys
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import mdswidget as mds


@pytest.fixture(scope="module")
def cities():
    return mds.fit(mds.datasets.european_cities()).align(mds.datasets.european_city_locations())


def saved(figure, kind):
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, dpi=72)
    return buffer.getvalue()


@pytest.mark.parametrize("size", [(6.5, 5), (3.5, 3)])
def test_the_map_is_undistorted_and_its_labels_do_not_collide(cities, size):
    figure = Figure(size)
    other, ax = figure.subplots(1, 2, width_ratios=[1, 9])
    assert cities.plot(ax=ax) is figure
    figure.draw_without_rendering()
    assert not other.has_data()
    assert ax.get_aspect() == 1
    assert ax.collections[1].get_offsets().data == pytest.approx(cities.coordinates)
    boxes = [text.get_window_extent() for text in ax.texts if text.get_visible()]
    assert len(boxes) >= (25 if size[0] > 6 else 15)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_text_is_shown_as_typed_in_every_format():
    names = ["$x_1$", "$\\nonsense{$", "_hidden", "<b>x</b>"]
    figure = mds.fit(np.eye(4, 3) * [1, 2, 3], labels=names, color=names).plot()
    assert saved(figure, "pdf").startswith(b"%PDF")
    assert saved(figure, "png").startswith(b"\x89PNG")
    svg = saved(figure, "svg").decode()
    for shown in [*names[:3], "&lt;b&gt;x&lt;/b&gt;"]:
        assert svg.count(f">{shown}</text>") == 2


def test_overlays_draw_what_the_tables_say(cities):
    ax = cities.plot(tree=True, labels=False).axes[0]
    tree, places = cities.spanning_tree(), cities.to_frame()
    expected = np.stack([places.loc[tree["first"]], places.loc[tree["second"]]], axis=1)
    assert np.array(ax.collections[-1].get_segments()) == pytest.approx(expected)
    assert not ax.texts


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("pca", {"hulls": True, "ellipses": True, "loadings": True, "species": True}),
        ("isomap", {"graph": True, "path": (0, 99), "clusters": 3, "similar": 9}),
        ("classical", {"vectors": True, "stability": 3, "size": "stress"}),
    ],
)
def test_overlays_add_to_the_plain_map_in_any_dimension(method, options, k):
    solution = mds.fit(mds.datasets.iris(), method, n_components=k)
    figure = solution.plot(**options)
    figure.draw_without_rendering()
    (ax,), (plain,) = figure.axes, solution.plot().axes
    assert len(ax.get_children()) >= len(plain.get_children()) + len(options)
    assert [text.get_text() for text in ax.get_legend().texts] == list(solution.groups().index)


def test_shepard_shows_every_pair_as_dots_or_density(cities):
    dots = cities.plot("shepard").axes[0].collections[0].get_offsets().data
    assert dots == pytest.approx(np.c_[cities.dissimilarities, pdist(cities.coordinates)])
    many = mds.fit(np.random.default_rng(0).random((400, 4)), "pca")
    assert many.plot("shepard").axes[0].images[0].get_array().sum() == 400 * 399 // 2


def test_scree_and_spectrum_show_their_tables():
    data = mds.datasets.european_cities()
    solution, table = mds.fit(data, "classical"), mds.scree(data, "classical")
    lines = {line.get_label(): line for line in solution.plot("scree", formula=2).axes[0].lines}
    assert list(lines["Data"].get_ydata()) == pytest.approx(list(table.stress2))
    assert list(lines["Chance"].get_ydata()) == pytest.approx(list(table.chance2))
    assert list(lines["Elbow"].get_xdata()) == [2]
    bars = solution.plot("spectrum").axes[0].patches
    assert [bar.get_height() for bar in bars] == pytest.approx(solution.spectrum)


def test_matplotlib_is_imported_late_and_left_as_it_was():
    script = """
import io, sys
import mdswidget as mds
solution = mds.fit([3, 4, 5], "classical")
assert "matplotlib" not in sys.modules
import matplotlib
before = dict(dict.items(matplotlib.rcParams))
solution.plot().savefig(io.BytesIO(), format="svg")
assert "matplotlib.pyplot" not in sys.modules
assert dict(dict.items(matplotlib.rcParams)) == before
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "sheperd"}, "Did you mean 'shepard'"),
        ({"colour": "x"}, "Did you mean 'color'"),
        ({"labels": ["Pariss"]}, "Paris"),
        ({"dimensions": (1, 3)}, "from 1 to 2"),
        ({"ax": [1, 2]}, "Axes"),
    ],
)
def test_bad_input(cities, options, cause):
    with pytest.raises(mds.InputError, match=cause):
        cities.plot(**options)
