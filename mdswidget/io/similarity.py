"""Signs that a matrix with no telling diagonal holds similarities, and not distances."""

from functools import cache
from math import isnan

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_index, pair_of_cell, upper_triangle
from mdswidget.io import headings
from mdswidget.io.square import Folded

_MOST_OBJECTS = 24
# By the least number of objects: an agreement below this is seldom seen in distances.
_TOO_LOW = {20: -0.35, 8: -0.45, 5: -0.8}
# Beside another sign, this is low enough.
_LOW = -0.3
_FEW = 8
NEAR_ZERO = 0.1
"""Estimates of a distance, such as Fst, fall below zero by up to this much."""
# Percentages of identity between genomes or sequences lie in this range, and reach its top.
_IDENTITIES = (60, 85, 100)


@cache
def _sampled_pairs(n: int) -> Ints:
    chosen, (i, j) = np.arange(_MOST_OBJECTS) * n // _MOST_OBJECTS, upper_triangle(_MOST_OBJECTS)
    return pair_index(n, chosen[i], chosen[j])


def _centred_ranks(values: Floats) -> Floats:
    order, ranks = values.argsort(), np.empty(len(values))
    # Searching is several times quicker for values in order.
    ordered = values[order]
    ranks[order] = ordered.searchsorted(ordered) + ordered.searchsorted(ordered, "right")
    return ranks - len(values)


def profile_agreement(condensed: Floats, n: int, enough: float = np.inf) -> float:
    """Spearman's correlation of the pairs' values with how much their two objects' rows differ.

    Objects at a small distance have much the same distances to all others, so distances give a
    positive value, and similarities a negative one. Rows are compared as ranks, without their own
    two columns. A first estimate is returned if it is above `enough`.
    """
    values = condensed if n <= _MOST_OBJECTS else condensed[_sampled_pairs(n)]
    size = min(n, _MOST_OBJECTS)
    (i, j), cells = upper_triangle(size), pair_of_cell(size)
    ranks = np.zeros(len(values) + 1)
    known = ~np.isnan(values) if isnan(values.sum()) else slice(None)
    ranks[:-1][known] = _centred_ranks(values[known])
    square, ranks = ranks[cells], ranks[:-1]
    products = square @ square
    lengths = products.diagonal()
    gaps = (lengths[i] + lengths[j] - 2 * (products[i, j] + ranks * ranks))[known]

    def correlation(x: Floats, y: Floats = ranks[known]) -> float:
        return float(x @ y / (((x @ x) * (y @ y)) ** 0.5 or np.inf))

    estimate = correlation(gaps - gaps.sum() / max(1, len(gaps)))
    return estimate if estimate > enough else correlation(_centred_ranks(gaps))


def _has_short_cut(condensed: Floats, n: int) -> bool:
    """Whether some pair is nearer by way of a third object, which few distances allow."""
    square = np.append(condensed, 0)[pair_of_cell(n)]
    return bool((square[:, None] > 1.05 * (square[:, :, None] + square)).any())


def sign_of_similarity(folded: Folded, n: int, title: str, no_diagonal: bool) -> str | None:
    """What suggests that large values mean alike, as a clause; None if nothing does."""
    if title and headings.speaks_of_distances(title):
        return None
    agreement = profile_agreement(folded.condensed, n, enough=0.1) if n > 3 else 0
    if title and (word := headings.similarity_word(title)) and (no_diagonal or agreement < 0.3):
        return f"the word {word!r} suggests similarities"
    least, high, top = _IDENTITIES
    in_range = folded.least >= least and high <= folded.greatest <= top
    if (agreement < 0 or (no_diagonal and n < 5)) and in_range and (folded.condensed % 1 > 0).any():
        return "they look like percentages of identity"
    # A zero or a negative value is common among counts and correlations, and rare among distances.
    odd = folded.least < -NEAR_ZERO or (no_diagonal and folded.least == 0)
    odd = odd or (n < _FEW and agreement < _LOW and _has_short_cut(folded.condensed, n))
    limit = _LOW if odd else next((low for size, low in _TOO_LOW.items() if n >= size), -1)
    if agreement < limit:
        return "the pairs with the largest values are the most alike in all their other values"
    return None
