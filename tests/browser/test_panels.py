"""Each panel is a control as well as a chart."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from tests.browser.launch import wait_until

FOLDED = "mds.datasets.swiss_roll(300), 'isomap', n_neighbors=9"
HIGHLIGHT = (213, 94, 0)


def opened(view, tab):
    view.button(tab).click()
    return view.rest().root


def column(root, place):
    return root.locator(".mds-chooser rect.bar").nth(place)


def test_scree_finds_the_elbow_and_a_click_chooses_the_dimension(lab, cities):
    lab.execute("w.method = 'classical'")
    root = opened(cities, "Scree")
    expect(root).to_contain_text("clear elbow at 2 dimensions")
    expect(root).to_contain_text("Negative eigenvalues")
    column(root, 2).click()
    lab.until("w.n_components == 3")
    cities.button("Cailliez's correction").click()
    expect(root).to_contain_text("Cailliez's constant is")
    assert lab.value("min(w.panels['scree'].spectrum.bars.y)") > -1e-9


def test_neighbours_marks_the_short_cuts_and_a_click_chooses_k(lab):
    view = lab.explore(FOLDED)
    root = opened(view, "Neighbours")
    expect(root).to_contain_text("Short cuts appear at")
    folded = lab.value("w.stress")
    view.button("Cut flagged").click()
    lab.until(f"w.stress < {folded / 2}")
    view.rest()
    column(root, 3).click()
    lab.until("w.n_neighbors == 5")


def test_a_click_cuts_a_short_cut_and_the_data_turn_beside_the_map(lab):
    view = lab.explore(FOLDED + ", overlays=['shortcuts', 'original']")
    cloud = view.root.get_by_label("Data in 3-D", exact=True)
    wait_until(lambda: view.count_pixels(cloud, HIGHLIGHT) > 20, "flagged edges in the data")
    flagged = lab.value("w.solution.shortcuts()[['first', 'second']].to_numpy()")
    spots = np.array(view.points(300))
    ends = max(flagged, key=lambda ends: np.linalg.norm(np.subtract(*spots[ends])))
    view.mouse.click(*np.mean([view.point(end) for end in ends], axis=0))
    (cut,) = lab.until("list(w.state.settings.cut_edges)")
    assert cut in flagged
    view.rest().button("Undo").click()
    lab.until("not w.state.settings.cut_edges")

    before = view.rest()._locate(cloud, 7)
    view.drag(before, (before[0] + 40, before[1] + 25))
    wait_until(lambda: view._locate(cloud, 7) != before, "the data to turn")
    view.rest().mouse.move(*view._locate(cloud, 7))
    expect(view.tooltip(view.map)).to_contain_text("Row 7 ")
    view.mouse.click(*view._locate(cloud, 7))
    lab.until("w.selected == [7]")


def test_compare_puts_up_a_method_or_an_outside_map(lab):
    name, places = "<b>$atlas$</b>", "mds.datasets.european_city_locations()"
    view = lab.explore(f"mds.datasets.european_cities(), maps={{{name!r}: {places}}}")
    opened(view, "Compare")
    given = squareform(mds.datasets.european_cities())
    d = pdist(mds.datasets.european_city_locations())
    stress = np.sqrt(1 - (d @ given) ** 2 / (d @ d) / (given @ given))
    expect(view.button(name)).to_contain_text(f"{name}Stress{stress:.1%}")
    view.button(name).click()
    expect(view.button(name)).to_have_attribute("aria-pressed", "true")
    assert lab.value("[w.paused, w.stress]") == [True, pytest.approx(stress)]
    shown = pdist(lab.value("w.solution.coordinates"))
    assert shown @ given / (given @ given) == pytest.approx(1)
    view.button("t-SNE").click()
    lab.until("w.method == 'tsne' and not w.paused")


def test_a_click_goes_to_another_minimum_and_shows_who_moved(lab):
    view = lab.explore("np.random.default_rng(1).normal(size=(14, 6))")
    best = lab.value("w.stress")
    root = opened(view, "Minima")
    expect(view.button("Best")).to_have_attribute("aria-pressed", "true")
    view.button("Minimum 2").click()
    expect(root).to_contain_text("changed sides. Arrows")
    assert lab.value("w.stress") > best
    expect(view.button("Minimum 2")).to_contain_text(f"{lab.value('w.stress'):.2%}")
    expect(view.button("Minimum 2")).to_have_attribute("aria-pressed", "true")
    wait_until(lambda: view.count_pixels(view.map, HIGHLIGHT) > 20, "arrows")


def test_interpret_turns_the_map_and_selects_the_worst(lab, cities):
    lab.execute("w.variables = mds.datasets.european_city_locations()")
    root = opened(cities, "Interpret")
    assert lab.value("w.selected") == []
    given, d = squareform(mds.datasets.european_cities()), lab.value("w.solution.coordinates")
    d, names = pdist(d), mds.datasets.european_cities().index
    errors = squareform((d - given * (d @ given) / (given @ given)) ** 2)
    points, pairs = (root.locator(".widget-select select").nth(i) for i in (0, 1))
    points.locator("option").first.click()
    lab.until(f"w.selected == [{names[errors.sum(axis=0).argmax()]!r}]")
    pairs.locator("option").first.click()
    worst = {names[row] for row in np.unravel_index(errors.argmax(), errors.shape)}
    lab.until(f"set(w.selected) == {worst!r}")
    cities.menu("Towards").select_option(label="latitude")
    lab.until("w.solution.to_frame().iloc[:, 0].idxmin() == 'Athens'")
    cities.rest().button("Promax").click()
    expect(root).to_contain_text("Promax axes need not")
    with_axes = cities.rest().pixels(cities.map)
    lab.execute("w.overlays = []")
    wait_until(lambda: cities.pixels(cities.map) != with_axes, "the axes to go")
