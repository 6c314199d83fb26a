"""Five kinds of data, at any size."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

Array = NDArray[np.float64]
SEED = 2027


def digits(n: int) -> Array:
    """scikit-learn's 1,797, which stand for 2,000. More are made by shifting and speckling."""
    from sklearn.datasets import load_digits

    images = load_digits().images
    if n <= 2000:
        return images[:n].reshape(-1, 64)
    random = np.random.default_rng(SEED)
    shifts = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    shifted = np.concatenate([np.roll(images, shift, (1, 2)) for shift in shifts]).reshape(-1, 64)
    return shifted[random.integers(len(shifted), size=n)] + random.normal(0, 1, (n, 64))


def clusters(n: int) -> Array:
    """Eight Gaussian clusters of unequal spread in 20 dimensions."""
    random = np.random.default_rng(SEED)
    centres, spreads = random.normal(0, 2, (8, 20)), random.uniform(0.5, 1.5, (8, 1))
    member = random.integers(8, size=n)
    return centres[member] + spreads[member] * random.standard_normal((n, 20))


def roll(n: int) -> Array:
    from sklearn.datasets import make_swiss_roll

    return make_swiss_roll(n, noise=0.05, random_state=SEED)[0]


def species(n: int) -> Array:
    """Counts of 60 species along three gradients. Many sites share none, and tie at 1."""
    random = np.random.default_rng(SEED)
    optima = random.random((60, 3)) * [4, 2, 1]
    sites = random.random((n, 1, 3)) * [4, 2, 1]
    counts = random.poisson(12 * np.exp(-2 * ((sites - optima) ** 2).sum(axis=2))).astype(float)
    counts[np.arange(n), ((sites - optima) ** 2).sum(axis=2).argmin(axis=1)] += 1
    return counts


def ratings(n: int) -> Array:
    """Noisy judgements on a scale of 1 to 9, so that nearly every pair is tied."""
    random = np.random.default_rng(SEED)
    truth = pdist(random.standard_normal((n, 4)) * [3, 2, 1.2, 0.8])
    return np.clip(np.round(0.9 * truth + random.normal(0, 0.7, len(truth))), 1, 9)


FEATURES: dict[str, Callable[[int], Array]] = {"digits": digits, "clusters": clusters, "roll": roll}
DISSIMILARITIES: dict[str, Callable[[int], Array]] = {
    "digits": lambda n: pdist(digits(n)),
    "clusters": lambda n: pdist(clusters(n)),
    "roll": lambda n: pdist(roll(n)),
    "species": lambda n: pdist(species(n), "braycurtis"),
    "ratings": ratings,
}
