"""Decide whether a square table is distances, similarities or features, and check the first two."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdswidget.arrays import Floats, frozen, pair_count, pair_members
from mdswidget.data.labels import Labels
from mdswidget.data.pairs import Pairs
from mdswidget.errors import InputError
from mdswidget.io.cells import CODES_FOR_MISSING, as_missing, stands_for_missing
from mdswidget.io.similarity import NEAR_ZERO, sign_of_similarity
from mdswidget.io.square import ROUNDING, Folded, fold, typical_size, unfilled_half

# Distances computed from float32 dot products leave this much on the diagonal.
_DIAGONAL_NOISE = 1e-3
# With a diagonal that varies by more than this factor, max − s says more of size than of likeness.
_UNEVEN = 2
_HIGH_PERCENTAGE = 90
type Reading = tuple[Pairs, list[str]]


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


def _refuse_asymmetry(folded: Folded, square: NDArray[Any], labels: Labels, certain: bool) -> None:
    worst = "; ".join(
        f"{labels[i]} to {labels[j]} is {square[i, j]:.8g} but {labels[j]} to {labels[i]} is "
        f"{square[j, i]:.8g}"
        for _, i, j in folded.worst
    )
    more = f" ({folded.disagreements:,} pairs differ)" if folded.disagreements > 3 else ""
    other = "" if certain else " If the rows are features instead, pass kind='features'."
    raise InputError(
        f"The matrix is not symmetric: {worst}{more}. Correct it, or pass "
        f"symmetrize='mean' (or 'lower', 'upper', 'min', 'max').{other}"
    )


def _ask_if_covariances(diagonal: Floats, square: NDArray[Any]) -> None:
    if not 0 < _UNEVEN * diagonal.min() < diagonal.max() < np.inf:
        return
    roots = np.sqrt(diagonal[:200])
    if not (np.abs(square[:200, :200]) > (1 + ROUNDING) * np.outer(roots, roots)).any():
        raise InputError(
            f"The diagonal runs from {diagonal.min():g} to {diagonal.max():g}, as in covariances "
            "or counts of co-occurrence, so the values mix likeness with size. To map likeness, "
            "pass frame / numpy.sqrt(numpy.outer(numpy.diag(frame), numpy.diag(frame))); to "
            "subtract them from their maximum as they are, pass kind='similarities'."
        )


def read_square(
    square: NDArray[Any],
    labels: Labels,
    kind: str,
    symmetrize: str | None,
    title: str,
    certain: bool,
) -> Reading | None:
    """The pairs that a square holds; None if it holds features, unless its layout is `certain`."""
    diagonal = square.diagonal().astype(np.float64)
    zero_diagonal = _is_zero(diagonal, square)
    declared = certain or kind != "auto" or symmetrize is not None
    unfilled = unfilled_half(square)
    peaked = not zero_diagonal and _tops_its_rows(diagonal, square)
    if not (declared or zero_diagonal or peaked or _resembles_pairs(square)):
        return None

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
        _refuse_asymmetry(folded, square, labels, certain)
    if folded.disagreements and how == symmetrize and not unfilled:
        notes.append(
            f"{folded.disagreements:,} of the pairs had two different values, and symmetrize="
            f"{how!r} settled them. The map cannot show that asymmetry: look at it separately."
        )

    if kind == "auto" and not zero_diagonal:
        _ask_if_covariances(diagonal, square)
    if kind == "similarities" or (peaked and kind == "auto"):
        why = "The diagonal holds the largest values" * (kind == "auto")
        pairs, more = from_similarities(folded, labels, diagonal, why)
        return pairs, notes + more
    if peaked:
        raise InputError(
            f"The diagonal holds the largest values ({labels[0]} with itself is {diagonal[0]:g}), "
            "so these are similarities, not distances. Pass kind='similarities'."
        )
    if zero_diagonal:
        pairs, more = read_condensed(folded, labels, kind, title, bool(np.isnan(diagonal).all()))
        return pairs, notes + more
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


def read_condensed(
    folded: Folded, labels: Labels, kind: str, title: str, no_diagonal: bool
) -> Reading:
    """For pairs with no diagonal to tell distances from similarities by."""
    if kind == "similarities":
        return from_similarities(folded, labels)
    if kind == "auto" and (sign := sign_of_similarity(folded, len(labels), title, no_diagonal)):
        signed = -1 < folded.least < -max(NEAR_ZERO, folded.greatest / 2) and folded.greatest <= 1
        if no_diagonal and signed:
            return from_similarities(folded, labels, why=f"Some values are negative, and {sign}")
        raise InputError(
            f"The values could be distances or similarities: {sign}. Pass kind='similarities' if "
            "large values mean alike, or kind='distances' if they mean far apart."
        )
    if kind == "auto" and folded.greatest in CODES_FOR_MISSING:
        _refuse_code_for_missing(folded, labels)
    return from_distances(folded, labels), []


def _refuse_code_for_missing(folded: Folded, labels: Labels) -> None:
    if stands_for_missing(code := folded.greatest, folded.condensed):
        why = f"If that means unknown, {as_missing(code)}; if not, pass kind='distances'."
        refuse_pair(folded, labels, code, "distance", why)


def refuse_pair(folded: Folded, labels: Labels, value: float, what: str, why: str) -> None:
    i, j = map(int, pair_members(len(labels), np.argmax(folded.condensed == value)))
    raise InputError(f"The {what} between {labels[i]} and {labels[j]} is {value:g}. {why}")


def _check_finite(folded: Folded, labels: Labels, what: str) -> None:
    for value in (folded.greatest, folded.least):
        if np.isinf(value):
            refuse_pair(folded, labels, value, what, "Correct it, or mark it as missing with NaN.")


def _remedy_for_negatives(folded: Folded) -> str:
    negative = folded.condensed[folded.condensed < 0]
    if -folded.least in (1, 9, *CODES_FOR_MISSING) and negative.max() == folded.least:
        return f"If it stands for a pair that could not be computed, {as_missing(folded.least)}."
    if -folded.least <= NEAR_ZERO * max(1, folded.greatest):
        return (
            "Estimates such as Fst fall just below zero for objects that are alike. Set them to "
            "zero: write 0 in a file, or use frame.clip(lower=0)."
        )
    return (
        "If it estimates a distance near zero, write 0. If large values mean alike, as in "
        "correlations, pass kind='similarities'."
    )


def from_distances(folded: Folded, labels: Labels, ceiling: float | None = None) -> Pairs:
    _check_finite(folded, labels, "distance")
    if folded.least < 0:
        if folded.least < -ROUNDING / 10 * typical_size(folded.condensed):
            why = f"A distance cannot be negative. {_remedy_for_negatives(folded)}"
            refuse_pair(folded, labels, folded.least, "distance", why)
        np.maximum(folded.condensed, 0, out=folded.condensed)
    if folded.greatest <= 0:
        raise InputError(
            "Every dissimilarity is zero: the objects are identical, and there is nothing to map."
        )
    return Pairs(len(labels), frozen(folded.condensed), not folded.missing, ceiling)


def from_similarities(
    folded: Folded, labels: Labels, diagonal: ArrayLike = (), why: str = ""
) -> Reading:
    """Subtract them from an object's similarity to itself: the diagonal, or their scale's top."""
    _check_finite(folded, labels, "similarity")
    selves = np.ma.masked_invalid(diagonal).compressed()
    ceiling = float(selves.max(initial=folded.greatest))
    given = ceiling in selves and ceiling != 0
    even = given and selves.min() >= ceiling - ROUNDING * abs(ceiling)
    remark = "With method='nonmetric' the choice of conversion does not matter."
    if not even and folded.least >= -1 and ceiling <= 1:
        ceiling = 1.0
    elif not given and folded.least >= 0 and _HIGH_PERCENTAGE <= ceiling <= 100:
        ceiling = 100.0
    elif not given:
        remark = "The most similar pair then coincides; to avoid that, fill in the diagonal."
    if given and not even:
        remark = (
            "The diagonal is uneven, so objects with large values will lie in the middle. If these "
            "are covariances or counts, divide each by the root of its two diagonal values first."
        )
    flipped = np.subtract(ceiling, folded.condensed, out=folded.condensed)
    turned = Folded(flipped, ceiling - folded.greatest, ceiling - folded.least, folded.missing)
    start = f"{why}, so these were read as similarities and" if why else "Similarities were"
    note = f"{start} converted to dissimilarities as {ceiling:g} − s. {remark}"
    return from_distances(turned, labels, ceiling), [note]
