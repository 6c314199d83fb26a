"""An exported page works from a file, alone or inside a converted notebook, with no network."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import mdswidget as mds
from tests.browser.driver import View

ROOT = Path(__file__).parents[2]


@pytest.fixture
def page(lab):
    """A test fails if this page throws, or asks for anything that is not in its own file."""
    faults = []
    with lab.page.context.browser.new_page(viewport={"width": 1000, "height": 1300}) as page:
        page.context.set_offline(True)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
        yield page
    assert faults == []


def exported(page, w, folder, **options):
    w.to_html(folder / "map.html", **options)
    page.goto((folder / "map.html").as_uri())
    return View(None, page.locator("body")).rest()


def spot(view, point):
    box, (x, y) = view.map.bounding_box(), view.points(point + 1)[point]
    return box["x"] + x, box["y"] + y


def brush_everything(view):
    box = view.shepard.bounding_box()
    left, top = box["x"], box["y"]
    view.drag((left + 70, top + 20), (left + box["width"] - 20, top + box["height"] - 60))


def test_the_page_answers_the_pointer_and_shows_labels_as_text(page, tmp_path):
    names = {"Rome": "</script><script>throw 1</script>", "Lisbon": "<b>x</b> $title"}
    cities = mds.datasets.european_cities().rename(index=names, columns=names)
    w = mds.explore(cities, color={name: name for name in names.values()})
    view = exported(page, w, tmp_path, seconds=0)
    expect(view.stress).to_contain_text(f"{w.stress:.2%}")
    expect(page.locator(".mds-notice")).to_contain_text("Dragging needs a kernel")
    for name in names.values():
        plain = view.pixels(view.shepard)
        view.mouse.move(*spot(view, cities.index.get_loc(name)))
        expect(view.tooltip(view.map)).to_contain_text(name)
        assert view.rest().pixels(view.shepard) != plain
    assert page.locator("b").count() == 0

    before, (x, y) = view.points(25), spot(view, 0)
    view.drag((x, y), (x + 40, y))
    expect(view.tooltip(view.map)).to_contain_text("Dragging needs a kernel.")
    assert view.points(25) == before

    pair = w.solution.pairs().nlargest(1, "dissimilarity").iloc[0]
    view.mouse.move(*view.pair(pair["dissimilarity"], pair["distance"]))
    expect(view.tooltip(view.shepard)).to_contain_text(pair["first"])
    view.mouse.move(0, 0)
    plain = view.rest().pixels(view.map)
    brush_everything(view)
    assert view.rest().pixels(view.map) != plain
    view.map.press("+")
    assert view.rest().points(25) != before

    page.emulate_media(color_scheme="dark")
    expect(page.locator(".mds-view")).to_have_css("background-color", "rgb(17, 17, 17)")


def test_the_controls_move_through_maps_with_their_own_stress(page, tmp_path):
    cities = mds.datasets.european_cities()
    view = exported(page, mds.explore(cities), tmp_path, seconds=600)

    def shows(method, **settings):
        stress = mds.fit(cities, method, **settings).stress
        expect(view.stress).to_contain_text(f"{stress:.2%}" if stress < 0.01 else f"{stress:.1%}")

    expect(view.menu("Neighbours")).to_be_hidden()
    flat = view.points(25)
    view.menu("Dimensions").press("ArrowLeft")
    shows("metric", n_components=1)
    assert view.rest().points(25) != flat
    view.menu("Dimensions").press("ArrowRight")
    view.menu("Method").select_option("Isomap")
    shows("isomap")
    view.menu("Neighbours").press("Home")
    shows("isomap", n_neighbors=2)


def test_a_density_is_linked_to_the_map_through_a_sample(page, tmp_path):
    view = exported(page, mds.explore(mds.datasets.iris()), tmp_path, seconds=0)
    plain = view.pixels(view.map)
    brush_everything(view)
    assert view.rest().pixels(view.map) != plain


def test_the_documented_recipe_makes_a_lecture_page_that_works_offline(page, tmp_path):
    cells = ["import mdswidget as mds\nw = mds.explore(mds.datasets.european_cities())\nw"]
    cells += ["w.to_html()"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, tmp_path / "lecture.ipynb")
    recipe = re.search(r"^jupyter (nbconvert [^`]*)", (ROOT / "docs/sharing.md").read_text(), re.M)
    command = [sys.executable, "-m", *shlex.split(recipe[1].replace("\\\n", " "))]
    subprocess.run(command, cwd=tmp_path, check=True)
    page.goto((tmp_path / "lecture.html").as_uri())
    expect(page.locator("img[src^='data:image/png']")).to_be_visible()
    view = View(None, page.frame_locator("iframe").locator("body")).rest()
    flat = view.stress.inner_text()
    view.menu("Dimensions").press("ArrowLeft")
    expect(view.stress).not_to_have_text(flat)
