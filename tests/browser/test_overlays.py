"""Overlays on the canvas, in JupyterLab and in an exported page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from mdswidget.layers.overlays import LAYERS
from tests.browser.driver import View
from tests.layers.cases import EXERCISES, METHODS, prepared

WINES = "mds.datasets.wine(), 'pca', scale='standard'"
PICTURE = "(root) => [...root.querySelectorAll('canvas')].map((each) => each.toDataURL()).join()"
CASE = """
import sys
sys.path.append({root!r})
from tests.layers.cases import prepared
if 'w' in dir(): w.close()
w, names = prepared({method!r})
"""
# The legend would resize the map, which would pass for a drawing.
NO_LEGEND = ".mds-legend { display: none !important }"


@pytest.mark.parametrize("method", METHODS)
def test_every_overlay_is_drawn_in_the_widget(lab, method, pytestconfig):
    names = lab.execute(CASE.format(root=str(pytestconfig.rootpath), method=method), "names")
    style = lab.page.add_style_tag(content=NO_LEGEND)
    try:
        lab.run_cell("w")
        view = lab.view().rest()
        plain = view.root.evaluate(PICTURE)
        for name in names:
            caption = lab.execute(
                f"w.overlays = [{name!r}]", f"w.overlay_set.finished()[{name!r}].caption"
            )
            expect(view.root.locator(".mds-captions")).to_contain_text(caption)
            assert (view.rest().root.evaluate(PICTURE) == plain) == (name in EXERCISES), name
    finally:
        style.evaluate("(style) => style.remove()")


@pytest.mark.parametrize("method", METHODS)
def test_every_overlay_is_drawn_in_a_page(lab, method, tmp_path):
    w, names = prepared(method)
    with lab.page.context.browser.new_page() as page:

        def picture(*on):
            w.overlays = on
            w.to_html(tmp_path / "map.html", seconds=0)
            page.goto((tmp_path / "map.html").as_uri())
            page.add_style_tag(content=NO_LEGEND)
            return View(None, page.locator("body")).rest().root.evaluate(PICTURE)

        plain = picture()
        for name in sorted({*names} - EXERCISES):
            assert picture(name) != plain, name
            assert page.locator(".mds-captions").inner_text() != ""
    w.close()


def test_a_disabled_switch_gives_its_reason_and_the_click_that_enables_it(lab, cities):
    cities.button("Overlays").click()
    expect(cities.root.locator(".mds-tray .mds-switch")).to_have_count(len(LAYERS))
    expect(cities.button("One step at a time")).to_be_disabled()
    box = cities.root.locator(".mds-overlay", has_text="One step at a time")
    box.hover()
    assert box.get_by_text("not their ranks").bounding_box()["width"] > 100
    box.get_by_role("button", name="Use Non-metric MDS").click()
    expect(cities.button("Shake")).to_be_enabled()
    assert lab.value("[w.method, w.overlays]") == ["nonmetric", ["half_steps"]]


def test_an_edge_that_is_not_flagged_is_cut_by_a_click(lab):
    view = lab.explore("mds.datasets.swiss_roll(200), 'isomap', overlays=['graph']")
    ends = np.reshape(lab.value("w.overlay_set.finished()['graph'].marks[0].points"), (-1, 2))
    spots, box = np.array(view.rest().points(200)), view.map.bounding_box()
    middles = spots[ends].mean(axis=1)
    clearest = np.linalg.norm(middles[:, None] - spots, axis=2).min(axis=1).argmax()
    view.mouse.click(*(middles[clearest] + [box["x"], box["y"]]))
    assert lab.until("sorted(w.state.settings.cut_edges)") == [ends[clearest].tolist()]
    expect(view.root.locator(".mds-captions")).to_contain_text("restore")


def test_the_linkage_has_a_menu_and_clusters_are_numbered(lab):
    view = lab.explore(WINES)
    view.button("Overlays").click()
    view.button("Clusters").click()
    legend = view.root.locator(".mds-legend")
    expect(legend).to_contain_text("1 (n = 64)")
    view.menu("Linkage").select_option("Average")
    expect(legend).to_contain_text("3 (n = 1)")


def test_ellipses_stay_within_the_plot(lab):
    data = "mds.datasets.dune_meadows(), 'pca', variables=mds.datasets.dune_variables()"
    view = lab.explore(f"{data}, color='Management', overlays=['ellipses']")
    rims = lab.value("np.vstack([m.offsets for m in w.overlay_set.finished()['ellipses'].marks])")
    spots, box = np.array(view.rest().points(20)), view.map.bounding_box()
    known = np.c_[lab.value("w.solution.coordinates"), np.ones(20)]
    pixels = np.c_[rims, np.ones(len(rims))] @ np.linalg.lstsq(known, spots)[0]
    assert (pixels > -1).all()
    assert (pixels < [box["width"] + 1, box["height"] + 1]).all()


def test_pointing_at_an_object_does_not_move_the_map(lab):
    view = lab.explore(f"{WINES}, overlays=['springs', 'neighbours', 'nearest', 'landscape']")
    before = view.points(5)
    view.mouse.move(*view.point(3))
    expect(view.root.locator(".mds-captions")).to_contain_text("Of the 5 nearest to row")
    assert view.rest().points(5) == before
