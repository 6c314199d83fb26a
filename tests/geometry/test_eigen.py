import numpy as np
import pytest

from mdswidget.geometry import eigen


@pytest.mark.parametrize("restarts", [1, 24])
def test_crowded_eigenvalues_are_found_even_if_iteration_gives_up(monkeypatch, restarts):
    monkeypatch.setattr(eigen, "_MOST_RESTARTS", restarts)
    n, random = 300, np.random.default_rng(0)
    basis = np.linalg.qr(np.column_stack([np.ones(n), random.standard_normal((n, n - 1))]))[0]
    spectrum = 1 - np.linspace(0, 1, n - 1) ** 2
    matrix = (basis[:, 1:] * spectrum) @ basis[:, 1:].T
    values, vectors = eigen.leading_eigenpairs(matrix.__rmatmul__, matrix.copy, n, 2, 1e-9)
    np.testing.assert_allclose(values, spectrum[:2], atol=1e-10)
    np.testing.assert_allclose(np.abs(vectors @ basis[:, 1:3]), np.eye(2), atol=1e-4)
