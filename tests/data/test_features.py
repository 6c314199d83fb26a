"""Metrics and scales, against SciPy, scikit-learn and closed forms."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import pairwise
from sklearn.preprocessing import maxabs_scale, minmax_scale, normalize

from mdswidget import InputError, datasets
from mdswidget.data import SCALES
from mdswidget.io import read

NUMERIC = [
    "euclidean",
    "sqeuclidean",
    "seuclidean",
    "cityblock",
    "chebyshev",
    "minkowski",
    "cosine",
    "correlation",
    "mahalanobis",
    "canberra",
    "braycurtis",
    "jensenshannon",
    "hamming",
]
BINARY = ["jaccard", "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]


def counts(n=40, width=7):
    table = np.random.default_rng(0).poisson(1.5, (n, width)).astype(float)
    table[:, 0] += 7
    return table


def check_every_route(dataset, expected, **tolerance):
    rng, square = np.random.default_rng(1), squareform(expected, checks=False)
    i, j = rng.integers(dataset.n, size=(2, 50))
    tolerance = {"rtol": 1e-9, "atol": 1e-13 * np.nanmax(expected)} | tolerance
    assert_allclose(dataset.between(i, j), square[np.ix_(i, j)], **tolerance)
    assert_allclose(dataset.paired(i, j), square[i, j], **tolerance)
    rows = np.unique(i)[::-2]
    part = squareform(square[np.ix_(rows, rows)], checks=False)
    assert_allclose(dataset.subset(rows).dissimilarities, part, **tolerance)
    assert_allclose(dataset.dissimilarities, expected, **tolerance)


@pytest.mark.parametrize("metric", NUMERIC + BINARY)
def test_scipy_metrics(metric):
    table = counts()
    check_every_route(
        read(table, metric=metric), pdist(table > 0 if metric in BINARY else table, metric)
    )


@given(st.integers(2, 600), st.integers(1, 21), st.sampled_from([0, 1e9]))
def test_euclidean_distances_keep_every_tie_under_a_shift(n, width, shift):
    table = np.random.default_rng(n).integers(0, 9, (n, width)) + np.arange(n)[:, None] % 2 * 9
    dataset = read(table + shift, kind="features")
    assert_array_equal(dataset.dissimilarities, pdist(table))
    rows = np.arange(n)
    assert_array_equal(dataset.between(rows[::-1], rows), squareform(pdist(table))[::-1])


def test_a_pair_is_the_same_to_the_last_bit_by_every_route():
    dataset = read(np.random.default_rng(0).normal(size=(300, 37)))
    check_every_route(dataset, dataset.dissimilarities, rtol=0, atol=0)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize(
    ("options", "power"),
    [
        ({}, 1),
        ({"metric": "cosine"}, 0),
        ({"metric": "mahalanobis"}, 0),
        ({"scale": "standard"}, 0),
    ],
)
def test_extreme_sizes(factor, options, power):
    dataset = read(counts() * factor, **options)
    assert_allclose(
        dataset.dissimilarities / factor**power, read(counts(), **options).dissimilarities
    )
    assert dataset.notes == ()


def test_scales():
    table = counts()
    expected = {
        None: table,
        "standard": zscore(table, ddof=1),
        "range": minmax_scale(table),
        "sqrt": np.sqrt(table),
        "log": np.log1p(table),
        "total": normalize(table, "l1"),
        "hellinger": np.sqrt(normalize(table, "l1")),
        "wisconsin": normalize(maxabs_scale(table), "l1"),
    }
    assert set(SCALES) == {*expected, "clr"}
    for scale in expected:
        dataset = read(table, scale=scale)
        assert_allclose(dataset.features, expected[scale], atol=1e-14)
        check_every_route(dataset, pdist(expected[scale]))
        constant = read(np.column_stack([table, np.zeros(len(table))]), scale=scale)
        assert_allclose(constant.dissimilarities, dataset.dissimilarities)


def test_jaccard_for_presence_and_for_abundance():
    table = [[4, 1, 0, 0], [1, 1, 2, 0]]
    assert read(table, metric="jaccard").dissimilarities == pytest.approx([1 / 3])
    assert read(table, metric="ruzicka").dissimilarities == pytest.approx([1 - 2 / 7])


def test_gower():
    frame = pd.DataFrame(
        {
            "length": [0, 5, 10, np.nan],
            "kind": ["a", "b", "c", "a"],
            "size": pd.Categorical(["S", "M", "L", "L"], ["S", "M", "L"], ordered=True),
        }
    )
    check_every_route(read(frame, metric="gower"), [2 / 3, 1, 1 / 2, 2 / 3, 3 / 4, 1 / 2])
    assert read(frame, metric="gower", color="kind").dissimilarities[0] == 0.5


def test_great_circle_finds_its_columns_by_name():
    places = datasets.european_city_locations()
    expected = squareform(
        6371.0088 * pairwise.haversine_distances(np.radians(places)), checks=False
    )
    for data in (places.to_numpy(), places.assign(people=1e6).iloc[:, ::-1]):
        check_every_route(read(data, metric="great-circle"), expected)
    assert read(places).metric == "greatcircle"


def test_a_function_as_metric():
    check_every_route(
        read(counts(), metric=lambda a, b: abs(a - b).max()), pdist(counts(), "chebyshev")
    )
    with pytest.raises(InputError, match="returned -1"):
        read(counts(), metric=lambda a, b: -1)


@pytest.mark.parametrize(
    "metric",
    ["euclidean", "cityblock", "braycurtis", "cosine", "correlation", "jaccard", "jensenshannon"],
)
def test_missing_values_leave_the_shared_columns(metric):
    table = counts(15)
    table[[1, 1, 4, 9], [2, 3, 3, 6]] = np.nan

    def on_shared(a, b):
        shared = ~np.isnan(a + b)
        power = {"euclidean": 0.5, "cityblock": 1}.get(metric, 0)
        return pdist([a[shared], b[shared]], metric)[0] / shared.mean() ** power

    dataset = read(table, metric=metric)
    check_every_route(dataset, pdist(table, on_shared))
    assert dataset.complete
    assert not dataset.euclidean
    assert dataset.notes[0].startswith("4 of the values are missing")


def test_rows_that_share_no_column_are_a_missing_pair():
    dataset = read([[1, None], [None, 2], [4, 6]])
    assert_allclose(dataset.dissimilarities, [np.nan, 3 * 2**0.5, 4 * 2**0.5])
    assert not dataset.complete


@pytest.mark.parametrize(
    ("metric", "scale"),
    [
        ("euclidean", None),
        ("euclidean", "standard"),
        ("cosine", "sqrt"),
        ("jaccard", None),
        ("braycurtis", "wisconsin"),
        ("correlation", None),
    ],
)
def test_wide_sparse_tables_stay_sparse(metric, scale):
    table = scipy.sparse.random_array((70, 30_000), density=0.01, format="lil", rng=0)
    table[[1]] = table[[0]]
    dataset = read(table, metric=metric, scale=scale)
    assert scipy.sparse.issparse(dataset.features)
    check_every_route(dataset, read(table.toarray(), metric=metric, scale=scale).dissimilarities)


def test_a_swamping_column_is_named():
    assert [note for note in read(datasets.wine()).notes if "proline" in note and "scale" in note]
    assert read(datasets.wine(), scale="standard").notes == ()
    assert read(datasets.iris()).notes == ()


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ([0, 0], {"metric": "braycurtis"}, "Row c: every value is zero"),
        ([0, 0], {"metric": "cosine"}, "Row c: every value is zero"),
        ([3, 3], {"metric": "correlation"}, "Row c: every value is the same"),
        ([np.nan, np.nan], {}, "Row c: every value is missing"),
        ([1, np.inf], {}, "Row c, column 1 is inf"),
        ([1, -2], {"metric": "braycurtis"}, "Row c, column 1 is -2"),
        ([1, -2], {"scale": "hellinger"}, "Row c, column 1 is -2"),
        ([120, 2], {"metric": "greatcircle"}, "no place on Earth"),
        ([3, 6], {"metric": "cosine"}, "nothing to map"),
        ([1, 1], {"metric": "euclidian"}, "Did you mean 'euclidean'"),
        ([1, 1], {"scale": "standardize"}, "Did you mean 'standard'"),
    ],
)
def test_refusals(row, options, message):
    with pytest.raises(InputError, match=message):
        read([[1, 2], [2, 4], row], labels=list("abc"), **options)


def test_a_long_table_never_forms_its_pairs():
    table = np.random.default_rng(0).random((1_000_000, 2))
    dataset = read(table)
    assert (dataset.complete, dataset.notes) == (True, ())
    assert dataset.between([5], [999_999]) == pytest.approx(np.linalg.norm(table[5] - table[-1]))
    with pytest.raises(InputError, match=r"4,000\.0 GB"):
        _ = dataset.dissimilarities
