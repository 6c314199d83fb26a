"""Exported pages in Chromium: their size, their answer to a drag, and a fit beside DruidJS's.

`python -m benchmarks.page` runs this part alone. It fetches DruidJS from npm.
"""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

import mdswidget as mds
from benchmarks import samples
from benchmarks.report import Row, duration, speed_up, table
from tests.browser.driver import View
from tests.browser.launch import chromium

DRUID = "@saehrimnir/druidjs"
_SHUFFLES, _MOVES = 5, 150


def _opened(page: Any, w: Any, folder: Path, seconds: float) -> tuple[View, Row]:
    w.to_html(path := folder / "map.html", seconds=seconds)
    began = perf_counter()
    page.goto(path.as_uri())
    view = View(None, page.locator("body")).rest()
    opening = duration(perf_counter() - began)
    return view, {"file": f"{path.stat().st_size / 1e6:.2f} MB", "opens in": opening}


def _drag(view: View) -> Row:
    box, places = view.map.bounding_box(), view.points(25)
    x, y = np.add(min(places), (box["x"], box["y"])).tolist()
    view.drag((x, y), (x + 20, y), drop=False)
    found = view.root.page.evaluate("(given) => timeDrag(...given)", [(x, y), _MOVES])
    view.mouse.up()
    usual, slow = (duration(ms / 1000) for ms in np.percentile(found["delays"], [50, 95]))
    return {"frames/s": f"{found['rate']:.0f}", "pointer to stress": usual, "95% within": slow}


def _beside_druid(view: View, features: Any, folder: Path) -> Row:
    page, runs = view.root.page, []
    for _ in range(_SHUFFLES):
        view.button("Reset").click()
        view.rest()
        runs.append(page.evaluate("timeShuffle()"))
    ours = np.median([ms for ms, _ in runs]) / 1000
    stress = np.median([float(re.findall(r"([\d.]+)%", text)[0]) for _, text in runs])
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, f"{DRUID}@0.9"], check=True)
    source = (folder / "node_modules" / DRUID / "dist/druid.js").read_text(encoding="utf-8")
    # Away from our page, whose security policy would bind DruidJS too.
    (blank := folder / "blank.html").write_text("<!doctype html>")
    page.goto(blank.as_uri())
    ms, flat = page.evaluate(
        "(given) => timeDruid(...given)", [source, json.dumps(features.tolist())]
    )
    theirs = mds.assess(features, np.reshape(flat, (-1, 2))).stress
    return {
        "Shuffle to rest": f"{duration(ours)}, stress {stress:.2f}%",
        "DruidJS's SMACOF": f"{duration(ms / 1000)}, stress {theirs:.2%}",
        "speed-up": speed_up(ms / 1000 / ours),
    }


def measure() -> Iterator[Row]:
    digits = samples.digits(2000)
    cases = [
        ("25 cities", mds.datasets.european_cities(), "metric", 15),
        ("1,000 digits", digits[:1000], "metric", 15),
        ("1,000 digits", digits[:1000], "nonmetric", 0),
        ("1,797 digits", digits, "metric", 0),
    ]
    with TemporaryDirectory() as name, chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 800})
        page.add_init_script(path=Path(__file__).with_suffix(".js"))
        for title, data, method, seconds in cases:
            view, row = _opened(page, mds.explore(data, method, n_init=1), Path(name), seconds)
            row = {"data": title, "method": method, "seconds": seconds} | row | _drag(view)
            yield row | (_beside_druid(view, data, Path(name)) if data is digits else {})


if __name__ == "__main__":
    print(table(measure()))
