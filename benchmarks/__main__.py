"""Run the benchmarks and print them as Markdown. All of them take about an hour."""

import argparse
import os
import platform
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from importlib.metadata import version

from benchmarks import fits, samples
from benchmarks.report import Row, table

_OTHERS = {
    "isomap": ("graphs", "isomap"),
    "tsne": ("graphs", "tsne"),
    "scale": ("scale", "measure"),
    "interfaces": ("interfaces", "measure"),
    "startup": ("startup", "measure"),
    "reading": ("reading", "measure"),
    "live": ("live", "measure"),
}


def main() -> None:
    parts = ["fits", *_OTHERS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--jobs", nargs="+", choices=fits.JOBS, default=list(fits.JOBS))
    kinds = list(samples.DISSIMILARITIES)
    parser.add_argument("--data", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--sizes", nargs="+", type=int, default=fits.SIZES)
    asked = parser.parse_args()

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    machine = f"{platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {libraries}")
    sections: dict[str, Callable[[], Iterable[Row]]] = {}
    for part in asked.only:
        if part == "fits":
            for job in asked.jobs:
                sections[job] = partial(fits.measure, fits.JOBS[job], asked.data, asked.sizes)
        else:
            module, function = _OTHERS[part]
            sections[part] = getattr(import_module(f"benchmarks.{module}"), function)
    for title, measure in sections.items():
        print(f"\n### {title}\n\n{table(measure())}", flush=True)


if __name__ == "__main__":
    main()
