"""Turning a live map, and what users bring along with their data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import mdswidget as mds

PLACES = mds.datasets.european_city_locations()


def is_north_up(w):
    x, y = w.solution.coordinates.T[:2]
    east, north = np.corrcoef(x, PLACES["longitude"]), np.corrcoef(y, PLACES["latitude"])
    return min(east[0, 1], north[0, 1]) > 0.97


def test_aligned_cities_stay_north_up(model):
    w = model()
    w.turn(100)
    distances = pdist(w.solution.coordinates)
    assert not is_north_up(w)
    w.move("Rome", w.solution.to_frame().loc["Rome"] + 40)
    w.align(PLACES)
    w.reset()
    assert is_north_up(w)
    np.testing.assert_allclose(pdist(w.solution.coordinates), distances)
    for settings in ({"method": "classical"}, {"method": "nonmetric"}, {"n_components": 3}):
        w.change(**settings)
        assert is_north_up(w)
    w.n_components = 1
    assert w.solution.coordinates.shape[1] == 1
    w.n_components = 2
    assert is_north_up(w)


def test_a_rotation_is_one_step_of_undo(model):
    w = model()
    x, y = w.solution.coordinates.T
    w.rotate(90)
    np.testing.assert_allclose(w.solution.coordinates.T, [-y, x], atol=1e-6)
    w.undo()
    np.testing.assert_array_equal(w.solution.coordinates.T, [x, y])


def test_a_map_turns_towards_an_outside_variable_matched_by_label(model):
    w = model()
    w.variables = PLACES.iloc[::-1]
    w.rotate("latitude")
    coordinates = w.solution.coordinates
    across, up = np.linalg.lstsq(coordinates - coordinates.mean(axis=0), PLACES["latitude"])[0]
    assert across > 0
    assert up / across == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("maps", "cause"),
    [
        (PLACES, "dict of coordinates"),
        ({"tsne": PLACES}, "names a method"),
        ({"mine": pd.DataFrame(np.ones((25, 2)))}, "'mine'"),
    ],
)
def test_bad_outside_maps_are_refused_and_change_nothing(model, maps, cause):
    w = model()
    w.maps = {"atlas": PLACES}
    with pytest.raises(mds.InputError, match=cause):
        w.maps = maps
    assert list(w.maps) == ["atlas"]
