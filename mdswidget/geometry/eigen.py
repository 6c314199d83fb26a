"""The algebraically largest eigenpairs of a symmetric operator on centred vectors."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.linalg.lapack import dgeqrf, dorgqr, dsyevr

from mdswidget.arrays import Floats, Ints, frozen

ROUGH = 1e-2
_MOST_DENSE = 180
_SPARE = 6
_MOST_BLOCKS = 24
_MOST_RESTARTS = 24


def dense_eigenpairs(matrix: Floats, k: int) -> tuple[Floats, Floats]:
    """The k largest eigenvalues, and their vectors as rows."""
    n = len(matrix)
    if n > 3 * k or n < 10:
        # LAPACK itself: the checks around it take as long as decomposing a small matrix.
        k = min(k, n)
        values, vectors, found, _, failed = dsyevr(matrix.T, range="I", il=n - k + 1, iu=n)
        if found == k and not failed:
            return values[:k][::-1], vectors.T[::-1]
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:k], vectors.T[::-1][:k]


def _orthonormal(rows: Floats) -> Floats:
    return dorgqr(*dgeqrf(rows.T)[:2])[0].T


@lru_cache(maxsize=8)
def fixed_noise(count: int, n: int) -> Floats:
    return frozen(np.random.default_rng(0).standard_normal((count, n)))


def rough_eigenpairs(matrix: Floats, k: int, places: Ints) -> tuple[Floats, Floats]:
    """By a few products of a small matrix with spare vectors, whose entries go by `places`."""
    block = fixed_noise(k + _SPARE, len(matrix)).take(places, axis=1)
    for _ in range(2):
        block = _orthonormal(block @ matrix @ matrix @ matrix)
    values, weights = dense_eigenpairs(block @ matrix @ block.T, k)
    return values, weights @ block


def leading_eigenpairs(
    product: Callable[[Floats], Floats],
    matrix: Callable[[], Floats],
    n: int,
    k: int,
    tolerance: float,
    guess: Callable[[int], Floats] | None = None,
) -> tuple[Floats, Floats]:
    """By iterating on `product`; from the whole `matrix` if it is small or that does not converge.

    A tolerance as loose as `ROUGH` asks only for a start, and takes what the iteration has reached.
    `guess` gives so many vectors to begin from.
    """
    if n > max(_MOST_DENSE, 2 * _MOST_BLOCKS * (k + 1)):
        values, vectors, converged = _block_lanczos(product, n, k, tolerance, guess)
        if converged or tolerance >= ROUGH:
            return values, vectors
    return dense_eigenpairs(matrix(), k)


def _block_lanczos(
    product: Callable[[Floats], Floats],
    n: int,
    k: int,
    tolerance: float,
    guess: Callable[[int], Floats] | None,
) -> tuple[Floats, Floats, bool]:
    """Vectors are rows, for `product` too.

    SciPy's eigsh follows one vector, and so can miss the second copy of a repeated eigenvalue,
    which every circle and square grid has. A block also reads the pairs once for all its vectors.
    """
    size = k + 1
    random = np.random.default_rng(0)
    basis, images = np.empty((2, _MOST_BLOCKS * size, n))
    block: Floats = random.standard_normal((size, n))
    filled = 0
    if guess is not None:
        # The noise stands in for directions that the guess lacks.
        block = guess(size) + 1e-10 * block
    for _ in range(_MOST_BLOCKS * _MOST_RESTARTS):
        for _ in range(2):
            block = block - block.mean(axis=1, keepdims=True)
            block -= (block @ basis[:filled].T) @ basis[:filled]
            block = _orthonormal(block)
        new = slice(filled, filled + size)
        basis[new] = block
        images[new] = product(basis[new])
        filled += size
        values, weights = dense_eigenpairs(basis[:filled] @ images[:filled].T, filled)
        vectors = weights[:size] @ basis[:filled]
        residuals = weights[:size] @ images[:filled] - values[:size, None] * vectors
        errors = np.linalg.norm(residuals, axis=1)
        if errors[:k].max() <= tolerance * np.abs(values).max():
            return values[:k], vectors[:k], True
        # The residuals span the next block; noise stands in for those that have vanished.
        block = residuals + 1e-3 * tolerance * errors.max() * random.standard_normal((size, n))
        if filled == len(basis):
            kept = weights[: filled // 2 // size * size]
            basis[: len(kept)], images[: len(kept)] = kept @ basis, kept @ images
            filled = len(kept)
    return values[:k], vectors[:k], False
