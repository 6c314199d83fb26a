"""Labels, colours, menus, new objects and saving."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import zscore

from mdswidget import InputError, datasets
from mdswidget.data.storage import from_arrays, to_arrays
from mdswidget.io import read, read_variables
from mdswidget.io.newcomers import read_newcomers

COLUMNS = {
    "species": ["oak", "oak", "elm", "elm"],
    "name": ["ann", "bob", "cy", "di"],
    "height": [1.0, 2.0, 4.0, 3.0],
    "girth": [3, 1, 2, 5],
}
NUMBERS = np.array([COLUMNS["height"], COLUMNS["girth"]]).T


def cells_of(dataset):
    return {name: variable.cells for name, variable in dataset.variables.items()}


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        pl.DataFrame,
        pl.LazyFrame,
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        lambda columns: pd.DataFrame(columns).astype(object),
        lambda columns: pd.DataFrame(columns).set_index("name"),
        lambda columns: pd.DataFrame(columns, index=[7, 3, 9, 4]),
        lambda columns: pd.DataFrame(columns).to_dict("records"),
        lambda columns: pd.DataFrame(columns).to_records(index=False),
    ],
)
def test_a_frame_gives_labels_a_colour_and_features(make):
    dataset = read(make(COLUMNS))
    assert (list(dataset.labels), dataset.color) == (COLUMNS["name"], "species")
    assert list(dataset.variables["species"].cells) == COLUMNS["species"]
    assert_array_equal(dataset.features, NUMBERS)
    assert (dataset.description, dataset.notes) == ("4 objects, 2 features, Euclidean", ())


def test_a_column_named_in_an_option_is_no_feature():
    assert read(COLUMNS, color="girth").feature_names == ["height"]
    dataset = read(COLUMNS, labels="girth")
    assert (dataset.labels, dataset.feature_names) == ((3, 1, 2, 5), ["height"])
    with pytest.raises(InputError, match="Did you mean 'species'"):
        read(COLUMNS, color="specie")


def test_a_slip_in_a_column_of_numbers_does_not_make_it_a_colour():
    with pytest.raises(InputError, match="'4,O' on row 2, column height"):
        read(COLUMNS | {"height": ["1.5", "2", "4,O", "3"]})


def test_colours_in_every_form():
    by_name = dict(zip(COLUMNS["name"][::-1], [4, 3, 2, 1], strict=True))
    for color in (
        [1, 2, 3, 4],
        np.arange(1, 5),
        by_name,
        pd.Series(by_name),
        pl.Series([1, 2, 3, 4]),
    ):
        dataset = read(COLUMNS, color=color)
        assert_array_equal(
            dataset.variables[dataset.color].values, [1.0, 2.0, 3.0, 4.0], strict=True
        )
    classes = pd.Series([1, 1, None, 2], name="class").astype("Int64").astype("category")
    assert list(read(COLUMNS, color=classes).variables["class"].cells) == ["1", "1", None, "2"]
    with pytest.raises(InputError, match="4 objects, but 2 entries"):
        read(COLUMNS, color=[1, 2])


def test_labels_mean_one_object_each():
    dataset = read(NUMBERS, labels=["<b>x</b>", "oak", "oak", "$x_1$"])
    assert dataset.labels == ("<b>x</b>", "oak", "oak (2)", "$x_1$")
    assert "repeat (oak)" in dataset.notes[0]
    assert dataset.index_of("oak (2)") == 2
    with pytest.raises(InputError, match="Did you mean 'oak'"):
        dataset.index_of("Oak")
    assert read(NUMBERS).index_of(np.int64(3)) == 3


@pytest.mark.parametrize("data", [NUMBERS, pdist(NUMBERS), squareform(pdist(NUMBERS))])
def test_neither_side_can_change_the_other(data):
    mine, weights, color = data.copy(), np.ones(6), np.arange(4.0)
    dataset = read(mine, weights=weights, color=color)
    assert_array_equal(mine, data)
    mine[:] = weights[:] = color[:] = 9
    assert_array_equal(dataset.dissimilarities, pdist(NUMBERS))
    assert (dataset.weights.max(), dataset.variables["color"].values.max()) == (1, 3)
    assert not dataset.dissimilarities.flags.writeable
    assert read(dataset) is dataset


def test_a_subset_takes_its_weights_and_colours_along():
    part = read(COLUMNS, weights=[1, 2, 3, 4, 5, 6]).subset([3, 0, 2])
    assert (part.labels, list(part.weights)) == (("di", "ann", "cy"), [3, 6, 2])
    assert list(part.variables["species"].cells) == ["elm", "oak", "elm"]


def test_every_choice_on_the_menus_works():
    for data in (datasets.iris()[::5], datasets.swiss_roll(30), datasets.european_city_locations()):
        first = read(data)
        for metric in first.metrics:
            for scale in first.remeasured(metric=metric).scales:
                found = first.remeasured(metric=metric).remeasured(scale=scale).dissimilarities
                assert np.isfinite(found).all()
                assert_array_equal(found, read(data, metric=metric, scale=scale).dissimilarities)
    assert "greatcircle" in first.metrics
    assert "braycurtis" not in first.metrics
    assert read([3, 4, 5]).metrics == ()


def test_new_objects_are_scaled_like_the_old():
    new = pd.DataFrame({"girth": [9, 0], "height": [1, 1]})
    scaled = (new[["height", "girth"]] - NUMBERS.mean(0)) / NUMBERS.std(0, ddof=1)
    dataset = read(COLUMNS, scale="standard")
    for data in (new, new.to_numpy()[:, ::-1]):
        found = read_newcomers(data, dataset.source, dataset.labels)
        assert_allclose(found.features, scaled)
        assert_allclose(found.between([0, 1], range(4)), cdist(scaled, zscore(NUMBERS, ddof=1)))
    with pytest.raises(InputError, match="3 features, but the old ones have 2"):
        read_newcomers(np.ones((2, 3)), dataset.source, dataset.labels)


def test_new_objects_as_a_block_of_pairs():
    dataset = read([[1, 0.5, 0.25], [0.5, 1, 0], [0.25, 0, 1]], labels=list("abc"))
    new = pd.DataFrame([[0, 0.5, 0.75]], columns=list("cba"))
    found = read_newcomers(new, dataset.source, dataset.labels)
    assert found.between([0], [0, 1, 2]).tolist() == [[0.25, 0.5, 1]]


def wide():
    return scipy.sparse.random_array((30, 80_000), density=0.001, rng=0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: read(COLUMNS, metric="gower", weights=np.arange(6), color=[1, None, 2, 3]),
        lambda: read(datasets.wine(), scale="standard").subset([5, 9, 70, 100]),
        lambda: read(
            [3, np.nan, 5], kind="similarities", labels=[(1, "a"), 2.5, pd.Timestamp(2020, 1, 2)]
        ),
        lambda: read(NUMBERS, metric=lambda a, b: abs(a - b).sum()),
        lambda: read(wide(), metric="cosine"),
    ],
)
def test_saving_is_exact_and_needs_no_pickle(make):
    before, file = make(), io.BytesIO()
    facts, arrays = to_arrays(before)
    np.savez(file, **arrays)
    file.seek(0)
    facts = json.loads(json.dumps(facts, allow_nan=False))
    after = from_arrays(facts, np.load(file, allow_pickle=False))
    assert (after.labels, after.color, after.notes) == (before.labels, before.color, before.notes)
    np.testing.assert_equal(
        (after.dissimilarities, after.weights, cells_of(after)),
        (before.dissimilarities, before.weights, cells_of(before)),
    )
    if not callable(before.metric):
        assert after.description == before.description
    with pytest.raises(InputError, match="damaged"):
        from_arrays(facts, {})


def test_variables_go_by_label_or_else_by_position():
    dataset, soil = read(COLUMNS), {"di": 4, "cy": 3, "bob": 2, "ann": 1, "extra": 9}
    for table in (
        soil,
        pd.Series(soil),
        pd.DataFrame({"site": list(soil), "pH": list(soil.values())}),
        {name: [value, 0] for name, value in soil.items()},
        {"pH": [1, 2, 3, 4]},
        np.arange(1, 5),
    ):
        found = read_variables(table, dataset)
        assert (list(found.index), list(found.iloc[:, 0])) == (COLUMNS["name"], [1, 2, 3, 4])
    with pytest.raises(InputError, match="no entry for cy and di"):
        read_variables({"ann": 1, "bob": 2}, dataset)


def test_arrays_import_no_heavy_library():
    code = (
        "import sys; from mdswidget.io import read; read([[1, 2], [3, 5], [0, 0]]).notes;"
        "read([3, 4, 5]); print({'pandas', 'scipy.stats', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
