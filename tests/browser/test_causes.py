"""Why a point is where it is: each overlay as a student uses it."""

import pytest
from playwright.sync_api import expect


def orange(canvas):
    """How many pixels are of that hue, however faint."""
    return canvas.evaluate(
        """(canvas) => {
            const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 30).length;
        }"""
    )


def switched_on(view, title):
    view.button("Overlays").click()
    view.button(title).click()
    return view.rest().root.locator(".mds-captions")


def test_springs_cancel_at_rest_and_pull_on_a_held_point(cities):
    caption = switched_on(cities, "Springs")
    plain = orange(cities.map)
    x, y = cities.point("Rome")
    cities.mouse.move(x, y)
    expect(caption).to_contain_text("cancel")
    cities.drag((x, y), (x, y - 70), drop=False)
    expect(caption).to_contain_text("the arrow is the net pull")
    assert orange(cities.rest().map) > plain + 1000
    cities.mouse.up()


def test_a_point_that_is_picked_up_shows_its_landscape(lab, cities):
    caption = switched_on(cities, "Stress landscape")
    plain = orange(cities.map)
    x, y = cities.point("Rome")
    cities.drag((x, y), (x + 20, y), drop=False)
    expect(caption).to_contain_text("Stress if Rome moved, the others held still")
    assert orange(cities.rest().map) > plain + 1000
    cities.mouse.up()


def test_ellipses_arrive(cities):
    plain = cities.pixels(cities.map)
    expect(switched_on(cities, "Stability")).to_contain_text("from 50 refits")
    assert cities.rest().pixels(cities.map) != plain


def test_leaving_out_a_point_and_some_pairs(lab, cities):
    switched_on(cities, "Leave out")
    before, details = lab.value("w.stress"), cities.root.locator(".mds-conditions")
    expect(cities.button("Leave out selected")).to_be_disabled()
    cities.mouse.click(*cities.point("Athens"))
    cities.button("Leave out selected").click()
    expect(details).to_contain_text("without Athens")
    assert lab.value("w.stress") != before
    cities.button("Undo").click()
    expect(details).not_to_contain_text("without")
    assert lab.value("w.stress") == before

    cities.rest().drag(cities.pair(900, 300), cities.pair(1400, 2000))
    brushed = cities.rest().root.get_by_text("pairs brushed").inner_text().split()[0]
    cities.button("Leave out brushed").click()
    expect(details).to_contain_text(f"without {brushed} pairs")
    cities.button("Bring back").click()
    expect(details).not_to_contain_text("without")
    assert lab.value("w.stress") == pytest.approx(before, rel=1e-4)


def test_step_shows_the_regression_and_then_the_move(lab):
    view = lab.explore("mds.datasets.european_cities(), 'nonmetric'")
    caption = switched_on(view, "One step at a time")
    view.button("Shake").click()
    expect(view.button("Play")).to_be_visible()
    start, plain = view.rest().points(10), orange(view.shepard)
    view.button("Step").click()
    expect(caption).to_contain_text("1 of 2, monotone regression")
    assert view.rest().points(10) == start
    assert orange(view.shepard) > plain + 400
    view.button("Step").click()
    expect(caption).to_contain_text("2 of 2, moving the points")
    assert view.rest().points(10) != start


def test_placing_by_hand(lab, cities):
    best = lab.value("w.stress")
    caption = switched_on(cities, "Place it yourself")
    cities.button("Scramble").click()
    expect(caption).to_contain_text(f"the stress to reach is {best:.2%}")
    x, y = cities.rest().point("Rome")
    scrambled = lab.value("w.solution.coordinates")
    cities.drag((x, y), (x + 15, y + 15))
    placed, own = cities.rest().lab.value("[w.solution.coordinates, w.stress]")
    assert sum(old != new for old, new in zip(scrambled, placed, strict=True)) == 1
    cities.button("Let the solver finish").click()
    expect(caption).to_contain_text(f"You reached {own:.1%}")
    expect(caption).to_contain_text("best known")
    assert lab.value("w.pinned") == []
    assert lab.value("w.stress") < own
