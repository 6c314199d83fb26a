"""Each objective's value against SciPy, its gradient against differences, and the descent."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import entropy

from benchmarks import scorer
from mdswidget.api import prepare
from mdswidget.fitting import live_kernels
from mdswidget.fitting.curve import from_array
from mdswidget.fitting.descent import Descent, descend, descending, evaluate
from mdswidget.fitting.methods.tsne import Divergence, neighbour_probabilities
from mdswidget.fitting.stress import stress_objective
from mdswidget.tasks import finish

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
    return pairs, truth.T[:k] / 8, weights


def assert_gradient(objective, points, step, tolerance):
    gradient = evaluate(objective, points)[1]
    direction = gradient / np.linalg.norm(gradient)
    ahead, behind = (evaluate(objective, points + s * direction)[0] for s in (step, -step))
    assert (ahead - behind) / (2 * step) == pytest.approx(np.linalg.norm(gradient), rel=tolerance)


def reading(pairs, objective, points):
    evaluate(objective, points)
    units, curve = live_kernels.Units(0.0, 0.0, np.full(2, pairs.unit)), np.zeros(70_000)
    return live_kernels.read(objective, units, curve), from_array(curve, pairs.extent)


@pytest.mark.parametrize(("model", "ties", "most_ranked"), CASES)
@pytest.mark.parametrize(("n", "k", "weighted"), [(40, 1, True), (33, 2, False), (47, 5, True)])
def test_value_and_gradient(model, ties, most_ranked, n, k, weighted):
    pairs, points, weights = case(n, k, weighted)
    objective = stress_objective(pairs, k, model, ties, most_ranked)
    tolerance = 5e-2 if (model, ties, most_ranked) == ("ordinal", "primary", 0) else 1e-7
    assert_gradient(objective, points, 1e-6, tolerance)
    expected = scorer.stress(pairs.dissimilarities, points.T, model, ties, weights)
    assert reading(pairs, objective, points)[0] == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize(("model", "ties", "most_ranked"), [c for c in CASES if not c[2]])
def test_single_precision_over_threads(model, ties, most_ranked):
    pairs, points, weights = case(700, 3, True)
    objective = stress_objective(pairs, 3, model, ties, most_ranked)
    assert (pairs.precision, objective.blocks) == (np.float32, 4)
    assert_gradient(objective, points, 2e-2, 1e-2)
    stress, curve = reading(pairs, objective, points)
    delta, d = pairs.dissimilarities, pdist(points.T) * pairs.unit
    assert stress == pytest.approx(scorer.stress(delta, points.T, model, ties, weights), rel=1e-3)
    expected = scorer.disparities(delta, d, weights, model, ties)
    assert np.abs(curve.disparities(delta, d) - expected).mean() < 1e-3 * d.mean()


@pytest.mark.parametrize("k", [1, 2, 3])
def test_divergence_and_its_gradient(k):
    random = np.random.default_rng(0)
    problem = prepare(random.standard_normal((50, 5)), method="tsne", perplexity=5, n_components=k)
    objective, points = Divergence.of(problem), random.standard_normal((k, 50))
    assert_gradient(objective, points, 1e-5, 1e-5)
    neighbours, lengths = problem.subset.nearest(16)
    given = np.zeros((50, 50))
    np.put_along_axis(given, neighbours, neighbour_probabilities(lengths, 5), axis=1)
    p, q = (given + given.T)[np.triu_indices(50, 1)], 1 / (1 + pdist(points.T) ** 2)
    assert evaluate(objective, points)[0] == pytest.approx(entropy(p, q), rel=1e-9)


def test_a_start_descends_alike_in_any_company():
    objective = stress_objective(case(25, 2, False)[0], 2, "ordinal")
    maps = np.random.default_rng(1).standard_normal((70, 2, 25))
    together = finish(descending(objective, maps, 1e-8, 500))
    alone = finish(descending(objective, maps[33:34], 1e-8, 500))
    np.testing.assert_array_equal(alone.maps[0], together.maps[33])


@pytest.mark.parametrize("budget", [1, 7])
def test_a_descent_resumes_where_its_budget_ended(budget):
    objective = stress_objective(case(25, 2, False)[0], 2, "ratio")
    maps = np.random.default_rng(1).standard_normal((3, 2, 25))
    whole, sliced = (Descent.of(objective, maps, 1e-10, 500) for _ in range(2))
    assert descend(whole, objective, None, 1500)
    calls = 1
    while not descend(sliced, objective, None, budget):
        calls += 1
    assert calls > 60 / budget
    np.testing.assert_array_equal(sliced.maps, whole.maps)
