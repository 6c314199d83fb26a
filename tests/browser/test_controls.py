"""The row of controls: its keys, its reasons, and its fit on small screens."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PANEL

CITIES = "mds.datasets.european_cities()"
DUNES = "mds.datasets.dune_meadows(), metric='braycurtis', variables=mds.datasets.dune_variables()"


def test_keys_in_a_control_stay_there(lab, cities):
    method = cities.menu("Method")
    method.press("ArrowDown")
    lab.until("w.method == 'nonmetric'")
    expect(method).to_be_focused()
    lab.page.keyboard.press("m")
    lab.until("w.method == 'metric'")
    for control in (cities.slider("Dimensions"), cities.button("Reset")):
        for key in "mabx":
            control.press(key)
        expect(control).to_be_focused()
    cells = f"{PANEL}.content.widgets.map((cell) => cell.model.type)"
    assert lab.page.evaluate(cells) == ["code"]


def test_what_does_not_apply_says_why(lab, cities):
    method = cities.menu("Method")
    method.select_option("Classical MDS")
    for name in ("Pause", "Step", "Shuffle"):
        expect(cities.button(name)).to_be_disabled()
        expect(cities.button(name)).to_have_attribute("title", re.compile("in one step"))
    method.select_option("PCA (not for these data)")
    expect(cities.root).to_contain_text("PCA needs a table of features")
    expect(method).to_have_value("Classical MDS")


def test_a_radius_takes_the_place_of_the_neighbours(lab):
    view = lab.explore(f"{CITIES}, 'isomap', radius=900")
    expect(view.slider("Neighbours")).to_be_hidden()
    expect(view.menu("Radius")).to_have_value("900")
    view.menu("Radius").fill("1200")
    view.menu("Radius").press("Enter")
    lab.until("w.radius == 1200")
    view.button("Use neighbours").click()
    expect(view.slider("Neighbours")).to_be_visible()
    assert lab.value("w.radius") is None


def test_menus_of_variables_appear_when_there_are_some(lab):
    view = lab.explore("mds.datasets.dune_meadows(), metric='braycurtis'")
    expect(view.menu("Colour")).to_be_hidden()
    before = view.points(20)
    lab.execute("w.variables = mds.datasets.dune_variables()")
    view.menu("Colour").select_option("Management")
    view.menu("Shape").select_option("Use")
    lab.until("(w.color, w.shape) == ('Management', 'Use')")
    expect(view.root.locator(".mds-view")).to_contain_text("Hayfield")
    assert lab.value("bool(w.live.history)") is False
    assert len(view.rest().points(20)) == len(before)


@pytest.fixture
def resized(lab):
    size = lab.page.viewport_size
    yield lambda width, height: lab.page.set_viewport_size({"width": width, "height": height})
    lab.page.set_viewport_size(size)


def test_step_and_its_caption_fit_on_a_laptop(lab, resized):
    resized(1366, 650)
    view = lab.explore(f"{CITIES}, 'nonmetric', overlays=['half_steps']")
    view.root.evaluate("(root) => root.scrollIntoView()")
    view.button("Step").click()
    expect(view.root.get_by_text("1 of 2")).to_be_in_viewport(ratio=1)
    expect(view.button("Step")).to_be_in_viewport(ratio=1)


def test_no_control_is_cut_off_on_a_phone(lab, resized):
    resized(430, 900)
    view = lab.explore(f"{DUNES}, method='isomap', n_components=4, shape='Use', panel='interpret'")
    cut_off = """(root) => {
        const frame = root.getBoundingClientRect();
        return [...root.querySelectorAll("button, select, .widget-slider")]
            .filter((control) => {
                const box = control.getBoundingClientRect();
                const clipped = control.matches("button") && control.scrollWidth > box.width + 2;
                const outside = box.right > frame.right + 1 || box.left < frame.left - 1;
                return box.width && (clipped || outside);
            })
            .map((control) => control.textContent);
    }"""
    assert view.root.evaluate(cut_off) == []
