"""The widget in real JupyterLab and headless Chromium.

python -m benchmarks.live [echo] [large] [extras] [overlays] [sliders] [start]
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.report import Row, table
from tests.browser.driver import KERNEL, Lab, View, open_lab
from tests.browser.launch import wait_until

_DRAG_SECONDS = 4
_CLUSTERS = """
from sklearn.datasets import make_blobs
data, groups = make_blobs({n}, 20, centers=8, cluster_std=4, random_state=0)
groups = groups.astype(str)
"""
_OFFERED = """
from mdswidget.layers.overlays import LAYERS
w.target = data[:, :2]
offered = [name for name in LAYERS if w.overlay_set.offer(name).unmet is None]
"""
# The least that any widget can do: each move goes to the kernel, and its answer is shown.
_ECHO = '''
import anywidget
if "w" in dir(): w.close()
class Echo(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.innerHTML = '<canvas id="echo" width="860" height="390"></canvas><div>0</div>';
        const [canvas, text] = el.children, pen = canvas.getContext("2d");
        let id = 0;
        canvas.onpointermove = ({ buttons, offsetX: x, offsetY: y }) =>
            buttons && model.send({ id: ++id, inputs: [{ type: "hold", x, y }] });
        model.on("msg:custom", ({ frame: { parts: { map: { x, y } } } }) => {
            pen.clearRect(0, 0, 860, 390);
            pen.fillRect(x, y, 5, 5);
            text.textContent = x;
        });
    }}"""
def answer(widget, request, buffers):
    frame = {"parts": {"map": request["inputs"][0]}, "layers": {}}
    widget.send({"type": "frame", "id": request["id"], "spent": 0, "frame": frame})
