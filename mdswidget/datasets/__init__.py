"""Data to learn on. All of it is here, or in scikit-learn: nothing is downloaded."""

from mdswidget.datasets.cities import european_cities, european_city_locations
from mdswidget.datasets.classics import digits, iris, wine
from mdswidget.datasets.surfaces import fishbowl, s_curve, swiss_roll

__all__ = [
    "digits",
    "european_cities",
    "european_city_locations",
    "fishbowl",
    "iris",
    "s_curve",
    "swiss_roll",
    "wine",
]
