import csv
import io
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

import mdswidget as mds
from mdswidget.export.downloads import contents_of
from mdswidget.widget import notebook_output


def test_labels_in_the_table_of_coordinates_never_become_formulas():
    labels = ["=1+1", "+x", "-y", "@z", " =A1", 'Zürich, "CH"', -7]
    w = mds.explore(np.random.default_rng(0).random((7, 3)), labels=labels)
    content = contents_of("coordinates.csv", w)
    assert content.startswith(b'\xef\xbb\xbf"label",')
    _, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert [row[0] for row in rows] == [*(f"'{text}" for text in labels[:5]), labels[5], "-7"]
    assert np.array_equal(np.array([row[1:] for row in rows], float), w.solution.coordinates)


def test_the_table_of_coordinates_has_the_variables_and_marks_what_is_left_out():
    about = pd.DataFrame({"=kind": ["=1+1", "b", None] * 2, "dim1": [-1.5, np.nan, 2, 3, 4, 5]})
    w = mds.explore(np.random.default_rng(0).random((6, 3)), variables=about)
    w.leave_out(4)
    table = pd.read_csv(io.BytesIO(contents_of("coordinates.csv", w)))
    assert list(table) == ["label", "dim1", "dim2", "left_out", "'=kind", "dim1 (variable)"]
    assert table["left_out"].tolist() == [row == 4 for row in range(6)]
    assert table["'=kind"].fillna("").tolist() == ["'=1+1", "b", ""] * 2
    assert table["dim1 (variable)"].equals(about["dim1"])


def test_the_figure_shows_the_plane_and_colours_on_screen():
    w = mds.explore(mds.datasets.iris(), "pca", n_components=3)
    assert w.plot().axes[0].get_legend() or w.plot().legends
    w.turn(30)
    w.color = None
    (ax,) = w.plot().axes
    drawn = np.array(max((marks.get_offsets() for marks in ax.collections), key=len))
    assert drawn == pytest.approx(w.state.coordinates @ w.state.view[:, :2])
    assert (ax.get_xlabel(), ax.get_legend(), ax.figure.legends) == ("Across", None, [])


def test_the_mime_bundle_has_a_current_picture_but_never_waits_for_a_large_fit():
    w = mds.explore(mds.datasets.european_cities())
    before = w._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in before
    assert b64decode(before["image/png"]).startswith(b"\x89PNG")
    w.move("Rome", (0, 0))
    assert w._repr_mimebundle_()["image/png"] != before["image/png"]
    large = mds.explore(mds.datasets.swiss_roll(2000))
    assert "image/png" not in large._repr_mimebundle_()
    assert not large.live.has_map


@pytest.mark.parametrize(
    ("environment", "is_page"),
    [
        ({"MDSWIDGET_DISPLAY": "page"}, True),
        ({"QUARTO_FIG_WIDTH": "7"}, True),
        ({"QUARTO_FIG_WIDTH": "7", "MDSWIDGET_DISPLAY": "widget"}, False),
    ],
)
def test_a_host_with_no_kernel_gets_the_page(environment, is_page, monkeypatch):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(notebook_output, "_PAGE_SECONDS", 0)
    bundle = mds.explore(mds.datasets.european_cities())._repr_mimebundle_()
    assert ("<iframe" in bundle.get("text/html", "")) == is_page
    assert ("application/vnd.jupyter.widget-view+json" in bundle) != is_page
    assert "image/png" in bundle
