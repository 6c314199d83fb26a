import numpy as np
import pytest
import traitlets
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.fitting import METHODS, fitting
from mdswidget.model import Model
from mdswidget.model.fits import Recent

CITIES = mds.datasets.european_cities()
ROME = list(CITIES.index).index("Rome")


def ratio_stress(coordinates):
    given, d = squareform(CITIES.to_numpy()), pdist(coordinates)
    return np.sqrt(1 - (given @ d) ** 2 / (given @ given) / (d @ d))


def pull_rome(w):
    position = w.solution.coordinates[ROME] + [900, 400]
    w.move("Rome", position)
    return position


@pytest.mark.parametrize("method", METHODS)
def test_a_settled_map_has_the_stress_of_fit(model, method):
    wine = mds.datasets.wine().iloc[::3]
    w = model(wine, scale="standard")
    before = w.stress
    w.method = method
    assert w.stress == pytest.approx(mds.fit(wine, method, scale="standard").stress, rel=1e-9)
    w.undo()
    assert (w.method, w.stress) == ("metric", before)


@pytest.mark.parametrize("method", ["metric", "nonmetric", "interval", "sammon"])
def test_a_pull_raises_stress_without_towing_and_release_restores_it(model, method):
    w = model(method=method)
    before, rest = w.solution, np.arange(25) != ROME
    position = pull_rome(w)
    after = w.solution.coordinates
    assert w.pinned == ["Rome"]
    np.testing.assert_allclose(after[ROME], position)
    np.testing.assert_allclose(after[rest].mean(0), before.coordinates[rest].mean(0), atol=1e-6)
    assert w.stress > 10 * before.stress
    w.release()
    assert w.pinned == []
    assert w.stress == pytest.approx(before.stress, abs=2e-4)


def test_stress_is_that_of_the_points_and_the_others_give_way_unless_paused(model):
    w = model()
    w.paused = True
    pull_rome(w)
    rigid = w.stress
    assert rigid == pytest.approx(ratio_stress(w.solution.coordinates))
    w.step()
    stepped = w.stress
    w.paused = False
    assert w.stress < stepped < rigid
    assert w.stress == pytest.approx(ratio_stress(w.solution.coordinates))


def test_under_a_classical_method_only_the_moved_point_moves_and_release_takes_it_home(model):
    w = model(method="classical")
    before = w.solution.coordinates
    pull_rome(w)
    assert np.flatnonzero((w.solution.coordinates != before).any(axis=1)).tolist() == [ROME]
    w.release("Rome")
    np.testing.assert_allclose(w.solution.coordinates, before, atol=1e-8)
    assert w.solution.eigenvalues is not None


def test_pins_outlast_other_settings_and_reset_clears_them(model):
    w = model()
    before = w.solution.coordinates
    position = pull_rome(w)
    w.reset()
    np.testing.assert_allclose(w.solution.coordinates, before, atol=1e-8)
    w.undo()
    w.change(method="nonmetric", n_components=3)
    assert w.pinned == ["Rome"]
    np.testing.assert_allclose(w.solution.coordinates[ROME, :2], position)


def test_a_new_map_never_flips(model):
    w = model()
    w.flip()
    w.turn(70)
    for changes in ({"method": "isomap"}, {"method": "nonmetric"}, {"n_components": 3}):
        before = w.solution.coordinates
        w.change(**changes)
        assert np.linalg.norm(w.solution.coordinates[:, :2] - before) < 0.2 * np.linalg.norm(before)


def test_turning_is_anticlockwise_and_changes_no_figure(model):
    w = model()
    before = w.solution
    w.turn(90)
    x, y = before.coordinates.T
    np.testing.assert_allclose(w.solution.coordinates, np.column_stack([-y, x]), atol=1e-8)
    assert w.stress == pytest.approx(before.stress)


def test_shuffle_scatters_the_points_and_play_gathers_them(model):
    w = model()
    before = w.solution.coordinates
    w.paused = True
    w.shuffle()
    assert w.stress > 0.4
    w.paused = False
    assert procrustes(before, w.solution.coordinates)[2] < 1e-3


def test_a_state_can_be_taken_and_restored_in_another_model(model):
    iris = mds.datasets.iris().iloc[::4]
    w = model(iris)
    w.change(n_components=3, metric="cityblock", scale="range")
    w.left_out = [w.solution.labels[2]]
    w.move(w.solution.labels[0], [1, 1, 1])
    w.turn(30)
    other = model(iris)
    other.restore(w.state)
    assert (other.metric, other.scale, other.pinned) == ("cityblock", "range", w.pinned)
    assert np.array_equal(other.solution.coordinates, w.solution.coordinates)
    assert np.array_equal(other.state.view, w.state.view)
    assert other.stress == w.stress


