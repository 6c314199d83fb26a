"""Whatever is done in whatever order, the controls, a saved file and the script tell the truth."""

import re
from contextlib import suppress

import numpy as np
import pytest

import mdswidget as mds
from mdswidget.fitting import METHODS

DUNES, SITES = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
OVERLAYS = ["place_it_yourself", "half_steps", "hulls", "vectors", "graph", "springs"]


def actions(shown, random):
    w, controls = shown.w, shown.w.controls

    def pick(choices):
        return list(choices)[random.integers(len(choices))]

    def choose(menu):
        menu.value = pick(menu.options)[1]

    def drag():
        place = random.normal(size=w.n_components).tolist()
        shown.ask({"type": "hold", "point": pick(range(20)), "position": place}, {"type": "drop"})

    def select_and_name():
        w.selected = random.random(20) < 0.3
        w.name_selection(pick("xy"), "picked")

    return [
        *(button.click for button in (controls.play, controls.step, controls.shuffle)),
        *[controls.undo.click, drag, lambda: choose(controls.settings["method"])] * 2,
        lambda: choose(controls.settings[pick(["metric", "scale"])]),
        lambda: choose(controls.roles[pick(["color", "shape"])]),
        lambda: setattr(controls.settings["n_components"], "value", pick([1, 2, 3])),
        lambda: setattr(w, "overlays", [pick(OVERLAYS)]),
        lambda: setattr(w, "radius", pick([None, 9.0])),
        lambda: setattr(w, "variables", SITES),
        lambda: setattr(w, "feature_weights", pick([None, {"Achimill": 5}])),
        lambda: w.live.change("bar", feature_weights={"Agrostol": random.random()}),
        lambda: w.leave_out(pick(DUNES.index), pairs=[(1, 2)]),
        lambda: w.show(random.normal(size=(20, 2)), "Sketch"),
        lambda: w.rotate(pick(["varimax", "Achimill", 30]), wait=False),
        *(w.reset, w.release, w.bring_back, w.flip, w.scramble, w.learn_weights, w.exercises.shake),
        select_and_name,
    ]


def assert_alike(again, w):
    spread = w.solution.coordinates.std()
    np.testing.assert_allclose(
        again.solution.coordinates, w.solution.coordinates, atol=1e-6 * spread
    )
    assert again.stress == pytest.approx(w.stress, abs=1e-6)
    for name in ("method", "pinned", "left_out", "paused", "color", "shape", "selected"):
        assert getattr(again, name) == getattr(w, name), name
    again.close()


@pytest.mark.parametrize("seed", range(40))
def test_random_use_breaks_nothing(screen, tmp_path, seed):
    shown, random = screen(DUNES, n_init=2, panel=None), np.random.default_rng(seed)
    w, choices = shown.w, actions(shown, random)
    for turn in range(60):
        with suppress(mds.InputError), w.acting():
            choices[random.integers(len(choices))]()
        shown.ask()
        assert not re.match(r"\w+(Error|Warning)", w.live.error), w.live.error
        assert (
            w.controls.settings["method"].label == w.live.state.outside
            or METHODS[w.method].title == w.controls.settings["method"].label
        )
        assert w.controls.play.description == ("Play" if w.paused else "Pause")
        if turn % 15 == 14:
            w.save(tmp_path / "map.mds")
            assert_alike(mds.load(tmp_path / "map.mds"), w)
            exec(w.to_python(), names := {"data": DUNES, "variables": SITES})
            assert_alike(names["w"], w)
