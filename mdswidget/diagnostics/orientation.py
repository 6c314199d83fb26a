"""Which way up: the turns that users ask for, and laying a map on known coordinates."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.data.features.checks import location_columns
from mdswidget.data.features.scaling import dense
from mdswidget.data.matching import REPEATED, RowNumbers, positions_of
from mdswidget.diagnostics.tables import table
from mdswidget.diagnostics.variables import centred_map, directions, title_of
from mdswidget.errors import InputError, check_choice, name_some
from mdswidget.geometry import rotation
from mdswidget.geometry.alignment import disparity, on_principal_axes
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.io.variables import labelled_table, variable_of

if TYPE_CHECKING:
    import pandas as pd

ROTATIONS = ("principal", "varimax", "promax")
_EARTH_RADIUS_KM = 6371.0088


def rotated(dataset: Dataset, coordinates: Floats, how: Any) -> tuple[Floats, Floats | None]:
    """The turned map, and for promax the directions of its oblique axes."""
    if isinstance(how, Real) or how is None:
        if how is None or isinstance(how, bool) or not np.isfinite(float(how)):
            raise InputError(
                f"Rotate by an angle, {name_some(ROTATIONS)} or a variable, not {how}."
            )
        if coordinates.shape[1] < 2:
            raise InputError("A map of one dimension cannot be turned. Use `flip`.")
        matrix = rotation.by_angle(coordinates.shape[1], float(how))
        return rotation.turned(coordinates, matrix), None
    if isinstance(how, str):
        check_choice(
            "rotation", how, (*ROTATIONS, *dataset.variables, *(dataset.feature_names or ()))
        )
    if not isinstance(how, str) or how not in ROTATIONS:
        return rotation.turned(coordinates, _towards(dataset, coordinates, how)), None
    # From the principal axes, so that earlier turns have no say.
    result = on_principal_axes(coordinates)
    if how != "principal":
        result = result @ rotation.varimax(centred_map(result))
    return result, rotation.promax_axes(centred_map(result)) if how == "promax" else None


def _towards(dataset: Dataset, coordinates: Floats, given: Any) -> Floats:
    variable = variable_of(given, dataset)
    if not variable.is_numeric:
        raise InputError(f"A map turns towards numbers, and {title_of(variable)} holds categories.")
    values = variable.values
    known = np.isfinite(values)
    if known.sum() > 1:
        direction = directions(coordinates[known], values[known, None])[0]
        if np.isfinite(direction).all():
            return rotation.towards(direction)
    raise InputError("The variable does not change across the map, so it has no direction.")


def flipped(coordinates: Floats, axis: int | str) -> Floats:
    """`axis` is "x", "y", "z", or a dimension's number from 1."""
    k = coordinates.shape[1]
    names = {f"dim{number}": number for number in range(1, k + 1)}
    names |= dict(zip("xyz", names.values(), strict=False))
    number = names.get(axis) if isinstance(axis, str) else axis
    if number not in range(1, k + 1):
        raise InputError(f"Flip 'x', 'y' or a dimension from 1 to {k}, not {axis!r}.")
    return rotation.turned(coordinates, np.diag(np.where(np.arange(1, k + 1) == number, -1.0, 1.0)))


@dataclass(frozen=True, eq=False)
class Alignment:
    """How well a map matched its target, at the best scale."""

    rows: Ints
    """The objects that the target has."""
    labels: list[Any]
    targets: Floats
    """Where the target puts them, on the aligned map."""
    distances: Floats
    """From each to its target, in the target's units: km for latitude and longitude."""
    disparity: float
    """The share of variance that does not match: Procrustes' m², from 0 to 1."""
    scale: float
    """The target's units in one unit of the map as it was."""
    note: str = ""
    """Says so if the target was matched to the objects by position."""

    def __repr__(self) -> str:
        return f"<Alignment: {len(self.rows):,} objects, disparity {self.disparity:.3g}>"

    @property
    def residuals(self) -> pd.Series:
        return table({"residual": self.distances}, self.labels)["residual"]


def _east_and_north(latitude: Floats, longitude: Floats) -> Floats:
    """Kilometres from the middle of the places (the azimuthal equidistant projection)."""
    if np.abs(latitude).max() > 90:
        raise InputError(f"A latitude is from -90 to 90 degrees, not {np.abs(latitude).max():g}.")
    ring = np.cos(np.radians(latitude)) * np.exp(1j * np.radians(longitude))
    # Turn the globe until the middle is at longitude 0, and then at latitude 0.
    ring *= np.exp(-1j * np.angle(ring.mean()))
    meridian = ring.real + 1j * np.sin(np.radians(latitude))
    meridian *= np.exp(-1j * np.angle(meridian.mean()))
    flat = np.column_stack([ring.imag, meridian.imag])
    arcs = np.arctan2(np.linalg.norm(flat, axis=1), meridian.real)
    return flat * (_EARTH_RADIUS_KM / np.maximum(np.sinc(arcs / np.pi), 1e-9))[:, None]


def read_target(target: Any, dataset: Dataset) -> tuple[Ints, Floats]:
    """The rows of the objects that the target has, and their places."""
    return _read_target(target, dataset)[:2]


def _read_target(target: Any, dataset: Dataset) -> tuple[Ints, Floats, str]:
    if isinstance(target, Mapping) and len({np.shape(place) for place in target.values()}) > 1:
        raise InputError("The places in the target do not all have as many coordinates.")
    found = labelled_table(target, dataset, "the target")
    offered = positions_of(dataset.labels, found.labels or ())
    rows, note = np.flatnonzero(offered >= 0), ""
    if (
        1 < len(rows) < dataset.n
        and (offered != REPEATED).all()
        and (len(found) != dataset.n or not isinstance(found.labels, RowNumbers))
    ):
        offered = offered[rows]
    else:
        matched = dataset.match(found.labels, len(found), "the target")
        rows, offered, note = np.arange(dataset.n), matched.rows, matched.note
    located = location_columns(list(found.column_names))
    values = np.array(dense(found.values[offered]), float)[:, located or slice(None)]
    known = np.isfinite(values).all(axis=1)
    if known.sum() < 2 or not np.ptp(values[known], axis=0).any():
        raise InputError("The target needs at least two of the objects, in different places.")
    return rows[known], _east_and_north(*values[known].T) if located else values[known], note


def aligned(
    dataset: Dataset, coordinates: Floats, target: Any, scale: bool = False
) -> tuple[Floats, Alignment]:
    """The map shifted, turned and if need be mirrored onto the target; resized only if told."""
    (rows, places, note), k = _read_target(target, dataset), coordinates.shape[1]
    places = np.pad(places[:, :k], [(0, 0), (0, max(0, k - places.shape[1]))])
    centre, middle = coordinates[rows].mean(axis=0), places.mean(axis=0)
    own, other = coordinates[rows] - centre, places - middle
    if not own.any() or not other.any():
        raise InputError("The target's objects are all in one place, so they give no direction.")
    own_unit, unit = (power_of_two_above(np.abs(points).max()) for points in (own, other))
    matrix, factor = rotation.onto(own / own_unit, other / unit)
    distances = np.linalg.norm(own / own_unit @ matrix * factor - other / unit, axis=1) * unit
    factor = (factor or 1.0) * unit / own_unit
    size = factor if scale else 1.0
    labels = [dataset.labels[row] for row in rows]
    targets = other / factor * size + middle
    alignment = Alignment(rows, labels, targets, distances, disparity(own, other), factor, note)
    return (coordinates - centre) @ matrix * size + middle, alignment
