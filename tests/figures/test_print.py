"""Figures for a paper."""

from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import cycler, font_manager, rc_context
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from sklearn.decomposition import PCA

import mdswidget as mds

MEADOWS, SITES = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
MILLIMETRE = 1 / 25.4


@pytest.fixture(scope="module")
def dune():
    return mds.fit(MEADOWS, "nmds", metric="braycurtis", variables=SITES)


def legends(figure):
    return {
        " ".join(legend.get_title().get_text().split()): [
            " ".join(text.get_text().split()) for text in legend.texts
        ]
        for legend in figure.findobj(Legend)
    }


def test_axes_have_shares_of_variance_or_the_corner_has_the_stress(dune):
    solution, shares = (
        mds.fit(MEADOWS, "pca", n_components=3),
        PCA().fit(MEADOWS).explained_variance_ratio_,
    )
    ax = solution.plot(dimensions=(3, 1)).axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == (
        f"PC3 ({shares[2]:.1%})",
        f"PC1 ({shares[0]:.1%})",
    )
    assert ax.get_title("right") == ""
    for other in (dune, solution.rotate(30)):
        ax = other.plot().axes[0]
        assert (ax.get_xlabel(), ax.get_title("right")) == (
            "Dimension 1",
            f"Stress {other.stress:.1%}",
        )


def test_each_grouping_has_its_own_legend(dune):
    options = {"hulls": "Manure", "ellipses": True, "ellipse_kind": "mean"}
    found = legends(dune.plot(color="Management", shape="Use", size="A1", **options))
    assert found == {
        "Management": ["BF", "HF", "NM", "SF"],
        "Use": ["Hayfield", "Haypastu", "Pasture"],
        "A1": ["4", "6", "8", "10"],
        "Convex hulls: Manure": ["0", "1", "2", "3", "4"],
        "": ["95% ellipses of the mean"],
    }
    assert not legends(dune.plot(color="Management", legend=False, **options))


def test_each_point_has_the_colour_shape_and_size_of_its_own_site(dune):
    palette = {"BF": "#110000", "HF": "#220000", "NM": "#330000", "SF": "#440000"}
    ax = dune.plot(color="Management", shape="Use", size="A1", palette=palette).axes[0]
    uses = []
    for dots in ax.findobj(PathCollection):
        rows = [
            np.flatnonzero((dune.coordinates == xy).all(axis=1))[0] for xy in dots.get_offsets()
        ]
        sites = SITES.iloc[rows]
        assert list(map(to_hex, dots.get_facecolors())) == [palette[m] for m in sites.Management]
        assert np.corrcoef(dots.get_sizes(), sites.A1)[0, 1] == pytest.approx(1)
        uses += [*set(sites.Use)]
    assert sorted(uses) == sorted(set(SITES.Use))


@pytest.mark.parametrize("height", [70, 100])
@pytest.mark.parametrize("how", ["rcParams", "resized", "own axes", "tight layout"])
def test_at_85_mm_all_text_is_on_the_page_legible_and_clear_of_other_text(dune, how, height):
    size = 85 * MILLIMETRE, height * MILLIMETRE
    own = None if how in ("rcParams", "resized") else Figure(size).add_subplot()
    with rc_context({"figure.figsize": size} if how == "rcParams" else {}):
        figure = dune.plot(ax=own, color="Management", shape="Use", ellipses=True, vectors="A1")
    figure.set_size_inches(size)
    if how == "tight layout":
        figure.tight_layout()
    figure.draw_without_rendering()
    (ax,) = figure.axes
    ticks = [
        tick
        for axis, (low, high) in ((ax.xaxis, ax.get_xlim()), (ax.yaxis, ax.get_ylim()))
        for at, tick in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        if low <= at <= high
    ]
    texts = [*ticks, *ax.texts, ax.xaxis.label, ax.yaxis.label]
    texts += [text for legend in figure.findobj(Legend) for text in legend.findobj(Text)]
    texts = [text for text in texts if text.get_visible() and text.get_text()]
    boxes = [text.get_window_extent() for text in texts]
    assert len(texts) > 35
    assert min(text.get_fontsize() for text in texts) >= 6.5
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert min(ax.bbox.size) > 25 * MILLIMETRE * figure.dpi


