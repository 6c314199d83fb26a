"""What reading means for the map that comes out of `fit`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds

POINTS = np.random.default_rng(0).normal(size=(14, 4)) * [4, 3, 1, 0.5]


@given(
    st.sampled_from(["classical", "metric", "nonmetric"]),
    st.sampled_from([0, 1e6]),
    st.sampled_from([1e-200, 1e-5, 1e12, 1e200]),
    st.permutations(range(len(POINTS))),
)
def test_shifting_scaling_and_reordering_change_nothing(method, shift, factor, order):
    plain = mds.fit(POINTS, method=method)
    changed = mds.fit((POINTS[order] + shift) * factor, method=method)
    assert changed.stress == pytest.approx(plain.stress, rel=1e-3)
    assert_allclose(changed.coordinates / factor, plain.coordinates[order], atol=0.05)


def test_a_missing_pair_is_left_out_and_ends_far_apart():
    distances = pdist(POINTS[:12, :2])
    farthest = distances.argmax()
    square = squareform(np.where(distances == distances.max(), np.nan, distances), checks=False)
    solution = mds.fit(square)
    assert pdist(solution.coordinates)[farthest] == pytest.approx(distances.max(), rel=1e-3)
    assert any("missing" in note for note in solution.notes)


def test_a_file_with_its_options(tmp_path):
    path = tmp_path / "triangle.csv"
    path.write_text(";A;B;C\nA\nB;3.000\nC;4.000;5.000\n")
    solution = mds.fit(path, decimal=",")
    assert list(solution.labels) == ["A", "B", "C"]
    assert_allclose(pdist(solution.coordinates), [3000, 4000, 5000])
