"""Rigid motions of a map: onto its principal axes, or onto another map."""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.geometry.eigen import dense_eigenpairs
from mdswidget.geometry.pairs import power_of_two_above


def _centred(coordinates: Floats) -> tuple[Floats, float]:
    centred = coordinates - coordinates.sum(axis=-2, keepdims=True) / coordinates.shape[-2]
    unit = power_of_two_above(np.abs(centred).max())
    return centred / unit, unit


def distances_between(first: Floats, second: Floats) -> Floats:
    """The distance from each of a few points to each of a few others."""
    squares = np.zeros((len(first), len(second)))
    for own, other in zip(first.T, second.T, strict=True):
        squares += np.subtract.outer(own, other) ** 2
    return np.sqrt(squares)


def with_fixed_signs(coordinates: Floats) -> Floats:
    """Point each centred axis towards its longer tail, which no order of the rows can change."""
    scaled = coordinates.T.copy()
    scaled /= np.abs(scaled).max(axis=1, keepdims=True, initial=1e-300)
    least, skews = 1e-9 * len(coordinates), np.vecdot(scaled * scaled, scaled).tolist()
    for axis, skew in enumerate(skews):
        if abs(skew) < least:
            # A symmetric axis may still lean with an earlier one.
            leanings = np.append((scaled[:axis] ** 4 + scaled[:axis] ** 3) @ scaled[axis], np.inf)
            skews[axis] = leanings[np.argmax(np.abs(leanings) > least)]
    return coordinates * np.sign(skews)


def on_principal_axes(coordinates: Floats) -> Floats:
    centred, unit = _centred(coordinates)
    axes = dense_eigenpairs(centred.T @ centred, centred.shape[1])[1].T
    return with_fixed_signs(centred @ axes * unit)


def align(moving: Floats, target: Floats, scale: bool = False) -> Floats:
    """Shift, turn and if need be reflect `moving` onto `target`, by least squares (Procrustes).

    The result has the dimensions of `moving`; axes that one of the maps lacks count as flat.
    """
    k = moving.shape[1]
    target = np.pad(target[:, :k], [(0, 0), (0, max(0, k - target.shape[1]))])
    (own, own_unit), (other, other_unit) = _centred(moving), _centred(target)
    left, agreement, right = np.linalg.svd(own.T @ other)
    factor = other_unit * agreement.sum() / ((own * own).sum() or 1) if scale else own_unit
    return own @ (left @ right) * factor + target.mean(axis=0)


def disparity(first: Floats, second: Floats) -> Any:
    """The share of two maps' variance that no shift, turn, reflection or scaling reconciles.

    `first` may be a stack of maps, which gives an array.
    """
    a, b = _centred(first)[0], _centred(second)[0]
    agreement = np.linalg.svd(b.T @ a, compute_uv=False).sum(axis=-1)
    return np.maximum(0.0, 1 - agreement**2 / ((a * a).sum(axis=(-2, -1)) * (b * b).sum()))
