"""Fits run a slice at a time, and maps that are pulled about."""

from functools import partial

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from benchmarks import samples, scorer
from mdswidget.api import prepare, solve
from mdswidget.fitting import Relaxation, descent, fitting
from mdswidget.tasks import Task


@pytest.mark.parametrize("method", ["metric", "nonmetric", "isomap", "tsne"])
def test_slices_give_the_map_of_one_run(method, monkeypatch):
    features = samples.clusters(90)
    whole = mds.fit(features, method).coordinates
    monkeypatch.setattr(descent, "_SLICE", 1e5)
    task, progress = Task(partial(fitting, prepare(features, method=method))), []
    while not task.done:
        task.step(0)
        progress.append(task.progress)
    assert len(set(progress)) > 5
    np.testing.assert_array_equal(task.result[0], whole)


def test_a_fit_survives_an_interrupt(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    task = Task(partial(fitting, prepare(samples.clusters(30))))
    with monkeypatch.context() as patch:
        patch.setattr(descent, "descend", interrupt)
        with pytest.raises(KeyboardInterrupt):
            task.step()
    np.testing.assert_array_equal(task.result[0], mds.fit(samples.clusters(30)).coordinates)


@pytest.mark.parametrize(
    ("method", "model"), [("metric", "ratio"), ("interval", "interval"), ("nonmetric", "ordinal")]
)
def test_a_held_point_does_not_tow_the_map(method, model):
    fitted = mds.fit(mds.datasets.european_cities(), method)
    before, delta = fitted.coordinates, fitted.dissimilarities
    pulled, there = Relaxation(fitted.problem, before), before[3] + [1500, 900]
    pulled.move([3], [there])
    unrelaxed = pulled.stress
    assert unrelaxed == pytest.approx(scorer.stress(delta, pulled.coordinates, model))
    pulled.step()
    assert pulled.done
    assert fitted.stress < pulled.stress < unrelaxed
    assert pulled.stress == pytest.approx(scorer.stress(delta, pulled.coordinates, model))
    np.testing.assert_array_equal(pulled.coordinates[3], there)
    old, new = np.delete(before, 3, axis=0), np.delete(pulled.coordinates, 3, axis=0)
    np.testing.assert_allclose(new.mean(axis=0), old.mean(axis=0), atol=1e-6)
    turn = orthogonal_procrustes(new - new.mean(axis=0), old - old.mean(axis=0))[0]
    np.testing.assert_allclose(turn, np.eye(2), atol=1e-6)
    assert new.std() == pytest.approx(old.std(), rel=0.05)
    pulled.hold([])
    pulled.step()
    assert pulled.stress == pytest.approx(fitted.stress, abs=1e-5)


@pytest.mark.parametrize(("method", "model"), [("metric", "ratio"), ("nonmetric", "ordinal")])
@pytest.mark.parametrize("size", [1e-5, 1e5])
def test_a_map_in_other_units_is_measured_and_relaxed_alike(method, model, size):
    fitted = mds.fit(samples.clusters(300), method, n_init=1)
    pulled = Relaxation(fitted.problem, fitted.coordinates * size)
    assert pulled.stress == pytest.approx(fitted.stress, rel=1e-2)
    pulled.move([0], [[30 * size, 0]])
    pulled.step()
    expected = scorer.stress(fitted.dissimilarities, pulled.coordinates, model)
    assert pulled.stress == pytest.approx(expected, rel=1e-2)
    assert pulled.coordinates[1:].std() == pytest.approx(
        size * fitted.coordinates[1:].std(), rel=1e-2
    )
    np.testing.assert_allclose(pulled.curve.y.max(), size * fitted.curve.y.max(), rtol=0.5)


def test_a_single_step_is_the_guttman_transform():
    delta, start = pdist(samples.clusters(15)), np.random.default_rng(0).normal(0, 5, (15, 2))
    start -= start.mean(axis=0)
    stepped = Relaxation(prepare(delta), start)
    stepped.step(most_steps=1)
    ratios = squareform(delta / pdist(start))
    np.testing.assert_allclose(
        stepped.coordinates, (np.diag(ratios.sum(axis=1)) - ratios) @ start / 15
    )


def test_objects_left_out_are_placed_but_do_not_count():
    features = samples.clusters(30)
    fitted = solve(prepare(features).changed(omitted_points=frozenset({0, 1})))
    assert fitted.stress == pytest.approx(mds.fit(features[2:]).stress)
    assert fitted.coordinates.shape == (30, 2)
    assert list(fitted.point_stress[:2]) == [0, 0]
    assert "covers 378 pairs among 28 objects" in fitted.notes[0]


def test_leaving_out_a_corrupt_pair_mends_the_map():
    delta = pdist(np.random.default_rng(0).random((10, 2)))
    delta[0] *= 5
    assert solve(prepare(delta).changed(omitted_pairs=frozenset({(0, 1)}))).stress < 1e-6
    with pytest.raises(mds.InputError, match="No pair would be left to tie 0"):
        prepare(delta).changed(omitted_pairs=frozenset((0, j) for j in range(1, 10)))


@pytest.mark.parametrize("seed", range(6))
def test_a_shuffled_map_does_not_rest_on_the_plateau(seed):
    problem = prepare(samples.clusters(600), method="nonmetric")
    shuffled = Relaxation(problem, np.random.default_rng(seed).random((600, 2)))
    shuffled.step()
    assert shuffled.stress < 0.3
