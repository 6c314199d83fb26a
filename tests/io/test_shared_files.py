"""The awkward files and the published tables in the reference data."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

from mdswidget import InputError
from mdswidget.io import read, read_variables

LABELS = ["Zürich", "São Paulo", "Reykjavík", "New York", "001", "NA"]


@pytest.fixture
def clean(shared):
    path = shared / "files" / "clean.csv"
    return squareform(
        np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 7), encoding="utf-8")
    )


def test_every_layout_of_the_clean_matrix(shared, clean):
    paths = [p for p in (shared / "files").iterdir() if not p.name.startswith(("public", "one_"))]
    assert len(paths) >= 15
    for path in paths:
        dataset = read(path)
        assert [label.replace("_", " ") for label in dataset.labels] == LABELS, path.name
        assert_array_equal(dataset.dissimilarities, clean, path.name)
        assert len(dataset.notes) == ("zeros_above" in path.name or "cp1252" in path.name), (
            path.name
        )


@pytest.mark.parametrize(
    "name", ["clean", "columns_in_another_order", "upper_triangle_dash_diagonal"]
)
@pytest.mark.parametrize("load", [pd.read_csv, lambda p: pd.read_csv(p, index_col=0), pl.read_csv])
def test_a_file_loaded_into_a_frame_first(shared, clean, name, load):
    dataset = read(load(shared / "files" / f"{name}.csv"))
    assert list(dataset.labels) == LABELS
    assert_allclose(dataset.dissimilarities, clean)


def test_a_typing_slip_is_named(shared):
    with pytest.raises(InputError, match=r"São Paulo to New York is 55\.1 .* 5\.51.*symmetrize"):
        read(shared / "files" / "one_typing_slip.csv")


@pytest.mark.parametrize(
    ("name", "n", "first", "second", "value"),
    [
        ("public_qiime.tsv", 33, "L1S105", "L1S140", 0.5390370298457626),
        ("public_phylip_square.dist", 5, "Beta", "Gamma", 2),
        ("public_mothur_lower.dist", 10, "F3D1", "F3D11", 0.547535),
    ],
)
def test_public_files(shared, name, n, first, second, value):
    dataset = read(shared / "files" / name)
    assert (dataset.n, dataset.notes) == (n, ())
    assert dataset.paired([dataset.index_of(first)], [dataset.index_of(second)]) == [value]


def test_reference_matrices_are_read_to_the_last_bit(shared, reference):
    for path in (shared / "reference" / "dissimilarities").iterdir():
        frame, dataset = reference(f"dissimilarities/{path.name}"), read(path)
        assert (list(dataset.labels), dataset.notes) == (list(frame.index), ())
        assert_array_equal(dataset.dissimilarities, squareform(frame, checks=False))


@pytest.mark.parametrize(
    ("table", "options", "name"),
    [
        ("dune", {"metric": "braycurtis"}, "dune"),
        ("varespec", {"metric": "Bray-Curtis"}, "varespec"),
        ("ekman_similarity", {}, "ekman"),
        ("wish_similarity", {}, "wish"),
    ],
)
def test_tables_give_the_dissimilarities_that_r_gave(shared, reference, table, options, name):
    dataset = read(shared / "reference" / "tables" / f"{table}.csv", **options)
    expected = reference(f"dissimilarities/{name}.csv")
    assert list(dataset.labels) == list(expected.index)
    assert_allclose(dataset.dissimilarities, squareform(expected), rtol=1e-12)


def test_real_asymmetry_needs_symmetrize(reference):
    frame = reference("tables/morse2_asymmetric.csv")
    for data in (frame, frame.to_numpy(), frame * 1e-12):
        with pytest.raises(InputError, match=r"not symmetric.*symmetrize='mean'"):
            read(data)
    dataset = read(frame, symmetrize="mean")
    assert_allclose(dataset.dissimilarities, squareform((frame + frame.T) / 2, checks=False))
    assert "two different values" in dataset.notes[0]


def test_site_variables_follow_the_sites(shared, reference):
    sites = read(reference("tables/varespec.csv").iloc[::-1])
    found = read_variables(shared / "reference" / "tables" / "varechem.csv", sites)
    assert_array_equal(found, reference("tables/varechem.csv").iloc[::-1])
