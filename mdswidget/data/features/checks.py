"""What a table of features must be for its metric and scale, and what looks wrong in it."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Bools
from mdswidget.data.features.metrics import traits_of
from mdswidget.data.features.scaling import FOR_AMOUNTS, Matrix, extremes, is_sparse, stored
from mdswidget.data.table import Labels, picked
from mdswidget.errors import InputError, name_some

if TYPE_CHECKING:
    from mdswidget.data.features.feature_table import FeatureTable

_LATITUDE = re.compile(r"(?<![a-z])lat(itude)?(?![a-z])|latitude")
_LONGITUDE = re.compile(r"(?<![a-z])(lon|lng|long)(?![a-z])|longitude")
_SWAMPING_SHARE = 0.95
# A column is only suspected of being in other units if its deviation is this many times the rest's.
_SWAMPING_RATIO = 10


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


def check_for_scale(raw: Matrix, scale: str | None, labels: Labels, names: Labels) -> None:
    if scale in FOR_AMOUNTS:
        why = f", but scale={scale!r} is for amounts from 0 up. Try scale='standard' or 'range'."
        refuse_cells(raw, stored(raw) < 0, labels, names, why)


def check_for_metric(space: FeatureTable, labels: Labels) -> None:
    metric, features, names = space.metric, space.features, space.names
    traits = traits_of(metric)
    if traits.needs_amounts:
        after = f" after scale={space.scale!r}" if space.scale else ""
        why = f"{after}, but {traits.title} is for amounts from 0 up. Change the metric or scale."
        refuse_cells(features, stored(features) < 0, labels, names, why)
    if traits.needs_nonzero_rows or metric == "correlation":
        low, high = extremes(features, axis=1)
        flat = (low == high) & ((low == 0) | (metric == "correlation"))
        what = "the same" if metric == "correlation" else "zero"
        why = f"every value is {what}, so the {traits.title} dissimilarity is undefined."
        refuse_rows(flat, labels, f"{why} Remove such rows, or choose another metric.")
    if metric == "mahalanobis" and (space.gaps or is_sparse(features)):
        raise InputError(
            "Mahalanobis distances need a dense table with no missing value. Try 'seuclidean'."
        )
    if space.scale == "standard" and is_sparse(features) and not traits.shift_proof:
        raise InputError(
            f"scale='standard' with the {traits.title} metric would fill in every zero of a "
            "sparse table. Use scale='range', or pass a dense table."
        )
    if metric == "sqeuclidean" and not 1e-150 < space.size < 1e150:
        raise InputError("The squares of such values cannot be held. Use metric='euclidean'.")
    if metric == "greatcircle":
        if space.scale or features.shape[1] != 2:
            raise InputError(
                "Great-circle distances need degrees of latitude and longitude, with no scale: "
                "columns with those names, or just two columns in that order."
            )
        why = ", which is no place on Earth. Give latitude (±90), then longitude, in degrees."
        refuse_cells(features, ~(np.abs(features) <= (90, 360)), labels, names, why)


def notes_on(space: FeatureTable) -> list[str]:
    notes = []
    if space.gaps:
        missing = np.isnan(space.raw)
        columns = picked(space.all_names, missing.any(0))
        notes.append(
            f"{missing.sum():,} of the values {'is' if missing.sum() == 1 else 'are'} missing (in "
            f"column {name_some(columns)}), so each pair is compared on the columns that both rows "
            "have, rescaled to all columns. If a blank or a dash means zero, write 0."
        )
    if not traits_of(space.metric).degree or space.scale in ("standard", "range"):
        return notes
    if len(space.names) == 2 and location_columns(space.names):
        notes.append(
            "Latitude and longitude were taken as flat coordinates. For kilometres on the globe, "
            "pass metric='greatcircle'."
        )
    elif len(space.names) > 1 and len(space) > 3:
        variances = _relative_variances(space)
        top = int(variances.argmax())
        share = variances[top] / (variances.sum() or 1)
        typical = np.delete(variances, top).mean() if share > _SWAMPING_SHARE else np.inf
        if variances[top] > _SWAMPING_RATIO**2 * typical:
            notes.append(
                f"Column {space.names[top]} holds {min(share, 0.999):.1%} of the variance, so the "
                "map shows little else. To give each column an equal say, pass scale='standard'; "
                "if it is no measurement, name it in labels or color."
            )
    return notes


def _relative_variances(space: FeatureTable) -> np.ndarray:
    sample = space.features[:: 1 + len(space) // 20_000]
    if is_sparse(sample):
        sample = sample / space.size
        return np.maximum(sample.power(2).mean(0) - sample.mean(0) ** 2, 0)
    sample = sample / space.size
    if space.gaps:
        sample = np.nan_to_num(
            sample - np.nansum(sample, 0) / np.maximum((sample == sample).sum(0), 1)
        )
    else:
        sample -= sample.sum(0) / len(sample)
    return np.einsum("ij,ij->j", sample, sample)
