"""Run the benchmarks and print them as Markdown. All of them take about half an hour."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version

from benchmarks import fits, samples
from benchmarks.report import table

_PARTS = {
    "fits": ("fits", "measure"),
    "isomap": ("graphs", "isomap"),
    "tsne": ("graphs", "tsne"),
    "groups": ("groups", "measure"),
    "scale": ("scale", "measure"),
    "interfaces": ("interfaces", "measure"),
    "startup": ("startup", "measure"),
    "reading": ("reading", "measure"),
    "live": ("live", "measure"),
    "page": ("page", "measure"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    of_fits = parser.add_argument_group("which fits")
    of_fits.add_argument("--jobs", nargs="+", choices=fits.JOBS, default=fits.JOBS)
    kinds = samples.DISSIMILARITIES
    of_fits.add_argument("--data", nargs="+", choices=kinds, default=kinds)
    of_fits.add_argument("--sizes", nargs="+", type=int)
    asked = parser.parse_args()

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    machine = f"{platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {libraries}")
    for part in asked.only:
        module, function = _PARTS[part]
        measure = getattr(import_module(f"benchmarks.{module}"), function)
        rows = measure(asked.jobs, asked.data, asked.sizes) if part == "fits" else measure()
        print(f"\n### {part}\n\n{table(rows)}", flush=True)


if __name__ == "__main__":
    main()
