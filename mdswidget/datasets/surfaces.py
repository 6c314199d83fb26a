"""Flat sheets bent into three dimensions, for Isomap to flatten again.

Each function returns the columns x, y and z, and `band`: a category that stripes the sheet, to
colour by. With `hidden=True` it returns instead the same points' two coordinates on the sheet.
"""

import numpy as np
import pandas as pd

from mdswidget.arrays import Floats
from mdswidget.errors import InputError

_BANDS = 6
# On a unit sphere. The wider the disk, the more the bowl closes over and crowds its rim.
_DISK_RADIUS = 2.0


def _uniform(n: int, seed: int) -> Floats:
    if not isinstance(n, int | np.integer) or n < 1:
        raise InputError(f"n is the number of points, a whole number from 1 up, not {n!r}.")
    return np.random.default_rng(seed).random((n, 2)).T


def _surface(x: Floats, y: Floats, z: Floats, share: Floats) -> pd.DataFrame:
    names = [f"band {number + 1}" for number in range(_BANDS)]
    band = pd.Categorical.from_codes((share * _BANDS).astype(int), pd.Index(names), ordered=True)
    return pd.DataFrame({"x": x, "y": y, "z": z, "band": band})


def swiss_roll(n: int = 1000, seed: int = 0, *, hidden: bool = False) -> pd.DataFrame:
    """A rolled-up rectangle; `hidden=True` gives the lengths `along` and `across` it."""
    share, width = _uniform(n, seed)
    # Length along a spiral grows as the angle squared, so this covers the sheet evenly.
    angle = 1.5 * np.pi * np.sqrt(1 + 8 * share)
    if hidden:
        along = (angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2
        return pd.DataFrame({"along": along, "across": 21 * width})
    return _surface(angle * np.cos(angle), 21 * width, angle * np.sin(angle), share)


def s_curve(n: int = 1000, seed: int = 0, *, hidden: bool = False) -> pd.DataFrame:
    """A rectangle bent into an S; `hidden=True` gives the lengths `along` and `across` it."""
    share, width = _uniform(n, seed)
    angle = 3 * np.pi * (share - 0.5)
    if hidden:
        return pd.DataFrame({"along": angle, "across": 2 * width})
    return _surface(np.sin(angle), 2 * width, np.sign(angle) * (np.cos(angle) - 1), share)


def fishbowl(n: int = 1000, seed: int = 0, *, hidden: bool = False) -> pd.DataFrame:
    """A uniform disk projected stereographically onto a sphere; `hidden=True` gives `u` and `v`.

    The projection keeps angles but not lengths, so it takes conformal Isomap to undo it.
    """
    share, turn = _uniform(n, seed)
    radius = _DISK_RADIUS * np.sqrt(share)
    u, v = radius * np.cos(2 * np.pi * turn), radius * np.sin(2 * np.pi * turn)
    if hidden:
        return pd.DataFrame({"u": u, "v": v})
    shrink = 2 / (1 + radius**2)
    return _surface(shrink * u, shrink * v, 1 - shrink, share)
