import csv
import gzip
import io
import json
import re
from base64 import b64decode

import numpy as np
import pytest

import mdswidget as mds
from mdswidget.export import page
from mdswidget.export.downloads import contents_of


def stored(text):
    contents = json.loads(gzip.decompress(b64decode(re.search('"contents">(.*?)<', text)[1])))
    for entry in contents["maps"]:
        entry |= (parts := entry["parts"])["content"]
        buffer = contents["buffers"][parts["buffers"][entry["map"]["coordinates"]["$array"][1]]]
        flat = np.frombuffer(b64decode(buffer), np.float32)
        entry["coordinates"] = flat.reshape(-1, entry["n_components"])
    return contents


def test_the_page_of_the_cities_is_small_true_and_aligned_and_leaves_the_widget_alone():
    cities = mds.datasets.european_cities()
    w = mds.explore(cities)
    w.turn(70)
    w.move("Rome", w.solution.to_frame().loc["Rome"] + 200)
    state, heard = w.state, []
    w.observe(heard.append, ["method", "n_components", "n_neighbors", "pinned"])
    text = w.to_html(seconds=600)
    assert (w.state, heard) == (state, [])
    assert len(text.encode()) < 500_000
    first, *others = stored(text)["maps"]
    assert first["coordinates"] == pytest.approx(state.coordinates, abs=1e-3)
    assert len(others) > 100
    for entry in others[::9]:
        settings = {name: entry[name] for name in ("method", "n_components", "n_neighbors")}
        stress = mds.fit(cities, **settings).stress
        shown = float(re.search(r"([\d.]+)%", entry["readout"]["stress"])[1])
        assert shown == pytest.approx(100 * stress, abs=0.051)
    for entry in others:
        if entry["n_components"] > 1 and entry["method"] in ("metric", "classical", "nonmetric"):
            plane = entry["coordinates"][:, :2]
            assert np.corrcoef(plane.ravel(), state.coordinates.ravel())[0, 1] > 0.95
    w.undo()
    assert w.pinned == []


def test_a_large_page_stops_at_its_limits_and_says_so(monkeypatch):
    w = mds.explore(mds.datasets.swiss_roll(300), "isomap")
    alone = stored(w.to_html(seconds=0))
    assert len(alone["maps"]) == 1
    assert "ran out" in alone["notice"]
    assert "3,000 can be picked" in alone["maps"][0]["shepard"]["caption"]
    monkeypatch.setattr(page, "_MOST_BYTES", 300e3)
    text = w.to_html(seconds=600)
    assert len(text) - len(w.to_html(seconds=0)) < 400e3
    assert {1, 2, 3, 4} <= {entry["n_components"] for entry in stored(text)["maps"]}


def test_labels_in_the_table_of_coordinates_never_become_formulas():
    labels = ["=1+1", "+x", "-y", "@z", " =A1", 'Zürich, "CH"', -7]
    w = mds.explore(np.random.default_rng(0).random((7, 3)), labels=labels)
    content = contents_of("coordinates.csv", w)
    assert content.startswith(b'\xef\xbb\xbf"label",')
    _, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert [row[0] for row in rows] == [*(f"'{text}" for text in labels[:5]), labels[5], "-7"]
    assert np.array_equal(np.array([row[1:] for row in rows], float), w.solution.coordinates)


def test_the_figure_shows_the_plane_and_colours_on_screen():
    w = mds.explore(mds.datasets.iris(), "pca", n_components=3)
    assert w.plot().axes[0].get_legend() or w.plot().legends
    w.turn(30)
    w.color = None
    (ax,) = w.plot().axes
    drawn = np.array(max((marks.get_offsets() for marks in ax.collections), key=len))
    assert drawn == pytest.approx(w.state.coordinates @ w.state.view[:, :2])
    assert (ax.get_xlabel(), ax.get_legend(), ax.figure.legends) == ("Across", None, [])


@pytest.mark.parametrize(
    "overlay",
    ["tree", "hulls", "ellipses", "loadings", "similar", "clusters", "vectors", "species"],
)
def test_the_figure_has_the_overlay_that_is_on(overlay):
    def marks(w):
        return len(w.plot().axes[0].get_children())

    w = mds.explore(mds.datasets.iris().iloc[::5], "pca")
    plain = marks(w)
    w.overlays = [overlay]
    assert marks(w) > plain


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
