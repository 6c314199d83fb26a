import datetime
import json
import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from ipywidgets.widgets.widget import _instances
from PIL import Image

import mdswidget as mds
from mdswidget.export import saving
from mdswidget.fitting import METHODS

LOOKS = ("color", "shape", "size", "hover")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lecture.mds"


@pytest.fixture
def saved(path):
    mds.explore(mds.datasets.european_cities().iloc[:6, :6], "classical").save(path)
    return path


def reopened(w, path, monkeypatch):
    w.save(path)
    with monkeypatch.context() as patch:
        patch.setattr(
            "mdswidget.model.fits.Task.step", lambda *_: pytest.fail("Loading must not fit.")
        )
        again = mds.load(path)
        assert again.state.key == w.state.key
        assert np.array_equal(again.solution.coordinates, w.solution.coordinates)
    assert np.array_equal(again.state.view, w.state.view)
    assert again.solution.labels == w.solution.labels
    assert again.solution.summary() == w.solution.summary()
    for name in ("stress", "pinned", "selected", "paused", "unit", "overlays", "panel", *LOOKS):
        assert getattr(again, name) == getattr(w, name), name
    return again


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_explored_as_it_is_fitted_and_comes_back(method, path, monkeypatch):
    wine = mds.datasets.wine().iloc[::6]
    w = mds.explore(wine, method, scale="standard")
    assert w.stress == pytest.approx(mds.fit(wine, method, scale="standard").stress)
    reopened(w, path, monkeypatch)


def test_work_by_hand_comes_back_and_reset_still_finds_the_turned_fit(path, monkeypatch):
    w = mds.explore(mds.datasets.european_cities())
    w.turn(40)
    fitted = w.solution
    w.move("Rome", (0, 0))
    w.selected = ["Vienna", "Lisbon"]
    again = reopened(w, path, monkeypatch)
    assert again.unit == "km"
    again.reset()
    assert again.solution.coordinates == pytest.approx(fitted.coordinates)
    assert again.solution.summary() == fitted.summary()


def test_a_paused_descent_goes_on_only_when_it_is_played(path, monkeypatch):
    w = mds.explore(mds.datasets.european_cities())
    w.paused = True
    w.shuffle()
    again = reopened(w, path, monkeypatch)
    again.paused = False
    assert again.stress < w.stress / 2


def test_cuts_omissions_view_and_colour_come_back(path, monkeypatch):
    w = mds.explore(mds.datasets.iris(), "isomap", n_neighbors=30, n_components=3, scale="range")
    edge = tuple(w.solution.problem.graph.edges[0].tolist())
    w.change(cut_edges=[edge])
    w.leave_out(9, pairs=[(2, 70)])
    w.turn(25)
    w.color, w.panel = None, None
    again = reopened(w, path, monkeypatch)
    assert again.state.settings.cut_edges == {edge}
    again.scale = w.scale = None
    assert again.stress == pytest.approx(w.stress)


@pytest.mark.parametrize("named", [True, False])
def test_outside_maps_variables_and_known_places_come_back(named, path, monkeypatch):
    cities, places = mds.datasets.european_cities(), mds.datasets.european_city_locations()
    if not named:
        cities, places = cities.to_numpy(), places.reset_index(drop=True)
    size = pd.Categorical(["small", "large", None, "small", "large"] * 5, ["small", "large"], True)
    variables = places.assign(size=size, gappy=[np.nan, *range(24)])
    w = mds.explore(cities, maps={"plate carrée": places}, variables=variables, panel="interpret")
    w.align(places.iloc[[3, 7, 20, 11]])
    w.overlays = ["residuals", "vectors"]
    again = reopened(w, path, monkeypatch)
    pd.testing.assert_frame_equal(again.variables, w.variables)
    assert np.array_equal(again.maps["plate carrée"], places)
    residuals = [each.solution.align(each.target).alignment.residuals for each in (again, w)]
    pd.testing.assert_series_equal(*residuals)


def test_an_exercise_can_be_finished_another_day(path, monkeypatch):
    w = mds.explore(mds.datasets.european_cities())
    goal = w.scramble()
    w.move("Rome", (0, 0))
    again = reopened(w, path, monkeypatch)
    again.solve()
    assert (again.state.challenge.goal, again.state.challenge.reached) == (goal, w.stress)


