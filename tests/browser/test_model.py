"""What is interrupted, waited for, left or closed is put right, and the screen says so."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import KERNEL

CITIES = "mds.datasets.european_cities()"
PLACES = "mds.datasets.european_city_locations()"


def test_every_interrupt_pauses_a_long_fit(lab):
    lab.execute("import mdswidget as mds\nif 'w' in dir(): w.close()")
    lab.run_cell("w = mds.explore(mds.datasets.digits(), n_init=5000)\nw")
    view = lab.view()
    for _ in range(3):
        lab.until("w.live.working and w.live.task is not None and w.live.task.progress > 0")
        lab.page.wait_for_timeout(200)
        lab.page.evaluate(f"{KERNEL}.interrupt()")
        expect(view.root).to_contain_text("Interrupted")
        assert lab.value("w.paused and not w.live.working")
        view.button("Play").click()
        expect(view.root).not_to_contain_text("Interrupted")
    lab.execute("w.close()")


def test_towards_waits_for_a_shuffle_and_then_turns_and_draws(lab):
    view = lab.explore(f"{CITIES}, variables={PLACES}, panel='interpret'")
    view.button("Shuffle").click()
    view.menu("Towards").select_option(label="latitude")
    lab.until("w.overlays == ['vectors']")
    expect(view.rest().root.locator(".mds-view")).to_contain_text("latitude")
    coordinates, north = map(np.array, lab.value("[w.solution.coordinates, w.variables.latitude]"))
    across, up = np.linalg.lstsq(coordinates - coordinates.mean(axis=0), north)[0]
    assert across > 0
    assert up / across == pytest.approx(0, abs=1e-6)


def test_placing_reports_only_what_happened_and_leaving_puts_all_back(lab):
    view = lab.explore(f"{CITIES}, overlays=['place_it_yourself']")
    before = lab.value("w.solution.coordinates")
    view.button("Overlays (1)").click()
    view.button("Scramble").click()
    view.button("Step").click()
    view.button("Let the solver finish").click()
    expect(view.root).to_contain_text("From the scrambled map the solver")
    x, y = view.rest().point("Rome")
    view.drag((x, y), (x + 30, y + 20))
    expect(view.root).not_to_contain_text("From the scrambled map")
    view.button("Reset").click()
    view.rest().button("Scramble").click()
    expect(view.button("Play")).to_be_visible()
    view.button("Place it yourself").click()
    expect(view.button("Pause")).to_be_visible()
    expect(view.root).not_to_contain_text("best known")
    np.testing.assert_allclose(lab.value("w.solution.coordinates"), before, atol=1e-6)


def test_an_outside_map_has_its_own_name_until_a_method_is_chosen(lab):
    view = lab.explore(f"{CITIES}, coordinates={{'Atlas': {PLACES}}}")
    x, y = view.point("Rome")
    view.drag((x, y), (x + 30, y + 20))
    expect(view.rest().menu("Method")).to_have_value("Atlas")
    expect(view.stress).to_contain_text("Trustworthiness")
    view.button("Undo").click()
    view.menu("Method").select_option("Metric MDS")
    expect(view.button("Pause")).to_be_visible()
    expect(view.root).not_to_contain_text("Atlas")
    assert lab.value("w.stress") == pytest.approx(lab.value(f"mds.fit({CITIES}).stress"))


def test_brushed_pairs_can_be_read_and_left_out_as_pairs(lab, cities):
    cities.drag(cities.pair(2800, 2700), cities.pair(3400, 3450))
    lab.until("len(w.brushed) > 0")
    given = lab.value("w.brushed.dissimilarity.tolist()")
    assert 2790 < min(given) <= max(given) < 3410
    lab.execute("w.leave_out(pairs=w.brushed)")
    expect(cities.root).to_contain_text(f"without {len(given)} pairs")
    assert lab.value("w.left_out") == []


def test_closing_is_silent(lab):
    view = lab.explore(f"{CITIES}, overlays=['tree'], panel='scree'")
    view.button("Overlays (1)").click()
    view.rest()
    logged = []
    listen = lambda message: message.type == "error" and logged.append(message.text)  # noqa: E731
    lab.page.on("console", listen)
    lab.execute("w.shuffle(); w.close()")
    expect(view.root).to_have_count(0)
    assert lab.value("w.stress") > 0
    lab.page.wait_for_timeout(500)
    lab.page.remove_listener("console", listen)
    assert logged + lab.errors == []


def test_interrupts_while_compiling_pause_the_fit_and_leave_the_kernel_alive(lab, tmp_path):
    lab.restart_kernel()
    try:
        lab.execute(f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(tmp_path)!r}")
        view = lab.explore("mds.datasets.iris(), 'pca'")
        view.menu("Method").select_option(label="Non-metric MDS")
        expect(view.root).to_contain_text("Compiling")
        for _ in range(5):
            lab.page.evaluate(f"{KERNEL}.interrupt()")
            lab.page.wait_for_timeout(100)
        view.button("Play").click()
        assert view.rest().lab.value("w.method == 'nonmetric' and w.stress < 0.03")
    finally:
        lab.restart_kernel()
