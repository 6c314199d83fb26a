"""The functions that users call: options in, a Solution out."""

from dataclasses import fields
from numbers import Integral
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset, read, read_variables
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import METHODS, Problem, Search, Settings
from mdswidget.fitting.scores import MODELS
from mdswidget.progress import run_with_progress
from mdswidget.solution import Solution

DATA_OPTIONS = (
    "kind",
    "metric",
    "scale",
    "symmetrize",
    "weights",
    "labels",
    "color",
    "sheet",
    "decimal",
)
_INTERNAL = ("cut_edges", "omitted_points", "omitted_pairs")
FIT_OPTIONS = tuple(field.name for field in fields(Settings) if field.name not in _INTERNAL)


def coordinates_of(given: Any, dataset: Dataset, name: str = "coordinates") -> Floats:
    """Someone's map of these objects, matched to them by label if it has labels."""
    if isinstance(given, Solution):
        given = given.to_frame()
    frame = read_variables(given, dataset).select_dtypes("number")
    coordinates = frame.to_numpy(float, copy=True)
    if not coordinates.size:
        raise InputError(f"The {name} have no columns of numbers.")
    if len(bad := np.flatnonzero(~np.isfinite(coordinates).all(axis=1))):
        raise InputError(f"The {name} of {dataset.labels[bad[0]]!r} are missing or infinite.")
    if not np.ptp(coordinates, axis=0).any():
        raise InputError(f"The {name} put every object in the same place.")
    return np.ascontiguousarray(coordinates)


def _seed(random_state: Any) -> Any:
    """A number that can be kept, so that even a map drawn by chance can be made again."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    return int(random_state) if isinstance(random_state, Integral) else random_state


def prepare(data: Any, **options: Any) -> Problem:
    """Check the options that every entry point shares, and read the data."""
    for name in options:
        check_choice("option", name, (*FIT_OPTIONS, "init", *DATA_OPTIONS))
    check_choice("method", options.get("method", "metric"), METHODS)
    dataset = read(data, **{name: options.pop(name) for name in DATA_OPTIONS if name in options})
    init = options.pop("init", None)
    if isinstance(init, str):
        check_choice("init", init, ("classical", "random"))
    elif init is not None:
        init = coordinates_of(init, dataset, "init coordinates")
        options.setdefault("n_components", init.shape[1])
        if options["n_components"] not in (None, init.shape[1]):
            raise InputError(
                f"init has {init.shape[1]} columns, but n_components is {options['n_components']}."
            )
    if "random_state" in options:
        options["random_state"] = _seed(options["random_state"])
    return Problem(dataset, Settings(**options), init)


def solve(problem: Problem, start: Floats | None = None) -> Solution:
    search = Search(problem, start)
    run_with_progress(search)
    assert search.coordinates is not None
    return Solution(problem, search.coordinates, search.report)


def fit(data: Any, method: str = "metric", **options: Any) -> Solution:
    """Make a map of `data`: features or distances, as an array, a frame or a file.

    `method` is "metric", "nonmetric", "interval", "sammon", "classical", "pca", "isomap",
    "conformal_isomap" or "tsne". The options are `n_components`, `n_neighbors`, `radius`,
    `perplexity`, `ties`, `cailliez`, `init`, `n_init`, `random_state` and `landmarks` for the fit,
    and `kind`, `metric`, `scale`, `symmetrize`, `weights`, `labels` and `color` for the data.
    """
    return solve(prepare(data, method=method, **options))


def assess(data: Any, coordinates: Any, model: str = "ratio", **options: Any) -> Solution:
    """Judge any map of `data`, as it stands, under the ratio, interval or ordinal model."""
    check_choice("model", model, MODELS)
    for name in options:
        check_choice("option", name, ("ties", "landmarks", "random_state", *DATA_OPTIONS))
    method = {"ratio": "metric", "interval": "interval", "ordinal": "nonmetric"}[model]
    problem = prepare(data, method=method, **options)
    return Solution(problem, coordinates_of(coordinates, problem.dataset))
