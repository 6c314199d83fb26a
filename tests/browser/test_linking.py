"""The map, the Shepard diagram, the controls and the overlays answer one another."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from tests.browser.launch import wait_until

HIGHLIGHT = (213, 94, 0)


def wait_for_highlight(view, canvas):
    wait_until(lambda: view.count_pixels(canvas, HIGHLIGHT) > 20, "highlighted pixels")


def test_hovering_links_points_and_pairs_both_ways(lab, cities):
    assert cities.count_pixels(cities.shepard, HIGHLIGHT) == 0
    cities.mouse.move(*cities.point("Rome"))
    expect(cities.tooltip(cities.map)).to_have_text("Rome")
    wait_for_highlight(cities, cities.shepard)

    given = mds.datasets.european_cities().stack()
    (first, second), most = given.idxmax(), given.max()
    frame = lab.value("w.solution.to_frame().T.to_dict('list')")
    distance = np.linalg.norm(np.subtract(frame[first], frame[second]))
    cities.mouse.move(*cities.pair(most, distance))
    tooltip = cities.tooltip(cities.shepard)
    expect(tooltip).to_contain_text(f"{first}–{second}: {most:,.0f}")
    expect(tooltip).to_contain_text(f"in the data, {distance:,.0f} on the map")
    assert cities.count_pixels(cities.map, HIGHLIGHT) > 300


def test_brushing_dots_draws_their_pairs(cities):
    given = squareform(mds.datasets.european_cities())
    plain = cities.pixels(cities.map)
    longer = np.sort(given[given > 2000])
    widest = np.argmax(np.diff(longer[:-3]))
    edge = longer[widest : widest + 2].mean()
    cities.drag(cities.pair(edge, 1500), cities.pair(1.03 * given.max(), 1.03 * given.max()))
    expect(cities.root.get_by_text(f"{(given > edge).sum()} pairs brushed")).to_be_visible()
    assert cities.pixels(cities.map) != plain
    cities.shepard.press("Escape")
    wait_until(lambda: cities.pixels(cities.map) == plain, "the pairs to go")


def test_a_density_is_hovered_and_brushed_through_the_kernel(lab):
    view = lab.explore("mds.datasets.iris(), 'classical'")
    pairs = lab.value("w.solution.pairs().nlargest(1, 'dissimilarity').to_dict('records')[0]")
    view.mouse.move(*view.pair(pairs["dissimilarity"], pairs["distance"]))
    expect(view.tooltip(view.shepard)).to_contain_text(f"{pairs['first']}–{pairs['second']}")
    view.drag(view.pair(6.6, 6), view.pair(7.3, 7.3))
    view.rest()
    x, y = lab.value("w.focus.brush")
    inside = f"{x[0]} <= dissimilarity <= {x[1]} and {y[0]} <= distance <= {y[1]}"
    count = lab.value(f"len(w.solution.pairs().query({inside!r}))")
    expect(view.root.get_by_text(f"{count} pairs brushed")).to_be_visible()
    assert lab.value("len(w.brushed)") == count
    view.mouse.click(*view.pair(1, 6))
    view.mouse.move(*view.point(0))
    wait_for_highlight(view, view.shepard)


@pytest.mark.parametrize("rows", [50, 150], ids=["dots", "density"])
def test_a_selection_lights_its_pairs_however_it_is_made(lab, rows):
    view = lab.explore(f"mds.datasets.iris()[:: 150 // {rows}].reset_index(drop=True), 'pca'")
    box = view.map.bounding_box()
    left, top, bottom = box["x"] + 3, box["y"] + 3, box["y"] + box["height"] - 3

    def lasso():
        lab.page.keyboard.down("Shift")
        view.drag((left, top), (left + 200, top), (left + 200, bottom), (left, bottom))
        lab.page.keyboard.up("Shift")

    for select in (lasso, lambda: view.mouse.click(*view.point(3)), view.button("setosa").click):
        select()
        view.mouse.move(0, 0)
        wait_for_highlight(view.rest(), view.shepard)
        view.map.press("Escape")
        wait_until(lambda: not view.count_pixels(view.shepard, HIGHLIGHT), "the pairs to go")


def test_keys_choose_a_pair_in_a_density_which_is_marked_in_both_plots(lab):
    view = lab.explore("mds.datasets.iris(), 'classical'")
    lab.execute("w.color = None")
    tooltip, given = view.tooltip(view.shepard), []
    for _ in range(3):
        view.shepard.press("ArrowRight")
        view.rest()
        given.append(float(re.search(r": ([\d.]+) in the data", tooltip.inner_text())[1]))
    assert given[0] < given[1] < given[2]
    view.shepard.press("Enter")
    first, second = lab.until("w.focus.chosen_pair")
    features = mds.datasets.iris().iloc[[first, second], :4]
    assert given[2] == pytest.approx(pdist(features)[0], abs=0.01)
    view.map.focus()
    expect(view.rest().tooltip(view.shepard)).to_contain_text(f"{first}–{second}: {given[2]:g}")
    wait_for_highlight(view, view.map)


def test_a_clicked_pair_stays_marked_even_when_it_is_left_out(lab, cities):
    pair = lab.value("w.solution.pairs().nlargest(1, 'dissimilarity').to_dict('records')[0]")
    cities.mouse.click(*cities.pair(pair["dissimilarity"], pair["distance"]))
    cities.mouse.move(0, 0)
    lab.until("w.focus.chosen_pair")
    lab.execute(f"w.leave_out(pairs=[{pair['first'], pair['second']}])")
    expect(cities.root.locator(".mds-conditions")).to_contain_text("without 1 pair")
    text = f"{pair['first']}–{pair['second']}: {pair['dissimilarity']:,.0f} km in the data"
    expect(cities.rest().tooltip(cities.shepard)).to_contain_text(text)
    wait_for_highlight(cities, cities.map)


def test_every_slider_and_menu_changes_the_stress(lab):
    view = lab.explore("data, 'isomap', n_neighbors=5", "data = mds.datasets.wine()[::3]")
    data = mds.datasets.wine()[::3]
    settings = {"method": "isomap", "n_neighbors": 5}
    for act, change in [
        (lambda: view.menu("Scale").select_option("standard"), {"scale": "standard"}),
        (lambda: view.slider("Neighbours").press("ArrowRight"), {"n_neighbors": 6}),
        (lambda: view.slider("Dimensions").press("ArrowRight"), {"n_components": 3}),
        (
            lambda: view.menu("Metric").select_option("Manhattan (city-block)"),
            {"metric": "cityblock"},
        ),
        (lambda: view.menu("Method").select_option("Metric MDS"), {"method": "metric"}),
    ]:
        before = view.stress.inner_text()
        settings |= change
        act()
        expect(view.stress).to_contain_text(f"{mds.fit(data, **settings).stress:.1%}")
        assert view.stress.inner_text() != before
    expect(view.slider("Neighbours")).to_be_hidden()
    view.menu("Method").select_option("t-SNE")
    lab.until("w.method == 'tsne'")
    before = lab.value("[w.perplexity, w.stress]")
    view.slider("Perplexity").press("ArrowLeft")
    lab.until(f"w.perplexity < {before[0]} and w.stress != {before[1]}")


def test_code_moves_the_screen_and_the_legend_selects(lab):
    view = lab.explore("mds.datasets.iris()")
    stress = lab.execute("w.method = 'nonmetric'", "w.stress")
    assert stress == pytest.approx(mds.fit(mds.datasets.iris(), "nonmetric").stress)
    expect(view.stress).to_contain_text(f"{stress:.2%}")
    expect(view.menu("Method")).to_have_value("Non-metric MDS")
    view.button("setosa").click()
    lab.until("w.selected == list(range(50))")
    expect(view.root.locator(".mds-chart path.line")).to_be_attached()


def test_an_overlay_is_switched_on_and_explains_itself(cities):
    cities.button("Overlays").click()
    cities.button("Nearest in the data").click()
    expect(cities.root.locator(".mds-caption")).to_contain_text("five nearest")
    cities.mouse.move(*cities.point("Lisbon"))
    wait_until(lambda: cities.count_pixels(cities.map, HIGHLIGHT) > 300, "the lines")
