"""The widget in a notebook: its size, theme, keys and traffic."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import KERNEL, PANEL
from tests.browser.launch import wait_until

POINT = (20, 125, 184)


def test_the_default_view_is_small_and_a_narrow_one_stacks(lab):
    view = lab.explore("mds.datasets.swiss_roll(200), 'isomap'")
    lab.execute("w.layout.width = '860px'")
    expect(view.root).to_have_css("width", "860px")
    assert view.root.bounding_box()["height"] <= 640
    assert view.shepard.bounding_box()["y"] == view.map.bounding_box()["y"]
    lab.execute("w.layout.width = '380px'")
    expect(view.root).to_have_css("width", "380px")
    assert view.shepard.bounding_box()["x"] == view.map.bounding_box()["x"]
    assert view.root.evaluate("(root) => root.scrollWidth <= root.clientWidth")


@pytest.mark.parametrize("size", [(1366, 650), (430, 900)])
def test_nothing_is_cut_off_on_a_small_screen(lab, size):
    usual = lab.page.viewport_size
    lab.page.set_viewport_size({"width": size[0], "height": size[1]})
    try:
        view = lab.explore("mds.datasets.european_cities(), 'nonmetric', overlays=['half_steps']")
        view.map.press("n")
        view.map.press("ArrowUp")
        view.rest()
        beyond = """(root) => [...root.querySelectorAll("button, select, .mds-caption")]
            .filter((node) => node.checkVisibility() && node.getBoundingClientRect().right
                > root.getBoundingClientRect().right)
            .map((node) => node.ariaLabel ?? node.textContent)"""
        assert view.root.evaluate(beyond) == []
        if size[0] > size[1]:
            view.root.evaluate("(root) => root.scrollIntoView()")
            expect(view.button("Step")).to_be_in_viewport(ratio=1)
            expect(view.root.locator(".mds-caption")).to_be_in_viewport(ratio=1)
    finally:
        lab.page.set_viewport_size(usual)


def test_keys_in_any_control_stay_there(lab, cities):
    lab.page.evaluate(f"{PANEL}.model.sharedModel.addCell({{cell_type: 'code'}})")
    controls = [cities.menu("Method"), cities.slider("Dimensions"), cities.map, cities.shepard]
    for control in [*controls, cities.button("Reset"), cities.button("Overlays")]:
        control.focus()
        for key in ("m", "b", "ArrowDown"):
            lab.page.keyboard.press(key)
        expect(control).to_be_focused()
    cells = lab.page.evaluate(f"{PANEL}.content.widgets.map((cell) => cell.model.type)")
    assert cells == ["code", "code"]


def test_the_canvases_follow_the_theme(lab, cities):
    def mostly(color):
        return all(cities.count_pixels(c, color) > 80_000 for c in (cities.map, cities.shepard))

    def late(route):
        lab.page.wait_for_timeout(300)
        route.continue_()

    assert mostly((255, 255, 255))
    # The style sheet comes well after the body is marked, as it does over a network.
    lab.page.route("**/theme-dark-extension/index.css*", late, times=1)
    lab.set_theme("JupyterLab Dark")
    try:
        wait_until(lambda: mostly((17, 17, 17)), "dark canvases")
    finally:
        lab.set_theme("JupyterLab Light")
    wait_until(lambda: mostly((255, 255, 255)), "light canvases")


def test_text_stays_text(lab):
    frame = """
data = pd.DataFrame({"<i>wide</i>": [0, 900, 300, 5000.0, 70], "b": [1, 0, 2, 1.5, 3]})
data["<u>kind</u>"] = ["<b>x</b>", "$x_1$", "<b>x</b>", "$x_1$", "$x_1$"]
data.index = ["<b>x</b>", "</script>", "$x_1$", "a & b", "e"]
"""
    view = lab.explore("data", frame)
    view.mouse.move(*view.point("a & b"))
    expect(view.tooltip(view.map)).to_have_text("a & b · <u>kind</u>: $x_1$")
    expect(view.button("<b>x</b>")).to_be_visible()
    expect(view.root.locator(".mds-notes")).to_contain_text("<i>wide</i>")
    expect(view.menu("Colour")).to_contain_text("<u>kind</u>")
    lab.execute("with w.reporting(): w.selected = ['<b>y</b>']")
    expect(view.root.get_by_role("alert")).to_contain_text("<b>y</b>")
    assert view.root.locator("b, u, i:not(.fa), script, mjx-container").count() == 0


def test_an_idle_widget_sends_nothing_and_draws_nothing(lab, cities):
    # Its last act is to leave a picture in the notebook.
    lab.page.wait_for_function(f"JSON.stringify({PANEL}.model.toJSON()).includes('image/png')")
    watch = f"""(root) => new Promise((done) => {{
        let events = 0;
        {KERNEL}.anyMessage.connect((_, {{msg}}) => events += msg.header.msg_type === "comm_msg");
        new MutationObserver(() => events++).observe(root, {{attributes: true, subtree: true}});
        setTimeout(() => done(events), 700);
    }})"""
    assert cities.root.locator(".mds-view").evaluate(watch) == 0


def test_two_views_agree_and_a_reload_restores_them(lab, cities):
    lab.run_cell("display(w, w)")
    first, second = lab.view(0).rest(), lab.view(1).rest()
    first.map.scroll_into_view_if_needed()
    x, y = first.point("Prague")
    first.drag((x, y), (x + 50, y))
    text = first.rest().stress.inner_text()
    assert "excellent" not in text
    expect(second.stress).to_have_text(text)
    points = first.points(25)
    assert second.rest().points(25) == [pytest.approx(spot, abs=0.5) for spot in points]
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_for_kernel()
    expect(lab.view(0).stress).to_have_text(text)
    lab.view(0).button("Release 1 pin").click()
    expect(lab.view(0).stress).to_contain_text("excellent")


def test_a_long_fit_shows_progress_and_survives_an_interrupt(lab):
    view = lab.explore("mds.datasets.digits()[:300], n_init=1")
    text = view.stress.inner_text()
    lab.execute("w.change(n_init=10_000, n_components=3)")
    expect(view.root.get_by_role("progressbar")).to_be_visible()

    def interrupted():
        lab.page.evaluate(f"{KERNEL}.interrupt()")
        lab.page.wait_for_timeout(300)
        return "Interrupted" in view.root.locator(".mds-error").text_content()

    wait_until(interrupted, "an interrupt to land in the fit")
    expect(view.root.get_by_role("progressbar")).to_be_hidden()
    view.button("Undo").click()
    expect(view.stress).to_have_text(text)


def test_twenty_widgets_all_draw(lab, cities):
    lab.run_cell(
        "many = [mds.explore(mds.datasets.european_cities()[:n].iloc[:, :n], 'classical')"
        " for n in range(6, 26)]\ndisplay(*many)"
    )
    try:
        for number in range(20):
            view = lab.view(number)
            view.map.scroll_into_view_if_needed()
            expect(view.root.locator(".mds-reading")).to_contain_text(f"{number + 6} objects")
            wait_until(lambda view=view: view.count_pixels(view.map, POINT) > 100, "points")
    finally:
        lab.execute("for one in many: one.close()")
    expect(lab.page.locator(".mds-view")).to_have_count(0)
