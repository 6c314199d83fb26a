"""Every column is a feature, the labels, a variable or skipped, alike in files and frames."""

import io
from contextlib import nullcontext, suppress

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mdswidget import InputError, datasets
from mdswidget.io import read
from mdswidget.io.containers import grid_of
from mdswidget.io.detection import detect
from mdswidget.io.layout import ReadOptions, extract
from tests.io import layouts

N = 20
VALUES = np.random.default_rng(0).uniform(1, 9, (N, 3)).round(2)
FEATURES = ["sedge", "rush", "moss"]
NAMES = [f"{letter} field" for letter in "ABCDEFGHIJKLMNOPQRST"]
GAPS = np.cumsum(np.arange(N) % 3 + 1) + 100
SHUFFLED = np.random.default_rng(0).permutation(N)


def table(**columns):
    return pd.DataFrame(VALUES, columns=FEATURES).assign(**columns)


def sources(frame):
    yield frame
    yield pl.DataFrame(frame.to_dict("list"))
    yield io.StringIO(frame.to_csv(index=False))


def placed(name, cells, place, **others):
    frame = table(**others)
    frame.insert(place, name, cells)
    return frame


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("target", SHUFFLED % 3),
        ("Class", SHUFFLED % 2 * 2 + 2),
        ("species", SHUFFLED % 3),
        ("sample_id", GAPS[SHUFFLED]),
        ("PatientID", SHUFFLED // 2),
        ("Quadrat", GAPS),
        ("Respondent", GAPS[SHUFFLED]),
        ("Site No.", GAPS),
        ("accession", SHUFFLED + 100234),
        ("year", SHUFFLED % 3 + 2007),
    ],
)
def test_numbers_that_measure_nothing(name, cells, place):
    for frame in (placed(name, cells, place), placed(name, cells, place, name_=NAMES)):
        for source in sources(frame):
            dataset = read(source)
            assert dataset.feature_names == FEATURES
            assert name in dataset.reading
            assert any(name in note for note in dataset.notes) or place == 0
        assert read(frame, columns=[name, *FEATURES]).features.shape == (N, 4)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("NO", VALUES[:, 0] + 1),
        ("NO", GAPS[SHUFFLED] % 50),
        ("cases", GAPS[SHUFFLED]),
        ("lipid", GAPS[SHUFFLED]),
        ("index", VALUES[:, 1] * 3),
        ("height", GAPS),
        ("x", np.arange(N)),
        ("species", GAPS[SHUFFLED]),
        ("preference", SHUFFLED + 1),
    ],
)
def test_measurements_that_look_like_identifiers(name, cells):
    for frame in (placed(name, cells, 0), placed(name, cells, 0, station=NAMES)):
        for source in sources(frame):
            assert read(source).feature_names == [name, *FEATURES]


