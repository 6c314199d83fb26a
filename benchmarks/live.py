"""The widget in real JupyterLab and headless Chromium: python -m benchmarks.live"""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import Row, table
from tests.browser.driver import KERNEL, Lab, View, open_lab

_DRAG_SECONDS = 4
_CLUSTERS = """
from sklearn.datasets import make_blobs
data, groups = make_blobs({n}, 20, centers=8, cluster_std=4, random_state=0)
groups = groups.astype(str)
"""
_OFFERED = """
from mdswidget.widget.overlays import OVERLAYS
w.target = data[:, :2]
offered = [name for name, overlay in OVERLAYS.items() if overlay.offered(w)]
"""
_SCIKIT_LEARN = """
import time
began = time.perf_counter()
import mdswidget as mds
from sklearn.manifold import MDS
MDS(metric="precomputed", init="classical_mds").fit(mds.datasets.european_cities())
seconds = time.perf_counter() - began
"""


def _row(case: str, figure: str, value: float, unit: str, target: str = "") -> Row:
    return {"case": case, "figure": figure, "value": round(value, 1), "unit": unit, "aim": target}


def _recorded(view: View, action: Callable[[], object]) -> dict[str, list]:
    view.map.evaluate("(canvas) => probe.begin(canvas)")
    action()
    view.rest()
    return view.lab.page.evaluate("probe.end()")


def _times(record: dict[str, list], part: str = "map") -> np.ndarray:
    """When the frames came that had news of this part."""
    return np.array([frame["time"] for frame in record["frames"] if frame[part]])


def measure_drag(view: View) -> dict[str, float]:
    """Carry the first object round in circles, with the pointer as fast as the browser takes it."""
    x, y = view.point(view.lab.value("w.live.problem.dataset.labels[0]"))

    def circle() -> None:
        view.drag((x, y), drop=False)
        began = time.monotonic()
        while (spent := time.monotonic() - began) < _DRAG_SECONDS:
            view.mouse.move(x + 50 * np.sin(3 * spent), y + 25 * (1 - np.cos(3 * spent)))
        view.mouse.up()

    record = _recorded(view, circle)
    # The first half second holds the grab, and may hold a compilation.
    moves = np.array(record["moves"])
    moves = moves[moves > moves[0] + 500]
    answered = {frame["id"]: frame["time"] for frame in record["frames"]}
    sent = [request["time"] for request in record["requests"]]
    carriers = np.searchsorted(sent, moves).clip(max=len(sent) - 1)
    lags = [answered[record["requests"][i]["id"]] for i in carriers] - moves

    def during(times: np.ndarray) -> np.ndarray:
        return times[(times >= moves[0]) & (times <= moves[-1])]

    frames, seconds = during(_times(record)), np.ptp(moves) / 1000
    return {
        "frames": len(frames) / seconds,
        "diagrams": len(during(_times(record, "diagram"))) / seconds,
        "paints": len(during(np.array(record["paints"]))) / seconds,
        "lag": float(np.percentile(lags, 95)),
        "gap": float(np.percentile(np.diff(frames), 95)),
    }


def _drag_rows(view: View, case: str, frames: str = "", lag: str = "") -> Iterator[Row]:
    found = measure_drag(view)
    yield _row(case, "kernel frames", found["frames"], "/s", frames)
    yield _row(case, "Shepard diagrams", found["diagrams"], "/s")
    yield _row(case, "map painted", found["paints"], "/s")
    yield _row(case, "pointer to new stress, 95th percentile", found["lag"], "ms", lag)
    yield _row(case, "gap between frames, 95th percentile", found["gap"], "ms")


def _dragging(lab: Lab) -> Iterator[Row]:
    for method in ("nonmetric", "metric"):
        view = lab.explore(f"data, {method!r}, n_init=1", _CLUSTERS.format(n=2000))
        yield from _drag_rows(view, f"drag, 2,000, {method}", "≥ 30", "≤ 50")
    lab.page.evaluate("probe.delay = 100")
    view = lab.explore("data, n_init=1")
    yield from _drag_rows(view, "drag, 2,000, metric, 100 ms added", "≥ 30")
    lab.page.evaluate("probe.delay = 0")
    for n, frames in ((10_000, "≥ 10"), (100_000, "")):
        view = lab.explore("data, n_init=1", _CLUSTERS.format(n=n))
        yield from _drag_rows(view, f"drag, {n:,}, metric", frames)


