"""Which overlays are on, their settings, when they are drawn again, and their switches."""

import numpy as np
import pytest

import mdswidget as mds
from mdswidget.layers.overlays import LAYERS


def press(switch, label):
    found = [each for part in switch.children for each in getattr(part, "children", [part])]
    next(each for each in found if getattr(each, "description", "") == label).click()


def test_settings_are_saved_and_damaged_ones_cost_nothing_else(explore, tmp_path):
    w = explore(overlays={"clusters": {"count": 6, "linkage": "complete"}, "tree": {}})
    w.save(tmp_path / "map.mds")
    again = mds.load(tmp_path / "map.mds")
    assert again.overlays == ["clusters", "tree"]
    assert again.overlay_set.finished()["clusters"].caption.startswith(
        "6 clusters of the data, by c"
    )
    damaged = {"clusters": {"count": "6", "linkage": "single"}, "gone": {"a": 1}, "tree": 3}
    again.overlay_set.restore(["gone", "graph", "clusters", []], damaged)
    assert again.overlays == ["clusters"]
    assert again.overlay_set.settings == {"clusters": {"count": 6, "linkage": "single"}}
    again.close()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["tree", "trees"], "Did you mean 'tree'"),
        (["tree", "graph"], "no neighbourhood graph"),
        ({"clusters": {"count": 0}}, "from 1 to 20"),
        ({"clusters": {"linkage": "median"}}, "'ward'"),
        ({"clusters": {"cuont": 2}}, "Did you mean 'count'"),
        ({"clusters": 2}, "dict of settings"),
        (3, "Unknown overlay"),
    ],
)
def test_a_bad_request_changes_nothing(explore, given, cause):
    w = explore(overlays=["similar"])
    with pytest.raises(mds.InputError, match=cause):
        w.overlays = given
    assert (w.overlays, w.overlay_set.settings) == (["similar"], {})


def test_what_would_stall_a_large_map_says_so_and_is_still_drawn_in_a_figure(explore):
    w = explore(mds.datasets.swiss_roll(3100), "pca")
    with pytest.raises(mds.InputError, match="up to 3,000 fitted objects, and there are 3,100"):
        w.overlays = ["similar"]
    assert any(each.get_gid() == "similar.0" for each in w.plot(similar=3).axes[0].collections)


def test_a_drag_leaves_slow_marks_be_and_a_new_map_takes_them_away(explore):
    w = explore(mds.datasets.iris(), overlays=["tree", "ellipses", "vectors"])
    overlays, live, start = w.overlay_set, w.live, w.solution.coordinates[0]
    before = overlays.finished()
    assert [drawing.follows for drawing in before.values()] == [True, False, False]
    live.hold(0, start + 5)
    assert not overlays.busy
    assert overlays.drawings() == before
    live.drop()
    w.solve()
    after = overlays.finished()
    assert [after[name] is before[name] for name in before] == [True, False, False]
    live.shuffle()
    shuffled = overlays.drawings()
    assert [bool(drawing.marks) for drawing in shuffled.values()] == [True, False, False]
    assert "r²" not in shuffled["vectors"].caption


def test_a_key_does_not_change_with_the_pointer(explore):
    w = explore(mds.datasets.swiss_roll(60), "isomap")
    w.overlays = ["springs", "landscape", "nearest", "neighbours", "path", "stability"]
    w.solve()
    keys = []
    for w.selected in ([], [1], [1, 2]):
        drawings = w.overlay_set.finished().values()
        keys.append([text for drawing in drawings for text, _ in drawing.key])
    assert keys[0] == keys[1] == keys[2]


def test_a_failing_overlay_is_reported_once(explore, monkeypatch):
    w = explore(overlays=["nearest"])
    w.solve()
    w.focus.hovered = 1
    monkeypatch.setattr(np, "argpartition", None)
    with pytest.raises(TypeError):
        w.overlay_set.drawings()
    assert not w.overlay_set.drawings()["nearest"].marks


def test_every_switch_is_shown_and_one_that_does_not_apply_says_why(explore):
    w = explore()
    w.solve()
    w.tray.button.value = True
    switches = w.tray.switches
    assert list(switches) == list(LAYERS)
    for name, switch in switches.items():
        unmet = w.overlay_set.offer(name).unmet
        assert switch.toggle.disabled == (unmet is not None)
        assert switch.toggle.tooltip == (unmet.reason if unmet else LAYERS[name].hint)
    press(switches["half_steps"], "Use Non-metric MDS")
    assert (w.method, w.overlays) == ("nonmetric", ["half_steps"])
    w.undo()
    assert (w.overlays, switches["half_steps"].toggle.value) == ([], False)


def test_switches_and_code_agree_on_settings(explore):
    w = explore()
    w.solve()
    w.tray.button.value = True
    switch = w.tray.switches["clusters"]
    switch.toggle.value = True
    _, count, linkage = switch.children
    assert (w.overlays, count.value, linkage.label) == (["clusters"], 3, "Ward's")
    count.value, linkage.label = 5, "Single"
    assert w.overlay_set.settings == {"clusters": {"count": 5, "linkage": "single"}}
    w.overlays = {"clusters": {"count": 2, "linkage": "average"}}
    assert (count.value, linkage.label) == (2, "Average")
    w.overlays = []
    w.close()
    assert count.comm is None


def test_a_chosen_pair_is_left_out_as_a_pair(explore):
    w = explore(overlays=["leave_out"])
    w.solve()
    w.focus.chosen_pair = (7, 2)
    w.tray.button.value = True
    press(w.tray.switches["leave_out"], "Leave out pair")
    assert (w.state.settings.omitted_pairs, w.left_out) == ({(2, 7)}, [])
