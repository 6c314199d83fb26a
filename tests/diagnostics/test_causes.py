"""Springs and landscapes against the stress of really moving the point."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.diagnostics.landscape import Landscape
from mdswidget.diagnostics.shepard import Region, Shepard
from mdswidget.diagnostics.stress_grid import StressGrid

RANDOM = np.random.default_rng(0)
GIVEN = pdist(RANDOM.normal(size=(14, 5))).round(1)
GAPPY = np.where(RANDOM.random(len(GIVEN)) < 0.15, np.nan, GIVEN)
WEIGHTS = RANDOM.integers(0, 4, len(GIVEN)).astype(float)
MODELS = {"interval": "interval", "nonmetric": "ordinal"}
CASES = {
    "ratio": ("metric", GIVEN, {}),
    "weighted": ("metric", GIVEN, {"weights": WEIGHTS}),
    "interval with gaps": ("interval", GAPPY, {}),
    "primary ties": ("nonmetric", GAPPY, {"weights": WEIGHTS}),
    "secondary ties": ("nonmetric", GIVEN, {"ties": "secondary"}),
    "sammon": ("sammon", GIVEN, {}),
    "isomap": ("isomap", GIVEN, {}),
}


def disturbed(case, k):
    """A solution away from rest, and the stress with its fourth point elsewhere, by `assess`."""
    method, data, options = CASES[case]
    fitted = mds.fit(data, method, n_components=k, n_init=1, **options)
    shaken = fitted.coordinates + np.random.default_rng(1).normal(0, 0.3, (14, k))
    options = {"weights": 1 / data} if method == "sammon" else options

    def stress_at(position):
        moved = shaken.copy()
        moved[3] = position
        model = MODELS.get(method, "ratio")
        return mds.assess(fitted.dissimilarities.copy(), moved, model, **options).stress

    return type(fitted)(fitted.problem, shaken), stress_at


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("case", CASES)
def test_the_landscape_is_the_stress_of_moving_the_point(case, k):
    solution, stress_at = disturbed(case, k)
    positions = np.random.default_rng(2).normal(0, 3, (4, k))
    expected = [stress_at(position) for position in positions]
    assert solution.landscape(3, positions) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("case", CASES)
def test_the_net_pull_is_minus_the_gradient(case):
    solution, stress_at = disturbed(case, 2)
    here, stress, pairs = solution.coordinates[3], solution.stress, solution.pairs().dropna()
    slopes = [(stress_at(here + h) - stress_at(here - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    weights = pairs.get("weight", 1 + 0 * pairs.distance)
    own = weights[(pairs["first"] == 3) | (pairs["second"] == 3)].sum()
    step = stress * (weights * pairs.distance**2).sum() / (1 - stress**2) / own
    assert solution.springs(3).attrs["pull"] == pytest.approx(-step * np.array(slopes), rel=1e-4)


def test_springs_cancel_at_rest_and_are_slack_at_the_data():
    springs = mds.fit(mds.datasets.european_cities()).springs("Rome")
    assert np.abs(springs.attrs["pull"]).max() < 1e-3 * springs.force.abs().sum()
    assert springs.slack.to_numpy() == pytest.approx(springs.dissimilarity, rel=1e-4)
    assert ((springs.force > 0) == (springs.distance > springs.dissimilarity)).all()


def test_held_steps_overstate_the_stress_a_little_and_are_exact_at_home():
    data = np.random.default_rng(3).normal(size=(80, 4))
    solution = mds.fit(data, "nonmetric", n_init=1)
    moved = solution.coordinates.copy()
    moved[0] = (2, -2)
    home, away = solution.landscape(0, [solution.coordinates[0], moved[0]])
    exact = mds.assess(data, moved, "ordinal").stress
    assert home == pytest.approx(solution.stress, rel=1e-9)
    assert exact <= away < exact + 0.2 * (exact - home)


def test_a_point_beside_a_row_of_others_has_a_second_home_across_it():
    truth = np.array([*((x, 0.0) for x in range(-4, 5)), (0, -2.5), (1, 2)])
    given = pdist(truth)
    # The only point off the row says nothing of the last, which is then mirrored for free.
    given[-1] = np.nan
    solution = mds.assess(given, truth)
    stress_at = Landscape(solution.problem, truth, solution.stress, solution.curve).of(10)
    relief = StressGrid(stress_at, truth, truth[10], np.eye(2), 64)
    homes = relief.basins[np.argsort(relief.basins[:, 1])]
    assert homes == pytest.approx(np.array([[1, -2], [1, 2]]), abs=0.02)
    assert relief.depths.max() < 1e-3


@pytest.mark.parametrize("positions", [[1, 2, 3], [np.nan, 0], "here", []])
def test_bad_positions_are_refused(positions):
    with pytest.raises(mds.InputError, match="2 finite numbers"):
        mds.fit(GIVEN, "classical").landscape(0, positions)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_any_scale_of_input(scale):
    points = np.random.default_rng(4).normal(size=(14, 2))
    plain, far = (mds.assess(squareform(GIVEN) * by, points * by) for by in (1, scale))
    shepard, window = Shepard(far.problem), Region((0, 9 * scale), (0, 9 * scale))
    assert shepard.sample(far.coordinates).y / scale == pytest.approx(pdist(points))
    assert shepard.density(far.coordinates, window, 9)[1] / scale == pytest.approx(
        max(pdist(points))
    )
    short = Region(window.x, (0, scale))
    assert shepard.within(far.coordinates, short)[1] == (pdist(points) <= 1).sum()
    assert far.landscape(0, [scale, 0]) == pytest.approx(plain.landscape(0, [1, 0]))
    assert (far.springs(0).force / scale).tolist() == pytest.approx(plain.springs(0).force.tolist())
    dots = far.plot("shepard").axes[0].collections[0].get_offsets()
    assert np.asarray(dots)[:, 1] / scale == pytest.approx(pdist(points))
