"""Classical scaling: the leading eigenvectors of the double-centred squared dissimilarities."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import require_memory, run_all
from mdswidget.geometry.eigen import ROUGH, dense_eigenpairs, leading_eigenpairs, rough_eigenpairs
from mdswidget.geometry.pair_kernels import squared_product
from mdswidget.geometry.pairs import WeightedPairs, power_of_two_above, rows_of, square_of

# Up to this many features, the covariance matrix is quicker than iterating.
_MOST_COVARIED = 200
_PIVOTS = 48
# An eigenvalue below this share of the greatest is rounding.
_NOISE = 1e-13


def _require_square(n: int, width: int) -> None:
    require_memory(
        40 * n * width,
        f"Decomposing the whole matrix of {n:,} objects, which is needed for many axes or when "
        "iteration does not converge,",
        "Ask for fewer axes, or give a number of `landmarks`.",
    )


def inner_products(pairs: WeightedPairs, power: int = 2) -> Floats:
    """The double-centred matrix of −δ²/2, in multiples of `pairs.unit`."""
    _require_square(pairs.n, pairs.n)
    matrix = square_of(pairs.values, pairs.n)
    matrix /= pairs.unit
    matrix **= power
    means = matrix.sum(axis=0) / pairs.n
    means -= means.sum() / (2 * pairs.n)
    matrix -= means
    matrix -= means[:, None]
    matrix *= -0.5
    return matrix


def times_squares(pairs: WeightedPairs, vectors: Floats) -> Floats:
    """`vectors` times the matrix of δ², in multiples of `pairs.unit`."""

    def over(block: tuple[int, int, slice]) -> Floats:
        first, last, part = block
        product = np.zeros(vectors.shape)
        squared_product(pairs.values[part], 1 / pairs.unit, vectors, first, last, product)
        return product

    return np.sum(run_all(over, list(pairs.blocks(2))), axis=0)


def _from_pivots(pairs: WeightedPairs, places: Ints, count: int) -> Floats:
    """The leading eigenvectors roughly, from a few objects' rows (Brandes and Pich, 2006)."""
    size = min(pairs.n, max(_PIVOTS, 4 * count))
    pivots = np.argsort(places)[(2 * np.arange(size) + 1) * pairs.n // (2 * size)]
    block = rows_of(pairs.values, pairs.n, pivots)
    block *= 1 / pairs.unit
    block *= block
    block -= block.mean(axis=0)
    block -= block.mean(axis=1, keepdims=True)
    return dense_eigenpairs(block @ block.T, count)[1] @ block


def _eigenpairs(
    pairs: WeightedPairs, k: int, tolerance: float, sign: int = 1, places: Ints | None = None
) -> tuple[Floats, Floats]:
    def product(vectors: Floats) -> Floats:
        image = times_squares(pairs, vectors)
        return -0.5 * sign * (image - image.mean(axis=1, keepdims=True))

    return leading_eigenpairs(
        product,
        lambda: sign * inner_products(pairs),
        pairs.n,
        k,
        tolerance,
        None if places is None else partial(_from_pivots, pairs, places),
    )


def _map(
    values: Floats, vectors: Floats, unit: float, noise: float = _NOISE
) -> tuple[Floats, Floats]:
    """Coordinates and eigenvalues in the input's units. Axes with no variance are flat."""
    values = np.where(np.abs(values) > noise * values[0], values, 0.0)
    coordinates = vectors.T * (np.sqrt(np.maximum(values, 0)) * unit)
    with np.errstate(over="ignore"):
        return coordinates, values * unit * unit


def classical(pairs: WeightedPairs, k: int) -> tuple[Floats, Floats]:
    """The map of complete pairs, and its eigenvalues."""
    return _map(*_eigenpairs(pairs, k, 1e-9), pairs.unit)


def rough_classical(pairs: WeightedPairs, k: int, places: Ints) -> Floats:
    """The map roughly, as a start: with one row per axis, and in multiples of `pairs.unit`."""
    if pairs.few and pairs.n > 16 * k:
        values, vectors = rough_eigenpairs(inner_products(pairs), k, places)
    else:
        values, vectors = _eigenpairs(pairs, k, ROUGH, places=places)
    return vectors * np.sqrt(np.abs(values) * (values > _NOISE * values[0]))[:, None]


def least_eigenvalue(pairs: WeightedPairs) -> float:
    """The most negative eigenvalue, in multiples of `pairs.unit` squared."""
    return -float(_eigenpairs(pairs, 1, 1e-4, sign=-1)[0][0])


def cailliez_constant(pairs: WeightedPairs) -> float:
    """The least constant whose addition to every pair leaves no eigenvalue negative.

    Cailliez (1983) has it as an eigenvalue of a matrix of order 2n. It is also the last zero of
    the least eigenvalue of B(δ²) + 2c·B(δ) + c²/2, so take that eigenvalue's vector, move c to
    where it is no longer negative, and repeat: a few symmetric problems instead.
    """
    squares, plain = inner_products(pairs), inner_products(pairs, power=1)
    constant = 0.0
    for _ in range(50):
        matrix = -(squares + 2 * constant * plain)
        vector = leading_eigenpairs(matrix.__rmatmul__, matrix.copy, pairs.n, 1, 1e-8)[1][0]
        a, b = vector @ squares @ vector, vector @ plain @ vector
        if a + 2 * constant * b + constant**2 / 2 > -1e-12 * np.trace(squares):
            break
        constant = -2 * b + np.sqrt(4 * b * b - 2 * a)
    return float(constant * pairs.unit)


def principal_components(features: Any, k: int, tolerance: float = 1e-9) -> tuple[Floats, Floats]:
    """The classical map of Euclidean distances and its eigenvalues, without forming the pairs."""
    n, width = features.shape
    if isinstance(features, np.ndarray):
        features = features - features.mean(axis=0)
    unit = power_of_two_above(max(features.max(), -features.min()))
    if isinstance(features, np.ndarray):
        features /= unit
        if width <= min(n, max(_MOST_COVARIED, 20 * k)):
            values, axes = dense_eigenpairs(features.T @ features, k)
            if blurred := values[-1] < 1e-8 * values[0]:
                # The covariances have lost half the digits, as they do beside one far outlier.
                _, singular, axes = np.linalg.svd(np.linalg.qr(features, "r"))
                values, axes = singular[:k] ** 2, axes[:k]
            scores = np.pad(features @ axes.T, [(0, 0), (0, k - len(axes))])
            values = np.pad(values, (0, k - len(axes)))
            vectors = scores.T / np.sqrt(np.where(values > 0, values, 1))[:, None]
            return _map(values, vectors, unit, _NOISE**2 if blurred else _NOISE)
    else:
        features = features / unit
    product = _gram_product(features)

    def matrix() -> Floats:
        _require_square(n, n + width)
        return product(np.eye(n) - 1 / n)

    return _map(*leading_eigenpairs(product, matrix, n, k, tolerance), unit)


def _gram_product(features: Any) -> Callable[[Floats], Floats]:
    """Centring happens inside the product, so a sparse table stays sparse."""

    def product(vectors: Floats) -> Floats:
        image = np.asarray((vectors @ features) @ features.T)
        return image - image.mean(axis=1, keepdims=True)

    return product
