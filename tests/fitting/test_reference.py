"""Agreement with R's vegan, smacof and cmdscale."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist

import mdswidget as mds

SMALL_SETS = (
    *("eurodist", "dune", "varespec", "ekman", "morse", "wish", "kinshipdelta", "crimes"),
    *("trading", "FaceExp", "rectangles", "KIPT"),
)
MODELS = {
    "ratio": {"method": "metric"},
    "ordinal_primary": {"method": "nonmetric"},
    "ordinal_secondary": {"method": "nonmetric", "ties": "secondary"},
    "interval": {"method": "interval"},
}


def matrix(reference, name):
    if name != "leaf":
        return reference(f"dissimilarities/{name}.csv")
    leaves = reference("tables/leaf.csv").drop(columns=["class", "specimen_number"])
    return pdist((leaves - leaves.min()) / (leaves.max() - leaves.min()))


@pytest.mark.parametrize("name", ["ekman", "eurodist", "dune", "varespec"])
@pytest.mark.parametrize("which", ["nmds", "cmdscale"])
def test_scores_of_fixed_maps(reference, name, which):
    known, data = reference("scores.json")[name][which], matrix(reference, name)
    points = np.array(known["coordinates"])
    close = {"abs": 1e-8, "rel": 1e-8}
    for ties in ("primary", "secondary"):
        judged = mds.assess(data, points, model="ordinal", ties=ties)
        assert judged.stress == pytest.approx(known[f"stress1_{ties}"], **close)
        assert judged.stress2 == pytest.approx(known[f"stress2_{ties}"], **close)
    for model in ("ratio", "interval"):
        judged = mds.assess(data, points, model=model)
        assert judged.stress == pytest.approx(known[f"stress1_{model}"], **close)
    judged = mds.assess(data, points, model="ordinal")
    assert judged.spearman == pytest.approx(known["spearman"], **close)
    assert 100 * judged.point_stress == pytest.approx(known["point_stress_percent"], **close)
    assert list(judged.pairs()["disparity"]) == pytest.approx(known["disparities_primary"], **close)


@pytest.mark.parametrize("name", SMALL_SETS)
def test_classical_eigenvalues(reference, name):
    known = np.array(reference("fits.json")[name]["classical"]["eigenvalues"])
    fitted = mds.fit(matrix(reference, name), "classical", n_components=len(known) - 1)
    assert fitted.eigenvalues == pytest.approx(known[:-1], abs=1e-10 * known[0])


def test_isomap_of_varespec(reference):
    known = reference("interpretation.json")["isomap_varespec"]
    fitted = mds.fit(matrix(reference, "varespec"), "isomap", n_neighbors=known["k"])
    assert fitted.dissimilarities == pytest.approx(known["geodesic"], abs=1e-12)
    assert fitted.eigenvalues == pytest.approx(known["eig"][:2])
    assert procrustes(fitted.coordinates, known["points"])[2] < 1e-20


@pytest.mark.parametrize("name", [*SMALL_SETS, "leaf"])
@pytest.mark.parametrize("model", MODELS)
def test_defaults_reach_the_best_known_stress(reference, name, model):
    data, best_known = matrix(reference, name), reference("fits.json")[name]["best_known_stress1"]
    for k, best in best_known.items():
        # Left aside: degenerate fits, and an interval fit whose line may slope downwards.
        if best[model] > 0.002 and (k, model) != ("1", "interval"):
            reached = mds.fit(data, n_components=int(k), **MODELS[model]).stress
            assert reached <= best[model] * (1.01 if k == "1" else 1.001), f"{k} dimensions"


@pytest.mark.parametrize("name", ["eurodist", "dune", "varespec", "ekman", "morse", "wish"])
def test_sammon_reaches_the_best_known_loss(reference, name):
    fitted = mds.fit(matrix(reference, name), "sammon")
    delta, d = fitted.dissimilarities, pdist(fitted.coordinates)
    loss = ((delta - d) ** 2 / delta).sum() / delta.sum()
    assert loss <= reference("fits.json")[name]["best_known_sammon_2d"] * 1.001
    assert fitted.stress**2 == pytest.approx(loss, rel=1e-5)


def test_kipt_is_called_degenerate(reference):
    assert any(
        "degenerate" in note for note in mds.fit(matrix(reference, "KIPT"), "nonmetric").notes
    )


@pytest.mark.parametrize("name", ["eurodist", "dune", "varespec", "ekman", "morse", "wish"])
@pytest.mark.parametrize("method", ["metric", "nonmetric"])
def test_sound_fits_have_no_notes(reference, name, method):
    assert mds.fit(matrix(reference, name), method).notes == ()