def test_classes_in_sorted_runs_are_told_by_their_values():
    dataset = read(table(yc=np.arange(N) // 7))
    assert (dataset.feature_names, dataset.color) == (FEATURES, "yc")


def test_clean_tables_get_no_note():
    meadows = datasets.dune_meadows()
    for options in ({}, {"metric": "braycurtis"}, {"scale": "hellinger"}):
        for data in (meadows, io.StringIO(meadows.to_csv())):
            assert read(data, **options).notes == ()
    traits = placed("Species", ["Poa annua", *NAMES[1:]], 0, pH=VALUES[:, 0], depth=VALUES[:, 1])
    assert [read(source).notes for source in sources(traits)] == [()] * 3


def test_names_make_better_labels_than_dates_or_sentences():
    dates = [f"2024-03-{day + 1:02}" for day in range(N)]
    remarks = [f"it was seen on day {day} by the old mill" for day in range(N)]
    for source in sources(pd.DataFrame({"on": dates, "said": remarks, "at": NAMES}).join(table())):
        dataset = read(source)
        assert (list(dataset.labels), list(dataset.variables)) == (NAMES, ["on", "said"])
    assert list(read(table(on=dates)).labels) == dates


@pytest.mark.parametrize("cells", [["1.2", "<0.1", "3.3"], ["<0.1", "<0.1", "<0.1", "<0.1", "2"]])
def test_a_word_among_numbers_is_refused_unless_the_column_is_left_out(cells):
    frame = table().head(len(cells)).assign(lead=cells)
    for source in sources(frame):
        with pytest.raises(InputError, match=r"'<0\.1' on .* column lead.*in columns"):
            read(source)
    for source in sources(frame):
        assert list(read(source, columns=FEATURES).variables["lead"].cells) == cells


def test_a_survey_with_three_rows_of_headings():
    text = (
        "ResponseId,Progress,Q1,Q2\nResponse ID,Progress,Likes tea,Likes coffee\n"
        + ",".join(f'"{{""ImportId"":""{k}""}}"' for k in "abcd")
        + "\nR_a,100,1,5\nR_b,90,4,2\nR_c,100,5,1\n"
    )
    dataset = read(io.StringIO(text))
    assert (dataset.feature_names, dataset.labels) == (["Q1", "Q2"], ("R_a", "R_b", "R_c"))
    assert "line 2 (headings) and line 3 (headings)" in dataset.reading


@pytest.mark.parametrize(
    ("columns", "features"),
    [
        (["moss", "sedge"], ["moss", "sedge"]),
        ("rush", ["rush"]),
        (slice("rush", "moss"), ["rush", "moss"]),
        (slice("rush", None), ["rush", "moss"]),
        ([1, 3], ["sedge", "moss"]),
        (slice(1, 3), ["sedge", "rush"]),
    ],
)
def test_columns_are_measured_and_the_others_are_variables(columns, features):
    frame = placed("site", NAMES, 0, soil=["peat", "sand"] * 10)
    for source in sources(frame):
        dataset = read(source, columns=columns)
        assert_array_equal(dataset.features, frame[features])
        assert list(dataset.labels) == NAMES
        assert {*dataset.variables, *features} == {*FEATURES, "soil"}


def test_columns_that_cannot_be_measured():
    frame = table(soil=["peat", "sand"] * 10, use=["hay"] * 10 + ["cows"] * 10)
    with pytest.raises(InputError, match="Did you mean 'sedge'"):
        read(frame, columns=["sedges"])
    with pytest.raises(InputError, match=r"soil holds text.*metric='gower'"):
        read(frame, columns=["sedge", "soil"])
    gower = read(frame, columns=["sedge", "soil"], metric="gower")
    assert_array_equal(
        gower.dissimilarities, read(frame[["sedge", "soil"]], metric="gower").dissimilarities
    )


def test_arrays_take_columns_and_transpose_too():
    assert_array_equal(read(VALUES, columns=[2, 0]).features, VALUES[:, [2, 0]])
    assert_array_equal(read(VALUES, transpose=True).features, VALUES.T)


def test_a_transposed_table_may_have_rows_of_variables():
    text = "sample,A,B,C,taxonomy\ngroup,ill,ill,well,\np,5,0,2,k; x\nq,0,4,1,k; y\nr,2,2,0,k; x\n"
    dataset = read(io.StringIO(text), transpose=True)
    assert (dataset.labels, dataset.feature_names) == (tuple("ABC"), list("pqr"))
    assert list(dataset.variables["group"].cells) == ["ill", "ill", "well"]
    assert read(io.StringIO(text), transpose=True, columns=["p", "r"]).features.shape == (3, 2)
    assert read(io.StringIO(text), transpose=True, columns=["A", "C"]).labels == ("A", "C")


def test_a_layout_can_be_printed_and_changes_nothing():
    text = "Survey\nSite,a,b,use,Total\nx,1,2,hay,3\ny,4,0,hay,4\nz,2,7,cows,9\n"
    grid = grid_of(io.StringIO(text))
    before = grid.numbers.copy(), grid.kinds.copy()
    layout = detect(grid, ReadOptions())
    account = "labels from Site; 1 variable: use; skipped line 1 (title) and Total (totals)"
    assert repr(layout) == f"<Layout: table of 3 rows × 2 columns; {account}>"
    assert read(io.StringIO(text)).reading == f"3 objects × 2 features; {account}"
    assert_array_equal(extract(grid, layout).values, [[1, 2], [4, 0], [2, 7]])
    np.testing.assert_equal((grid.numbers, grid.kinds), before)


EXTRAS = {
    "site": NAMES,
    "plot_id": GAPS[SHUFFLED].tolist(),
    "date": [f"2024-03-{day + 1:02}" for day in range(N)],
    "soil": ["peat", "sand"] * 10,
    "group": (SHUFFLED % 3).tolist(),
    "Latitude": np.linspace(60, 61, N).tolist(),
    "Longitude": np.linspace(4, 5, N).tolist(),
}


@settings(max_examples=70)
@given(
    st.permutations([*FEATURES, *EXTRAS]),
    st.sets(
        st.sampled_from([("plot_id",), ("date",), ("soil",), ("group",), ("Latitude", "Longitude")])
    ),
    st.sampled_from(["frame", "index", "text", "workbook", "transposed"]),
    st.builds(
        layouts.Dialect,
        delimiter=st.sampled_from(",;\t"),
        decimal=st.sampled_from(".,"),
        title=st.integers(0, len(layouts.TITLES) - 1),
        footnote=st.integers(0, len(layouts.FOOTNOTES) - 1),
        padded=st.booleans(),
    ),
    st.booleans(),
)
def test_one_table_in_many_layouts_gives_one_result_or_a_question(
    order, extras, form, dialect, total
):
    kept = {"site", *FEATURES, *(name for names in extras for name in names)}
    frame = table(**EXTRAS)[[name for name in order if name in kept]]
    rows = [list(frame), *frame.to_numpy(object).tolist()]
    sums = {"site": "Total", **frame[FEATURES].sum().round(2).to_dict()}
    rows += [[sums.get(name, "") for name in frame]] * total
    source, options = {
        "frame": lambda: (frame, {}),
        "index": lambda: (frame.set_index("site"), {}),
        "text": lambda: (io.BytesIO(dialect.encode(rows)), {}),
        "workbook": lambda: (io.BytesIO(layouts.workbook(Data=dialect.rows(rows))), {}),
        "transposed": lambda: (
            io.StringIO(frame.set_index("site").T.to_csv()),
            {"transpose": True},
        ),
    }[form]()
    with suppress(InputError) if "Latitude" in kept else nullcontext():
        dataset = read(source, metric="braycurtis", **options)
        assert list(dataset.labels) == NAMES
        assert set(dataset.feature_names) == set(FEATURES)
        assert_array_equal(dataset.features, frame[dataset.feature_names])
        assert set(dataset.variables) == kept - {"site", *FEATURES}
