import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

from tests.browser.driver import KERNEL


def test_a_drag_raises_stress_without_towing_and_release_restores_it(lab, cities):
    stress, text = lab.value("w.stress"), cities.stress.inner_text()
    diagram, before = cities.pixels(cities.shepard), np.array(cities.points(25))
    expect(cities.button("Undo")).to_be_disabled()
    x, y = cities.point("Prague")
    cities.drag((x, y), (x + 90, y - 40), drop=False)
    expect(cities.stress).not_to_have_text(text)
    cities.mouse.up()
    cities.mouse.move(0, 0)
    cities.rest()
    assert cities.point("Prague") == pytest.approx((x + 90, y - 40), abs=1)
    shifts = np.array(cities.points(25)) - before
    assert shifts.sum(axis=0) == pytest.approx([90, -40], abs=2)
    assert lab.value("w.stress") > 10 * stress
    assert lab.value("w.pinned") == ["Prague"]
    assert cities.pixels(cities.shepard) != diagram
    cities.mouse.dblclick(*cities.point("Prague"))
    expect(cities.stress).to_have_text(text)
    assert lab.value("w.pinned") == []


def test_the_held_point_does_not_wait_for_a_busy_kernel(lab, cities, tmp_path):
    x, y = cities.point("Prague")
    prague, flag = lab.value("w.solution.labels.index('Prague')"), tmp_path / "go"
    before = cities.points(25)[prague]
    code = f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.02)"
    lab.page.evaluate(f"(code) => {{ {KERNEL}.requestExecute({{code}}) }}", code)
    try:
        cities.drag((x, y), (x + 60, y))
        expect(cities.root.locator(".mds-activity")).to_contain_text("Waiting for the kernel")
        assert cities.points(25)[prague] == pytest.approx([before[0] + 60, before[1]], abs=1)
    finally:
        flag.touch()
    expect(cities.button("Release 1 pin")).to_be_visible()


def test_a_lasso_selects_and_the_selection_is_dragged_together(lab, cities):
    chosen = ["Dublin", "Edinburgh"]
    spots = np.array([cities.point(label) for label in chosen])
    (left, top), (right, bottom) = spots.min(axis=0) - 9, spots.max(axis=0) + 9
    cities.button("Lasso").click()
    cities.drag((left, top), (right, top), (right, bottom), (left, bottom))
    lab.until(f"sorted(w.selected) == {chosen}")
    cities.drag(spots[0], spots[0] + [25, -15])
    cities.rest()
    assert cities.point("Edinburgh") == pytest.approx(spots[1] + [25, -15], abs=1)
    assert lab.value("w.pinned") == chosen


def test_a_point_is_dragged_with_the_lasso_button_on(lab, cities):
    cities.button("Lasso").click()
    x, y = cities.point("Prague")
    cities.drag((x, y), (x + 40, y))
    lab.until("w.pinned == ['Prague']")


def test_a_late_frame_does_not_take_back_a_newer_key(lab, cities):
    """The answer to the first N comes between the second N and the arrow."""
    lab.execute("w.selected = []")
    keys = f"""(map) => new Promise((done) => {{
        const press = (key, type = "keydown") =>
            map.dispatchEvent(new KeyboardEvent(type, {{key, shiftKey: key !== "n"}}));
        const answered = (_, {{msg}}) => {{
            if (!msg.content.data?.content?.frame?.parts.selected) return;
            {KERNEL}.anyMessage.disconnect(answered);
            setTimeout(() => done(press("ArrowDown") + press("ArrowDown", "keyup")));
        }};
        {KERNEL}.anyMessage.connect(answered);
        press("n");
        press("n");
    }})"""
    cities.rest().map.evaluate(keys)
    assert lab.until("w.pinned") == lab.value("list(w.solution.labels[1:2])")


def test_one_of_many_points_moves_the_headline(lab):
    view = lab.explore("mds.datasets.digits(), n_init=1")
    text, (x, y) = view.stress.inner_text(), view.point(0)
    view.drag((x, y), (x + 25, y + 25))
    assert view.rest().stress.inner_text() != text
    expect(view.root.locator(".mds-conditions")).to_contain_text("1 point pinned")