w = Echo()
w.on_msg(answer)
w
'''
_EXTRAS = {
    "thumbnails": "w.images = np.random.default_rng(0).integers(0, 256, (2000, 64, 64, 3), 'u1')",
    "tooltips of long text": "w.hover = ['text', 'size']",
    "77 classes": "w.color = 'class'",
    "shapes and sizes": "w.shape, w.size = 'group', 'size'",
    "a search's selection": "w.find('text 1')",
}
_VARIABLES = """
variables = pd.DataFrame({"group": groups, "size": data[:, 0]})
variables["class"] = [f"class {row % 77}" for row in range(len(data))]
variables["text"] = [f"text {row} " * 50 for row in range(len(data))]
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
    view.lab.page.evaluate("probe.begin()")
    action()
    view.rest()
    return view.lab.page.evaluate("probe.end()")


def _times(record: dict[str, list], part: str = "map") -> np.ndarray:
    """When the frames came that had news of this part."""
    return np.array([frame["time"] for frame in record["frames"] if frame[part]])


def _circle(page: Page, x: float, y: float) -> None:
    """A drag round in circles, with the pointer as fast as the browser takes it."""
    page.mouse.move(x, y)
    page.mouse.down()
    began = time.monotonic()
    while (spent := time.monotonic() - began) < _DRAG_SECONDS:
        page.mouse.move(x + 50 * np.sin(3 * spent), y + 25 * (1 - np.cos(3 * spent)))
    page.mouse.up()


def _drag_figures(record: dict[str, list]) -> dict[str, float]:
    """A delay runs from a move of the pointer to the first answer that takes account of it."""
    # The first half second holds the grab, and may hold a compilation.
    made, heard = np.array([(move["made"], move["heard"]) for move in record["moves"]]).T
    made, heard = made[made > made[0] + 500], heard[made > made[0] + 500]
    answers = {frame["id"]: frame for frame in record["frames"]}
    sent = [request["time"] for request in record["requests"]]
    carriers = np.searchsorted(sent, heard).clip(max=len(sent) - 1)
    answered = [answers[record["requests"][i]["id"]] for i in carriers]
    received, shown = ([frame[when] for frame in answered] - made for when in ("time", "shown"))

    def rate(times: np.ndarray) -> float:
        return 1000 * np.count_nonzero((times >= made[0]) & (times <= made[-1])) / np.ptp(made)

    return {
        "frames": rate(_times(record)),
        "diagrams": rate(_times(record, "diagram")),
        "received": np.median(received),
        "shown": np.median(shown),
        "shown95": np.percentile(shown, 95),
        "kernel": np.median([frame["spent"] for frame in answered]),
    }


def measure_drag(view: View) -> dict[str, float]:
    spot = view.point(view.lab.value("w.dataset.labels[0]"))
    return _drag_figures(_recorded(view, partial(_circle, view.lab.page, *spot)))


def measure_echo(lab: Lab) -> dict[str, float]:
    lab.run_cell(_ECHO)
    box = lab.page.locator("#echo").bounding_box()
    lab.page.evaluate("probe.begin()")
    _circle(lab.page, box["x"] + 200, box["y"] + 200)
    lab.execute("")
    lab.page.wait_for_function(
        "probe.frames.filter((f) => f.shown).length >= probe.requests.length"
    )
    return _drag_figures(lab.page.evaluate("probe.end()"))


_FIGURES = {
    "frames": ("frames", "/s"),
    "diagrams": ("Shepard diagrams", "/s"),
    "kernel": ("kernel's work in a frame, median", "ms"),
    "received": ("pointer to answer received, median", "ms"),
    "shown": ("pointer to answer on screen, median", "ms"),
    "shown95": ("pointer to answer on screen, 95th percentile", "ms"),
}


def _drag_rows(case: str, found: dict[str, float], **aims: str) -> Iterator[Row]:
    for name, (figure, unit) in _FIGURES.items():
        if found[name]:
            yield _row(case, figure, found[name], unit, aims.get(name, ""))


def _echo(lab: Lab) -> Iterator[Row]:
    """The median of three rounds, each of which drags the echo and then both maps."""
    lab.execute(_CLUSTERS.format(n=2000))
    lab.execute("fits = {m: mds.fit(data, m, n_init=1) for m in ('metric', 'nonmetric')}")
    rounds = {"echo": [], "metric": [], "nonmetric": []}
    for _ in range(3):
        rounds["echo"].append(measure_echo(lab))
        for method in ("metric", "nonmetric"):
            rounds[method].append(measure_drag(lab.explore(f"fits[{method!r}]")))
    found = {
        case: {name: np.median([each[name] for each in runs]) for name in _FIGURES}
        for case, runs in rounds.items()
    }
    echo = found.pop("echo")
    yield from _drag_rows("a widget that echoes the pointer", echo)
    aims = {name: f"≤ {1.5 * echo[name]:.1f}" for name in ("received", "shown", "shown95")}
    for method, figures in found.items():
        least = f"≥ {0.8 * echo['frames']:.1f}"
        yield from _drag_rows(f"drag, 2,000, {method}", figures, frames=least, **aims)


def _large(lab: Lab) -> Iterator[Row]:
    lab.page.evaluate("probe.delay = 100")
    view = lab.explore("data, n_init=1", _CLUSTERS.format(n=2000))
    yield from _drag_rows("drag, 2,000, metric, 100 ms added", measure_drag(view), frames="≥ 30")
    lab.page.evaluate("probe.delay = 0")
    for n, frames in ((10_000, "≥ 10"), (100_000, "")):
        view = lab.explore("data, n_init=1", _CLUSTERS.format(n=n))
        yield from _drag_rows(f"drag, {n:,}, metric", measure_drag(view), frames=frames)


def _extras(lab: Lab) -> Iterator[Row]:
    """Each beside a plain drag of the same widget."""
    lab.execute(_CLUSTERS.format(n=2000) + _VARIABLES + "fitted = mds.fit(data, n_init=1)")
    for name, code in _EXTRAS.items():
        view = lab.explore("fitted, variables=variables, color='group'")
        plain = measure_drag(view)["frames"]
        lab.execute(f"w.reset(); {code}")
        if name == "thumbnails":
            wait_until(partial(view.map.evaluate, "(map) => map.pictured().length > 10"), name)
        share = 100 * measure_drag(view.rest())["frames"] / plain
        yield _row(f"drag, 2,000, {name}", "of the plain frames", share, "%", "≥ 80")


def _landscape_wait(view: View) -> float:
    """The median time from the pointer's arrival on an object to its contours."""
    waits = []
    for row in range(1, 6):
        # A fresh map each time, so that nothing is left from the landscape before.
        view.mouse.move(0, 0)
        view.lab.execute("w.turn(1)")
        record = _recorded(view, partial(view.mouse.move, *view.rest().point(row)))
        waits.append(_times(record, "landscape")[0] - record["hovers"][-1]["made"])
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


def _sliders(lab: Lab) -> Iterator[Row]:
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
    backlog = _times(record)[-1] - record["moves"][-1]["made"]
    yield _row(case, "last map after a sweep", backlog, "ms", "no backlog")


def _first_map(lab: Lab, before: str = "") -> float:
    lab.restart_kernel()
    lab.execute(before)
    began = time.monotonic()
    lab.run_cell("import mdswidget as mds\nmds.explore(mds.datasets.european_cities())")
    lab.view().stress.get_by_text("Stress").wait_for()
    return time.monotonic() - began


def _start(lab: Lab) -> Iterator[Row]:
    case = "first map of the cities"
    lab.restart_kernel()
    peer = lab.execute(_SCIKIT_LEARN, "seconds")
    yield _row(case, "scikit-learn, import and fit", peer, "s")
    yield _row(case, "warm cache", _first_map(lab), "s", f"≤ {peer + 1:.1f}")
    with tempfile.TemporaryDirectory() as empty:
        cold = _first_map(lab, f"import os; os.environ['NUMBA_CACHE_DIR'] = {empty!r}")
    yield _row(case, "cold cache", cold, "s", f"≤ {peer + 6:.1f}")


PARTS = {part.__name__[1:]: part for part in (_echo, _large, _extras, _overlays, _sliders, _start)}


def measure(parts: Iterable[str] = PARTS) -> list[Row]:
    with open_lab(script=Path(__file__).with_suffix(".js").read_text()) as lab:
        lab.page.evaluate(f"probe.listen({KERNEL})")
        lab.explore("mds.datasets.european_cities()")
        return [row for part in parts for row in PARTS[part](lab)]


if __name__ == "__main__":
    print(table(measure(sys.argv[1:] or PARTS)))
