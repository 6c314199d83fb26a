"""Every eigenvalue of classical scaling. Negative ones show that no flat space holds the data."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.fitting.classical import inner_products, principal_components
from mdswidget.tasks import finish

_MOST_DECOMPOSED = 5_000


def spectrum(problem: Problem) -> Floats:
    """Largest first, one for each fitted object."""
    dataset = problem.dataset if problem.components_of_all else problem.subset.dataset
    if problem.by_components and dataset.features.shape[1] < min(dataset.n, _MOST_DECOMPOSED):
        values = principal_components(dataset.features, dataset.features.shape[1])[1]
        return np.pad(values, (0, dataset.n - len(values)))
    if len(problem.rows) > _MOST_DECOMPOSED:
        raise InputError(
            f"The full spectrum takes up to {_MOST_DECOMPOSED:,} objects, not "
            f"{len(problem.rows):,}. Fit with `landmarks`, or read the leading `eigenvalues`."
        )
    pairs = finish(problem.completing())
    values = np.linalg.eigvalsh(inner_products(pairs))[::-1]
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) > 1e-13 * values[0], values, 0) * pairs.unit * pairs.unit


def variance_shares(problem: Problem, coordinates: Floats, eigenvalues: Floats) -> Floats | None:
    values = spectrum(problem)
    return np.maximum(eigenvalues, 0) / values[values > 0].sum()
