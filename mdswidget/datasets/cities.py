"""European cities: distances whose map everyone already knows."""

import numpy as np
import pandas as pd

_EARTH_RADIUS_KM = 6371.0088
_LOCATIONS = {
    "Amsterdam": (52.37, 4.90),
    "Athens": (37.98, 23.73),
    "Barcelona": (41.39, 2.17),
    "Belgrade": (44.82, 20.46),
    "Berlin": (52.52, 13.40),
    "Brussels": (50.85, 4.35),
    "Bucharest": (44.43, 26.10),
    "Budapest": (47.50, 19.04),
    "Copenhagen": (55.68, 12.57),
    "Dublin": (53.35, -6.26),
    "Edinburgh": (55.95, -3.19),
    "Hamburg": (53.55, 9.99),
    "Helsinki": (60.17, 24.94),
    "Kyiv": (50.45, 30.52),
    "Lisbon": (38.72, -9.14),
    "London": (51.51, -0.13),
    "Madrid": (40.42, -3.70),
    "Milan": (45.46, 9.19),
    "Oslo": (59.91, 10.75),
    "Paris": (48.86, 2.35),
    "Prague": (50.08, 14.44),
    "Rome": (41.90, 12.50),
    "Stockholm": (59.33, 18.07),
    "Vienna": (48.21, 16.37),
    "Warsaw": (52.23, 21.01),
}


def european_city_locations() -> pd.DataFrame:
    """The latitude and longitude of 25 city centres, in degrees."""
    return pd.DataFrame(
        list(_LOCATIONS.values()), index=list(_LOCATIONS), columns=["latitude", "longitude"]
    )


def european_cities() -> pd.DataFrame:
    """Great-circle distances between 25 cities, to the nearest kilometre."""
    latitude, longitude = np.radians(list(_LOCATIONS.values())).T
    ring = np.cos(latitude)
    places = np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
    chords = np.linalg.norm(places[:, None] - places, axis=2)
    kilometres = np.round(2 * _EARTH_RADIUS_KM * np.arcsin(chords / 2))
    distances = pd.DataFrame(kilometres, index=list(_LOCATIONS), columns=list(_LOCATIONS))
    distances.attrs["unit"] = "km"
    return distances