def test_an_outside_map_is_shown_as_it_is_and_can_be_undone(model):
    w = model()
    before, outside = w.stress, np.random.default_rng(0).normal(size=(25, 3))
    w.show(outside)
    assert w.n_components == 3
    assert w.stress == pytest.approx(ratio_stress(outside))
    w.undo()
    assert (w.n_components, w.stress) == (2, before)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("method", "metrik"),
        ("method", "pca"),
        ("method", ["metric"]),
        ("n_components", 25),
        ("n_components", 2.5),
        ("n_neighbors", 0),
        ("metric", "cosine"),
        ("selected", ["Atlantis"]),
        ("pinned", ["Atlantis"]),
        ("color", "species"),
    ],
)
def test_a_bad_value_raises_and_changes_nothing(model, name, value):
    w = model()
    pull_rome(w)
    state, old = w.state, getattr(w, name)
    with pytest.raises(mds.InputError):
        setattr(w, name, value)
    assert w.state is state
    assert getattr(w, name) == old


@pytest.mark.parametrize("position", [[1], [1, np.nan], "ab", None, [1, 2, 3]])
def test_a_bad_position_is_refused(model, position):
    with pytest.raises(mds.InputError, match="2 finite numbers"):
        model().move("Rome", position)


def test_traits_link_both_ways_and_observers_of_stress_hear_with_no_browser(model):
    class Other(traitlets.HasTraits):
        value = traitlets.Int()

    w, other, heard = model(), Other(), []
    traitlets.link((w, "n_components"), (other, "value"))
    w.observe(lambda change: heard.append(change.new), ["stress", "selected"])
    other.value = 1
    assert w.solution.coordinates.shape == (25, 1)
    w.undo()
    assert other.value == 2
    w.selected = ["Oslo"]
    line, plane = (mds.fit(CITIES, n_components=k).stress for k in (1, 2))
    assert heard == [pytest.approx(line), pytest.approx(plane), ["Oslo"]]


def breaking(monkeypatch, error):
    """The next fit fails, once."""
    errors = [error]

    def failing(*arguments):
        if errors:
            raise errors.pop()
        return (yield from fitting(*arguments))

    monkeypatch.setattr("mdswidget.model.fits.fitting", failing)


def test_a_failed_fit_keeps_the_last_good_map_and_its_pins(model, monkeypatch):
    w = model()
    pull_rome(w)
    before = w.solution.coordinates
    breaking(monkeypatch, mds.InputError("No room."))
    w.method = "sammon"
    with pytest.raises(mds.InputError, match="No room"):
        _ = w.stress
    assert (w.method, w.pinned, w.live.error) == ("metric", ["Rome"], "No room.")
    assert np.array_equal(w.solution.coordinates, before)


def test_an_interrupted_fit_can_be_taken_up_again(model, monkeypatch):
    w = model(method="sammon")
    with monkeypatch.context() as patch:
        breaking(patch, KeyboardInterrupt())
        with pytest.raises(KeyboardInterrupt):
            _ = w.stress
    assert not w.live.working
    assert w.stress == pytest.approx(mds.fit(CITIES, "sammon").stress)


def test_a_revisited_value_is_not_fitted_again(model, monkeypatch):
    w = model(method="isomap", n_neighbors=5)
    before = w.stress
    w.n_neighbors = 9
    assert w.stress != before
    breaking(monkeypatch, AssertionError("fitted again"))
    w.n_neighbors = 5
    assert w.stress == pytest.approx(before)


def test_the_cache_forgets_what_was_used_longest_ago():
    recent = Recent(most_bytes=10)
    recent.put("a", 1, 4)
    recent.put("b", 2, 4)
    recent.get("a")
    recent.put("c", 3, 4)
    assert [recent.get(key) for key in "abc"] == [1, None, 3]
    recent.put("huge", 4, 99)
    assert [recent.get(key) for key in ("a", "c", "huge")] == [None, None, 4]


@pytest.mark.parametrize(
    "other",
    [CITIES.iloc[:9, :9], CITIES * 2, CITIES.iloc[::-1, ::-1], mds.datasets.iris().iloc[:25]],
)
def test_the_state_of_other_data_is_refused(model, other):
    w = model()
    before = w.state
    for foreign in (model(other).state, w.solution):
        with pytest.raises(mds.InputError, match=r"other data|takes an explorer's"):
            w.restore(foreign)
    assert w.state is before


@pytest.mark.parametrize(
    "options",
    [{"n_init": 0}, {"cut_edges": [("Rome", "Atlantis")]}, {"ties": "both"}, {"n_int": 2}],
)
def test_change_refuses_what_fit_does(model, options):
    for call in (lambda **given: mds.fit(CITIES, **given), model().change):
        with pytest.raises(mds.InputError):
            call(**options)


def test_change_takes_what_fit_does(model):
    w, options = model(), {"method": "isomap", "cut_edges": [("Madrid", "Lisbon")]}
    w.change(**options, random_state=np.random.default_rng(0))
    assert w.stress == pytest.approx(mds.fit(CITIES, **options).stress)
    w.method = "pcoa"
    assert w.method == "classical"


def test_every_trait_has_help_of_its_own():
    helps = [trait.help for trait in Model.class_traits().values()]
    assert all(helps)
    assert len(set(helps)) == len(helps)


def test_the_methods_paragraph_names_what_was_done_by_hand(model):
    w = model()
    pull_rome(w)
    w.leave_out("Oslo")
    assert "Rome" in w.methods_text()
    assert "Oslo" in w.methods_text()
