"""Decide whether a square table is distances, similarities or features, and check the first two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Floats, frozen, pair_count, pair_members
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError
from mdswidget.io.square import ROUNDING, Folded, fold, typical_size, unfilled_half

# Distances computed from float32 dot products leave this much on the diagonal.
_DIAGONAL_NOISE = 1e-3
Reading = tuple[Pairs, list[str]]


def _is_zero(diagonal: Floats, square: NDArray[Any]) -> bool:
    largest = np.fmax.reduce(np.abs(diagonal))
    return not largest > 0 or largest <= _DIAGONAL_NOISE * typical_size(square)


def _tops_its_rows(diagonal: Floats, square: NDArray[Any]) -> bool:
    tops = np.fmax(np.fmax.reduce(square, 0), np.fmax.reduce(square, 1))
    return bool(
        np.isfinite(diagonal).all() and (diagonal >= tops - ROUNDING * np.abs(diagonal)).all()
    )


def _resembles_pairs(square: NDArray[Any]) -> bool:
    """Whether a table with an odd diagonal mirrors itself too well to be features."""
    sample = square[:: 1 + len(square) // 200, :: 1 + len(square) // 200].astype(np.float64)
    above, below = (half[np.triu_indices(len(sample), 1)] for half in (sample, sample.T))
    if not (both := np.isfinite(above) & np.isfinite(below)).all():
        above, below = above[both], below[both]
    if not len(above):
        return len(square) > 2
    size = max(np.abs(above).max(), np.abs(below).max()) or 1
    above, below = above / size, below / size
    agree = np.isclose(above, below, rtol=ROUNDING, atol=0)
    if agree.all():
        return len(square) > 2
    if len(np.unique(above[agree])) > 3 and agree[(above != 0) | (below != 0)].mean() > 0.6:
        return True
    ends = [reduce.reduce(sample, 1) == sample.diagonal() for reduce in (np.fmin, np.fmax)]
    mirrored = np.var(above - below) < 0.25 * np.var(above + below)
    return bool(len(square) > 5 and mirrored and max(end.mean() for end in ends) > 0.7)


def _refuse_asymmetry(folded: Folded, table: Table) -> None:
    labels, square = table.row_labels, table.values
    worst = "; ".join(
        f"{labels[i]} to {labels[j]} is {square[i, j]:.8g} but {labels[j]} to {labels[i]} is "
        f"{square[j, i]:.8g}"
        for _, i, j in folded.worst
    )
    more = f" ({folded.disagreements:,} pairs differ)" if folded.disagreements > 3 else ""
    other = "" if table.of_pairs else " If the rows are features instead, pass kind='features'."
    raise InputError(
        f"The matrix of dissimilarities is not symmetric: {worst}{more}. Correct it, or pass "
        f"symmetrize='mean' (or 'lower', 'upper', 'min', 'max').{other}"
    )


def read_square(table: Table, kind: str, symmetrize: str | None) -> Reading | None:
    """The pairs that a square table holds; None if it holds features."""
    square, labels = table.values, table.row_labels
    diagonal = square.diagonal().astype(np.float64)
    zero_diagonal = _is_zero(diagonal, square)
    declared = table.of_pairs or kind != "auto" or symmetrize is not None
    unfilled = unfilled_half(square)
    peaked = not zero_diagonal and _tops_its_rows(diagonal, square)
    if not (declared or zero_diagonal or peaked or _resembles_pairs(square)):
        return None

    if kind == "auto" and table.sign_of_similarity and np.isnan(diagonal).all():
        raise InputError(
            f"The values could be distances or similarities: {table.sign_of_similarity} suggests "
            "similarities, and there is no diagonal to tell by. Pass kind='similarities' or "
            "kind='distances'."
        )
    notes, how = [], symmetrize
    # Of two objects, a lone zero says nothing about the layout.
    if unfilled and symmetrize not in ("lower", "upper") and len(square) > 2:
        how = "lower" if unfilled == "upper" else "upper"
        if square[(0, -1) if unfilled == "upper" else (-1, 0)] == 0:
            if not declared and np.count_nonzero(square) < 0.75 * pair_count(len(square)):
                raise InputError(
                    f"The table could be the {how} triangle of some distances, or features with "
                    "many zeros. Pass kind='distances' or kind='features'."
                )
            notes.append(
                f"The {unfilled} triangle holds only zeros, so it was taken as not filled in and "
                f"the {how} one was used. Pass symmetrize={how!r} to say so."
            )
    folded = fold(square, how)
    if folded.disagreements and how is None:
        hollow = zero_diagonal and folded.least >= 0
        if not (declared or hollow or _resembles_pairs(square)):
            return None
        _refuse_asymmetry(folded, table)
    if folded.disagreements and how == symmetrize and not unfilled:
        notes.append(
            f"{folded.disagreements:,} of the pairs had two different values, and symmetrize="
            f"{how!r} settled them. The map cannot show that asymmetry: look at it separately."
        )

    if kind == "similarities" or (peaked and kind == "auto"):
        pairs, more = from_similarities(folded, labels, diagonal, assumed=kind == "auto")
        return pairs, notes + more
    if peaked:
        raise InputError(
            f"The diagonal holds the largest values ({labels[0]} with itself is {diagonal[0]:g}), "
            "so these are similarities, not distances. Pass kind='similarities'."
        )
    if not zero_diagonal:
        worst = int(np.nanargmax(np.abs(diagonal)))
        fault = f"The diagonal is not zero: {labels[worst]} with itself is {diagonal[worst]:g}."
        below_the_rest = typical_size(diagonal) < typical_size(folded.condensed)
        if kind == "auto" and not (symmetrize and below_the_rest):
            raise InputError(
                f"{fault} Nor is it the maximum, so the matrix could be distances or similarities. "
                "Pass kind='distances' (the diagonal is ignored), 'similarities' or 'features'."
            )
        notes.append(f"{fault} It was ignored. If large means alike, pass kind='similarities'.")
    return from_distances(folded, labels), notes


def refuse_pair(folded: Folded, labels: Labels, value: float, what: str, why: str) -> None:
    i, j = map(int, pair_members(len(labels), np.argmax(folded.condensed == value)))
    raise InputError(f"The {what} between {labels[i]} and {labels[j]} is {value:g}. {why}")


def _check_finite(folded: Folded, labels: Labels, what: str) -> None:
    for value in (folded.greatest, folded.least):
        if np.isinf(value):
            refuse_pair(folded, labels, value, what, "Correct it, or mark it as missing with NaN.")


def from_distances(folded: Folded, labels: Labels, ceiling: float | None = None) -> Pairs:
    _check_finite(folded, labels, "distance")
    if folded.least < 0:
        if folded.least < -ROUNDING / 10 * typical_size(folded.condensed):
            why = (
                "A distance cannot be negative. Correct it, mark it as missing with NaN, or for "
                "similarities or correlations pass kind='similarities'."
            )
            refuse_pair(folded, labels, folded.least, "distance", why)
        np.maximum(folded.condensed, 0, out=folded.condensed)
    if folded.greatest <= 0:
        raise InputError(
            "Every dissimilarity is zero: the objects are identical, and there is nothing to map."
        )
    return Pairs(len(labels), frozen(folded.condensed), not folded.missing, ceiling)


def from_similarities(folded: Folded, labels: Labels, diagonal: Floats, assumed: bool) -> Reading:
    _check_finite(folded, labels, "similarity")
    ceiling = float(np.fmax.reduce(diagonal[np.isfinite(diagonal)], initial=folded.greatest))
    flipped = np.subtract(ceiling, folded.condensed, out=folded.condensed)
    turned = Folded(flipped, ceiling - folded.greatest, ceiling - folded.least, folded.missing)
    why = "The diagonal holds the largest values, so these were read as s" if assumed else "S"
    note = (
        f"{why}imilarities{' and' if assumed else ' were'} converted to dissimilarities as "
        f"{ceiling:g} − s. With method='nonmetric' the choice of conversion does not matter."
    )
    return from_distances(turned, labels, ceiling), [note]
