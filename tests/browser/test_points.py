"""What a point is: its looks, its tooltip, its picture, and the ways to find it."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.driver import KERNEL
from tests.browser.launch import wait_until

MESSAGES = """
random = np.random.default_rng(0)
data = pd.DataFrame(random.normal(size=(770, 3)), columns=["a", "b", "c"])
about = pd.DataFrame({"intent": [f"class {row % 77}" for row in range(770)]})
about["text"] = [f"<b>message</b> {row}; " + "and more " * row for row in range(770)]
about["year"] = 2000 + np.arange(770) % 25
red = np.zeros((770, 8, 8, 3), "u1") + np.uint8([255, 0, 0])
"""


def pictured(view):
    return view.map.evaluate("(map) => map.pictured()")


def test_a_tooltip_has_the_chosen_variables_as_text_and_the_picture(lab):
    view = lab.explore("data, 'pca', variables=about, hover=['text', 'year'], images=red", MESSAGES)
    view.button("Pictures").click()
    row = lab.value("int(w.solution.coordinates[:, 0].argmax())")
    view.mouse.move(*view.point(row))
    tooltip = view.tooltip(view.map)
    expect(tooltip).to_contain_text(f"text: <b>message</b> {row}; and more")
    expect(tooltip).to_contain_text(f"year: {2000 + row % 25}")
    expect(tooltip.locator("img")).to_have_js_property("naturalWidth", 8)
    assert tooltip.locator("b").count() == 0
    assert tooltip.bounding_box()["height"] < view.map.bounding_box()["height"]
    assert view.count_pixels(view.map, (255, 0, 0)) == 0


def test_only_the_pictures_that_fit_are_sent_and_zooming_brings_others(lab):
    lab.page.evaluate(f"""() => {{
        window.sent = 0;
        {KERNEL}.anyMessage.connect((_, {{msg}}) => {{
            sent += msg.content.data?.content?.frame?.parts.pictures?.files.length ?? 0;
        }});
    }}""")
    view = lab.explore("data, 'pca', images=red", MESSAGES)
    wait_until(lambda: len(pictured(view)) > 30, "thumbnails")
    first = set(pictured(view.rest()))
    assert view.count_pixels(view.map, (255, 0, 0)) > 30 * 26**2
    assert lab.page.evaluate("sent") < 150
    for _ in range(3):
        view.map.press("+")
    wait_until(lambda: len(set(pictured(view)) - first) > 30, "more thumbnails")


def test_a_search_selects_and_brings_into_view(lab):
    view = lab.explore("data, 'pca', variables=about, hover='text'", MESSAGES)
    row = lab.value("int(w.solution.coordinates[:, 0].argmax())")
    box = view.map.bounding_box()

    def in_sight():
        x, y = view.point(row)
        return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

    for key in "+++/":
        view.map.press(key)
    view.rest()
    assert not in_sight()
    lab.page.keyboard.type(f"MESSAGE</b> {row};")
    lab.until(f"w.selected == [{row}]")
    expect(view.root.get_by_text("1 found")).to_be_visible()
    wait_until(in_sight, "the point")


def test_a_legend_of_77_classes_scrolls_and_isolates(lab):
    view = lab.explore("data, 'pca', variables=about, color='intent'", MESSAGES)
    entries = view.root.locator("button.mds-entry")
    assert entries.all_inner_texts() == [f"class {number}" for number in range(77)]
    assert view.map.bounding_box()["height"] > 300
    entries.last.click()
    lab.until("w.selected == list(range(76, 770, 77))")
    entries.first.click(modifiers=["Shift"])
    lab.until("len(w.selected) == 20")
    expect(view.root.locator(".mds-entry[aria-pressed=true]")).to_have_count(2)
    entries.first.click(modifiers=["Shift"])
    entries.last.click()
    lab.until("w.selected == []")


def test_colour_shape_and_size_each_have_a_legend(lab):
    about = """about = pd.DataFrame({
        "dose": pd.Categorical(["low", "high", "low", "high"], ["low", "high"], True),
        "site": ["fen", "fen", "bog", "bog"],
        "mass": [1.0, 1, 1, 100],
    })"""
    square = "np.array([[0, 0], [6, 0], [0, 4], [6, 4.5]]), 'pca', variables=about"
    view = lab.explore(f"{square}, color='dose', shape='site', size='mass'", about)
    words = view.root.locator(".mds-legend").inner_text().split()
    assert " ".join(words) == "dose low high site bog fen mass 20 60 100"
    low, high = (view.count_pixels(view.map, rgb) for rgb in ((20, 125, 184), (232, 167, 20)))
    assert high > 5 * low > 0
    shaped = view.pixels(view.map)
    lab.execute("w.shape = None")
    wait_until(lambda: view.pixels(view.map) != shaped, "circles")


def test_a_lasso_round_very_many_points_is_a_small_message(lab):
    view = lab.explore("np.random.default_rng(0).normal(size=(120_000, 2)), 'pca', landmarks=50")
    lab.page.evaluate(f"""() => {{
        window.largest = 0;
        {KERNEL}.anyMessage.connect((_, {{msg}}) => {{
            const size = JSON.stringify(msg.content).length + (msg.buffers?.[0]?.byteLength ?? 0);
            if (msg.content.data?.content?.inputs) largest = Math.max(largest, size);
        }});
    }}""")
    box = view.map.bounding_box()
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * [box["width"] - 4, box["height"] - 4]
    view.button("Lasso").click()
    view.drag(*np.add(corners, [box["x"] + 2, box["y"] + 2]))
    lab.until("len(w.live.selected) == 120_000")
    assert lab.page.evaluate("largest") < 120_000 / 7