ROWS = np.random.default_rng(0).random((12, 4))
DAYS = [datetime.date(2020, 1, day + 1) for day in range(12)]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (ROWS, {"labels": DAYS, "weights": np.arange(1.0, 67), "color": ROWS[:, 0]}),
        (pd.DataFrame(ROWS, [(i, "é") for i in range(12)]), {"init": ROWS[:, :1]}),
        (scipy.sparse.csr_array(ROWS), {"init": "random", "random_state": None}),
        (ROWS, {"metric": lambda u, v: abs(u - v).sum()}),
        (ROWS, {"landmarks": 8}),
        (ROWS, {"coordinates": ROWS[:, :3]}),
    ],
)
def test_other_kinds_of_input_come_back(data, options, path):
    w = mds.explore(data, **options)
    w.save(path)
    again = mds.load(path)
    assert again.solution.to_frame().equals(w.solution.to_frame())
    assert again.stress == pytest.approx(w.stress, rel=1e-12)
    assert again.state.settings == w.state.settings


def test_looks_settings_names_and_pictures_come_back(path, monkeypatch):
    dunes, sites = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
    remarks = sites.assign(remark=[f"visit {number}" for number in range(20)])
    w = mds.explore(dunes, variables=remarks, shape="Use", size="A1", hover=["remark"])
    w.color, w.palette = "Management", dict.fromkeys(sites.Management, "red")
    w.images = np.random.default_rng(0).integers(256, size=(20, 4, 4, 3), dtype=np.uint8)
    w.overlays = {"clusters": {"count": 6}}
    w.selected = dunes.index[:3]
    w.name_selection("first")
    w.show(sites[["A1"]].assign(y=range(20)), "Sketch")
    again = reopened(w, path, monkeypatch)
    pd.testing.assert_frame_equal(again.variables, w.variables)
    assert again.palette == dict.fromkeys(sites.Management, "#ff0000")
    assert again.overlay_set.settings == {"clusters": {"count": 6}}
    assert again.images.png(7) == w.images.png(7)
    assert again.solution.name == "Sketch"
    assert np.isnan(again.solution.permanova("first").p)


def test_pictures_are_kept_without_their_files_paths_or_metadata(path):
    exif = Image.Exif()
    exif[0x010E] = "taken at home"
    Image.new("RGB", (9, 6), "red").save(photo := path.with_name("private.jpg"), exif=exif)
    w = mds.explore(ROWS, images=[photo, *[None] * 11])
    expected = w.images.png(0)
    w.save(path)
    photo.unlink()
    assert [mds.load(path).images.png(row) for row in (0, 1)] == [expected, b""]
    assert b"private" not in path.read_bytes()
    assert b"taken at home" not in path.read_bytes()


def test_text_that_the_explorer_never_offers_is_left_out(path):
    people = pd.DataFrame(ROWS, columns=list("abcd")).assign(sex=list("fm") * 6)
    people.insert(0, "name", [f"Patient {letter}" for letter in "ABCDEFGHIJKL"])
    people["address"] = [f"{number} Secret Street" for number in range(12)]
    mds.explore(people, labels=range(101, 113)).save(path)
    assert list(mds.load(path).solution.variables) == ["sex"]
    assert b"Secret" not in path.read_bytes()
    assert b"Patient" not in path.read_bytes()


@pytest.mark.parametrize(
    ("options", "number"),
    [
        ({"scale": "range", "metric": "manhattan", "images": np.ones((12, 2, 2))}, 1),
        ({"feature_weights": [1, 0, 2, 3]}, 2),
        ({"scale": ["log", "standard"]}, 2),
        ({"metric": "aitchison"}, 2),
    ],
)
def test_format_2_is_only_for_what_a_reader_of_format_1_would_get_wrong(
    options, number, path, monkeypatch
):
    reopened(mds.explore(ROWS, **options), path, monkeypatch)
    assert contents(path)["format"] == number


@pytest.mark.parametrize("name", ["mine.csv", "mine.npz", "mine.mds"])
def test_only_a_saved_map_or_an_empty_file_is_replaced(name, saved):
    w, mine = mds.load(saved), saved.with_name(name)
    np.savez(mine, ROWS) if name.endswith("npz") else mine.write_text("a,b\n1,2\n")
    before = mine.read_bytes()
    with pytest.raises(mds.InputError, match="is not a saved map"):
        w.save(mine)
    assert mine.read_bytes() == before
    for harmless in (b"", saved.read_bytes()[:100]):
        mine.write_bytes(harmless)
        w.save(mine)
        assert mds.load(mine).stress == w.stress


