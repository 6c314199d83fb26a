"""Overlays and panels: when they are asked to draw and to work."""

import numpy as np
import pytest
from ipywidgets import Label

import mdswidget as mds
from mdswidget.widget.overlays import OVERLAYS, marks
from mdswidget.widget.overlays.overlay import Overlay
from mdswidget.widget.panels import PANELS, Panel


def test_nearest_joins_a_hovered_city_to_its_five_nearest(screen):
    cities, shown = mds.datasets.european_cities(), screen().rest()
    assert shown.layers == {}
    shown.w.overlays = ["nearest"]
    shown.ask({"type": "hover", "point": cities.index.get_loc("Paris")})
    (mark,) = shown.layers["nearest"]["marks"]
    assert set(cities.index[mark["points"]]) == set(cities["Paris"].nsmallest(6).index)
    shown.w.overlays = []
    assert shown.rest().layers == {}


def test_an_overlay_is_asked_only_when_what_it_watches_changes(screen, monkeypatch):
    asked = []

    class Brushed(Overlay):
        title, caption, watches = "Brushed", "The brushed pairs.", ("brush",)

        def marks(self, focus):
            asked.append(self.brushed_pairs())
            return []

    monkeypatch.setitem(OVERLAYS, "brushed", Brushed)
    shown = screen()
    shown.w.overlays = ["brushed"]
    shown.rest()
    asked.clear()
    shown.rest({"type": "hover", "point": 3}, {"type": "hold", "point": 3, "position": [0, 0]})
    assert asked == []
    shown.ask({"type": "brush", "region": {"x": [0, 500], "y": [0, 1e9]}})
    (pairs,) = asked
    assert len(pairs.x) == (np.triu(mds.datasets.european_cities() <= 500, 1)).sum()


def test_a_panel_is_built_when_opened_and_works_only_while_the_map_rests(screen, monkeypatch):
    slices = []

    class Counting(Panel):
        title = "Counting"

        def __init__(self, explorer):
            super().__init__(explorer)
            self.view = Label()
            slices.append("built")

        def work(self):
            for _ in range(3):
                slices.append(self.explorer.method)
                yield

        def refresh(self):
            self.view.value = slices[-1]

    monkeypatch.setitem(PANELS, "counting", Counting)
    shown = screen().rest()
    assert slices == []
    shown.w.panel = "counting"
    shown.rest({"type": "hold", "point": 3, "position": [0, 0]})
    assert slices == ["built"]
    shown.rest({"type": "drop"})
    shown.w.method = "sammon"
    shown.rest()
    assert slices == ["built", *["metric"] * 3, *["sammon"] * 3]
    assert shown.w.panels.body.children[0].value == "sammon"


def test_the_stress_panel_traces_a_pull(screen):
    shown = screen().rest()
    before = shown.w.stress
    shown.rest({"type": "hold", "point": 3, "position": [3000, 0]}, {"type": "drop"})
    trace = shown.w.panels["stress"].line.y
    assert trace[-1] == pytest.approx(shown.w.stress, rel=1e-3)
    assert trace.min() == pytest.approx(before, rel=1e-3)


def test_contours_of_a_cone_are_circles_in_map_coordinates():
    grid = np.stack(np.meshgrid(np.linspace(-3, 5, 81), np.linspace(-4, 4, 61)), axis=-1)
    mark = marks.contours(grid, np.linalg.norm(grid - [1, 0], axis=-1), [1, 2], weight=[3, 1])
    circles = np.split(mark.offsets, mark.starts[1:-1])
    for radius, circle in zip([1, 2], circles, strict=True):
        np.testing.assert_allclose(np.linalg.norm(circle - [1, 0], axis=1), radius, atol=0.01)
    assert mark.message()["weight"].tolist() == [3, 1]


@pytest.mark.parametrize(("name", "value"), [("panel", "strss"), ("overlays", ["near"])])
def test_an_unknown_name_is_refused_with_a_suggestion(screen, name, value):
    with pytest.raises(mds.InputError, match="Did you mean"):
        setattr(screen().w, name, value)
