"""What a table of features must be for its metric and scale."""

import re
from typing import Any

import numpy as np

from mdswidget.arrays import Bools
from mdswidget.data.features.metrics import Metric, properties_of
from mdswidget.data.features.scaling import (
    FOR_AMOUNTS,
    Matrix,
    Scale,
    canonical_scale,
    dense,
    extremes,
    is_sparse,
    steps_of,
    stored,
)
from mdswidget.data.labels import Labels, picked
from mdswidget.data.table import Table
from mdswidget.errors import InputError, name_some

_MOST_DEGREES = (90, 360)
_LATITUDE = re.compile(r"(?<![a-z])lat(itude)?(?![a-z])|latitude")
_LONGITUDE = re.compile(r"(?<![a-z])(lon|lng|long)(?![a-z])|longitude")


def refuse_cells(matrix: Matrix, wrong: Bools, labels: Labels, names: Labels, why: str) -> None:
    """`wrong` marks the matrix's stored cells."""
    if not wrong.any():
        return
    first = int(wrong.argmax())
    if is_sparse(matrix):
        row, column = int(np.searchsorted(matrix.indptr, first, "right")) - 1, matrix.indices[first]
    else:
        row, column = divmod(first, matrix.shape[1])
    raise InputError(f"Row {labels[row]}, column {names[column]} is {matrix[row, column]:g}{why}")


def refuse_rows(wrong: Any, labels: Labels, why: str) -> None:
    if wrong.any():
        rows = picked(labels, wrong)
        raise InputError(f"{'Rows' if len(rows) > 1 else 'Row'} {name_some(rows)}: {why}")


def location_columns(names: Labels) -> list[int] | None:
    """Where the latitude and the longitude are, if their names say so."""
    found = [
        [i for i, name in enumerate(names) if pattern.search(str(name).lower())]
        for pattern in (_LATITUDE, _LONGITUDE)
    ]
    return [found[0][0], found[1][0]] if all(len(hits) == 1 for hits in found) else None


def is_of_places(table: Table) -> bool:
    """Whether the only numbers are degrees of latitude and longitude."""
    if table.values.shape[1] != 2 or not (places := location_columns(table.column_names)):
        return False
    return bool((np.abs(dense(table.values)[:, places]) <= _MOST_DEGREES).all())


def _after(scale: Scale) -> str:
    return f" after scale={scale!r}" if scale else ""


def check_for_scale(matrix: Matrix, steps: tuple[str, ...], labels: Labels, names: Labels) -> None:
    """`matrix` has been through all the steps but the last."""
    step, after = steps[-1], _after(canonical_scale(steps[:-1]))
    if step in FOR_AMOUNTS:
        why = f"{after}, but scale={step!r} is for amounts from 0 up. Try 'standard' or 'range'."
        refuse_cells(matrix, stored(matrix) < 0, labels, names, why)
    if step in ("total", "clr"):
        why = f"every value is zero, so there are no proportions for scale={step!r}."
        refuse_rows(extremes(matrix, axis=1)[1] == 0, labels, f"{why} Remove such rows.")


def check_for_metric(
    metric: Metric, scale: Scale, features: Matrix, size: float, labels: Labels, names: Labels
) -> None:
    """`features` are scaled, and `size` is their largest magnitude."""
    properties = properties_of(metric)
    if properties.needs_amounts:
        after = _after(scale)
        why = (
            f"{after}, but {properties.title} is for amounts from 0 up. Change the metric or scale."
        )
        refuse_cells(features, stored(features) < 0, labels, names, why)
    if properties.needs_nonzero_rows or metric == "correlation":
        low, high = extremes(features, axis=1)
        flat = (low == high) & ((low == 0) | (metric == "correlation"))
        what = "the same" if metric == "correlation" else "zero"
        why = f"every value is {what}, so the {properties.title} dissimilarity is undefined."
        refuse_rows(flat, labels, f"{why} Remove such rows, or choose another metric.")
    if metric == "mahalanobis" and (is_sparse(features) or np.isnan(features).any()):
        raise InputError(
            "Mahalanobis distances need a dense table with no missing value. Try 'seuclidean'."
        )
    if "standard" in steps_of(scale) and is_sparse(features) and not properties.shift_proof:
        raise InputError(
            f"scale='standard' with the {properties.title} metric would fill in every zero of a "
            "sparse table. Use scale='range', or pass a dense table."
        )
    if metric == "sqeuclidean" and not 1e-150 < size < 1e150:
        raise InputError("The squares of such values cannot be held. Use metric='euclidean'.")
    if metric == "greatcircle":
        if scale or features.shape[1] != 2:
            raise InputError(
                "Great-circle distances need degrees of latitude and longitude, with no scale: "
                "columns with those names, or just two columns in that order."
            )
        why = ", which is no place on Earth. Give latitude (±90), then longitude, in degrees."
        refuse_cells(features, ~(np.abs(features) <= _MOST_DEGREES), labels, names, why)
