"""Inputs with two plausible readings: each is a question, and each remedy gives what it says."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from mdswidget import InputError, datasets
from mdswidget.io import read
from tests.io import layouts

OPTION = re.compile(
    r"\b(kind|transpose|symmetrize|columns|header|decimal)=(slice\(.*?'\)|\[.*?\]|'.*?'|\w+)"
)
POINTS = np.random.default_rng(0).normal(size=(12, 2))
NAMES = list("abcdefghijkl")


def opened(data):
    return io.StringIO(data) if isinstance(data, str) else data


def question(data, **options):
    with pytest.raises(InputError) as refusal:
        read(opened(data), **options)
    return str(refusal.value)


def answers(data, **options):
    """The data set under each option that the question offers, in the order of the message."""
    offered = OPTION.findall(question(data, **options))
    return [read(opened(data), **options | {name: eval(value)}) for name, value in offered]


def both_ways(text):
    return [text, pd.read_csv(io.StringIO(text))]


SIMILAR = 1 / (1 + pdist(POINTS))
SIMILARITIES = {
    "a zero diagonal": squareform(SIMILAR),
    "a condensed vector": SIMILAR,
    "a triangle": layouts.Dialect()
    .encode(layouts.matrix_rows(squareform(SIMILAR).tolist(), NAMES, "lower strict"))
    .decode(),
    "PHYLIP": layouts.phylip(squareform(SIMILAR).tolist(), NAMES, "lower strict").decode(),
    "a list": pd.DataFrame(layouts.pair_rows(squareform(SIMILAR), NAMES, top=False)),
}


@pytest.mark.parametrize("name", SIMILARITIES)
def test_similarities_with_no_diagonal_to_show_it(name):
    alike, apart = answers(SIMILARITIES[name])
    assert_allclose(alike.dissimilarities, 1 - SIMILAR)
    assert_allclose(apart.dissimilarities, SIMILAR)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("5\nA\nB\t99.6\nC\t82.1\t82.4\nD\t81.9\t82.2\t99.2\nE\t90.3\t90.1\t84.5\t84.8\n", 0.4),
        ("Times sorted together,A,B,C\nA,,19,1\nB,19,,2\nC,1,2,\n", 0),
        (",A,B,C,D,E\nA,,19,1,2,6\nB,19,,0,1,7\nC,1,0,,18,3\nD,2,1,18,,2\nE,6,7,3,2,\n", 0),
        ("Age,—\nPay,.52**,—\nJoy,.31,.10,—\n", 0.48),
        ("a,b,similarity\nx,y,0.9\nx,z,0.2\ny,z,0.3\n", 0.1),
    ],
)
def test_few_similarities_are_told_by_their_headings_or_their_range(text, first):
    assert answers(text)[0].dissimilarities[0] == pytest.approx(first)


def test_ekmans_colours_with_a_zero_diagonal():
    similarities = datasets.ekman_colors()
    hollow = similarities * (1 - np.eye(len(similarities)))
    assert_allclose(answers(hollow)[0].dissimilarities, read(similarities).dissimilarities)


def test_distances_are_seldom_asked_about_and_similarities_nearly_always():
    rng, asked = np.random.default_rng(0), np.zeros(2)
    for _ in range(200):
        distances = pdist(rng.normal(size=(rng.integers(8, 60), rng.integers(1, 6))))
        for which, values in enumerate([distances, np.exp(-distances)]):
            try:
                read(values)
            except InputError:
                asked[which] += 1
    assert asked[0] == 0
    assert asked[1] >= 190


@pytest.mark.parametrize(
    "text",
    [
        "Variable,M,SD,1,2,3\n1. A,3.2,0.8,,,\n2. B,3.9,0.7,.45**,,\n3. C,2.1,0.9,-.52**,-.21*,\n"
        "4. D,3.4,1.1,.33**,.12,-.40**\n",
        "Variable,1,2,3,4\n1. A,—,,,\n2. B,.45**,—,,\n3. C,-.52**,-.21*,—,\n4. D,.33,.12,-.40,—\n",
        ",Mean,(1),(2),(3),(4)\n1 A,3,1\n2 B,4,.45,1\n3 C,2,-.52,-.21,1\n4 D,3,.33,.12,-.4,1\n",
        ",1,2,3,4\n1. A,(.85)\n2. B,.45,(.9)\n3. C,-.52,-.21,(.7)\n4. D,.33,.12,-.4,(.8)\n"
        "M,3.1,2.2,4,3.3\nSD,1.1,.9,.8,1.2\n",
    ],
)
def test_correlations_as_journals_print_them(text):
    for data in both_ways(text):
        dataset = read(opened(data), kind="similarities")
        assert [label[-1] for label in dataset.labels] == list("ABCD")
        assert_allclose(dataset.dissimilarities, 1 - np.array([45, -52, 33, -21, 12, -40]) / 100)


@pytest.mark.parametrize(("value", "meant"), [(-0.002, 0), (-1, np.nan), (-999, np.nan)])
def test_a_negative_distance_is_never_sent_to_similarities(value, meant):
    frame = pd.DataFrame(squareform([value, 0.081, 0.12, 0.079, 0.115, 0.05]))
    message = question(frame)
    assert "similarities" not in message
    mended = eval(re.search(r"frame\.\w+\(.*?\)", message)[0], {"frame": frame, "numpy": np})
    assert_array_equal(read(mended).dissimilarities[:2], [meant, 0.081])


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"a": [1.5, -999, 2.5, 4], "b": [3, 1, 2, 2]}),
        pd.DataFrame({"a": [1, 999, 2, 999, 5], "b": [3, 1, 2, 2, 0]}),
        pd.DataFrame(squareform([3, 4, 9999, 5, 9999, 2])),
    ],
)
def test_a_code_for_no_value(frame):
    assert np.max(answers(frame)[0].dissimilarities) > 900
    code = re.search(r"frame\.\w+\(.*?\)", question(frame))[0]
    assert np.nanmax(read(eval(code, {"frame": frame, "numpy": np})).dissimilarities) < 9


def test_a_list_of_pairs_with_several_values():
    text = (
        "q1.fna r1.fna 9.1 910\nq1.fna r2.fna 3.2 610\nq2.fna r1.fna 4 640\nq2.fna r2.fna 8 940\n"
    )
    pairs, rows = answers(text)
    assert (pairs.labels, rows.n) == (("q1.fna", "r1.fna", "r2.fna", "q2.fna"), 4)
    assert_array_equal(pairs.dissimilarities, [9.1, 3.2, np.nan, np.nan, 4, 8])
    assert read(opened(text), columns=[3]).dissimilarities[0] == 910


def test_mash():
    square = squareform([0.02, 0.11, 0.1])
    rows = [f"{a}.fa\t{b}.fa\t{square[a, b]}\t0\t9/1000" for b in range(3) for a in range(3)]
    assert list(read(opened("\n".join(rows))).dissimilarities) == [0.02, 0.11, 0.1]


@pytest.mark.parametrize(
    ("header", "judges", "objects"),
    [
        ("a,b,rating", ["", ""], "xyz"),
        ("judge,a,b,rating", ["p,", "q,"], "xyz"),
        ("subject,stim1,stim2,rating", ["1,", "2,"], "123"),
    ],
)
def test_pairs_that_come_twice(header, judges, objects):
    x, y, z = objects
    rows = [(0, x, y, 3), (0, x, z, 4), (0, y, z, 5), (1, x, y, 4), (1, z, x, 4), (1, y, z, 7)]
    text = "\n".join([header, *(f"{judges[k]}{a},{b},{value}" for k, a, b, value in rows)])
    for data in both_ways(text):
        averaged, as_rows = answers(data)
        assert (list(averaged.dissimilarities), as_rows.n) == ([3.5, 4, 6], 6)
        assert list(read(opened(data), symmetrize="max").dissimilarities) == [4, 4, 7]


@pytest.mark.parametrize("sites", ["stu", "479"])
def test_a_long_table_of_counts(sites):
    counts = np.array([[1, 2], [3, 1], [5, 0]])
    rows = [f"{sites[i]},{'ab'[j]},{count}" for (i, j), count in np.ndenumerate(counts) if count]
    text, frame = both_ways("\n".join(["site,species,n", *rows]))
    code = re.search(r"frame\.pivot_table\(.*?\)", question(text, metric="braycurtis"))[0]
    assert_array_equal(read(eval(code)).features, counts)
    assert read(frame, kind="features").n == 5


def test_a_card_sort():
    text, frame = both_ways(
        "card_id,card,group_id,group,participant\n1,Fork,1,Kitchen,p1\n2,Spoon,1,Kitchen,p1\n"
        "3,Rake,2,Garden,p1\n1,Fork,3,Prongs,p2\n3,Rake,3,Prongs,p2\n2,Spoon,4,Scoops,p2\n"
    )
    code = re.search(r"pandas\.crosstab\(.*\]\)", question(text))[0]
    dataset = read(eval(code, {"pandas": pd, "frame": frame}), metric="braycurtis")
    assert dataset.labels == ("Fork", "Rake", "Spoon")
    assert list(dataset.dissimilarities) == [0.5, 0.5, 1]


def test_mothur_with_two_cutoffs():
    rows = ["label Group numOtus Otu1 Otu2 Otu3", "0.01 A 3 5 0 1", "0.01 B 3 0 4 2"]
    assert "cutoffs 0.01 and 0.03" in question("\n".join([*rows, "0.03 A 2 5 1", "0.03 B 2 4 2"]))
    assert_array_equal(read(opened("\n".join(rows))).features, [[5, 0, 1], [0, 4, 2]])


COUNTS = np.array([[6, 0, 5, 2], [2, 7, 0, 5], [0, 1, 1, 2], [1, 1, 0, 9], [3, 0, 4, 4]])
SITES = ["Fen", "Bog", "Carr", "Mere"]


@pytest.mark.parametrize(
    ("corner", "rows", "columns", "values"),
    [
        ("Taxon", [f"k__Bacteria;p__{x}" for x in "ABCDE"], SITES, COUNTS / 7),
        ("#OTU ID", ["7", "9", "12", "31", "40"], SITES, COUNTS),
        ("", [f"ASV_{k}" for k in range(5)], SITES, COUNTS),
        ("Species", ["sedge", "rush", "moss", "fern", "reed"], SITES, COUNTS),
        ("", ["Poa annua", "Carex nigra", "Juncus sp.", "Salix alba", "Ulex minor"], SITES, COUNTS),
        ("", list("vwxyz"), [f"Sample {k}" for k in range(4)], COUNTS + 0.5),
        ("name", list("vwxyz"), SITES, COUNTS / COUNTS.sum(0)),
    ],
)
def test_samples_in_the_columns(corner, rows, columns, values):
    frame = pd.DataFrame(values, pd.Index(rows, name=corner), columns)
    for data in (frame, frame.to_csv(sep="\t")):
        samples, taxa = answers(data)
        assert (list(samples.labels), list(taxa.labels)) == (columns, rows)
        assert_allclose(samples.features, values.T)
        assert_allclose(taxa.features, values)
        assert samples.notes == ()


def community(n=20, width=12):
    rng = np.random.default_rng(1)
    counts = rng.poisson(6, (n, width)) * (rng.random((n, width)) < 0.5) + np.eye(
        n, width, dtype=int
    )
    return pd.DataFrame(counts, [f"s{i}" for i in range(n)], [f"Genus_{c}" for c in NAMES])


@pytest.mark.parametrize(
    "site",
    [
        {"Latitude": np.linspace(60, 62, 20), "Longitude": np.linspace(4, 5, 20)},
        {"Depth (m)": np.arange(20) % 7 * 30 + 100},
        {"A1": np.linspace(2.8, 11, 20)},
        {"pH": np.linspace(3, 7, 20), "Cover": np.arange(20) % 5 + 1, "Dung": np.arange(20) % 3},
        {"Wetness": np.arange(20) % 5, "Use": ["hay", "pasture"] * 10},
    ],
)
@pytest.mark.parametrize("metric", ["braycurtis", "jaccard"])
def test_species_joined_to_their_site_variables(site, metric):
    species = community()
    site = pd.DataFrame(site, species.index)
    for frame in (site.join(species), species.join(site.iloc[:, ::-1])):
        for data in (frame, frame.to_csv()):
            apart, together = answers(data, metric=metric)
            assert_array_equal(apart.features, species)
            assert set(apart.variables) == set(site)
            assert together.features.shape[1] == frame.select_dtypes("number").shape[1]


@pytest.mark.parametrize("name", [None, "d"])
def test_a_series_that_could_be_pairs(name):
    pairs, measurements = answers(pd.Series(pdist(POINTS[:5]), name=name))
    assert (pairs.n, measurements.n) == (5, 10)
    assert read(pd.Series(POINTS[:, 0], name=name)).n == 12


def test_numbers_that_could_be_labels_or_distances():
    labelled, bare = answers(",3,7,9\n3,,5,6\n7,5,,2\n9,6,2,\n")
    assert (labelled.labels, list(labelled.dissimilarities)) == (("3", "7", "9"), [5, 6, 2])
    assert list(bare.dissimilarities) == [3, 7, 9, 5, 6, 2]


def test_a_decimal_mark_that_could_be_either():
    readings = answers(";A;B;C\nA;0\nB;1.234;0\nC;987;500;0\n")
    assert [dataset.dissimilarities[0] for dataset in readings] == [1.234, 1234]


def test_a_pipeline_is_asked_nothing_and_loses_no_row():
    frame = community().assign(pH=np.linspace(3, 7, 20))
    frame.loc["Total"] = frame.sum()
    dataset = read(frame, metric="braycurtis", keep_rows=True)
    assert dataset.features.shape == frame.shape
    assert "pH" in dataset.notes[0]
    assert read(pd.DataFrame(COUNTS / COUNTS.sum(0), list("vwxyz"), SITES), keep_rows=True).n == 5
