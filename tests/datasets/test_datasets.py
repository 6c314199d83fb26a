import numpy as np
import pytest
import sklearn.datasets
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree, procrustes
from sklearn.manifold import Isomap
from sklearn.metrics.pairwise import haversine_distances

import mdswidget as mds
from mdswidget import InputError, datasets
from mdswidget.io import read

SURFACES = [datasets.swiss_roll, datasets.s_curve, datasets.fishbowl]


def test_city_distances_are_great_circles_between_their_locations():
    cities, places = datasets.european_cities(), datasets.european_city_locations()
    assert list(cities.index) == list(cities.columns) == list(places.index)
    assert_allclose(cities, 6371.0088 * haversine_distances(np.radians(places)), atol=0.5)
    assert cities.loc["London", "Paris"] == pytest.approx(344, abs=2)


@pytest.mark.parametrize(
    ("name", "column"), [("iris", "species"), ("wine", "cultivar"), ("digits", "digit")]
)
def test_the_class_is_a_colour_and_not_a_feature(name, column):
    bunch = getattr(sklearn.datasets, f"load_{name}")()
    dataset = read(getattr(datasets, name)())
    assert_array_equal(dataset.features, bunch.data)
    assert dataset.color == column
    assert list(dataset.variables[column].cells) == [
        str(bunch.target_names[t]) for t in bunch.target
    ]


@pytest.mark.parametrize("surface", SURFACES)
def test_surfaces_repeat_by_seed_and_keep_their_secret(surface):
    assert surface().equals(surface())
    assert not surface(seed=1).equals(surface())
    dataset = read(surface(200))
    assert (dataset.feature_names, dataset.color, dataset.notes) == (["x", "y", "z"], "band", ())
    with pytest.raises(InputError, match="number of points"):
        surface(0)


@pytest.mark.parametrize("surface", SURFACES[:2])
def test_rolling_a_sheet_keeps_short_distances(surface):
    flat, bent = surface(hidden=True).to_numpy(), surface()[["x", "y", "z"]].to_numpy()
    gaps, nearest = KDTree(flat).query(flat, [2])
    assert_allclose(np.linalg.norm(bent - bent[nearest[:, 0]], axis=1), gaps[:, 0], rtol=0.01)


def test_the_fishbowl_needs_conformal_isomap():
    bowl, disk = datasets.fishbowl(), datasets.fishbowl(hidden=True)
    points = bowl[["x", "y", "z"]].to_numpy()
    assert_allclose(np.linalg.norm(points, axis=1), 1)
    plain = Isomap(n_neighbors=15).fit_transform(points)
    conformal = mds.fit(bowl, method="conformal_isomap", n_neighbors=15).coordinates
    assert procrustes(disk, plain)[2] == pytest.approx(0.12, abs=0.03)
    assert procrustes(disk, conformal)[2] < 0.01


def test_the_published_tables_hold_the_published_numbers(reference):
    assert_array_equal(datasets.ekman_colors(), reference("tables/ekman_similarity.csv"))
    assert_array_equal(datasets.dune_meadows(), reference("tables/dune.csv"))
    asymmetric = reference("tables/morse2_asymmetric.csv")
    assert_allclose(datasets.morse_signals(symmetric=False), 100 * (1 - asymmetric))
    sites = reference("tables/dune_env.csv")
    assert_array_equal(datasets.dune_variables().astype(str), sites.astype(str))


def test_ekmans_colours_lie_round_a_circle_in_the_order_of_wavelength():
    solution = mds.fit(datasets.ekman_colors(), "nmds")
    turns = np.diff(np.unwrap(np.arctan2(*solution.coordinates.T)))
    assert solution.stress == pytest.approx(0.023, abs=0.001)
    assert (turns > 0).all() or (turns < 0).all()


def test_the_morse_signals_are_read_as_similarities():
    dataset = read(datasets.morse_signals())
    assert (dataset.kind, dataset.labels[0], dataset.labels[-1]) == (
        "similarities",
        "A .-",
        "0 -----",
    )
    # B after A was called the same by 4%, and A after B by 5%.
    assert dataset.dissimilarities[0] == 95.5


def test_the_meadows_meet_their_variables_with_no_note():
    sites = datasets.dune_variables()
    solution = mds.fit(datasets.dune_meadows(), metric="braycurtis", variables=sites[::-1])
    dataset = solution.problem.dataset
    assert dataset.notes == ()
    assert dataset.reading.endswith(
        "5 variables attached: A1, Moisture, Management, Use and Manure"
    )
    assert dataset.variables["Moisture"].levels == ("1", "2", "4", "5")
    assert list(dataset.variables["Management"].cells) == list(sites.Management)


def test_the_pictures_are_those_of_the_digits():
    images = sklearn.datasets.load_digits().images
    assert_allclose(datasets.digit_images(), 255 - images * 255 / 16, atol=0.5)
