"""An exported page works from a file, alone or inside a converted notebook, with no network."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

import mdswidget as mds
from mdswidget.export import stored_map
from tests.browser.driver import View
from tools import site

ROOT = Path(__file__).parents[2]
CITIES = mds.datasets.european_cities()
ROME = CITIES.index.get_loc("Rome")


@pytest.fixture
def page(lab):
    """A test fails if this page throws, or asks for anything that is not in its own file."""
    faults, size = [], {"width": 1000, "height": 1300}
    with lab.page.context.browser.new_page(viewport=size, has_touch=True) as page:
        page.context.set_offline(True)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
        yield page
    assert faults == []


def exported(page, w, folder, seconds=0):
    w.to_html(folder / "map.html", seconds=seconds)
    page.goto((folder / "map.html").as_uri())
    return View(None, page.locator("body")).rest()


def spot(view, point):
    box, (x, y) = view.map.bounding_box(), view.points(point + 1)[point]
    return box["x"] + x, box["y"] + y


def pull(view, point, across=90):
    x, y = spot(view, point)
    view.drag((x, y), (x + across, y))
    view.mouse.move(0, 0)
    return view.rest()


def stress(view):
    return float(re.search(r"([\d.]+)%", view.rest().stress.inner_text())[1]) / 100


def captions(view):
    return view.root.locator(".mds-captions")


def test_a_drag_moves_the_others_and_can_be_released_undone_and_reset(page, tmp_path):
    w = mds.explore(CITIES)
    view = exported(page, w, tmp_path)
    expect(view.stress).to_have_text(fitted := str(w.solution.headline))
    before, diagram = np.array(view.points(25)), view.pixels(view.shepard)
    pulled = stress(pull(view, ROME))
    assert pulled > 0.03
    assert np.count_nonzero(np.abs(view.points(25) - before).max(axis=1) > 0.2) > 10
    assert view.pixels(view.shepard) != diagram
    view.button("Release 1 pin").click()
    assert stress(view) == pytest.approx(w.stress, abs=1e-4)
    view.button("Undo").click()
    assert stress(view) == pulled
    view.button("Reset").click()
    expect(view.stress).to_have_text(fitted)
    expect(view.button("Release 1 pin")).to_be_hidden()

    view.button("Pause").click()
    view.button("Shuffle").click()
    expect(view.stress).not_to_have_text(fitted)
    shuffled = stress(view)
    view.button("Step").click()
    assert 0.05 < (stepped := stress(view)) < shuffled
    view.button("Play").click()
    assert stress(view) < stepped


def test_keys_and_touch_drag_too(page, tmp_path):
    view = exported(page, mds.explore(CITIES, "nonmetric"), tmp_path)
    fitted = stress(view)
    for key in ("n", "Shift+ArrowDown", "Shift+ArrowDown"):
        view.map.press(key)
    assert stress(view) > fitted + 0.02
    view.map.press("Control+z")
    view.map.press("Control+z")
    assert stress(view) == fitted
    touch, (x, y) = page.context.new_cdp_session(page), spot(view, ROME)
    for kind, places in (("Start", [0]), ("Move", [30]), ("Move", [80]), ("End", [])):
        fingers = [{"x": x + across, "y": y} for across in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert stress(view) > fitted + 0.02


def test_springs_and_place_it_yourself(page, tmp_path):
    w = mds.explore(CITIES, overlays=["springs"])
    view = exported(page, w, tmp_path)
    view.mouse.move(*spot(view, ROME))
    w.selected = ["Rome"]
    expect(captions(view)).to_have_text(w.overlay_set.finished()["springs"].caption)
    view.drag(start := spot(view, ROME), (start[0] + 90, start[1]), drop=False)
    expect(captions(view)).to_contain_text("the arrow is the net pull of all 24")
    view.mouse.up()
    for name in ("Reset", "Springs", "Place it yourself", "Scramble"):
        view.button(name).click()
    expect(captions(view)).to_contain_text(f"the stress to reach is {w.stress:.2%}")
    before = np.array(view.rest().points(25))
    reached = stress(pull(view, ROME, 30))
    assert np.count_nonzero(np.abs(view.points(25) - before).max(axis=1) > 0.01) == 1
    view.button("Let the solver finish").click()
    expect(captions(view)).to_contain_text(re.compile(f"You reached {reached:.1%}.*best known"))
    view.button("Place it yourself").click()
    expect(view.stress).to_have_text(str(w.solution.headline))


def test_an_overlay_follows_a_drag_or_says_that_it_cannot(page, tmp_path):
    w = mds.explore(mds.datasets.iris(), "pca", overlays=["tree", "ellipses"])
    view = exported(page, w, tmp_path)
    tree, ellipses = (drawing.caption for drawing in w.overlay_set.finished().values())
    expect(captions(view)).to_have_text(tree + ellipses)
    expect(view.button("Shuffle")).to_be_disabled()
    before, fitted = np.array(view.points(150)), stress(view)
    assert stress(pull(view, 41)) > fitted
    assert np.count_nonzero(np.abs(view.points(150) - before).max(axis=1) > 0.01) == 1
    expect(captions(view)).to_contain_text(tree)
    expect(captions(view)).to_contain_text("needs Python to follow the points")
    view.button("Release 1 pin").click()
    expect(captions(view)).to_have_text(tree + ellipses)


def test_the_controls_move_through_maps_that_can_each_be_dragged(page, tmp_path):
    view = exported(page, mds.explore(CITIES), tmp_path, seconds=600)

    def shows(method, **settings):
        expect(view.stress).to_have_text(str(mds.fit(CITIES, method, **settings).headline))

    expect(view.menu("Neighbours")).to_be_hidden()
    view.menu("Dimensions").press("ArrowLeft")
    shows("metric", n_components=1)
    view.menu("Method").select_option("Isomap")
    view.menu("Dimensions").press("ArrowRight")
    shows("isomap")
    view.menu("Neighbours").press("Home")
    shows("isomap", n_neighbors=2)
    fitted = stress(view)
    assert stress(pull(view, ROME)) != fitted
    view.menu("Method").select_option("t-SNE")
    expect(view.stress).to_contain_text("t-SNE: Trustworthiness")
    view.button("Undo").click()
    expect(view.menu("Method")).to_have_value("Isomap")


def test_tooltips_search_and_legend_work_and_text_stays_text(page, tmp_path):
    names = {"Rome": "</script><script>throw 1</script>", "Lisbon": "<b>x</b> $title {name}"}
    cities = CITIES.rename(index=names, columns=names)
    about = cities.index.to_frame(name="<i>story</i>").map("<u>needle</u> in {}".format)
    about["side"] = np.where(np.arange(25) < 4, "<b>few</b>", "many")
    images = np.random.default_rng(0).random((25, 8, 8))
    looks = {"color": "side", "hover": ["<i>story</i>"], "images": images}
    view = exported(page, mds.explore(cities, variables=about, **looks), tmp_path)
    for name in names.values():
        plain = view.pixels(view.shepard)
        view.mouse.move(*spot(view, cities.index.get_loc(name)))
        expect(view.tooltip(view.map)).to_contain_text(f"<u>needle</u> in {name}")
        expect(view.tooltip(view.map).locator("img, canvas")).to_be_visible()
        assert view.rest().pixels(view.shepard) != plain
    view.button("<b>few</b>").click()
    expect(view.button("<b>few</b>")).to_have_attribute("aria-pressed", "true")
    view.map.press("/")
    page.keyboard.type("needle</u> in b")
    expect(page.get_by_text(f"{cities.index.str.startswith('B').sum()} found")).to_be_visible()
    assert page.locator("b, i, u").count() == 0
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".mds-view")).to_have_css("background-color", "rgb(17, 17, 17)")


def test_a_map_that_is_too_large_to_drag_says_why_and_links_its_plots(page, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_map, "MOST_DRAGGED", 100)
    view = exported(page, mds.explore(mds.datasets.iris()), tmp_path)
    before, (x, y) = view.points(150), spot(view, 41)
    view.drag((x, y), (x + 40, y))
    expect(view.tooltip(view.map)).to_contain_text("Above 100 objects dragging needs a kernel")
    assert view.points(150) == before
    view.mouse.move(0, 0)
    plain, box = view.rest().pixels(view.map), view.shepard.bounding_box()
    left, top = box["x"], box["y"]
    view.drag((left + 70, top + 20), (left + box["width"] - 20, top + box["height"] - 60))
    assert view.rest().pixels(view.map) != plain


def lesson(path, prose):
    code = (
        "import mdswidget as mds\nw = mds.explore(mds.datasets.european_cities().iloc[:6, :6])\nw"
    )
    cells = [nbformat.v4.new_markdown_cell(prose), nbformat.v4.new_code_cell(code)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def is_draggable(page):
    view = View(None, page.frame_locator("iframe").locator("body"))
    fitted = stress(view)
    return stress(pull(view, 0)) > fitted + 0.01


def test_the_documented_switch_makes_a_bare_widget_a_page(page, tmp_path, monkeypatch):
    lesson(tmp_path / "lecture.ipynb", "# A lecture")
    manual = (ROOT / "docs/sharing.md").read_text(encoding="utf-8")
    recipe = re.search(r"^(\w+)=(\w+) jupyter (nbconvert [^`]*)", manual, re.M)
    monkeypatch.setenv(recipe[1], recipe[2])
    command = [sys.executable, "-m", *shlex.split(recipe[3].replace("\\\n", " "))]
    subprocess.run(command, cwd=tmp_path, check=True)
    page.goto((tmp_path / "lecture.html").as_uri())
    assert is_draggable(page)


def test_the_site_has_working_links_and_maps(page, tmp_path):
    prose = "# First steps\nRead [it again](one.ipynb), or [the manual](../docs/widget.md)."
    site.build(tmp_path / "site", [lesson(tmp_path / "one.ipynb", prose)])
    page.goto((tmp_path / "site/index.html").as_uri())
    for name in ("First steps", "All the lessons", "First steps", "it again"):
        page.get_by_role("link", name=name).click()
    expect(page).to_have_title("First steps")
    expect(page.get_by_role("link")).to_have_count(2)
    assert is_draggable(page)


def test_a_large_map_is_painted_while_it_settles(page, tmp_path):
    w = mds.explore(mds.datasets.digits()[:1200], "nonmetric", n_init=1)
    view = exported(page, w, tmp_path, seconds=0)
    busy = view.button("Shuffle").evaluate(
        """async (button) => {
            button.click();
            await new Promise(requestAnimationFrame);
            return document.querySelector(".mds-view").ariaBusy;
        }"""
    )
    assert busy == "true"
    assert stress(view.rest()) < 1.05 * w.stress
