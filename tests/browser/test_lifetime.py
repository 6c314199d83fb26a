"""Loading, closing and outliving the kernel."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SETUP

# anywidget makes a blob of a script just before it imports it.
STALL = """() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = create;
        for (const until = performance.now() + 2200; performance.now() < until; );
        return create(blob);
    };
}"""


def test_it_draws_though_the_page_stalls_as_it_loads(lab):
    lab.execute(SETUP)
    lab.page.evaluate(STALL)
    view = lab.explore("mds.datasets.european_cities()")
    x, y = view.point("Prague")
    view.drag((x, y), (x + 50, y))
    expect(view.button("Release 1 pin")).to_be_visible()


def test_closing_in_the_middle_of_a_drag_is_quiet(lab):
    said = []

    def listen(message):
        if message.type == "error":
            said.append(message.text)

    lab.page.on("console", listen)
    try:
        view = lab.explore("mds.datasets.iris()")
        view.button("Overlays").click()
        x, y = view.point(0)
        view.drag((x, y), (x + 50, y), drop=False)
        lab.execute("w.close()")
        view.mouse.move(x, y, steps=3)
        view.mouse.up()
        lab.explore("mds.datasets.european_cities()")
    finally:
        lab.page.remove_listener("console", listen)
    # On a busy page anywidget logs this by itself, to no effect.
    assert [text for text in said + lab.errors if "Failed to initialize" not in text] == []


@pytest.mark.parametrize("end", ["restart_kernel", "replace_kernel"])
def test_without_its_kernel_the_controls_are_off_and_it_says_what_to_do(lab, cities, end):
    before = cities.points(25)
    x, y = cities.point("Prague")
    getattr(lab, end)()
    expect(cities.root.locator(".mds-error")).to_contain_text("run the cell again")
    for control in ("select", "button:text('Reset')", "[aria-label=Flip]"):
        expect(cities.root.locator(control).first).to_be_disabled()
    assert cities.root.locator(":scope > :not([inert])").count() == 1
    icons = """(root) => [root, ...root.querySelectorAll(".jupyter-widgets-disconnected")]
        .map((node) => getComputedStyle(node, "::before"))
        .filter(({ content, display }) => content !== "none" && display !== "none").length"""
    assert cities.root.evaluate(icons) == 0
    cities.drag((x, y), (x + 50, y))
    expect(cities.tooltip(cities.map)).to_contain_text("run the cell again")
    assert cities.points(25) == before