def test_the_users_settings_come_first(dune):
    settings = {"font.size": 14, "font.family": "serif", "figure.figsize": (7, 6)}
    settings |= {"axes.spines.left": False, "text.color": "white", "axes.facecolor": "black"}
    with rc_context(
        settings | {"axes.prop_cycle": cycler(color=["#ff0000", "#00ff00", "#0000ff"])}
    ):
        figure = dune.plot(color="Use")
    (ax,) = figure.axes
    assert (list(figure.get_size_inches()), ax.spines["left"].get_visible()) == ([7, 6], False)
    assert {(*text.get_fontfamily(), text.get_color()) for text in ax.texts} == {("serif", "white")}
    assert ax.texts[0].get_fontsize() > 11
    faces = ax.findobj(PathCollection)[0].get_facecolors()
    assert set(map(to_hex, faces)) == {"#ff0000", "#00ff00", "#0000ff"}


def test_a_legend_in_the_users_axes_can_be_moved_and_removed(dune):
    ax = Figure().add_subplot()
    dune.plot(ax=ax, color="Management", shape="Use").draw_without_rendering()
    ax.get_legend().set_bbox_to_anchor((0, 1))
    assert ax.get_legend().get_window_extent().x1 < ax.bbox.x1
    ax.get_legend().remove()
    assert list(legends(ax.figure)) == ["Use"]


def test_control_characters_give_valid_svg():
    names = ["bell\x07", "nul\x00", "esc\x1b", "end\uffff"]
    solution, buffer = mds.fit(np.eye(4, 3) * [1, 2, 3], labels=names), BytesIO()
    solution.plot(color=names).savefig(buffer, format="svg")
    written = "".join(ElementTree.fromstring(buffer.getvalue()).itertext())
    assert [written.count(ascii(name)[1:-1]) for name in names] == [2] * 4


@pytest.mark.filterwarnings("error")
def test_letters_come_from_another_font_or_there_is_a_message(monkeypatch):
    # Of matplotlib's own fonts, STIX has this arrow and DejaVu Sans has not.
    own = [font for font in font_manager.fontManager.ttflist if "mpl-data" in str(font.fname)]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    figure = mds.fit(
        [3, 4, 5], labels=["a", "b", "\N{RIGHTWARDS TWO-HEADED ARROW FROM BAR}"]
    ).plot()
    for kind in ("png", "pdf"):
        figure.savefig(BytesIO(), format=kind, dpi=30)
    assert len(figure.axes[0].texts[2].get_fontfamily()) == 2
    with pytest.warns(UserWarning, match="No font that matplotlib knows has 京 and 東"):
        mds.fit([3, 4, 5], labels=["a", "b", "東京"]).plot()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shape": "Usee"}, "Use"),
        ({"ellipses": True, "ellipse_kind": "means"}, "Did you mean 'mean'"),
        ({"vectors": ["A1", "Use"]}, "no direction"),
        ({"path_by": "Use", "order_by": "day"}, "day"),
        ({"clusters": 21}, "20"),
        ({"clusters": 2, "linkage": "wards"}, "Did you mean 'ward'"),
        ({"hulls": "A1"}, "measurements, not groups"),
        ({"loadings": True}, "PCA"),
    ],
)
def test_bad_input(dune, options, cause):
    with pytest.raises(mds.InputError, match=cause):
        dune.plot(**options)


def test_an_arrows_label_hides_no_point_of_a_small_map(dune):
    with rc_context({"figure.figsize": (85 * MILLIMETRE, 90 * MILLIMETRE)}):
        figure = dune.plot(color="Management", shape="Use", ellipses=True, vectors="A1")
    figure.draw_without_rendering()
    (ax,) = figure.axes
    (box,) = (text.get_window_extent() for text in ax.texts if text.get_text() == "A1")
    assert not box.count_contains(ax.transData.transform(dune.coordinates))
