"""The page's WebAssembly is the Python kernels: it is up to date, and gives the same answers."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.diagnostics.springs import Springs
from mdswidget.export.page import web_page
from mdswidget.fitting import Relaxation, descent
from tools import kernels

REPLAY = Path(__file__).parents[2] / "js/test/offline/replay.ts"


def test_the_module_is_up_to_date():
    assert kernels.is_current(), "A kernel has changed. Run `make wasm`."


def test_a_changed_constant_of_a_kernel_puts_the_module_out_of_date(monkeypatch):
    monkeypatch.setattr(descent, "_QUIET_STEPS", descent._QUIET_STEPS + 1)
    assert not kernels.is_current()


def cloud(n):
    return np.random.default_rng(n).normal(size=(n, 4)) * [5, 3, 1, 1]


def gappy_and_weighted(n):
    random = np.random.default_rng(0)
    given = pdist(cloud(n))
    given[random.random(len(given)) < 0.2] = np.nan
    weights = squareform(random.uniform(0.5, 2, len(given)))
    return mds.explore(squareform(given, checks=False), weights=weights)


def without_an_object():
    w = mds.explore(cloud(40))
    w.leave_out(7, pairs=[(1, 2)])
    return w


CASES = {
    **{
        f"{method} of {n}": lambda method=method, n=n: mds.explore(cloud(n), method, n_init=1)
        for method in ("metric", "interval", "nonmetric", "sammon", "isomap")
        for n in (30, 330)
    },
    "ties and twins": lambda: mds.explore(np.round(cloud(260) / 2), "nonmetric", n_init=1),
    "secondary ties": lambda: mds.explore(np.round(cloud(25)), "nonmetric", ties="secondary"),
    "three dimensions": lambda: mds.explore(cloud(50), n_components=3),
    "tiny units": lambda: mds.explore(cloud(20) * 1e-40),
    "gaps and weights": lambda: gappy_and_weighted(30),
    "left out": without_an_object,
    "classical": lambda: mds.explore(cloud(90), "classical"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_drags_end_in_the_same_map_in_python_and_in_the_page(case, tmp_path):
    w = CASES[case]()
    (path := tmp_path / "map.html").write_text(web_page(w, 0), encoding="utf-8")
    start, rows = w.solution.coordinates, w.live.problem.rows
    size = np.abs(start).max()
    places = {3: (start[3] + 0.6 * size).tolist(), 11: (0.3 * start[11]).tolist()}
    actions = [["hold", *each] for each in places.items()] + [["release", [3]], ["undo"]]
    done = subprocess.run(["node", REPLAY, path, json.dumps(actions)], capture_output=True)
    assert not done.returncode, done.stderr.decode()

    for (name, *given), page in zip(actions, json.loads(done.stdout), strict=True):
        if name == "hold":
            w.move(*given)
        else:
            w.undo() if name == "undo" else w.release(*given[0])
        solution, found = w.solution, np.reshape(page["coordinates"], start.shape)
        assert page["pinned"] == w.pinned
        assert page["stress"] == pytest.approx(w.live.reading()[0], rel=1e-3)
        # Many pairs are regressed on bins, which overstates non-metric stress a little.
        assert page["stress"] == pytest.approx(solution.stress, rel=1e-2)
        assert np.abs(found - solution.coordinates)[rows].mean() < 3e-3 * size

    dots, pairs = page["shepard"]["dots"], solution.pairs().set_index(["first", "second"])
    pairs = pairs.query("weight > 0") if "weight" in pairs else pairs
    ends = list(zip(dots["first"], dots["second"], strict=True))
    assert len(ends) >= min(len(pairs), 1500)
    assert dots["x"] == pytest.approx(pairs["dissimilarity"].loc[ends].tolist(), rel=1e-5, abs=0)
    distances = np.linalg.norm(found[dots["first"]] - found[dots["second"]], axis=1)
    assert dots["y"] == pytest.approx(distances, rel=1e-9, abs=1e-9 * size)
    there = Relaxation(solution.problem, found)
    curve = page["shepard"]["curve"]
    heights = np.interp(middle := np.median(dots["x"]) * 1.001, curve["x"], curve["y"])
    assert heights == pytest.approx(
        np.interp(middle, there.curve.x, there.curve.y), rel=0.03, abs=0
    )
    springs = Springs(there.problem, found, there.stress, there.curve, 0)
    assert page["springs"]["others"] == springs.others.tolist()
    largest = np.abs(springs.forces).max()
    assert page["springs"]["forces"] == pytest.approx(springs.forces, abs=0.05 * largest)
