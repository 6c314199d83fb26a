"""Data to learn on. All of it is here, or in scikit-learn: nothing is downloaded."""

from mdswidget.datasets.cities import european_cities, european_city_locations
from mdswidget.datasets.classics import digit_images, digits, iris, wine
from mdswidget.datasets.published import dune_meadows, dune_variables, ekman_colors, morse_signals
from mdswidget.datasets.surfaces import fishbowl, s_curve, swiss_roll

__all__ = [
    "digit_images",
    "digits",
    "dune_meadows",
    "dune_variables",
    "ekman_colors",
    "european_cities",
    "european_city_locations",
    "fishbowl",
    "iris",
    "morse_signals",
    "s_curve",
    "swiss_roll",
    "wine",
]
