"""Each panel is a control as well as a chart."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.layers.words import length_text
from tests.browser.launch import wait_until

FOLDED = "mds.datasets.swiss_roll(300), 'isomap', n_neighbors=9"
HIGHLIGHT = (213, 94, 0)
CUT_OFF = """(panel) => [...panel.querySelectorAll("button, select, input, .mds-words")]
    .filter((node) => node.getBoundingClientRect().right > panel.getBoundingClientRect().right + 1)
    .map((node) => node.outerHTML)"""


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
    column(root, 2).hover()
    stress = mds.fit(mds.datasets.european_cities(), "classical", n_components=3).stress
    expect(lab.page.locator(".mds-chart-tooltip")).to_contain_text(f"3stress {stress:.2%}")
    column(root, 2).click()
    expect(cities.stress).to_contain_text(f"{stress:.2%}")
    lab.execute("w.move('Rome', (0, 0, 0))")
    expect(root).to_contain_text(f"not the chart's {stress:.2%}, because it is held by 1 pin")
    cities.button("Cailliez's correction").click()
    expect(root).to_contain_text("Cailliez's constant is")
    assert lab.value("min(w.panels['scree'].eigenvalues.bars.y)") > -1e-9


def test_neighbours_marks_the_short_cuts_and_a_click_chooses_k(lab):
    view = lab.explore(FOLDED)
    root = opened(view, "Neighbours")
    expect(root).to_contain_text("Short cuts appear at")
    folded = lab.value("w.stress")
    view.button("Short cuts").click()
    view.button("Cut all flagged").click()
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
    expect(view.button(name)).to_contain_text(f"{name}Metric stress{stress:.1%}")
    view.button(name).click()
    expect(view.button(name)).to_have_attribute("aria-pressed", "true")
    assert lab.value("[w.paused, w.stress]") == [True, pytest.approx(stress)]
    shown = pdist(lab.value("w.solution.coordinates"))
    assert shown @ given / (given @ given) == pytest.approx(1)
    view.drag(view.rest().point("Rome"), view.point("Oslo"))
    expect(view.root).to_contain_text("differs from the marked card")
    expect(view.button(name)).to_have_attribute("aria-pressed", "true")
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


def test_minima_follow_the_data_when_a_worst_pair_is_left_out(lab, cities):
    root = opened(cities, "Interpret")
    table, d = mds.datasets.european_cities(), pdist(lab.value("w.solution.coordinates"))
    given = squareform(table)
    errors = squareform((d - given * (d @ given) / (given @ given)) ** 2)
    points, pairs = (root.locator(".widget-select select").nth(i) for i in (0, 1))
    points.locator("option").first.click()
    lab.until(f"w.selected == [{table.index[errors.sum(axis=0).argmax()]!r}]")

    i, j = sorted(map(int, np.unravel_index(errors.argmax(), errors.shape)))
    lab.execute(f"w.selected = [{table.index[i]!r}, {table.index[j]!r}]")
    unmarked = [cities.rest().pixels(plot) for plot in (cities.map, cities.shepard)]
    pairs.locator("option").first.click()
    distances = (
        f"{length_text(table.iloc[i, j])} km in the data; {length_text(squareform(d)[i, j])}"
    )
    expect(root.locator(".mds-panel")).to_contain_text(distances)
    for plot, before in zip((cities.rest().map, cities.shepard), unmarked, strict=True):
        assert cities.pixels(plot) != before
    cities.button("Leave out this pair").click()
    lab.until(f"w.state.settings.omitted_pairs == {{({i}, {j})}} and not w.left_out")

    opened(cities, "Minima")
    expect(cities.button("Best")).to_contain_text(f"{lab.value('w.stress'):.2%}")
    assert lab.value("len(w.state.settings.omitted_pairs)") == 1


def test_towards_waits_for_the_map_to_settle_then_turns_it_and_draws_the_arrow(lab, cities):
    lab.execute("w.variables = mds.datasets.european_city_locations()")
    root = opened(cities, "Interpret")
    cities.button("Shuffle").click()
    cities.menu("Towards").select_option(label="latitude")
    lab.until("'vectors' in w.overlays")
    assert lab.value("w.solution.vectors(permutations=0)['dim1']['latitude']") > 0.999
    expect(root.locator(".mds-caption")).to_contain_text("latitude")
    cities.rest().button("Promax").click()
    lab.until("'promax' in w.overlays")


def test_a_panel_that_does_not_apply_gives_its_reason_and_the_click_that_enables_it(lab, cities):
    lab.execute("w.method = 'tsne'")
    expect(cities.button("Minima")).to_have_class(re.compile("mds-disabled"))
    root = opened(cities, "Minima")
    expect(root).to_contain_text("t-SNE does not minimise stress.")
    cities.button("Switch to Metric MDS").click()
    expect(cities.button("Best")).to_be_visible()

    large = lab.explore("np.random.default_rng(0).random((3001, 2)), 'pca'")
    expect(opened(large, "Scree")).to_contain_text("more than 3,000 objects; here there are 3,001")
    expect(large.button("Run it anyway")).to_be_enabled()


def test_groups_and_selection_show_users_text_as_typed(lab):
    name = "<b>$x_1$</b>"
    data = f"mds.datasets.iris().iloc[::3].rename(columns={{'species': {name!r}}})"
    view = lab.explore(data)
    root = opened(view, "Groups")
    expect(root).to_contain_text(f"The groups of {name} differ")
    expect(root.get_by_role("cell", name="setosa – virginica")).to_be_visible()
    view.mouse.click(*view.point(0))
    opened(view, "Selection")
    expect(root.get_by_role("cell", name=f"{name}: setosa")).to_be_visible()
    root.get_by_placeholder("A name for them").press_sequentially("mine\n")
    lab.until("'mine' in w.solution.variables")


def test_weight_bars_answer_to_mouse_touch_and_keys_and_the_map_follows(lab):
    view = lab.explore("np.random.default_rng(0).normal(size=(40, 768)), panel='weights'")
    view.root.get_by_role("searchbox", name="Feature").fill("767")
    bar = view.root.locator(".mds-weight-bar:visible").first
    bar.scroll_into_view_if_needed()
    box, weight, before = bar.bounding_box(), "max(w.feature_weights)", view.pixels(view.map)
    left, y = box["x"], box["y"] + box["height"] / 2
    view.drag((left + 4, y), (left + box["width"] + 9, y), drop=False)
    lab.until(f"w.feature_weights is not None and {weight} > 700")
    wait_until(lambda: view.pixels(view.map) != before, "the map to follow")
    view.mouse.up()
    lab.page.touchscreen.tap(left + box["width"] / 2, y)
    lab.until(f"150 < {weight} < 230")
    bar.press("Home")
    lab.until("min(w.feature_weights) == 0")
    view.button("Equal weights").click()
    expect(bar).to_have_attribute("aria-valuetext", "1")


def test_no_panel_runs_off_a_phone_and_none_shows_a_broken_link_after_a_restart(lab):
    view = lab.explore("mds.datasets.iris().iloc[::6], 'isomap', n_neighbors=9")
    size = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 430, "height": 900})
    try:
        lab.execute("w.selected = [0, 6]")
        for name in ("neighbours", "compare", "interpret", "groups", "selection", "weights"):
            lab.execute(f"w.panel = {name!r}")
            assert view.rest().root.locator(".mds-panel").evaluate(CUT_OFF) == [], name
    finally:
        lab.page.set_viewport_size(size)
    lab.restart_kernel()
    orphans = view.root.locator(".jupyter-widgets-disconnected")
    expect(orphans.first).to_be_attached()
    icons = "all => all.filter((node) => getComputedStyle(node, '::before').display != 'none')"
    assert orphans.evaluate_all(icons) == []
