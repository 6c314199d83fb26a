"""Dissimilarities between sparse rows, without filling in the zeros of the whole table."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data.features.scaling import Matrix

BY_PRODUCTS = ("euclidean", "cosine", "jaccard")
BY_OWN_COLUMNS = ("braycurtis", "cityblock")
_FEW_ROWS = 4
_TILE_CELLS = 1 << 22
_TILE_ROWS = 64


def _squares(rows: Matrix) -> Floats:
    return rows.multiply(rows).sum(1)


def _from_products(products: Floats, own: Floats, other: Floats, metric: str) -> Floats:
    if metric == "jaccard":
        return (own + other - 2 * products) / (own + other - products)
    if metric == "cosine":
        return np.maximum(1 - products / np.sqrt(own * other), 0)
    return np.sqrt(np.maximum(own + other - 2 * products, 0))


def paired(a: Matrix, b: Matrix, metric: str) -> Floats:
    if metric == "euclidean":
        return np.sqrt(_squares(a - b))
    return _from_products(a.multiply(b).sum(1), _squares(a), _squares(b), metric)


def between(a: Matrix, b: Matrix, metric: str) -> Floats:
    own, other = _squares(a)[:, None], _squares(b)
    found = _from_products((b @ a.T).toarray().T, own, other, metric)
    if metric == "euclidean":
        # Where the products cancel, only differences keep enough digits.
        i, j = np.nonzero(np.square(found) < 1e-4 * (own + other))
        for first in range(0, len(i), 4096):
            part = slice(first, first + 4096)
            found[i[part], j[part]] = paired(a[i[part]], b[j[part]], metric)
    return np.ascontiguousarray(found)


def by_own_columns(a: Matrix, b: Matrix, block: Callable[[Floats, Floats], Floats]) -> Floats:
    """For sums of absolute differences: all columns that a few rows of `a` lack count as one."""
    totals, counts, columns = abs(b).sum(1), np.diff(b.indptr), b.tocsc()
    blocks = []
    for first in range(0, a.shape[0], _FEW_ROWS):
        top = a[first : first + _FEW_ROWS]
        used = np.unique(top.indices)
        side = columns[:, used]
        elsewhere = np.bincount(side.indices, minlength=len(counts)) < counts
        rest = np.maximum(totals - abs(side).sum(1), 0) * elsewhere
        padded = np.pad(top[:, used].toarray(), ((0, 0), (0, 1)))
        blocks.append(block(padded, np.column_stack([side.toarray(order="C"), rest])))
    return np.vstack(blocks)


def in_tiles(
    a: Matrix, b: Matrix, block: Callable[[Floats, Floats], Floats], skip_zeros: bool
) -> Floats:
    """Apply a dense `block` to a few rows at a time, and only to columns in use if it allows."""
    step = _TILE_ROWS if skip_zeros else max(1, _TILE_CELLS // a.shape[1])

    def tile(top: Matrix, side: Matrix) -> Floats:
        if skip_zeros and (used := np.union1d(top.indices, side.indices)).size:
            top, side = top[:, used], side[:, used]
        return block(top.toarray(), side.toarray())

    tops, sides = ([m[i : i + step] for i in range(0, m.shape[0], step)] for m in (a, b))
    return np.block([[tile(top, side) for side in sides] for top in tops])
