"""Where marks go, in relation to the map as a whole."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.geometry.pairs import power_of_two_above


def lengths(steps: Floats) -> Floats:
    """Of each row, in any units without overflow; 0 for a row with a NaN."""
    known = np.nan_to_num(steps, nan=0.0)
    unit = power_of_two_above(np.abs(known).max(initial=0))
    return np.linalg.norm(known / unit, axis=-1) * unit


def radius_of(coordinates: Floats) -> float:
    """The root mean square distance from the centre."""
    return float(
        lengths((coordinates - coordinates.mean(axis=0)).ravel()) / len(coordinates) ** 0.5
    )


def longest(steps: Floats, count: int) -> Ints:
    """The rows of up to `count` steps that have a length, longest first."""
    sizes = lengths(steps)
    return np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]


def rays(coordinates: Floats, steps: Floats, plane: Floats) -> Floats:
    """The ends of arrows from the centre, scaled together to stay within the map: m × 2 × k."""
    centre, seen = coordinates.mean(axis=0), (coordinates - coordinates.mean(axis=0)) @ plane
    flat, least = steps @ plane, 0.25 * np.ptp(seen, axis=0).max()
    room = np.maximum(np.where(flat > 0, seen.max(axis=0), -seen.min(axis=0)), least)
    tips = centre + 0.85 * steps / ((np.abs(flat) / room).max(initial=0) or 1)
    return np.stack(np.broadcast_arrays(centre, tips), axis=1)


def central_members(members: Sequence[Any], flat: Floats) -> Ints:
    """For each group, the row of the point that is nearest to its median."""
    gaps = (flat[rows] - np.median(flat[rows], axis=0) for rows in members)
    return np.array(
        [rows[lengths(gap).argmin()] for rows, gap in zip(members, gaps, strict=True)], int
    )
