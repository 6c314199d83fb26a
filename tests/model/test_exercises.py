"""Exercises and outside maps say only what happened, and leave all as it was."""

import numpy as np
import pytest

import mdswidget as mds

PLACES = mds.datasets.european_city_locations()


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("overlay", ["place_it_yourself", "half_steps"])
def test_leaving_an_exercise_brings_back_the_map_its_pins_and_its_pause(model, overlay, paused):
    w = model(method="nonmetric")
    w.move("Rome", (0, 0))
    before = w.solution.coordinates
    w.paused, w.overlays = paused, [overlay]
    w.scramble() if overlay == "place_it_yourself" else w.exercises.shake()
    w.exercises.step()
    w.exercises.step()
    assert w.paused
    w.overlays = []
    assert (w.paused, w.pinned, w.state.challenge, w.exercises.half) == (
        paused,
        ["Rome"],
        None,
        None,
    )
    assert np.array_equal(w.solution.coordinates, before)


@pytest.mark.parametrize(
    "leave",
    [
        lambda w: w.undo(),
        lambda w: w.reset(),
        lambda w: w.change(method="metric"),
        lambda w: w.change(n_components=3),
        lambda w: w.shuffle(),
        lambda w: w.solve(),
    ],
)
def test_the_name_and_the_pause_of_an_outside_map_end_with_it(model, leave):
    w = model()
    w.solve()
    w.live.show(PLACES.to_numpy(), "Atlas", paused=True)
    assert (w.paused, w.solution.headline.name) == (True, "Atlas")
    leave(w)
    assert (w.paused, w.solution.headline.name) == (False, "Metric MDS")


def test_an_outside_map_keeps_its_name_through_drags_turns_and_omissions(model):
    w = model()
    w.live.show(PLACES.to_numpy(), "Atlas", paused=True)
    w.move("Rome", (0, 0))
    w.turn(30)
    w.release()
    w.leave_out("Oslo")
    assert (w.paused, w.solution.headline.name) == (True, "Atlas")


def test_the_solver_s_steps_are_not_the_student_s(model):
    w = model()
    w.scramble()
    w.step()
    result = w.solve()
    challenge = w.state.challenge
    assert (challenge.reached, challenge.steps, challenge.result) == (None, 1, result)
    w.move("Rome", (0, 0))
    assert w.state.challenge is None


def test_the_student_reached_the_stress_after_the_last_move(model):
    w = model()
    w.scramble()
    w.move("Rome", (0, 0))
    reached = w.stress
    w.step()
    assert w.stress < reached == w.state.challenge.reached


def test_a_turn_that_does_not_wait_comes_once_the_map_rests_unless_it_is_undone(model):
    w = model(variables=PLACES)
    w.shuffle()
    w.rotate("longitude", wait=False)
    assert w.overlays == []
    assert np.corrcoef(w.solution.coordinates[:, 0], PLACES.longitude)[0, 1] > 0.9
    assert w.overlays == ["vectors"]
    before = w.solution.coordinates
    w.shuffle()
    w.rotate(90, wait=False)
    w.undo()
    assert np.array_equal(w.solution.coordinates, before)


def test_an_interrupt_from_a_signal_pauses_only_work_that_is_under_way(model):
    w = model()
    w.live.interrupt()
    with w.reporting():
        w.live.advance(0.1)
    assert (w.paused, w.live.working, "Interrupted" in w.live.error) == (True, False, True)
    w.solve()
    w.live.interrupt()
    w.move("Rome", (0, 0))
    assert w.stress > 0
    assert not w.paused
