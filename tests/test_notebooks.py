"""Each lesson runs, and what its prose promises is then checked in the same kernel."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

pytestmark = pytest.mark.xdist_group("notebooks")
LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
CLAIMS = {
    "01": """
assert len(w.solution.dissimilarities) == 300
flat = w.stress
w.n_components = 1
assert w.stress > 0.2
w.n_components = 3
assert 0.0005 < w.stress <= flat
""",
    "02": """
assert values[2] < values[1] / 100 and values[-1] < -values[0] / 1000
assert np.allclose(abs(by_hand), abs(classical.coordinates))
assert np.allclose(abs(scores), abs(from_distances.coordinates))
projection = w.solution
assert (projection.pairs().eval("distance <= dissimilarity")).all()
w.method = "pca"
assert np.allclose(w.solution.coordinates, projection.coordinates)
w.method = "metric"
assert w.stress < projection.stress
w.change(method="classical", scale=None)
assert w.stress < 0.002 and w.solution.vectors(permutations=0)["r2"]["proline"] > 0.999
w.change(scale="standard", metric="manhattan")
assert w.solution.spectrum.min() < -1
""",
    "03": """
assert round(w.stress, 2) == 0.12
w.method = "nonmetric"
w.overlays = ["half_steps"]
assert w.stress < 0.001 and errors["nonmetric"].mean() < 6
steps = w.solution.pairs()["disparity"].nunique()
w.move("Rome", -w.solution.to_frame().loc["Rome"])
assert w.solution.pairs()["disparity"].nunique() < steps / 2
assert abs(by_hand / maps["nonmetric"].stress - 1) < 1e-6
assert mds.fit(cities**3, "nonmetric").align(maps["nonmetric"]).alignment.disparity < 1e-4
""",
    "04": """
assert mds.scree(cities).attrs["elbow"] == 2
assert mds.scree(noise, "nonmetric").attrs["looks_like_noise"]
assert mds.scree(wine, scale="standard", chance=False).attrs["elbow"] is None
assert abs(w.stress - 0.22) < 0.01
w.n_components = 3
assert abs(w.stress - 0.14) < 0.01
arrows, groups = turned.solution.vectors(permutations=0), turned.solution.groups()
assert (arrows.loc[["flavanoids", "total_phenols"], "dim1"] > 0.95).all()
assert (arrows.loc[["color_intensity", "alcohol"], "dim2"].abs() > 0.85).all()
assert groups["dim1"].abs().idxmin() == groups["dim2"].abs().idxmax() == "class_1"
assert wine.groupby("cultivar")[["color_intensity", "alcohol"]].mean().idxmin().eq("class_1").all()
""",
    "05": """
europe.perplexity = 2
clumped = europe.stress
europe.perplexity = 20
assert europe.stress < clumped / 2
assert scores["stress"].idxmin() == scores["spearman"].idxmax() == "metric"
assert scores["trustworthiness"].idxmax() == "tsne"
""",
    "06": """
w.n_neighbors = 8
assert w.stress < 0.03
w.n_neighbors = 9
assert w.stress > 0.1 and len(w.solution.shortcuts()) == 1
assert mds.fit(roll, "isomap", n_neighbors=9, cut_edges=w.solution.shortcuts()).stress < 0.03
w.n_neighbors = 3
assert "pieces" in " ".join(w.solution.notes)
assert len(folded.shortcuts()) == 12 and mended.stress < folded.stress / 10
assert disparities["conformal_isomap"] < 0.01 < 0.1 < disparities["isomap"]
""",
    "07": """
raw = mds.fit(path)
assert raw.problem.dataset.description.startswith("36 objects, 13 features")
assert raw.stress < 0.01 and raw.coordinates[:, 1].std() < raw.coordinates[:, 0].std() / 10
assert (raw.labels[1], w.color) == ("W5", "cultivar")
assert mds.load(folder / "wines.mds").stress == w.stress
""",
}


@pytest.fixture(scope="module")
def kernel():
    """One for all the lessons, since starting a kernel takes longer than most of them."""
    manager = AsyncKernelManager()
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_keeps_its_promises(path, kernel, tmp_path):
    notebook, cell = nbformat.read(path, 4), nbformat.v4.new_code_cell
    assert not any(each.get("outputs") for each in notebook.cells)
    afresh = cell(f"%reset -f\n__import__('os').chdir({str(tmp_path)!r})")
    notebook.cells = [afresh, *notebook.cells, cell(CLAIMS[path.name[:2]])]
    client = NotebookClient(notebook, kernel, store_widget_state=False)
    try:
        client.execute()
    finally:
        client.kc.stop_channels()
    outputs = [output for each in notebook.cells for output in each.get("outputs", ())]
    widgets = [o["data"] for o in outputs if "Explorer" in o.get("data", {}).get("text/plain", "")]
    assert widgets
    assert all("image/png" in widget for widget in widgets)
    assert [output for output in outputs if "Warning" in output.get("text", "")] == []
