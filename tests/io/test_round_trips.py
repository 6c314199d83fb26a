"""Any table, in any layout, reads back the same; any other bytes give a result or InputError."""

import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform

from mdswidget import InputError
from mdswidget.io import read
from tests.io import layouts

NAMES = [
    "Zürich",
    "São Paulo",
    "New York",
    "001",
    "NA",
    "Paris, TX",
    "O'Hare",
    "x",
    "<b>x</b>",
    "$x_1$",
]
LABELS = st.lists(st.sampled_from(NAMES), min_size=4, max_size=9, unique=True)
SHAPES = st.sampled_from(layouts.SHAPES)
SEEDS = st.integers(0, 2**32 - 1)
DIALECTS = st.builds(
    layouts.Dialect,
    delimiter=st.sampled_from(",;\t "),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.integers(0, len(layouts.TITLES) - 1),
    footnote=st.integers(0, len(layouts.FOOTNOTES) - 1),
    padded=st.booleans(),
    margin=st.integers(0, 1),
)
thorough = settings(max_examples=60)


def numbers(seed, *shape):
    rng = np.random.default_rng(seed)
    return rng.integers(20, 3000, shape) if seed % 3 == 0 else rng.uniform(0.1, 20, shape)


def matrix(seed, n):
    distances = pdist(np.random.default_rng(seed).normal(size=(n, 2))) + 0.1
    return squareform((distances * 700).astype(int) if seed % 3 == 0 else distances).tolist()


def check(contents, labels, square):
    dataset = read(io.BytesIO(contents))
    assert list(dataset.labels) == list(labels)
    assert_array_equal(dataset.dissimilarities, squareform(square))


@thorough
@given(LABELS, SEEDS, SHAPES, st.booleans(), st.booleans(), st.sampled_from(["", "km"]), DIALECTS)
def test_matrices(labels, seed, shape, side, top, corner, dialect):
    if top and not side:
        labels = [f"depot {letter}" for letter in "abcdefghi"[: len(labels)]]
    square = matrix(seed, len(labels))
    contents = dialect.encode(layouts.matrix_rows(square, labels, shape, side, top, corner))
    check(contents, labels if side or top else range(len(labels)), square)


@given(SEEDS, SHAPES, DIALECTS)
def test_long_lines(seed, shape, dialect):
    labels = [f"{NAMES[i % 3]}, {i}" for i in range(70)]
    square = matrix(3 * seed + 1, 70)
    check(dialect.encode(layouts.matrix_rows(square, labels, shape)), labels, square)


@given(st.integers(4, 9), st.sampled_from([1, 434]), SEEDS, SHAPES, DIALECTS)
def test_matrices_labelled_with_numbers(n, first, seed, shape, dialect):
    assume(dialect.delimiter != " " or not shape.startswith("upper"))
    labels, square = [str(first + i * min(first, 11)) for i in range(n)], matrix(seed, n)
    check(dialect.encode(layouts.matrix_rows(square, labels, shape)), labels, square)


@given(st.integers(3, 9), SEEDS, st.sampled_from(layouts.SHAPES[:3]), DIALECTS)
def test_road_atlas_charts(n, seed, shape, dialect):
    labels, square = list("ABCDEFGHI"[:n]), matrix(seed, n)
    check(dialect.encode(layouts.atlas_rows(square, labels, shape)), labels, square)


@thorough
@given(LABELS, SEEDS, SHAPES, st.booleans(), DIALECTS)
def test_lists_of_pairs(labels, seed, shape, top, dialect):
    square = matrix(seed, len(labels))
    check(dialect.encode(layouts.pair_rows(square, labels, shape, top)), labels, square)


@thorough
@given(LABELS, SEEDS, st.sampled_from([2, 3, 14]), st.booleans(), st.booleans(), DIALECTS)
def test_feature_tables(labels, seed, width, side, top, dialect):
    values = numbers(seed, len(labels), width)
    dataset = read(
        io.BytesIO(dialect.encode(layouts.feature_rows(values.tolist(), labels, side, top)))
    )
    assert list(dataset.labels) == list(labels if side else range(len(labels)))
    assert_array_equal(dataset.features, values)


@thorough
@given(LABELS, SEEDS, SHAPES, st.booleans(), st.sampled_from([3, 100]))
def test_phylip(labels, seed, shape, strict, per_line):
    square = matrix(seed, len(labels))
    check(layouts.phylip(square, labels, shape, strict, per_line), labels, square)


@given(LABELS, SEEDS, st.sampled_from(layouts.SHAPES[3:]))
def test_mega_also_when_compressed(labels, seed, shape):
    square = matrix(seed, len(labels))
    check(gzip.compress(layouts.mega(square, labels, shape)), labels, square)


@given(LABELS, st.integers(0, 1000), SHAPES, DIALECTS)
def test_workbooks(labels, seed, shape, dialect):
    assume(dialect.delimiter != " ")
    square = np.round(matrix(seed, len(labels)), 6).tolist()
    rows = dialect.rows(layouts.matrix_rows(square, labels, shape))
    check(layouts.workbook(About=[["Made by us", 2024]], Data=rows), labels, square)


def samples():
    square, labels = np.round(matrix(1, 5), 2).tolist(), NAMES[:5]
    return {
        "csv": layouts.Dialect(title=3).encode(layouts.matrix_rows(square, labels)),
        "triangle": layouts.Dialect(" ").encode(
            layouts.matrix_rows(square, labels, "lower strict")
        ),
        "pairs": layouts.Dialect(";", ",", "utf-16").encode(layouts.pair_rows(square, labels)),
        "features": layouts.Dialect("\t").encode(
            layouts.feature_rows([r[:3] for r in square], labels)
        ),
        "phylip": layouts.phylip(square, labels, "lower strict", per_line=2),
        "mega": layouts.mega(square, labels),
        "workbook": layouts.workbook(Data=layouts.matrix_rows(square, labels)),
    }


SAMPLES = samples()


def reads_or_refuses(contents):
    with suppress(InputError):
        dataset = read(io.BytesIO(contents))
        assert len(set(dataset.labels)) == dataset.n > 1
        assert len(dataset.dissimilarities) == dataset.n * (dataset.n - 1) // 2
        assert not (dataset.dissimilarities < 0).any()
        assert all(note.endswith(".") for note in dataset.notes)


@pytest.mark.parametrize("name", SAMPLES)
def test_truncated_files(name):
    contents = SAMPLES[name]
    for end in range(0, len(contents), 1 + len(contents) // 200):
        reads_or_refuses(contents[:end])


@settings(max_examples=200)
@given(st.binary(max_size=200) | st.text('0123456789,;.\t \n\n"#-NAx', max_size=80).map(str.encode))
def test_random_bytes(contents):
    reads_or_refuses(contents)


@settings(max_examples=200)
@given(st.sampled_from(list(SAMPLES)), st.floats(0, 1), st.integers(0, 12), st.binary(max_size=3))
def test_damaged_files(name, where, lost, added):
    contents = SAMPLES[name]
    start = int(where * len(contents))
    reads_or_refuses(contents[:start] + added + contents[start + lost :])
