import numpy as np
import pytest

import mdswidget as mds

WINE = mds.datasets.wine().iloc[::4]
OUTSIDE = WINE[["alcohol", "flavanoids"]]


def test_an_outside_map_stays_as_it_is_until_it_is_played(screen):
    w = screen(WINE, scale="standard", coordinates=OUTSIDE).rest().w
    assert w.paused
    assert np.array_equal(w.solution.coordinates, OUTSIDE)
    given = w.stress
    assert given == mds.assess(WINE, OUTSIDE, scale="standard").stress
    w.paused = False
    assert w.stress < given


def test_a_solution_is_explored_as_it_stands(screen):
    solution = mds.fit(WINE, "nonmetric", scale="standard").rotate(30)
    w = screen(solution, color=WINE["alcohol"]).rest().w
    assert (w.method, w.scale, w.color, w.paused) == ("nonmetric", "standard", "alcohol", False)
    assert np.array_equal(w.solution.coordinates, solution.coordinates)
    attached = "; 1 variable attached: alcohol"
    assert str(w.solution.summary()).replace(attached, "") == str(solution.summary())
    w.shuffle()
    w.reset()
    assert w.solution.coordinates == pytest.approx(solution.coordinates)
    components = mds.fit(WINE, "pca", scale="standard")
    assert mds.explore(solution, "pca").stress == pytest.approx(components.stress)


def test_maps_variables_overlays_and_a_panel_can_be_given_at_once(screen):
    options = {"overlays": ["vectors"], "panel": "compare", "variables": OUTSIDE}
    shown = screen(WINE, maps={"UMAP": OUTSIDE.iloc[::-1]}, **options).rest()
    assert np.array_equal(shown.w.maps["UMAP"], OUTSIDE)
    assert (list(shown.w.variables), shown.w.panel) == (["alcohol", "flavanoids"], "compare")
    assert shown.layers["vectors"]["marks"]


def test_an_assessed_map_is_explored_paused():
    solution = mds.assess(WINE, WINE.select_dtypes("number").iloc[:, :3], "ordinal")
    w = mds.explore(solution)
    assert (w.paused, w.n_components, w.stress) == (True, 3, solution.stress)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overlay": []}, "Did you mean 'overlays'"),
        ({"cordinates": OUTSIDE}, "Did you mean 'coordinates'"),
        ({"n_neighbours": 3}, "Did you mean 'n_neighbors'"),
        ({"panel": "stres"}, "Did you mean 'stress'"),
        ({"coordinates": OUTSIDE, "n_components": 3}, "have 2 columns"),
    ],
)
def test_a_mistaken_option_is_explained(options, message):
    with pytest.raises(mds.InputError, match=message):
        mds.explore(WINE, **options)


def test_a_solution_cannot_be_read_again():
    with pytest.raises(mds.InputError, match="has its weights already"):
        mds.explore(mds.fit(WINE), weights=None)
