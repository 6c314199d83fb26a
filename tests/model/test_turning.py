"""Turning a live map, and what users bring along with their data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import mdswidget as mds
from mdswidget.api import prepare
from mdswidget.model import Model

CITIES, PLACES = mds.datasets.european_cities(), mds.datasets.european_city_locations()


def is_north_up(model):
    x, y = model.solution.coordinates.T[:2]
    east, north = np.corrcoef(x, PLACES["longitude"]), np.corrcoef(y, PLACES["latitude"])
    return min(east[0, 1], north[0, 1]) > 0.97


def test_aligned_cities_stay_north_up():
    model = Model(prepare(CITIES))
    model.turn(100)
    distances = pdist(model.solution.coordinates)
    assert not is_north_up(model)
    model.move("Rome", model.solution.to_frame().loc["Rome"] + 40)
    model.align(PLACES)
    model.reset()
    assert is_north_up(model)
    np.testing.assert_allclose(pdist(model.solution.coordinates), distances)
    for settings in ({"method": "classical"}, {"method": "nonmetric"}, {"n_components": 3}):
        model.change(**settings)
        assert is_north_up(model)
    model.n_components = 1
    assert model.solution.coordinates.shape[1] == 1
    model.n_components = 2
    assert is_north_up(model)


def test_a_rotation_is_one_step_of_undo():
    model = Model(prepare(CITIES))
    x, y = model.solution.coordinates.T
    model.rotate(90)
    np.testing.assert_allclose(model.solution.coordinates.T, [-y, x], atol=1e-6)
    model.undo()
    np.testing.assert_array_equal(model.solution.coordinates.T, [x, y])


def test_a_map_turns_towards_an_outside_variable_matched_by_label():
    model = Model(prepare(CITIES))
    model.variables = PLACES.iloc[::-1]
    model.rotate("latitude")
    coordinates = model.solution.coordinates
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
def test_bad_outside_maps_are_refused_and_change_nothing(maps, cause):
    model = Model(prepare(CITIES))
    model.maps = {"atlas": PLACES}
    with pytest.raises(mds.InputError, match=cause):
        model.maps = maps
    assert list(model.maps) == ["atlas"]
