import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from skbio.stats.composition import clr

import mdswidget as mds
from mdswidget import InputError
from mdswidget.api import prepare
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.storage import from_arrays, to_arrays
from mdswidget.data.table import Table

COUNTS = np.random.default_rng(0).poisson(2, (9, 7)).astype(float)
FRAME = pd.DataFrame(COUNTS, columns=list("abcdefg"))


def dataset_of(data, **options):
    return prepare(data, **options).dataset


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("aitchison_pseudocount_1", {"metric": "aitchison"}),
        ("aitchison_pseudocount_1", {"scale": "clr"}),
        ("bray_of_total", {"metric": "braycurtis", "scale": "total"}),
        ("bray_of_log1p", {"metric": "braycurtis", "scale": "log"}),
        ("bray_of_sqrt_then_wisconsin", {"metric": "braycurtis", "scale": ["sqrt", "wisconsin"]}),
    ],
)
def test_as_in_vegan(reference, name, options):
    expected = reference("groups.json")["dune"]["first_pairs"][name]
    dataset = dataset_of(reference("tables/dune.csv"), **options)
    assert_allclose(dataset.dissimilarities[:5], expected, rtol=1e-12)


def test_log_ratios_add_one_only_if_there_is_a_zero():
    assert_allclose(dataset_of(COUNTS, scale="clr").features, clr(COUNTS + 1))
    assert_allclose(dataset_of(COUNTS + 0.5, scale="clr").features, clr(COUNTS + 0.5))
    assert_allclose(
        dataset_of(COUNTS + 2, metric="aitchison").dissimilarities, pdist(clr(COUNTS + 2))
    )


def test_adding_one_to_proportions_gets_a_note():
    assert dataset_of(COUNTS, metric="aitchison").notes == ()
    for options in ({"scale": ["total", "clr"]}, {"scale": "total", "metric": "aitchison"}):
        assert "swamps proportions" in dataset_of(COUNTS, **options).notes[0]


@pytest.mark.parametrize("scale", ["log", "total", "clr", ("log", "total", "sqrt")])
def test_a_sparse_table_scales_like_a_dense_one(scale):
    sparse = FeatureTable(Table(csr_array(COUNTS)), "euclidean", scale)
    assert_allclose(sparse.condensed, dataset_of(COUNTS, scale=scale).dissimilarities)


def test_each_step_is_checked_on_what_the_last_one_left():
    with pytest.raises(InputError, match="after scale='standard', but scale='log'"):
        dataset_of(COUNTS, scale=["standard", "log"])
    with pytest.raises(InputError, match="Row 2: every value is zero"):
        dataset_of(COUNTS * (np.arange(9) != 2)[:, None], scale="total")


def test_new_rows_go_by_the_statistics_of_each_step():
    model = mds.MDS(method="pca", scale=["log", "standard"]).fit(COUNTS)
    assert_allclose(model.transform(COUNTS[:3]), model.embedding_[:3], atol=1e-9)


def test_feature_weights_apply_after_the_scale():
    weights = np.array([4, 0, 1, 1, 1, 1, 0.5])
    expected = pdist((COUNTS - COUNTS.min(0)) / np.ptp(COUNTS, axis=0), w=weights)
    for given in (weights, {"g": 0.5, "a": 4, "b": 0}, pd.Series(weights, FRAME.columns)[::-1]):
        dataset = dataset_of(FRAME, scale="range", feature_weights=given)
        assert_allclose(dataset.dissimilarities, expected)
        assert_allclose(from_arrays(*to_arrays(dataset)).dissimilarities, expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"feature_weights": {"aa": 1}}, "no feature 'aa'"),
        ({"feature_weights": [1, 2]}, "7 features, but 2"),
        ({"feature_weights": {"a": -1}}, "from 0 up"),
        ({"feature_weights": {"a": "much"}}, "numbers"),
        ({"feature_weights": {"a": 2}, "metric": "manhattan"}, "Euclidean metric only"),
    ],
)
def test_bad_feature_weights(options, words):
    with pytest.raises(InputError, match=words):
        dataset_of(FRAME, **options)


def test_storage_keeps_attached_variables_and_drops_other_free_text():
    people = FRAME.assign(
        name=list("rstuvwxyz"), mail=[f"{i}@x" for i in range(9)], sex=[*"fm" * 4, None]
    )
    remarks = pd.DataFrame({"remark": [f"said {i}" for i in range(9)]}, range(101, 110))
    dataset = dataset_of(people, labels=[*range(101, 110)], variables=remarks)
    facts, arrays = to_arrays(dataset)
    assert "@x" not in str(facts)
    restored = from_arrays(facts, arrays).variables
    assert list(restored) == ["sex", "remark"]
    assert list(restored["sex"].cells) == [*"fm" * 4, None]
    assert "mail" in from_arrays(*to_arrays(dataset, shown=["mail"])).variables


@pytest.mark.parametrize("options", [{"metric": "braycurtis"}, {"scale": "hellinger"}])
def test_blanks_in_a_table_of_abundances_with_no_zero_are_absences(options):
    sparse = np.where(COUNTS > 1, COUNTS, 0)
    dataset = dataset_of(np.where(sparse > 0, sparse, np.nan), **options)
    assert_allclose(dataset.dissimilarities, dataset_of(sparse, **options).dissimilarities)
    assert "read as absent" in dataset.notes[0]
    sparse[0, 0] = np.nan
    assert "missing" in dataset_of(sparse, **options).notes[0]
