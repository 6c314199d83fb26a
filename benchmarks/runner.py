"""Time one call in a process of its own, so that neither caches nor memory carry over."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import psutil
from scipy.spatial.distance import num_obs_y

from benchmarks import tools
from benchmarks.samples import Array
from mdswidget.arrays import pair_index

_MISSING = 3
_WARM_UP_OBJECTS = 420


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    """Of the whole process: interpreter, libraries and input included."""
    coordinates: Array


@cache
def _has_vegan() -> bool:
    probe = ["Rscript", "-e", "library(vegan)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def run(tool: str, data: Array, **options: Any) -> Run | None:
    """None if the tool is not installed."""
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "data.npy"), Path(folder, "map.npy")
        if tool in ("monoMDS", "metaMDS"):
            if not _has_vegan():
                return None
            data.tofile(given)
            script = Path(__file__).with_name("vegan.R")
            printed = subprocess.check_output(["Rscript", script, tool, given, result], text=True)
            return Run(float(printed), np.nan, np.fromfile(result).reshape(-1, 2))
        np.save(given, data)
        command = [
            sys.executable,
            "-m",
            "benchmarks.runner",
            tool,
            given,
            result,
            json.dumps(options),
        ]
        quiet = os.environ | {"TQDM_DISABLE": "1"}
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=quiet)
        if done.returncode == _MISSING:
            return None
        done.check_returncode()
        return Run(*json.loads(done.stdout.splitlines()[-1]), np.load(result))


def _peak_during(call: tools.Call) -> tuple[int, float, Any]:
    """The most resident bytes, sampled every 2 ms, with the seconds and the result."""
    process, over = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch() -> None:
        while not over.wait(0.002):
            readings.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    began = perf_counter()
    result = call()
    seconds = perf_counter() - began
    over.set()
    watcher.join()
    return max(*readings, process.memory_info().rss), seconds, result


def _measure(tool: str, given: str, result: str, options: str) -> None:
    """The median of up to 200 calls in a second, after one on a few objects to warm up."""
    warnings.simplefilter("ignore")
    data, make = np.load(given), getattr(tools, tool)
    few = slice(_WARM_UP_OBJECTS)
    small = data[few]
    if data.ndim == 1:
        n = num_obs_y(data)
        small = data[pair_index(n, *np.triu_indices(min(n, _WARM_UP_OBJECTS), 1))]
    try:
        make(small, **json.loads(options))()
    except ModuleNotFoundError:
        sys.exit(_MISSING)
    call = make(data, **json.loads(options))
    peak, seconds, coordinates = _peak_during(call)
    times = [seconds] if seconds > 2 else []
    while sum(times) < 1 and len(times) < 200:
        began = perf_counter()
        call()
        times.append(perf_counter() - began)
    np.save(result, coordinates)
    print(json.dumps([median(times), peak / 1e6]))


if __name__ == "__main__":
    _measure(*sys.argv[1:])
