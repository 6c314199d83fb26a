"""The Python that `to_python` writes is run, and must give the map on screen."""

import datetime

import numpy as np
import pandas as pd
import pytest

import mdswidget as mds

CITIES, WINE = mds.datasets.european_cities(), mds.datasets.wine().iloc[::5]
SHOWN = ("method", "metric", "scale", "pinned", "left_out", "selected", "paused", "overlays")


def rerun(w, **names):
    exec(script := w.to_python(), names)
    again, spread = names["w"], w.solution.coordinates.std()
    np.testing.assert_allclose(
        again.solution.coordinates, w.solution.coordinates, atol=1e-7 * spread
    )
    np.testing.assert_allclose(again.view, w.view, atol=1e-8)
    assert again.stress == pytest.approx(w.stress)
    for name in (*SHOWN, "color", "shape", "size", "palette", "hover"):
        assert getattr(again, name) == getattr(w, name), name
    assert again.overlay_set.settings == w.overlay_set.settings
    return script


def test_a_plain_map_is_one_call():
    script = rerun(mds.explore(CITIES, "nonmetric", n_neighbors=3), data=CITIES)
    assert script.splitlines()[-2:] == ["w = mds.explore(data, method='nonmetric')", "w"]


@pytest.mark.parametrize(
    "changes",
    [
        {"method": "isomap", "radius": 4.5, "n_components": 3},
        {"scale": ["log", "standard"], "metric": "manhattan"},
        {"scale": None, "n_components": 1},
        {"feature_weights": {"alcohol": 4, "hue": 0}, "method": "pca"},
    ],
)
def test_a_map_that_was_refitted_and_turned_is_given_by_its_options(changes):
    w = mds.explore(WINE, scale="standard", overlays={"clusters": {"count": 4}})
    w.rotate("flavanoids")
    w.change(**changes)
    w.flip()
    assert "coordinates" not in rerun(w, data=WINE)


def test_work_by_hand_is_kept():
    w = mds.explore(CITIES)
    w.move("Rome", (0, 0))
    w.leave_out("Oslo", pairs=[("Paris", "Athens")])
    w.selected = ["Lisbon", "Madrid"]
    w.name_selection("Iberia")
    w.color, w.palette, w.selected = "Iberia", ["red", "grey"], ["Rome"]
    assert "coordinates = [" in rerun(w, data=CITIES)


def test_a_perplexity_that_went_on_from_another_map_is_kept():
    w = mds.explore(WINE, "tsne", scale="standard")
    w.solve()
    w.perplexity = 5
    rerun(w, data=WINE)


def test_a_file_is_named_and_a_colour_that_was_no_feature_stays_none(tmp_path):
    WINE.to_csv(path := tmp_path / "it's wine.csv", index=False)
    w = mds.explore(path, scale="range", color="hue", method="classical")
    w.color = "alcohol"
    w.leave_out(w.solution.labels[3])
    assert "It takes" not in rerun(w)


def test_tables_are_expected_under_their_names_and_dates_are_found_by_their_text():
    days = [datetime.date(2020, 1, day + 1) for day in range(12)]
    rows = pd.DataFrame(np.random.default_rng(0).random((12, 3)), days)
    variables = pd.DataFrame({"site": list("abc") * 4, "depth": range(12)}, days)
    w = mds.explore(rows, variables=variables, shape="site", size="depth", hover="site")
    w.turn(30)
    w.pinned = [days[2]]
    assert "`data` and `variables`" in rerun(w, data=rows, variables=variables)


def test_a_solution_a_saved_map_and_an_outside_map_can_be_the_start(tmp_path):
    solution = mds.fit(CITIES, "sammon").rotate(20)
    rerun(w := mds.explore(solution), data=solution)
    w.move("Rome", (0, 0))
    w.leave_out("Oslo")
    w.save(tmp_path / "map.mds")
    rerun(loaded := mds.load(tmp_path / "map.mds"))
    loaded.reset()
    loaded.method = "classical"
    rerun(loaded)
    outside = mds.explore(CITIES, coordinates={"Atlas": mds.datasets.european_city_locations()})
    assert "name='Atlas'" in rerun(outside, data=CITIES)
