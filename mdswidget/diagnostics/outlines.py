"""Hulls and ellipses, in the plane of a map's first two axes."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.geometry.pairs import power_of_two_above

COVERAGE = 0.95
"""The share of a normal distribution that an ellipse holds."""
_RADIUS = np.sqrt(-2 * np.log(1 - COVERAGE))


def plane(positions: Floats) -> Floats:
    """The first two axes; a line gets a flat second one."""
    return np.pad(positions[:, :2], [(0, 0), (0, max(0, 2 - positions.shape[1]))])


def hull(points: Floats) -> Ints:
    """The corners of the convex hull, anticlockwise; the two ends if the points are in a line."""
    from scipy.spatial import ConvexHull, QhullError

    flat = plane(points) - plane(points).mean(axis=0)
    try:
        return ConvexHull(flat / power_of_two_above(np.abs(flat).max())).vertices
    except QhullError:
        along = flat[:, np.ptp(flat, axis=0).argmax()]
        return np.unique([along.argmin(), along.argmax()])


def area(corners: Floats) -> float:
    x, y = (plane(corners) - plane(corners)[0]).T
    unit = power_of_two_above(np.abs([x, y]).max())
    x, y = x / unit, y / unit
    return float(abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2) * unit * unit


def ellipse_axes(covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """The half-axes of each ellipse, and the angle of the longer in degrees."""
    missing = (0, max(0, 2 - covariances.shape[-1]))
    flat = np.pad(covariances[:, :2, :2], [(0, 0), missing, missing])
    xx, xy, yy = flat[:, 0, 0], flat[:, 0, 1], flat[:, 1, 1]
    middle, gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    major, minor = _RADIUS * np.sqrt(np.maximum([middle + gap, middle - gap], 0))
    return major, minor, np.degrees(np.arctan2(2 * xy, xx - yy) / 2)


def ellipses(
    centres: Floats, major: Floats, minor: Floats, angle: Floats, corners: int = 48
) -> Floats:
    """Polygons, count × corners × 2."""
    turn = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    upright = np.outer(major, np.cos(turn)) + 1j * np.outer(minor, np.sin(turn))
    turned = upright * np.exp(1j * np.radians(angle))[:, None]
    return plane(centres)[:, None] + np.stack([turned.real, turned.imag], axis=-1)
