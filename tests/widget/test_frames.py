import gc
import weakref
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances
from numba import njit
from PIL import Image
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

import mdswidget as mds
from mdswidget.fitting import METHODS
from mdswidget.tasks import Task

CLOUD = np.random.default_rng(0).normal(size=(400, 4))


def test_a_settled_frame_holds_the_map_its_pairs_and_its_figures(screen):
    shown = screen().rest()
    given, coordinates = squareform(mds.datasets.european_cities()), shown.w.solution.coordinates
    dots = shown.parts["shepard"]["dots"]
    np.testing.assert_allclose(shown.parts["map"]["coordinates"], coordinates.ravel(), rtol=1e-6)
    np.testing.assert_allclose(dots["x"], given)
    np.testing.assert_allclose(dots["y"], pdist(coordinates), rtol=1e-6)
    assert shown.parts["readout"]["headline"] == f"Stress {shown.w.stress:.2%} excellent"
    assert shown.saved()["parts"]["readout"] == shown.parts["readout"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("n", "k"), [(2, 1), (3, 2), (12, 3)])
def test_every_method_draws_and_can_be_dragged(screen, method, n, k):
    shown = screen(CLOUD[:n], method=method, n_components=k, kind="features").rest()
    shown.rest({"type": "hold", "point": 0, "position": [3.0] * k}, {"type": "drop"})
    assert shown.parts["status"]["error"] == ""
    assert shown.parts["map"]["coordinates"][:k].tolist() == [3.0] * k


def test_a_moving_density_says_that_it_is_a_sample_and_a_settled_one_is_whole(screen):
    shown = screen(CLOUD, n_init=1).rest()
    rank = spearmanr(pdist(CLOUD), pdist(shown.w.solution.coordinates)).statistic
    assert f"Spearman {rank:.3f}" in shown.parts["readout"]["details"]
    assert shown.parts["shepard"]["caption"] == "79,800 pairs"
    shown.ask({"type": "hold", "point": 3, "position": [9, 9]})
    assert shown.parts["shepard"]["caption"] == "a sample of 79,800 pairs"
    assert len(shown.parts["lit"]["within"]["x"]) == 399
    shown.rest({"type": "drop"})
    assert shown.parts["shepard"]["caption"] == "79,800 pairs"


def test_nothing_is_sent_at_rest_and_a_change_from_code_wakes_the_browser_once(screen):
    shown = screen().rest()
    assert shown.ask()["frame"]["parts"] == {}
    shown.messages.clear()
    assert shown.w.stress > 0
    assert shown.messages == []
    shown.w.method = "sammon"
    shown.w.n_components = 3
    assert shown.messages == [{"type": "wake"}]
    assert shown.rest().parts["map"]["dimensions"] == 3


def test_a_change_of_looks_sends_a_new_scene_and_a_drag_does_not(screen):
    shown = screen(mds.datasets.iris()).rest()
    scene = shown.w.canvas.scene
    shown.rest({"type": "hold", "point": 0, "position": [3, 3]}, {"type": "drop"})
    assert shown.w.canvas.scene is scene
    shown.w.shape = "species"
    assert shown.w.canvas.scene["content"]["shapes"]["symbols"] == [0, 1, 2]


def test_a_selection_lights_its_pairs_in_a_density(screen):
    shown = screen(CLOUD, method="pca").rest()
    lit = shown.rest({"type": "select", "points": [5, 9, 30]}).parts["lit"]
    np.testing.assert_allclose(lit["within"]["x"], pdist(CLOUD[[5, 9, 30]]), rtol=1e-6)
    assert len(lit["across"]["x"]) == 3 * 397
    assert shown.rest({"type": "hover", "point": 7}).parts["lit"]["point"] == 7
    assert (
        shown.rest({"type": "hover", "point": None}, {"type": "select", "points": []}).parts["lit"]
        is None
    )


def test_a_pair_chosen_elsewhere_wakes_the_browser_and_has_both_distances(screen):
    shown = screen(CLOUD, method="pca").rest()
    with shown.w.acting():
        shown.w.focus.chosen_pair = (8, 2)
    assert shown.messages[-1] == {"type": "wake"}
    chosen = shown.rest().parts["chosen"]
    assert chosen["x"] == pytest.approx(pdist(CLOUD[[2, 8]]))
    assert chosen["y"] == pytest.approx(pdist(shown.w.solution.coordinates[[2, 8]]))


@pytest.mark.parametrize(
    ("options", "name"),
    [({"method": "tsne"}, "t-SNE"), ({"coordinates": CLOUD[:60, :2]}, "Given map")],
)
def test_maps_of_neighbours_lead_with_trustworthiness_even_in_a_drag(screen, options, name):
    shown = screen(CLOUD[:60], **options).rest()
    expected = trustworthiness(CLOUD[:60], shown.w.solution.coordinates)
    assert shown.parts["readout"]["headline"] == f"{name}: Trustworthiness {expected:.3f}"
    shown.ask({"type": "hold", "point": 0, "position": [3, 3]})
    assert shown.parts["readout"]["headline"].startswith(f"{name}: Trustworthiness")
    assert shown.parts["readout"]["details"][0].startswith("stress ")


def test_whatever_shapes_the_figures_is_said_beside_them(screen):
    shown = screen(method="isomap", radius=1200).rest()
    shown.w.leave_out("Athens")
    shown.w.pinned = ["Rome", "Paris"]
    conditions = shown.rest().parts["readout"]["conditions"]
    assert {"without Athens", "radius 1200", "2 points pinned"} <= set(conditions)
    assert shown.parts["readout"]["reading"] == f"Read {shown.w.dataset.reading}"


