import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group

import mdswidget as mds
from mdswidget.geometry.rotation import promax_axes


def as_given(coordinates):
    return mds.assess(pdist(coordinates), coordinates)


def matched(ours, theirs):
    """Our columns in their order and with their signs."""
    agreement = np.corrcoef(ours.T, theirs.T)[: ours.shape[1], ours.shape[1] :]
    best = np.abs(agreement).argmax(axis=0)
    return ours[:, best] * np.sign(agreement[best, np.arange(len(best))])


@given(st.integers(2, 4), st.sampled_from([33.0, "principal", "varimax", "promax", np.arange(12)]))
def test_no_rotation_changes_a_distance(k, how):
    points = np.random.default_rng(k).standard_normal((12, k))
    assert pdist(as_given(points).rotate(how).coordinates) == pytest.approx(pdist(points))


def test_angles_are_anticlockwise_and_flips_mirror():
    points = np.array([[2.0, 0], [-1, 1], [-1, -1]])
    assert as_given(points).rotate(90).coordinates[0] == pytest.approx([0, 2])
    assert as_given(points).flip("x").coordinates == pytest.approx(points * [-1, 1])
    assert as_given(points).flip(2).coordinates == pytest.approx(points * [1, -1])


@given(st.integers(0, 99), st.integers(1, 4))
def test_a_variable_ends_up_growing_to_the_right(seed, k):
    random = np.random.default_rng(seed)
    points, slope = random.standard_normal((15, k)), random.standard_normal(k)
    turned = as_given(points).rotate(points @ slope)
    assert np.corrcoef(turned.coordinates[:, 0], points @ slope)[0, 1] == pytest.approx(1)


def test_varimax_and_promax_match_r(reference):
    known = reference("interpretation.json")["rotation_kinship_3d"]
    solution = as_given(np.array(known["config"]))
    # The varimax inside R's promax stops turning a little early.
    for name, error, ours in [
        ("varimax_kaiser", 1e-3, solution.rotate("varimax").coordinates),
        ("promax_m4", 1.0, solution.rotate("promax").oblique_coordinates),
    ]:
        theirs = np.array(known[name]["rotated"])
        assert matched(ours, theirs) == pytest.approx(theirs, abs=error)


def test_promax_matches_r_from_where_its_varimax_stopped(reference):
    known = reference("interpretation.json")["rotation_kinship_3d"]
    config = np.array(known["config"])
    rows, turn, gain = config / np.linalg.norm(config, axis=1, keepdims=True), np.eye(3), 0
    while True:
        z = rows @ turn
        left, values, right = np.linalg.svd(rows.T @ (z**3 - z * (z**2).mean(axis=0)))
        turn, before, gain = left @ right, gain, values.sum()
        if gain < before * (1 + 1e-5):
            break
    ours = turn @ np.linalg.inv(promax_axes(config @ turn))
    assert ours == pytest.approx(np.array(known["promax_m4"]["rotmat"]), abs=1e-6)


def test_procrustes_matches_vegan(reference):
    known = reference("interpretation.json")["procrustes_varespec"]["symmetric"]
    maps = reference("scores.json")["varespec"]
    target = np.array(maps["nmds"]["coordinates"])
    match = as_given(np.array(maps["cmdscale"]["coordinates"])).align(target).alignment
    assert match.disparity == pytest.approx(known["ss"])
    size = np.linalg.norm(target - target.mean(axis=0))
    assert list(match.residuals / size) == pytest.approx(known["residuals"])


@given(st.integers(0, 99), st.integers(2, 4))
def test_a_few_labelled_places_align_the_whole_map(seed, k):
    points = np.random.default_rng(seed).standard_normal((12, k))
    target = 5 * points @ ortho_group.rvs(k, random_state=seed) + 7
    few = {row: target[row] for row in (9, 2, 4, 7, 5)}
    assert as_given(points).align(few, scale=True).coordinates == pytest.approx(target)
    assert pdist(as_given(points).align(few).coordinates) == pytest.approx(pdist(points))


@pytest.mark.parametrize("rows", [slice(None), [14, 12, 1]])
@pytest.mark.parametrize("mirrored", [False, True])
def test_cities_go_north_up_in_one_call(rows, mirrored):
    places, fit = mds.datasets.european_city_locations(), mds.fit(mds.datasets.european_cities())
    north_up = (fit.flip() if mirrored else fit).align(places.iloc[rows].reset_index())
    x, y = north_up.coordinates.T
    assert np.corrcoef(x, places.longitude)[0, 1] > 0.98
    assert np.corrcoef(y, places.latitude)[0, 1] > 0.98
    assert pdist(north_up.coordinates) == pytest.approx(pdist(fit.coordinates))
    assert north_up.alignment.residuals.max() < 25


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.rotate("varimx"), "Did you mean 'varimax'"),
        (lambda s: s.rotate(np.nan), "an angle"),
        (lambda s: s.rotate("species"), "categories"),
        (lambda s: s.rotate(np.ones(150)), "no direction"),
        (lambda s: s.flip(3), "from 1 to 2"),
        (lambda s: s.align(np.ones((150, 2))), "different places"),
        (lambda s: s.align(np.eye(3)), "150 objects"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(mds.InputError, match=cause):
        call(mds.fit(mds.datasets.iris(), "pca"))
