"""Distances, similarities and weights, given in memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from mdswidget import InputError
from mdswidget.io import read

# The larger size takes the compiled route.
SIZES = [12, 420]


def distances(n):
    return pdist(np.random.default_rng(n).random((n, 2)))


def labelled(square):
    labels = list("abcdefghijkl"[: len(square)])
    return pd.DataFrame(square, labels, labels)


@pytest.mark.parametrize(
    ("sides", "dtype"),
    [
        ([30, 40, 50], np.uint8),
        ([60000, 80000, 100000], np.int32),
        ([3, 4, 5], np.float16),
        ([3, 4, 5], ">f8"),
    ],
)
def test_any_numeric_type(sides, dtype):
    for data in (np.array(sides, dtype), squareform(sides).astype(dtype)):
        dataset = read(data)
        assert (dataset.kind, dataset.notes, list(dataset.dissimilarities)) == (
            "distances",
            (),
            sides,
        )


def test_other_containers():
    skbio = pytest.importorskip("skbio")
    square = squareform([3, 4, 5])
    for data in (
        skbio.DistanceMatrix(square, list("abc")),
        labelled(square),
        labelled(square)[["c", "a", "b"]],
        labelled(square).reset_index(drop=True),
        labelled(square).stack(),
        labelled(square).to_dict(),
        {("a", "b"): 3, ("a", "c"): 4, ("b", "c"): 5},
        [["", "a", "b", "c"], ["a", 0, 3, 4], ["b", 3, 0, 5], ["c", 4, 5, 0]],
    ):
        dataset = read(data)
        assert (dataset.labels, list(dataset.dissimilarities)) == (tuple("abc"), [3, 4, 5])
    for data in (square.tolist(), [[], [3], [4, 5]], [[0], [3, 0], [4, 5, 0]], [[3, 4], [5]]):
        assert list(read(data).dissimilarities) == [3, 4, 5]


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("factor", [1e-200, 1e-12, 1, 1e200])
def test_noise_passes_and_asymmetry_does_not_at_any_scale(n, factor):
    expected = distances(n) * factor
    square = squareform(expected)
    assert_array_equal(read(np.asfortranarray(square)).dissimilarities, expected)
    square *= 1 + 1e-13 * np.random.default_rng(0).normal(size=square.shape)
    np.fill_diagonal(square, 1e-9 * factor)
    dataset = read(square)
    assert_allclose(dataset.dissimilarities, expected, rtol=1e-12)
    assert dataset.notes == ()
    square[n - 1, 3] *= 1.01
    with pytest.raises(InputError, match=f"3 to {n - 1} is .*symmetrize"):
        read(square)


@pytest.mark.parametrize(
    ("how", "expected"), [("mean", 4), ("lower", 5), ("upper", 3), ("min", 3), ("max", 5)]
)
def test_symmetrize(how, expected):
    assert read([[0, 3, 1], [5, 0, 2], [1, 2, 0]], symmetrize=how).dissimilarities[0] == expected


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("value", [-1, np.inf])
def test_impossible_distances_are_named(n, value):
    square = squareform(distances(n))
    square[2, 7] = square[7, 2] = value
    for data in (square, squareform(square, checks=False)):
        with pytest.raises(InputError, match=f"between 2 and 7 is {value}"):
            read(data)


@pytest.mark.parametrize("n", SIZES)
def test_nan_is_missing_and_zero_is_identical(n):
    expected = distances(n)
    expected[:2] = np.nan, 0
    square = squareform(expected, checks=False)
    for data in (square, np.ma.masked_equal(np.nan_to_num(square, nan=99), 99)):
        dataset = read(data)
        assert_array_equal(dataset.dissimilarities, expected)
        assert not dataset.complete
        assert dataset.notes[0].startswith("1 of the")


def test_what_no_pair_ties_together_is_named():
    square = squareform(distances(6))
    alone, apart = square.copy(), square.copy()
    alone[4, :] = alone[:, 4] = np.nan
    apart[:3, 3:] = apart[3:, :3] = np.nan
    for data, message in (
        (alone, "observed for e,"),
        (apart, r"\(a, b and c\) and \(d, e and f\)"),
    ):
        with pytest.raises(InputError, match=message):
            read(labelled(data))
        with pytest.raises(InputError, match=message):
            read(labelled(square), weights=~np.isnan(data))


def test_similarities_are_subtracted_from_their_maximum():
    correlations = np.corrcoef(np.random.default_rng(0).normal(size=(5, 9)))
    dataset = read(correlations)
    assert dataset.kind == "similarities"
    assert_allclose(dataset.dissimilarities, squareform(1 - correlations, checks=False))
    assert "1 − s" in dataset.notes[0]
    with pytest.raises(InputError, match="kind='similarities'"):
        read(correlations, kind="distances")
    assert list(read([9, 4, 1], kind="similarities").dissimilarities) == [0, 5, 8]


def test_a_square_of_features_is_not_distances():
    for n in range(2, 30):
        table = np.random.default_rng(n).normal(size=(n, n))
        dataset = read(table)
        assert_allclose(dataset.dissimilarities, pdist(table))
        assert "read as features" in dataset.notes[0]
    assert read(table, kind="features").notes == ()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "at least 2"),
        ([[0]], {}, "at least 2"),
        (np.zeros((4, 4)), {}, "zero"),
        ([1, 2, 3, 4], {}, "kind='features'"),
        (np.ones((2, 2, 2)), {}, "3 dimensions"),
        (np.ones((3, 2), complex), {}, "complex"),
        ([[1, 2, 3], [1], [1, 2]], {}, "equal lengths"),
        (None, {}, "NoneType"),
        ([[0, 3, 4], [3, 1, 5], [4, 5, 0]], {}, "1 with itself is 1"),
        ([[0, 0, 0], [3, 0, 0], [0, 4, 0]], {}, "kind='distances' or kind='features'"),
        (np.ones((4, 2)), {"kind": "distances"}, "square"),
        (squareform([3, 4, 5]), {"metric": "cosine"}, "apply to features"),
        (scipy.sparse.csr_array(squareform([3, 4, 5])), {}, "identical or unknown"),
        ([3, 4, 5], {"kind": "distance"}, "Did you mean 'distances'"),
        ([3, 4, 5], {"labels": ["a"]}, "3 objects, but 1 labels"),
        ([3, 4, 5], {"weights": [1, 1]}, "condensed vector of 3"),
        ([3, 4, 5], {"weights": [1, -1, 1]}, "weight between 0 and 2"),
        ([3, 4, 5], {"weights": [[0, 1, 2], [3, 0, 1], [2, 1, 0]]}, "weights are not symmetric"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **options)


def test_weights_in_every_form():
    data, weights = labelled(squareform([3, 4, 5])), squareform([1, 2, 7])
    backwards = labelled(weights).iloc[::-1, ::-1]
    for form in ([1, 2, 7], weights, np.tril(weights), backwards, backwards.stack()):
        assert list(read(data, weights=form).weights) == [1, 2, 7]
    pairs = pd.DataFrame({"a": list("aab"), "b": list("bcc"), "km": [3, 4, 5], "trips": [1, 2, 7]})
    dataset = read(pairs, weights="trips")
    assert (list(dataset.dissimilarities), list(dataset.weights)) == ([3, 4, 5], [1, 2, 7])


def test_a_large_matrix_costs_little_more_than_its_pairs():
    square = squareform(distances(2500))
    read(square[:400, :400].copy())
    for data in (square, square.astype(np.float32)):
        tracemalloc.start()
        size = read(data).dissimilarities.nbytes
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 1.3 * size
