"""When a panel is built, works and is disabled."""

import numpy as np
import pytest
from ipywidgets import Label

import mdswidget as mds
from mdswidget.tasks import Update
from mdswidget.widget.panels.panel import Panel
from mdswidget.widget.panels.tabs import PANELS


def tab(w, title):
    return next(button for button in w.panels.bar.children if button.description == title)


def listed(w):
    return [tab.description for tab in w.panels.bar.children if tab.layout.display != "none"]


def test_a_panel_is_built_when_opened_and_works_only_while_the_map_rests(screen, monkeypatch):
    slices = []

    class Counting(Panel):
        title = question = "Counting"

        def build(self):
            self.view = Label()
            slices.append("built")

        def work_inputs(self):
            return (self.live.problem,)

        def work(self):
            for _ in range(3):
                slices.append(self.model.method)
                yield Update("Counting", 0)
            return self.model.method

        def draw(self):
            self.view.value = self.result or self.status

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


def test_the_first_screen_is_plain_and_tabs_appear_when_they_are_of_use(screen):
    w = screen(mds.datasets.iris().iloc[::5, :4]).rest().w
    assert listed(w) == ["Stress", "Scree", "Compare", "Minima", "Interpret", "More"]
    w.selected = w.pinned = [0, 5, 10]
    assert listed(w)[-3:] == ["Selection", "Weights", "More"]
    tab(w, "More").click()
    assert listed(w) == [panel.title for panel in PANELS.values()]


def test_an_open_panel_waits_out_a_method_to_which_it_does_not_apply(opened):
    shown, panel = opened("neighbours", method="isomap")
    w = shown.w
    w.method = "classical"
    reason, remedy = w.panels.body.children[0].children
    assert (w.panel, tab(w, "Neighbours").value) == (None, True)
    assert "uses no neighbourhood graph" in reason.value
    remedy.click()
    assert (w.method, w.panel, w.panels.body.children) == ("isomap", "neighbours", (panel.view,))


@pytest.mark.parametrize(
    ("name", "data", "options", "reason"),
    [
        ("minima", None, {"method": "tsne"}, "t-SNE does not minimise stress"),
        ("neighbours", None, {"method": "isomap", "radius": 1500}, "within a radius"),
        ("scree", np.random.default_rng(0).random((3001, 2)), {}, "here there are 3,001"),
        ("groups", None, {}, "no variable"),
        ("weights", None, {}, "no features"),
        ("weights", mds.datasets.iris(), {"metric": "cosine"}, "Euclidean"),
        ("strss", None, {}, "Did you mean"),
    ],
)
def test_code_is_told_why_a_panel_cannot_be_opened(screen, name, data, options, reason):
    w = screen(data, **options).w
    with pytest.raises(mds.InputError, match=reason):
        w.panel = name
    assert w.panel == "stress"


def test_a_slow_panel_runs_when_asked_to(screen):
    w = screen(np.random.default_rng(0).random((3001, 2))).w
    tab(w, "Scree").value = True
    assert w.panel is None
    w.panels.body.children[0].children[1].click()
    assert w.panel == "scree"


@pytest.mark.parametrize("name", list(PANELS)[1:])
def test_no_other_panel_is_drawn_or_works_during_a_drag(opened, monkeypatch, name):
    method = "isomap" if name == "neighbours" else "metric"
    shown, panel = opened(name, mds.datasets.iris().iloc[::10], method=method)
    calls = []
    for stage in ("draw", "step"):
        monkeypatch.setattr(panel, stage, lambda *_, stage=stage: calls.append(stage))
    for x in range(3):
        shown.rest({"type": "hold", "point": 3, "position": [x, 0]})
    assert calls == []
