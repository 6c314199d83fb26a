"""Each lesson runs, and what its prose promises is then checked in the same kernel."""

import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

import mdswidget as mds
from mdswidget.layers.overlays import LAYERS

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
import numpy as np
across, up = (circle.solution.coordinates - circle.solution.coordinates.mean(axis=0)).T
turns = np.diff(np.unwrap(np.arctan2(up, across)))
assert abs(turns.sum()) > 4.5 and (turns * turns.sum() > 0).all()
assert round(circle.stress, 2) == 0.02
circle.n_components = 1
assert circle.stress > 0.2
circle.change(n_components=2, method="metric")
assert round(circle.stress, 2) == 0.13
""",
    "04": """
assert mds.scree(cities).attrs["elbow"] == 2
assert mds.scree(noise, "nonmetric").attrs["looks_like_noise"]
assert mds.scree(wine, scale="standard", chance=False).attrs["elbow"] is None
assert abs(w.stress - 0.22) < 0.01
w.n_components = 3
assert abs(w.stress - 0.14) < 0.01
assert turned.overlay_set.settings["vectors"]["count"] == 13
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
assert raw.problem.dataset.features.shape == (36, 13)
assert raw.stress < 0.01 and raw.coordinates[:, 1].std() < raw.coordinates[:, 0].std() / 10
assert (raw.labels[1], w.color) == ("W5", "cultivar")
assert mds.load(folder / "map.mds").stress == w.stress
""",
    "08": """
assert round(w.stress, 2) == 0.12
assert round(management["r2"], 2) == 0.34 and management["p"] < 0.05 < spread["p"]
assert round(terms.loc["Management", "r2"], 2) == 0.28 and terms.loc["Management", "p"] < 0.05
assert solution.permanova("Use")["p"] > 0.05
assert (folder / "figure.pdf").stat().st_size
w.n_components = 3
assert round(w.stress, 2) == 0.07
""",
    "09": """
from sklearn.metrics import silhouette_score
hole = w.solution.contrast(zeros).drop("digit").head(3)
assert set(hole.index) <= {f"pixel_{y}_{x}" for y in (3, 4, 5) for x in (3, 4)}
assert (hole["selected"] < 1).all()
maps, classes = (before, taught.solution), digits["digit"][hard]
equal, learned = (silhouette_score(each.coordinates, classes) for each in maps)
assert learned > equal, (learned, equal)
""",
}


@pytest.fixture(scope="module")
def kernel():
    """One for all the lessons, since starting a kernel takes longer than most of them."""
    manager = AsyncKernelManager()
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


def run(notebook, claims, kernel, folder):
    """Runs a lesson in a folder, then the claims, and returns all the outputs."""
    cell = nbformat.v4.new_code_cell
    afresh = cell(f"%reset -f\n__import__('os').chdir({str(folder)!r})")
    notebook.cells = [afresh, *notebook.cells, cell(claims)]
    client = NotebookClient(notebook, kernel, store_widget_state=False)
    try:
        client.execute()
    finally:
        client.kc.stop_channels()
    return [output for each in notebook.cells for output in each.get("outputs", ())]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_keeps_its_promises(path, kernel, tmp_path):
    notebook = nbformat.read(path, 4)
    assert not any(each.get("outputs") for each in notebook.cells)
    outputs = run(notebook, CLAIMS[path.name[:2]], kernel, tmp_path)
    widgets = [o["data"] for o in outputs if "Explorer" in o.get("data", {}).get("text/plain", "")]
    assert widgets
    assert all("image/png" in widget for widget in widgets)
    assert [output for output in outputs if "Warning" in output.get("text", "")] == []


@pytest.mark.parametrize(
    "table",
    [
        mds.datasets.iris().iloc[::10],
        mds.datasets.iris().iloc[::10, :4],
        mds.datasets.european_cities().iloc[:15, :15],
    ],
    ids=["groups", "no groups", "distances"],
)
def test_lesson_7_takes_ones_own_file_with_one_line_changed(table, kernel, tmp_path):
    table.rename_axis("name").to_csv(tmp_path / "mine.csv")
    notebook = nbformat.read(LESSONS[6], 4)
    (line,) = (cell for cell in notebook.cells if cell.source.startswith("path = "))
    line.source = 'path = "mine.csv"'
    run(notebook, "", kernel, tmp_path)
    assert (tmp_path / "my-map/figure.pdf").stat().st_size
    assert len(mds.load(tmp_path / "my-map/map.mds").solution.labels) == 15


def test_a_progress_bar_leaves_nothing_in_a_saved_notebook(kernel, tmp_path):
    long_fit = """
from unittest.mock import patch
import mdswidget as mds
with patch("mdswidget.tasks._SECONDS_BEFORE_BAR", 0):
    mds.fit(mds.datasets.iris())
"""
    outputs = run(nbformat.v4.new_notebook(), long_fit, kernel, tmp_path)
    assert [output["data"] for output in outputs] == [{"text/plain": ""}]


def test_the_controls_that_the_lessons_name_are_on_screen():
    w = mds.explore(mds.datasets.iris())
    text = " ".join(cell.source for path in LESSONS for cell in nbformat.read(path, 4).cells)
    choices = re.findall(r"\*\*(Method|Metric|Scale)\*\* (?:to|between) \*(.*?)\*", text)
    assert len(choices) > 8
    for menu, entry in choices:
        entries = [title for title, _ in w.controls.settings[menu.lower()].options]
        assert entry in entries, (menu, entries)
    overlays = set(re.findall(r"turn on \*\*(.*?)\*\*", text))
    assert len(overlays) > 4
    assert overlays <= {layer.title for layer in LAYERS.values()}


def test_the_links_lead_to_lessons_and_reach_them_all():
    links = {
        link for path in LESSONS for link in re.findall(r"\]\((.*?)\)", path.read_text("utf-8"))
    }
    assert links == {path.name for path in LESSONS}
