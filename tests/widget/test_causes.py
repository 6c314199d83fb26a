"""Leaving out, half steps, placing by hand, and what their overlays send."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds

CITIES = mds.datasets.european_cities()
ROME = CITIES.index.get_loc("Rome")
EVERYTHING = {"type": "brush", "region": {"x": [0, 1e9], "y": [0, 1e9]}}


def press(w, overlay, name):
    w.tray.button.value = True
    next(each for each in w.tray.switches[overlay].children if each.description == name).click()


@pytest.mark.parametrize("method", ["metric", "nonmetric", "classical", "isomap"])
def test_leaving_a_point_out_is_fitting_without_it(screen, method):
    shown = screen(method=method)
    w, before = shown.w, shown.w.stress
    w.leave_out("Athens")
    without = mds.fit(CITIES.drop(index="Athens", columns="Athens"), method)
    assert w.stress == pytest.approx(without.stress, rel=2e-3)
    assert w.left_out == ["Athens"]
    assert shown.rest().parts["readout"]["conditions"] == ["without Athens"]
    w.bring_back()
    assert w.stress == pytest.approx(before, rel=2e-3)
    w.undo()
    w.undo()
    assert (w.left_out, w.stress) == ([], before)


def test_leaving_a_pair_out_is_a_missing_value(screen):
    w, gappy = screen().w, CITIES.astype(float)
    gappy.loc["Rome", "Athens"] = gappy.loc["Athens", "Rome"] = np.nan
    before = w.stress
    w.leave_out(pairs=[("Rome", "Athens")])
    assert w.stress == pytest.approx(mds.fit(gappy).stress, rel=1e-4)
    w.bring_back(pairs=[("Athens", "Rome")])
    assert w.stress == pytest.approx(before, rel=1e-4)


def test_what_cannot_be_left_out_changes_nothing(screen):
    w = screen().w
    state, names = w.state, list(CITIES.index)
    for labels, pairs in [(["Atlantis"], ()), (names, ()), ([], ["Rome"]), ([], [("Rome",) * 2])]:
        with pytest.raises(mds.InputError):
            w.leave_out(labels, pairs=pairs)
    assert w.state is state
    w.leave_out(names[3:])
    assert len(w.solution.pairs()) == 3


def test_a_huge_brush_is_refused_with_its_size(screen):
    shown = screen(np.random.default_rng(0).normal(size=(700, 3)), method="classical")
    shown.w.overlays = ["leave_out"]
    shown.rest(EVERYTHING)
    press(shown.w, "leave_out", "Leave out brushed")
    assert f"not {700 * 699 // 2:,}" in shown.w.live.error
    assert not shown.w.state.settings.omitted_pairs


def test_the_halves_of_a_step_take_turns(screen):
    shown = screen(method="nonmetric")
    w, given = shown.w, squareform(CITIES.to_numpy())
    w.overlays = ["half_steps"]
    shown.rest()
    press(w, "half_steps", "Shake")

    def half():
        w.controls.step.click()
        return w.solution, shown.rest().parts["shepard"]

    start = w.solution
    (regressed, first), (moved, second), (again, third) = half(), half(), half()
    assert np.array_equal(regressed.coordinates, start.coordinates)
    assert moved.stress < start.stress
    # The Guttman transform, towards the disparities at the size that keeps the map's own.
    pairs, centred = start.pairs(), start.coordinates - start.coordinates.mean(axis=0)
    ratios = squareform((pairs.disparity / pairs.distance).to_numpy()) / (1 - start.stress**2)
    guttman = (np.diag(ratios.sum(axis=1)) - ratios) @ centred / len(centred)
    assert pdist(moved.coordinates) == pytest.approx(pdist(guttman))
    assert np.array_equal(again.coordinates, moved.coordinates)
    assert np.array_equal(third["half"]["before"]["y"], second["curve"]["y"])
    for solution, part in [(start, first), (start, second), (moved, third)]:
        distances = pdist(solution.coordinates)
        steps = isotonic_regression(distances[np.lexsort([distances, given])]).x
        assert np.unique(part["curve"]["y"]) == pytest.approx(np.unique(steps), rel=1e-6)
    half()
    w.overlays = []
    assert shown.rest().parts["shepard"]["curve"]["y"] == pytest.approx(w.solution.curve.y)


def test_placing_by_hand_and_letting_the_solver_finish(screen):
    w, best = screen().w, mds.fit(CITIES)
    w.move("Rome", (0, 0))
    assert w.scramble() == pytest.approx(best.stress)
    assert w.paused
    assert w.stress > 0.4
    for label, place in best.to_frame().iterrows():
        w.move(label, place.round(-3))
    by_hand = w.stress
    assert by_hand == pytest.approx(mds.assess(CITIES, best.coordinates.round(-3)).stress)
    assert w.solve() == pytest.approx(best.stress, rel=1e-5)
    assert (w.pinned, w.paused) == ([], False)
    w.undo()
    assert (w.stress, w.paused) == (by_hand, True)
    w.reset()
    assert (w.state.challenge, w.paused) == (None, False)
    w.method = "classical"
    with pytest.raises(mds.InputError, match="no score"):
        w.scramble()


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_the_widget_at_any_scale(screen, scale):
    shown = screen(CITIES * scale)
    w = shown.w
    w.overlays = ["springs", "landscape"]
    parts = shown.rest({"type": "hover", "point": ROME}).parts
    expected = pdist(mds.fit(CITIES).coordinates)
    assert parts["shepard"]["dots"]["y"] / scale == pytest.approx(expected, rel=1e-3)
    assert parts["map"]["coordinates"] / scale == pytest.approx(w.state.coordinates.ravel() / scale)
    assert "Rome" in shown.layers["landscape"]["caption"]
    w.shuffle()
    w.method = "nonmetric"
    assert shown.rest().parts["status"]["error"] == ""