def _landscape_wait(view: View) -> float:
    """The median time from the pointer's arrival on an object to its contours."""
    waits = []
    for row in range(1, 6):
        # A fresh map each time, so that nothing is left from the landscape before.
        view.mouse.move(0, 0)
        view.lab.execute("w.turn(1)")
        record = _recorded(view, partial(view.mouse.move, *view.rest().point(row)))
        waits.append(_times(record, "landscape")[0] - record["hovers"][-1])
    return float(np.median(waits))


def _overlays(lab: Lab) -> Iterator[Row]:
    """Each overlay on the first of these maps to which it applies, once its own work is done."""
    measured: set[str] = set()
    clusters = _CLUSTERS.format(n=2000)
    # Species need abundances, and Isomap's original cloud needs three features.
    roll = "data = np.asarray(mds.datasets.swiss_roll(2000).iloc[:, :3], float) + 20"
    cases = {"metric": clusters, "nonmetric": clusters, "pca": clusters, "isomap": roll}
    for method, before in cases.items():
        view = lab.explore(f"data, {method!r}, color=groups", before)
        names = [name for name in lab.execute(_OFFERED, "offered") if name not in measured]
        measured.update(names)
        # Twice, since every ratio below rests on it.
        plain = np.mean([measure_drag(view)["frames"] for _ in range(2)]) if names else 0
        for name in names:
            lab.execute(f"w.reset(); w.overlays = [{name!r}]")
            share = 100 * measure_drag(view.rest())["frames"] / plain
            yield _row(f"drag, 2,000, {method}, {name}", "of the plain frames", share, "%", "≥ 80")
        if method in ("metric", "nonmetric"):
            lab.execute("w.reset(); w.overlays = ['landscape']")
            wait = _landscape_wait(view)
            yield _row(f"landscape, 2,000, {method}", "time to appear", wait, "ms", "≤ 100")


def _steps(view: View, slider: str, key: str) -> float:
    """The median time from a key on a slider to its first new map."""
    waits = []
    for _ in range(3):
        record = _recorded(view, lambda: view.slider(slider).press(key))
        waits.append(_times(record)[0] - record["keys"][0])
    return float(np.median(waits))


def _sliding(lab: Lab) -> Iterator[Row]:
    for slider, arguments, before in (
        ("Dimensions", "data", _CLUSTERS.format(n=2000)),
        ("Neighbours", "mds.datasets.swiss_roll(2000), 'isomap'", ""),
    ):
        view, case = lab.explore(arguments, before), f"{slider} slider, 2,000"
        yield _row(case, "first new map", _steps(view, slider, "ArrowRight"), "ms", "≤ 150")
        yield _row(case, "revisited value", _steps(view, slider, "ArrowLeft"), "ms", "at once")
    box = view.slider("Neighbours").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    record = _recorded(view, lambda: view.drag((x, y), *((x + 6 * i, y) for i in range(1, 10))))
    backlog = _times(record)[-1] - record["moves"][-1]
    yield _row(case, "last map after a sweep", backlog, "ms", "no backlog")


def _first_map(lab: Lab, before: str = "") -> float:
    lab.restart_kernel()
    lab.execute(before)
    began = time.monotonic()
    lab.run_cell("import mdswidget as mds\nmds.explore(mds.datasets.european_cities())")
    lab.view().stress.get_by_text("Stress").wait_for()
    return time.monotonic() - began


def _starting(lab: Lab) -> Iterator[Row]:
    case = "first map of the cities"
    lab.restart_kernel()
    peer = lab.execute(_SCIKIT_LEARN, "seconds")
    yield _row(case, "scikit-learn, import and fit", peer, "s")
    yield _row(case, "warm cache", _first_map(lab), "s", f"≤ {peer + 1:.1f}")
    with tempfile.TemporaryDirectory() as empty:
        cold = _first_map(lab, f"import os; os.environ['NUMBA_CACHE_DIR'] = {empty!r}")
    yield _row(case, "cold cache", cold, "s", f"≤ {peer + 6:.1f}")


def measure(parts: tuple[Callable, ...] = (_dragging, _overlays, _sliding, _starting)) -> list[Row]:
    with open_lab(script=Path(__file__).with_suffix(".js").read_text()) as lab:
        lab.page.evaluate(f"probe.listen({KERNEL})")
        lab.explore("mds.datasets.european_cities()")
        return [row for part in parts for row in part(lab)]


if __name__ == "__main__":
    print(table(measure()))
