"""What an exported page holds, and what it leaves out."""

import gzip
import json
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

import mdswidget as mds
from mdswidget.display.codec import unpack
from mdswidget.export import page, variants
from mdswidget.fitting import METHODS
from mdswidget.layers.overlays import LAYERS

NAMES = {method.title: name for name, method in METHODS.items()}


def raw(text):
    return gzip.decompress(b64decode(re.search('"contents">(.*?)<', text)[1]))


def stored(text):
    content = raw(text)
    start = 4 + int.from_bytes(content[:4], "little")
    header = json.loads(content[4:start])
    edges = start + np.cumsum([0, *header["sizes"]])
    return unpack(header["content"], [content[edges[i] : edges[i + 1]] for i in header["buffers"]])


def coordinates(entry):
    return entry["parts"]["map"]["coordinates"].reshape(-1, entry["dimensions"])


def test_the_page_of_the_cities_is_small_true_and_aligned_and_leaves_the_widget_alone():
    cities = mds.datasets.european_cities()
    w = mds.explore(cities)
    w.turn(70)
    home = w.solution.coordinates
    w.move("Rome", w.solution.to_frame().loc["Rome"] + 200)
    moved, heard = w.solution.coordinates, []
    w.observe(heard.append, ["method", "n_components", "n_neighbors", "pinned"])
    text = w.to_html(seconds=600)
    assert (w.solution.coordinates is moved, heard) == (True, [])
    assert len(text.encode()) < 600_000
    first, fitted, *others = stored(text)["maps"]
    assert coordinates(first) == pytest.approx(moved, abs=1e-3)
    assert coordinates(fitted) == pytest.approx(home, abs=1e-3)
    assert len(others) > 100
    for entry in others[::9]:
        settings = {"n_components": entry["dimensions"], "n_neighbors": entry["neighbours"]}
        if entry["name"] != "t-SNE":
            stress = mds.fit(cities, NAMES[entry["name"]], **settings).stress
            assert entry["live"]["stress"] == pytest.approx(stress, abs=5e-4)
    for entry in others:
        if entry["dimensions"] > 1 and NAMES[entry["name"]] in ("metric", "classical", "nonmetric"):
            assert np.corrcoef(coordinates(entry)[:, :2].ravel(), moved.ravel())[0, 1] > 0.95
    w.undo()
    assert w.pinned == []


@pytest.mark.parametrize("method", ["nonmetric", "sammon"])
def test_a_thousand_objects_take_one_array_of_pairs(method):
    points = np.random.default_rng(0).normal(size=(1000, 3))
    text = mds.explore(points, method, n_init=1).to_html(seconds=0)
    assert len(text) < 2.5e6
    assert stored(text)["maps"][0]["live"]["descends"]


def test_a_page_stops_at_its_limits_and_says_so(monkeypatch):
    images = np.random.default_rng(0).integers(256, size=(300, 64, 64, 3), dtype=np.uint8)
    w = mds.explore(mds.datasets.swiss_roll(300), "isomap", images=images)
    monkeypatch.setattr(page, "_USUAL_SIZE", 0)
    monkeypatch.setattr(page, "_LEAST_ROOM", 500e3)
    text = w.to_html(seconds=600)
    contents = stored(text)
    assert len(text) < 1e6
    assert len(contents["maps"]) > 3
    assert "ran out" in contents["notice"]
    assert np.diff(contents["points"]["starts"]).min() > 16 * 16 * 3
    monkeypatch.setattr(page, "_LEAST_ROOM", 50e3)
    contents = stored(w.to_html(seconds=0))
    assert "no room for the pictures" in contents["notice"]
    assert (contents["scene"]["pictures"], len(contents["maps"])) == (None, 1)


def test_a_map_of_more_than_two_thousand_holds_no_pairs_and_says_why():
    contents = stored(mds.explore(mds.datasets.swiss_roll(2001), "pca").to_html(seconds=0))
    assert "Above 2,000 objects" in contents["scene"]["locked"]
    assert (contents["module"], contents["maps"][0]["live"]) == (None, None)


def test_a_page_holds_only_what_it_displays():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((12, 3)), [f"p{row}" for row in range(12)], [*"abc"])
    table["remark"] = [f"private remark on {label}" for label in table.index]
    about = pd.DataFrame(index=table.index)
    about["ward"], about["diagnosis"] = ["east", "west"] * 6, ["gout", "flu", "mumps"] * 4
    about["story"], about["income"] = [f"tale {row}" for row in range(12)], random.random(12)
    content = raw(mds.explore(table, variables=about, color="ward", hover=["story"]).to_html())
    assert b"west" in content
    assert b"tale 11" in content
    for hidden in (b"private remark", b"mumps"):
        assert hidden not in content
    for dtype in ("f4", "f8"):
        for value in (table["b"].iloc[5], about["income"].iloc[5]):
            assert np.array(value, dtype).tobytes() not in content


def test_every_overlay_that_is_on_goes_into_the_page_as_the_canvas_gets_it(monkeypatch):
    monkeypatch.setattr(variants, "_DIMENSIONS", (1, 3))
    monkeypatch.setattr(variants, "_NEIGHBOURS", ())
    monkeypatch.setattr(variants, "offered_methods", lambda dataset: ["metric"])
    w = mds.explore(mds.datasets.iris().iloc[::8], "isomap")
    w.selected = w.solution.labels[:1]
    for method in ("isomap", "nonmetric", "pca"):
        w.method = method
        w.overlays = [name for name in LAYERS if w.overlay_set.offer(name).unmet is None]
        contents = stored(w.to_html(seconds=600))
        assert set(contents["overlays"]) >= set(w.overlays)
        assert len(contents["maps"]) > 2
        layers = contents["maps"][0]["layers"]
        assert {*layers, "springs", "place_it_yourself"} >= set(w.overlays)
        for name, layer in layers.items():
            drawing = w.overlay_set.finished()[name]
            assert layer["caption"].startswith(drawing.caption)
            assert [len(mark["starts"]) - 1 for mark in layer["marks"]] == [
                *map(len, drawing.marks)
            ]


def test_a_page_never_replaces_data(tmp_path):
    mds.datasets.european_cities().to_csv(path := tmp_path / "cities.csv")
    w, before = mds.explore(path), path.read_bytes()
    with pytest.raises(mds.InputError, match="not a web page"):
        w.to_html(path, seconds=0)
    assert path.read_bytes() == before
    for _ in range(2):
        w.to_html(tmp_path / "map", seconds=0)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["cities.csv", "map"]