def test_axes_have_shares_of_variance_until_the_map_is_dragged_off_them(screen):
    shown = screen(CLOUD, method="pca").rest()
    first, second = PCA().fit(CLOUD).explained_variance_ratio_[:2]
    assert shown.parts["axes"] == [f"PC1 ({first:.1%})", f"PC2 ({second:.1%})"]
    shown.rest({"type": "hold", "point": 0, "position": [3, 3]}, {"type": "drop"})
    assert shown.parts["axes"] is None


def test_pictures_and_texts_are_sent_only_when_asked_for(screen):
    images = np.arange(400, dtype=np.uint8)[:, None, None] * np.ones((5, 5), np.uint8)
    about = pd.DataFrame({"note": ["secret " * 200, None] * 200, "year": [2001, np.nan] * 200})
    shown = screen(CLOUD, method="pca", variables=about, hover=["note", "year"], images=images)
    shown.w.color = None
    assert "secret" not in str([shown.rest().messages, shown.w.canvas.scene])
    tooltip = shown.rest({"type": "hover", "point": 2}).parts["tooltip"]
    assert tooltip["fields"] == [["note", ("secret " * 200)[:600] + "…"], ["year", "2001"]]
    assert shown.rest({"type": "hover", "point": 1}).parts["tooltip"]["fields"][1][1] == "missing"
    sent = shown.ask({"type": "pictures", "points": [77]})["frame"]["parts"]["pictures"]
    assert Image.open(BytesIO(sent["files"][0])).convert("L").getpixel((0, 0)) == 77
    assert "pictures" not in shown.ask(full=True)["frame"]["parts"]


def test_a_refused_input_does_not_lose_the_end_of_a_drag(screen):
    shown = screen().rest()
    shown.ask({"type": "hold", "point": 0, "position": [3, 3]})
    shown.rest({"type": "search", "text": 5}, {"type": "drop"})
    assert shown.w.live.held is None


def test_a_selection_is_carried_as_one_and_undone_as_one(screen):
    shown = screen().rest()
    before = shown.w.solution.coordinates
    shown.ask({"type": "select", "points": [1, 2]})
    for shift in (100, 200, 300):
        shown.ask({"type": "hold", "point": 1, "position": (before[1] + shift).tolist()})
    shown.rest({"type": "drop"})
    np.testing.assert_allclose(shown.w.solution.coordinates[1:3], before[1:3] + 300)
    shown.rest({"type": "undo"})
    assert shown.w.pinned == []
    assert np.array_equal(shown.w.solution.coordinates, before)


def test_controls_offer_what_applies_and_follow_the_traits(screen):
    def offered(w):
        return [name for _, name in w.controls.settings["method"].options]

    w = screen(mds.datasets.iris()).w
    assert offered(w) == list(METHODS)
    w.controls.settings["scale"].value = "standard"
    assert w.scale == "standard"
    w.change(method="isomap", n_neighbors=77)
    slider = w.controls.settings["n_neighbors"]
    assert (slider.value, slider.layout.display) == (77, None)


def test_a_refused_menu_choice_is_shown_and_taken_back(screen):
    shown = screen(mds.datasets.iris(), method="pca").rest()
    menu = shown.w.controls.settings["metric"]
    menu.value = "cityblock"
    assert "PCA needs" in shown.rest().parts["status"]["error"]
    assert (menu.value, shown.w.metric) == ("euclidean", "euclidean")


def test_an_interrupt_is_answered_and_play_goes_on(screen, monkeypatch):
    def interrupted(self, seconds):
        raise KeyboardInterrupt

    shown = screen()
    with monkeypatch.context() as patch:
        patch.setattr(Task, "step", interrupted)
        assert shown.ask()["next"] is None
    assert "Interrupted" in shown.parts["status"]["error"]
    shown.w.controls.play.click()
    assert shown.rest().parts["status"]["error"] == ""
    assert "excellent" in shown.parts["readout"]["headline"]


def test_a_compilation_is_announced_before_the_frame_that_waits_for_it(screen, monkeypatch):
    shown, step = screen(), Task.step
    fresh = njit(lambda seconds: seconds)
    monkeypatch.setattr(Task, "step", lambda self, seconds: step(self, fresh(float(seconds))))
    shown.ask()
    assert "Compiling" in shown.messages[0]["status"]["activity"]
    assert shown.rest().parts["status"]["activity"] == ""


def test_values_are_coloured_by_a_ramp_and_missing_ones_apart(screen):
    color = pd.Series([0, 5, 10, np.nan], name="depth")
    canvas = screen(CLOUD[:4, :2], color=color).w.canvas
    assert canvas.scene["content"]["colors"]["ends"] == ["0", "10"]
    assert np.frombuffer(canvas.scene["buffers"][0], "int32").tolist() == [0, 32, 63, -1]


def test_a_closed_widget_is_freed_with_all_its_parts():
    known = set(_instances)
    w = mds.explore(mds.datasets.iris())
    w.overlays = ["nearest"]
    w.tray.button.value = True
    w.panel = None
    w.loop.answer({"client": "test", "id": 1, "full": True, "inputs": []})
    live = weakref.ref(w.live)
    w.close()
    assert set(_instances) <= known
    del w
    gc.collect()
    assert live() is None
