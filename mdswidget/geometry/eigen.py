"""The algebraically largest eigenpairs of a symmetric operator on centred vectors."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Floats

_MOST_BLOCKS = 24
_MOST_RESTARTS = 12


def prefers_dense(n: int, k: int) -> bool:
    """Whether a full decomposition is quicker than iterating."""
    return n <= max(80, 2 * _MOST_BLOCKS * (k + 1))


def dense_eigenpairs(matrix: Floats, k: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:k], vectors.T[::-1][:k]


def leading_eigenpairs(
    product: Callable[[Floats], Floats], n: int, k: int, tolerance: float = 1e-10
) -> tuple[Floats, Floats]:
    """Block Lanczos. Vectors are rows, for `product` too.

    SciPy's eigsh follows one vector, and so can miss the second copy of a repeated eigenvalue,
    which every circle and square grid has. A block also reads the pairs once for all its vectors.
    """
    size = k + 1
    random = np.random.default_rng(0)
    basis, images = np.empty((2, _MOST_BLOCKS * size, n))
    block, filled = random.standard_normal((size, n)), 0
    for _ in range(_MOST_BLOCKS * _MOST_RESTARTS):
        for _ in range(2):
            block = block - block.mean(axis=1, keepdims=True)
            block -= (block @ basis[:filled].T) @ basis[:filled]
            block = np.linalg.qr(block.T)[0].T
        new = slice(filled, filled + size)
        basis[new] = block
        images[new] = product(basis[new])
        filled += size
        values, weights = dense_eigenpairs(basis[:filled] @ images[:filled].T, filled)
        vectors = weights[:size] @ basis[:filled]
        residuals = weights[:size] @ images[:filled] - values[:size, None] * vectors
        errors = np.linalg.norm(residuals, axis=1)
        if errors[:k].max() <= tolerance * np.abs(values).max():
            break
        # The residuals span the next block; noise stands in for those that have vanished.
        block = residuals + 1e-3 * tolerance * errors.max() * random.standard_normal((size, n))
        if filled == len(basis):
            kept = weights[: filled // 2 // size * size]
            basis[: len(kept)], images[: len(kept)] = kept @ basis, kept @ images
            filled = len(kept)
    return values[:k], vectors[:k]