def test_explore_opens_a_saved_map_and_takes_options_for_it(saved):
    assert mds.explore(str(saved)).state.key == mds.load(saved).state.key
    w = mds.explore(saved, "sammon", overlays=["tree"])
    assert (w.method, w.overlays) == ("sammon", ["tree"])
    with pytest.raises(mds.InputError, match="has its labels already"):
        mds.explore(saved, labels=list("abcdef"))


def test_a_failed_save_leaves_the_old_file_and_nothing_else(saved, monkeypatch):
    before, w = saved.read_bytes(), mds.load(saved)

    def run_out_of_room(file, *_):
        file.write(b"PK half")
        raise OSError("No space left on device")

    monkeypatch.setattr(saving, "write_archive", run_out_of_room)
    with pytest.raises(OSError, match="No space"):
        w.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
    with pytest.raises(mds.InputError, match="no folder"):
        w.save(saved.parent / "absent" / "map.mds")


def test_a_cut_or_corrupted_file_is_refused_or_is_unharmed(saved):
    whole, expected = saved.read_bytes(), mds.load(saved).solution.to_frame()
    for length in range(0, len(whole), 41):
        saved.write_bytes(whole[:length])
        with pytest.raises(mds.InputError, match=r"damaged|not a map"):
            mds.load(saved)
    for place in range(0, len(whole), 29):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            again = mds.load(saved)
        except mds.InputError:
            continue
        assert again.solution.to_frame().equals(expected)
        again.close()


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("mdswidget.json"))


def rewrite(path, members=(), compression=zipfile.ZIP_STORED, **changes):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()} | dict(members)
    contents["mdswidget.json"] = json.dumps(json.loads(contents["mdswidget.json"]) | changes)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


HUGE = npy(np.zeros((6, 2))).replace(b"(6, 2), }" + b" " * 12, b"(6, 2000000000000), }")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3}, "format 3, from a newer mdswidget"),
        ({"format": "one"}, "damaged"),
        ({"settings": None}, "damaged"),
        ({"color": "absent"}, "damaged"),
        ({"compression": zipfile.ZIP_DEFLATED}, "compressed"),
        ({"members": {"coordinates.npy": HUGE}}, "damaged"),
        ({"members": {"coordinates.npy": npy(np.full((6, 2), np.nan))}}, "damaged"),
        ({"members": {"coordinates.npy": npy(np.full((6, 2), None))}}, "plain numbers"),
        ({"members": {"pinned.npy": npy([6])}}, "objects that it does not have"),
    ],
)
def test_contents_that_make_no_sense_are_refused_and_leave_no_widget(saved, changes, message):
    rewrite(saved, **changes)
    before = set(_instances)
    with pytest.raises(mds.InputError, match=message):
        mds.load(saved)
    assert set(_instances) <= before


def edits(value, wrong):
    """Copies of some JSON, each with one part replaced."""
    yield next(wrong)
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: edited} for edited in edits(part, wrong))
    elif isinstance(value, list) and value:
        yield from ([edited, *value[1:]] for edited in edits(value[0], wrong))


def test_an_edited_file_is_refused_or_works(path):
    rows = pd.DataFrame(ROWS, list("abcdefghijkl")).assign(kind=list("xy") * 6)
    w = mds.explore(rows, maps={"m": ROWS[:, :2]}, overlays={"clusters": {"count": 2}}, n_init=2)
    w.hover, w.panel = ["kind"], None
    w.scramble()
    w.save(path)
    whole, original = path.read_bytes(), contents(path)
    junk, random = [None, "x", -1, 1e9, [], [[1]], {"a": 1}, True], np.random.default_rng(0)
    for edited in edits(original, (junk[i] for i in random.integers(len(junk), size=999))):
        path.write_bytes(whole)
        rewrite(path, **edited if isinstance(edited, dict) else {})
        try:
            again = mds.load(path)
        except mds.InputError:
            continue
        again.overlay_set.finished()
        again.reset()
        assert "tress" in again.solution.summary(), edited
        again.save(path.with_name("again.mds"))
        again.close()


def test_other_files_are_named_for_what_they_are(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    np.savez(tmp_path / "arrays.npz", a=[1])
    for name in ("table.csv", "arrays.npz"):
        with pytest.raises(mds.InputError, match=r"not a map.*mds\.explore"):
            mds.load(tmp_path / name)
    for absent in (tmp_path, tmp_path / "absent.mds"):
        with pytest.raises(mds.InputError, match="no file"):
            mds.load(absent)