def test_keys_choose_move_and_release_a_point(lab, cities):
    first = lab.value("w.solution.labels[0]")
    x, y = cities.point(first)
    for key in ("n", "Shift+ArrowRight", "ArrowUp"):
        cities.map.press(key)
    assert cities.rest().point(first) == pytest.approx((x + 40, y - 8), abs=1)
    assert lab.value("w.pinned") == [first]
    cities.map.press("Enter")
    lab.until("w.pinned == []")
    cities.map.press("Control+z")
    lab.until(f"w.pinned == [{first!r}]")


def test_a_finger_drags_a_point_and_two_fingers_zoom(lab, cities):
    tools = lab.page.context.new_cdp_session(lab.page)

    def touch(*moments):
        for i, spots in enumerate([*moments, []]):
            kind = "touchEnd" if not spots else "touchMove" if i else "touchStart"
            fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(spots)]
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        cities.rest()

    x, y = cities.point("Prague")
    touch(*([(x, y - step)] for step in (0, 20, 40, 60)))
    assert cities.point("Prague") == pytest.approx((x, y - 60), abs=1)
    box, before = cities.map.bounding_box(), pdist(cities.points(25))
    x, y = box["x"] + 200, box["y"] + 6
    touch(*([(x - half, y), (x + half, y)] for half in (40, 60, 80)))
    assert pdist(cities.points(25)) == pytest.approx(2 * before, rel=0.01)


def test_pause_shuffle_step_play_and_reset(lab, cities):
    best, text = lab.value("w.stress"), cities.stress.inner_text()
    cities.button("Pause").click()
    cities.button("Shuffle").click()
    expect(cities.stress).to_contain_text("worse than poor")
    scattered = lab.value("w.stress")
    cities.button("Step").click()
    lab.until(f"{best} < w.stress < {scattered}")
    cities.button("Play").click()
    expect(cities.stress).not_to_contain_text("poor")
    cities.button("Reset").click()
    expect(cities.stress).to_have_text(text)


def test_a_flat_map_is_turned_and_flipped_by_hand(lab, cities):
    x, y = np.array(lab.value("w.solution.coordinates")).T
    box = cities.map.bounding_box()
    across, down = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    cities.button("Turn").click()
    cities.drag((across + 100, down), (across, down - 100))
    cities.button("Flip").click()
    cities.rest()
    np.testing.assert_allclose(
        lab.value("w.solution.coordinates"), np.column_stack([y, x]), atol=30
    )
    drawn = np.array(cities.points(25))
    assert np.corrcoef(drawn[:, 0], y)[0, 1] > 0.999


def test_a_solid_map_is_tumbled_and_dragged_in_the_plane_of_view(lab):
    view = lab.explore("np.random.default_rng(0).normal(size=(12, 3)), 'classical', n_components=3")
    before, box = np.array(lab.value("w.solution.coordinates")), view.map.bounding_box()
    x, y = box["x"] + 100, box["y"] + 100
    lab.page.keyboard.down("Alt")
    view.drag((x, y), (x + 80, y + 50))
    lab.page.keyboard.up("Alt")
    view.rest()
    basis = np.array(lab.value("w.state.view"))
    assert abs(basis[2, 2]) < 0.8
    x, y = view.point(0)
    view.drag((x, y), (x + 30, y))
    view.rest()
    right, up, out = (lab.value("w.solution.coordinates[0]") - before[0]) @ basis
    assert right > 0.05
    assert (up, out) == pytest.approx((0, 0), abs=1e-3)
    view.menu("Up").select_option("3")
    lab.until("w.state.view[2, 1] == 1")


def test_the_wheel_zooms_only_with_control(lab, cities):
    before = pdist(cities.points(25))
    cities.mouse.move(*cities.point("Prague"))
    script = "(c) => c.dispatchEvent(new WheelEvent('wheel', {deltaY: 50, cancelable: true}))"
    assert cities.map.evaluate(script), "the notebook was kept from scrolling"
    lab.page.keyboard.down("Control")
    cities.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    growth = pdist(cities.rest().points(25)) / before
    assert growth.min() > 1.2
    assert np.ptp(growth) < 1e-3
    cities.button("Show all").click()
    assert pdist(cities.rest().points(25)) == pytest.approx(before, rel=1e-3)
