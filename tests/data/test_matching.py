"""Values meet objects by label, exactly; by position only where nothing else is possible."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import mdswidget as mds
from mdswidget import InputError
from mdswidget.api import prepare
from mdswidget.data.matching import positions_of
from mdswidget.io.variables import variable_of

NAMES = ["ann", "bob", "cy", "di", "ed", "flo"]
POINTS = np.random.default_rng(0).normal(size=(6, 3))
AGES = [31.0, 42.0, 53.0, 64.0, 75.0, 86.0]
SHUFFLE = [3, 0, 5, 1, 4, 2]


def labelled(labels=NAMES):
    return pd.DataFrame(POINTS, labels, ["u", "v", "w"])


def dataset_of(data, **options):
    return prepare(data, **options).dataset


def colour(data, color, **options):
    dataset = dataset_of(data, color=color, **options)
    return dataset.variables[dataset.color]


@pytest.mark.parametrize(
    ("label", "other"),
    [
        (7, "7"),
        (7, 7.0),
        (np.int64(7), "7"),
        ("Jos\u00e9", "Jose\u0301"),
        (pd.Timestamp("2020-03-01"), "2020-03-01"),
        (datetime.date(2020, 3, 1), pd.Timestamp("2020-03-01")),
        (("a", 1), ("a", "1")),
    ],
)
def test_one_label_in_two_types(label, other):
    assert positions_of([label], ["x", other]).tolist() == [1]


@pytest.mark.parametrize(
    ("label", "other"),
    [
        ("001", 1),
        ("CD4+", "CD4-"),
        ("T1.1", "T11"),
        ("a", "A"),
        ("X1", 1),
        ("a b", "a_b"),
        (True, 1),
    ],
)
def test_labels_that_differ_never_match(label, other):
    assert positions_of([label], [other])[0] < 0


@pytest.mark.parametrize("option", ["variables", "color"])
def test_near_misses_are_refused_by_name(option):
    data = labelled(["CD4+", "T1.1", "a", "b", "c", "d"])
    ages = pd.Series(AGES, ["CD4-", "T11", "a", "b", "c", "d"], name="age")
    for form in (ages, ages.to_dict()):
        with pytest.raises(InputError, match=r"CD4\+ and T1\.1.*CD4- and T11"):
            dataset_of(data, **{option: form})


@given(
    order=st.permutations(range(8)),
    labels=st.sampled_from([[*NAMES, "x", "y"], [*range(11, 19)], [f"00{i}" for i in range(8)]]),
    form=st.sampled_from(["index", "first", "last", "polars", "file", "dict"]),
)
def test_variables_in_any_order_and_form_with_extra_rows(tmp_path_factory, order, labels, form):
    table = pd.DataFrame({"site": labels, "age": [*AGES, 1.5, 2.5], "sex": list("fmmfmfff")})
    table = table.iloc[order].reset_index(drop=True)
    path = tmp_path_factory.mktemp("variables") / "sites.csv"
    table.to_csv(path, index=False)
    variables = {
        "index": lambda: table.set_index("site"),
        "first": lambda: table,
        "last": lambda: table[["age", "sex", "site"]],
        "polars": lambda: pl.DataFrame(table.to_dict("list")),
        "file": lambda: path,
        "dict": lambda: table.set_index("site").to_dict("index"),
    }[form]()
    dataset = dataset_of(labelled(labels[:6]), variables=variables, color="sex")
    assert list(dataset.variables) == ["age", "sex"]
    assert_array_equal(dataset.variables["age"].values, AGES)
    assert "".join(dataset.variables["sex"].cells) == "fmmfmf"
    assert (dataset.color, dataset.notes) == ("sex", ())


@pytest.mark.parametrize("labels", [NAMES, [11, 12, 13, 14, 15, 16]])
def test_objects_that_the_variables_lack_are_named(labels):
    other = "zed" if labels is NAMES else 99
    table = pd.DataFrame({"site": [*labels[:5], other], "age": AGES})
    with pytest.raises(InputError, match=f"no entry for {labels[5]}.*{other}"):
        dataset_of(labelled(labels), variables=table)


def test_a_repeated_label_is_refused():
    table = pd.DataFrame({"age": [*AGES, 9.0]}, [*NAMES, "cy"])
    with pytest.raises(InputError, match="more than one entry for cy"):
        dataset_of(labelled(), variables=table)


def test_two_columns_of_labels_that_disagree_are_a_question():
    table = pd.DataFrame({"child": NAMES, "friend": NAMES[::-1], "age": AGES})
    with pytest.raises(InputError, match=r"child and friend.*set_index"):
        dataset_of(labelled(), variables=table)
    dataset = dataset_of(labelled(), variables=table.set_index("child"))
    assert_array_equal(dataset.variables["age"].values, AGES)


def test_a_shuffled_index_beside_an_array_is_a_question_with_two_answers():
    frame = labelled(range(6)).assign(age=AGES)
    shuffled = frame.iloc[SHUFFLE]
    with pytest.raises(InputError, match=r"to_numpy\(\).*sort_index\(\)"):
        colour(POINTS[SHUFFLE], shuffled.age)
    assert_array_equal(colour(POINTS[SHUFFLE], shuffled.age.to_numpy()).values, shuffled.age)
    assert_array_equal(colour(POINTS, shuffled.age.sort_index()).values, AGES)


def test_the_rows_of_a_filtered_frame_go_by_position_beside_its_array():
    ages = pd.Series(AGES, [0, 2, 3, 7, 8, 9])
    found = colour(POINTS, ages)
    assert_array_equal(found.values, AGES)
    assert "by position" in found.note


def test_a_frame_goes_by_its_index():
    frame, ages = labelled(range(6)), pd.Series(AGES)
    assert_array_equal(colour(frame, ages[SHUFFLE]).values, AGES)
    assert_array_equal(colour(frame.iloc[SHUFFLE], ages[SHUFFLE]).values, ages[SHUFFLE])
    assert_array_equal(colour(frame.iloc[[1, 2, 4]], ages).values, ages[[1, 2, 4]])
    # The index 0, 1, 2, ... may be the frame's own, or what reset_index left of the shuffled one.
    data = frame.iloc[SHUFFLE]
    with pytest.raises(InputError, match=r"to_numpy\(\).*loc\[data.index\]"):
        colour(data, ages)
    assert_array_equal(colour(data, ages.loc[data.index]).values, ages[SHUFFLE])


def test_position_is_said_where_the_objects_have_labels():
    ages = pd.Series(AGES, NAMES)[::-1].reset_index(drop=True)
    (note,) = mds.fit(labelled(), color=ages).notes
    assert "by position" in note
    assert "`variables`" in note
    assert dataset_of(POINTS, color=AGES).notes == ()


def test_row_numbers_are_not_taken_for_sites_numbered_from_one():
    sites = labelled(pd.Index(range(1, 7), name="site"))
    assert_array_equal(colour(sites, pd.Series(AGES)).values, AGES)
    with pytest.raises(InputError, match="no entry for 6"):
        colour(sites, pd.Series(AGES)[SHUFFLE])


def test_new_labels_leave_the_old_ones_to_match_by():
    ages, numbers = pd.Series(AGES, NAMES)[::-1], [f"p{i}" for i in range(6)]
    assert_array_equal(colour(labelled(), ages, labels=numbers).values, AGES)
    assert dataset_of(labelled(), labels=pd.Series(numbers, NAMES)[::-1]).labels == tuple(numbers)


def test_a_dict_may_name_some_objects_and_says_so():
    found = colour(labelled(), {"bob": "tall", "di": "short"})
    assert list(found.cells) == [None, "tall", None, "short", None, None]
    assert "ann, cy, ed and flo" in found.note


@pytest.mark.parametrize(
    ("values", "levels"),
    [
        (pd.Categorical(["hi", "lo", "mid"] * 2, ["lo", "mid", "hi"], True), ("lo", "mid", "hi")),
        (pd.Categorical(["hi", "lo", "mid"] * 2, ["mid", "no", "lo", "hi"]), ("mid", "lo", "hi")),
        (pd.Categorical([10, 2, 1] * 2), ("1", "2", "10")),
        (["plot10", "plot2", "Plot3"] * 2, ("plot2", "Plot3", "plot10")),
    ],
)
def test_categories_keep_their_own_order(values, levels):
    assert colour(POINTS, values).levels == levels
    assert colour(labelled().assign(kind=values), "kind").levels == levels
    variables = pd.DataFrame({"kind": values}, NAMES)
    assert colour(labelled(), "kind", variables=variables).levels == levels


def test_a_polars_enum_keeps_its_order():
    values = pl.Series(["hi", "lo"] * 3, dtype=pl.Enum(["lo", "hi"]))
    assert colour(POINTS, values).levels == ("lo", "hi")


def test_a_mask_is_not_a_list_of_zeros_and_ones():
    assert dataset_of(POINTS).rows_of(np.arange(6) >= 4).tolist() == [4, 5]
    mask = pd.Series(np.arange(6) >= 4, NAMES)[::-1]
    assert dataset_of(labelled()).rows_of(mask).tolist() == [4, 5]
    with pytest.raises(InputError, match="6 objects, but 2"):
        dataset_of(POINTS).rows_of([True, False])


def test_a_column_that_made_the_map_is_known_in_any_units():
    dataset = dataset_of(labelled())
    for values, made in (("v", True), (32 - 1.8 * POINTS[:, 1], True), (AGES, False)):
        assert dataset.made_from(variable_of(values, dataset)) is made


def test_a_group_that_one_species_marks_did_not_make_the_map():
    dataset = dataset_of(labelled().assign(oak=[1, 1, 1, 0, 0, 0]))
    assert dataset.made_from(variable_of("oak", dataset))
    assert not dataset.made_from(variable_of(pd.Series([1, 1, 1, 0, 0, 0], name="wet"), dataset))
