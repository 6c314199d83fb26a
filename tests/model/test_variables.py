"""Objects by label or mask, variables, search, selections and pictures."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import mdswidget as mds

IRIS = mds.datasets.iris()
DUNES, SITES = mds.datasets.dune_meadows(), mds.datasets.dune_variables()


@pytest.mark.parametrize("trait", ["selected", "pinned", "left_out"])
def test_a_mask_names_the_objects_where_it_is_true(model, trait):
    w = model(IRIS, method="classical")
    setattr(w, trait, np.arange(150) >= 100)
    assert getattr(w, trait) == list(range(100, 150))
    with pytest.raises(mds.InputError, match="150 objects"):
        setattr(w, trait, [True, False])


def test_calls_take_masks_and_a_series_is_matched_by_label(model):
    w, north = model(), mds.datasets.european_city_locations().latitude[::-1] > 59
    w.pinned = ["Oslo", "Rome"]
    w.release(north)
    w.leave_out(north)
    assert (w.pinned, set(w.left_out)) == (["Rome"], set(north.index[north]))
    w.bring_back(north)
    assert w.left_out == []


def test_attaching_variables_keeps_the_map_and_they_outlast_undo_and_other_metrics(model):
    w = model(DUNES, metric="braycurtis")
    w.metric = "jaccard"
    w.move(DUNES.index[0], (0, 0))
    before = w.state
    w.variables = SITES.iloc[::-1]
    assert w.state is before
    w.undo()
    w.undo()
    w.color, w.shape, w.size, w.hover = "Management", "Use", "A1", "Moisture"
    assert w.metric == "braycurtis"
    assert w.solution.variables["A1"].tolist() == SITES["A1"].tolist()
    assert w.hover == ["Moisture"]
    w.variables = None
    assert set(w.variables) == {"Management", "Use", "A1", "Moisture"}


@pytest.mark.parametrize(
    ("trait", "value", "cause"),
    [
        ("color", "Managment", "Did you mean 'Management'"),
        ("color", [1, 2], "20 objects"),
        ("shape", "A1", "8 shapes"),
        ("size", "Management", "needs numbers"),
        ("palette", "no such", "colormap"),
        ("hover", ["Use", "Usage"], "Usage"),
        ("hover", SITES, "list of variables' names"),
        ("variables", SITES.iloc[1:], "no entry"),
        ("view", np.ones((2, 3)), "right angles"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(model, trait, value, cause):
    w = model(DUNES, variables=SITES)
    before = w.appearance, w.dataset
    with pytest.raises(mds.InputError, match=cause):
        setattr(w, trait, value)
    assert (w.appearance, w.dataset) == before


def test_a_colour_may_be_a_feature_or_values_and_outlives_another_s_palette(model):
    w = model(IRIS)
    w.palette = dict.fromkeys(IRIS.species, "red")
    w.color = IRIS.columns[0]
    assert (w.palette, len(w.dataset.feature_names)) == (None, 4)
    w.color = pd.Series(np.arange(150) % 2, name="odd")
    assert (w.color, list(w.variables)) == ("odd", ["odd"])


def test_search_finds_labels_and_text_with_the_exact_label_first(model):
    notes = ["Near PARIS", "big", None, "small"]
    rows = pd.DataFrame(np.eye(4), ["Orly", "Parisot", "Lyon", "Paris"])
    w = model(rows, kind="features", variables=pd.DataFrame({"note": notes}, rows.index))
    assert w.find("paris") == w.selected == ["Paris", "Orly", "Parisot"]
    assert w.selection.note.tolist() == ["small", "Near PARIS", "big"]
    assert w.find("(") == w.find(" ") == []
    assert model(IRIS).find("7") == [7]


def test_named_selections_are_a_variable_that_no_test_is_fooled_by(model):
    w = model()
    with pytest.raises(mds.InputError, match="Nothing is selected"):
        w.name_selection("south")
    for name, cities in {"south": ["Rome", "Athens"], "west": ["Lisbon", "Madrid"]}.items():
        w.selected = cities
        w.name_selection(name, "region")
    assert w.variables.region.value_counts().to_dict() == {"other": 21, "south": 2, "west": 2}
    assert np.isnan(w.solution.permanova("region").p)
    w = model(IRIS)
    w.selected = [0]
    with pytest.raises(mds.InputError, match="already"):
        w.name_selection("species")


def pixels(w, row):
    return np.asarray(Image.open(BytesIO(w.images.png(row))).convert("RGB"))


def test_pictures_share_one_scale_of_brightness(model):
    w = model(np.random.default_rng(0).random((4, 2)))
    w.images = np.array([0.0, 4, 8, 16])[:, None, None] * np.ones((3, 5))
    assert [pixels(w, row)[2, 4, 0] for row in range(4)] == [0, 64, 128, 255]


def test_files_are_matched_by_label_shrunk_and_may_be_lacking(model, tmp_path):
    w = model(np.random.default_rng(0).random((3, 2)), labels=list("abc"))
    Image.new("RGB", (2048, 1024), "red").save(tmp_path / "red.png")
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "blue.png")
    w.images = pd.Series({"c": tmp_path / "red.png", "b": None, "a": str(tmp_path / "blue.png")})
    assert (pixels(w, 2).shape, pixels(w, 2)[0, 0].tolist()) == ((256, 512, 3), [255, 0, 0])
    assert pixels(w, 0)[0, 0].tolist() == [0, 0, 255]
    (tmp_path / "blue.png").unlink()
    assert w.images.png(0) == w.images.png(1) == b""


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        (np.zeros((25, 64)), "reshape"),
        (np.zeros((25, 3, 8, 8)), "channels last"),
        (np.zeros((24, 8, 8)), "25 objects"),
        (np.full((25, 8, 8), np.inf), "infinite"),
        (["absent.png"] * 25, "don't exist"),
        ([__file__] * 25, "not a picture"),
        ("folder", "one picture for each object"),
    ],
)
def test_bad_pictures_are_refused(model, images, cause):
    with pytest.raises(mds.InputError, match=cause):
        model().images = images
