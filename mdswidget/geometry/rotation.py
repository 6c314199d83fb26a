"""Turns of a map. Each is a matrix that the centred coordinates are multiplied by."""

from itertools import combinations

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.geometry.alignment import with_fixed_signs

_MOST_SWEEPS = 200
_PROMAX_POWER = 4


def turned(coordinates: Floats, matrix: Floats) -> Floats:
    """About the centroid."""
    centre = coordinates.mean(axis=0)
    return (coordinates - centre) @ matrix + centre


def by_angle(k: int, degrees: float, axes: tuple[int, int] = (0, 1)) -> Floats:
    """Anticlockwise, in the plane of two of the axes."""
    cosine, sine, matrix = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), np.eye(k)
    matrix[np.ix_(axes, axes)] = [[cosine, sine], [-sine, cosine]]
    return matrix


def towards(direction: Floats) -> Floats:
    """Lays a unit direction along the first axis, with no mirroring unless the map is a line."""
    matrix = np.eye(len(direction))
    for axis in range(1, len(direction)):
        now = direction @ matrix
        matrix = matrix @ by_angle(len(now), -np.degrees(np.arctan2(now[axis], now[0])), (0, axis))
    return matrix * np.sign(direction @ matrix[:, 0])


def varimax(centred: Floats) -> Floats:
    """Kaiser's, with rows normalised, one plane at a time. The widest axis comes first."""
    lengths = np.linalg.norm(centred, axis=1)
    # A point at the centre has no direction.
    away = lengths > 1e-12 * lengths.max()
    rows, k = centred[away] / lengths[away, None], centred.shape[1]
    matrix = np.eye(k)
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for axes in combinations(range(k), 2):
            x, y = (rows @ matrix[:, axes]).T
            doubled = (x + 1j * y) ** 2
            moment = np.mean(doubled * doubled) - doubled.mean() ** 2
            angle = float(np.angle(moment, deg=True)) / 4 if abs(moment) > 1e-12 else 0.0
            matrix, largest = matrix @ by_angle(k, -angle, axes), max(largest, abs(angle))
        if largest < 1e-8:
            break
    matrix = matrix[:, np.argsort(-(centred @ matrix).var(axis=0), kind="stable")]
    scores = centred @ matrix
    return matrix * np.where((with_fixed_signs(scores) * scores).sum(axis=0) < 0, -1, 1)


def promax_axes(centred: Floats) -> Floats:
    """The unit directions of the oblique axes, one to a row, over a map turned by varimax."""
    filled = np.flatnonzero(np.ptp(centred, axis=0) > 1e-7 * np.ptp(centred))
    own, axes = centred[:, filled], np.eye(centred.shape[1])
    own = own / np.abs(own).max(axis=0)
    weights = np.linalg.lstsq(centred[:, filled], own * np.abs(own) ** (_PROMAX_POWER - 1))[0]
    axes[np.ix_(filled, filled)] = np.linalg.inv(weights)
    return axes / np.linalg.norm(axes, axis=1, keepdims=True)


def onto(own: Floats, target: Floats) -> tuple[Floats, float]:
    """The turn that best lays centred points on others, and the best scale (Procrustes)."""
    left, agreement, right = np.linalg.svd(own.T @ target)
    if agreement[-1] <= 1e-10 * agreement[0] and np.linalg.det(left @ right) < 0:
        # The points do not say which side is which, so the map is not mirrored.
        left[:, -1] *= -1
    return left @ right, float(agreement.sum() / (own * own).sum())
