"""Each objective's value against SciPy, its gradient against differences, and the descent."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der
from scipy.spatial.distance import pdist

from benchmarks import scorer
from mdswidget.api import prepare
from mdswidget.fitting.descent import Descent
from mdswidget.fitting.methods.tsne import Divergence
from mdswidget.fitting.objectives import stress_objective

ONLY = np.zeros(1, int)
CASES = [
    ("ratio", "primary", 0),
    ("interval", "primary", 0),
    ("ordinal", "primary", 10**9),
    ("ordinal", "secondary", 10**9),
    ("ordinal", "primary", 0),
    ("ordinal", "secondary", 0),
]


def case(n, k, weighted):
    random = np.random.default_rng(k)
    truth = random.standard_normal((n, 6))
    weights = random.random(n * (n - 1) // 2) if weighted else None
    pairs = prepare(np.ceil(pdist(truth)), weights=weights).pairs
    return pairs, np.ascontiguousarray(truth.T[None, :k]) / 8, weights


def assert_gradient(objective, maps, step, tolerance):
    gradient = objective.evaluate(maps, ONLY)[1]
    direction = gradient / np.linalg.norm(gradient)
    ahead, behind = (objective.evaluate(maps + s * direction, ONLY)[0][0] for s in (step, -step))
    assert (ahead - behind) / (2 * step) == pytest.approx(np.linalg.norm(gradient), rel=tolerance)


@pytest.mark.parametrize(("model", "ties", "most_ranked"), CASES)
@pytest.mark.parametrize(("n", "k", "weighted"), [(40, 1, True), (40, 2, False), (40, 5, True)])
def test_value_and_gradient(model, ties, most_ranked, n, k, weighted):
    pairs, maps, weights = case(n, k, weighted)
    objective = stress_objective(pairs, model, ties, most_ranked)
    tolerance = 5e-2 if (model, ties, most_ranked) == ("ordinal", "primary", 0) else 1e-7
    assert_gradient(objective, maps, 1e-6, tolerance)
    objective.evaluate(maps, ONLY)
    expected = scorer.stress(pairs.dissimilarities, maps[0].T, model, ties, weights)
    assert objective.reading()[0] == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize(("model", "ties", "most_ranked"), [c for c in CASES if not c[2]])
def test_single_precision_over_threads(model, ties, most_ranked):
    pairs, maps, weights = case(1200, 3, True)
    objective = stress_objective(pairs, model, ties, most_ranked)
    assert_gradient(objective, maps, 2e-2, 1e-2)
    objective.evaluate(maps, ONLY)
    stress, curve = objective.reading()
    delta, d = pairs.dissimilarities, pdist(maps[0].T) * pairs.unit
    assert stress == pytest.approx(scorer.stress(delta, maps[0].T, model, ties, weights), rel=1e-3)
    expected = scorer.disparities(delta, d, weights, model, ties)
    assert np.abs(curve.disparities(delta, d) - expected).mean() < 1e-3 * d.mean()


@pytest.mark.parametrize("k", [1, 2, 3])
def test_divergence_gradient(k):
    random = np.random.default_rng(0)
    problem = prepare(random.standard_normal((50, 5)), method="tsne", perplexity=5)
    assert_gradient(Divergence(problem), random.standard_normal((1, k, 50)), 1e-6, 1e-6)


def test_a_start_descends_alike_in_any_company():
    pairs, _, _ = case(25, 2, False)
    maps = np.random.default_rng(1).standard_normal((7, 2, 25))
    together = Descent(stress_objective(pairs, "ordinal", "primary"), maps, 1e-8).finish()
    alone = Descent(stress_objective(pairs, "ordinal", "primary"), maps[3:4], 1e-8).finish()
    np.testing.assert_array_equal(alone.maps[0], together.maps[3])


def test_descent_solves_rosenbrock():
    class Valley:
        step_sizes, floor = np.full(4, 1e-3), 1e-20

        def evaluate(self, maps, members):
            return np.array([rosen(m[0]) for m in maps]), np.array([rosen_der(m[0]) for m in maps])

    descent = Descent(Valley(), np.array([[[0.0, 0, 0, 0]], [[2.0, 2, 2, 2]]]), 1e-12).finish()
    np.testing.assert_allclose(descent.maps, 1, atol=1e-6)
