"""The functions that users call: options in, a Solution out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.diagnostics.comparison import Comparison
from mdswidget.diagnostics.neighbourhoods import Neighbourhoods
from mdswidget.diagnostics.scree import Scree
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import METHODS, Problem, Search, Settings
from mdswidget.fitting.scores import MODELS
from mdswidget.io import read, read_variables
from mdswidget.progress import run_with_progress
from mdswidget.solution import Solution

if TYPE_CHECKING:
    import pandas as pd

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
    frame = read_variables(given, dataset, f"the {name}").select_dtypes("number")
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


def _edges(given: Any, dataset: Dataset) -> frozenset[tuple[int, int]]:
    """Pairs of labels, or a table whose first two columns hold them, as pairs of row numbers."""
    if hasattr(given, "iloc") and given.ndim == 2:
        given = given.iloc[:, :2].itertuples(index=False)
    edges = set()
    listed = isinstance(given, Iterable) and not isinstance(given, str)
    for pair in given if listed else [given] * (given is not None):
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"cut_edges is a list of pairs of labels, and {pair!r} is no pair.")
        first, second = sorted(map(dataset.index_of, pair))
        if first == second:
            raise InputError(f"An edge joins two objects, not {dataset.labels[first]!r} to itself.")
        edges.add((first, second))
    return frozenset(edges)


def prepare(data: Any, **options: Any) -> Problem:
    """Check the options that every entry point shares, and read the data."""
    for name in options:
        check_choice("option", name, (*FIT_OPTIONS, "init", "cut_edges", *DATA_OPTIONS))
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
    if "cut_edges" in options:
        options["cut_edges"] = _edges(options["cut_edges"], dataset)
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
    `cut_edges`, `perplexity`, `ties`, `cailliez`, `init`, `n_init`, `random_state` and `landmarks`
    for the fit, and `kind`, `metric`, `scale`, `symmetrize`, `weights`, `labels` and `color` for
    the data.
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


def scree(
    data: Any,
    method: str = "metric",
    max_components: int = 6,
    *,
    chance: bool | int = True,
    n_jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Stress by dimension, beside that of the same dissimilarities shuffled.

    `chance` is False, or how many shuffles to try. `attrs` holds the `elbow` and a `verdict`.
    """
    problem = prepare(data, method=method, **options)
    return Scree(problem, max_components, chance, n_jobs).run().to_frame()


def neighbors(
    data: Any, method: str = "isomap", n_neighbors: Iterable[int] | None = None, **options: Any
) -> pd.DataFrame:
    """Isomap's stress and residual variance for each of `n_neighbors`, by default from 2 to 30.

    `attrs` holds `least_connected`, `first_shortcut` and the `best` number between the two.
    """
    return Neighbourhoods(prepare(data, method=method, **options), n_neighbors).run().to_frame()


def compare(
    data: Any,
    methods: Iterable[str] | None = None,
    maps: Mapping[str, Any] | None = None,
    *,
    trust_neighbors: int = 5,
    **options: Any,
) -> pd.DataFrame:
    """Fit by each method, and judge all against the direct dissimilarities, at their best scale.

    `maps` adds coordinates made elsewhere, by name. Trustworthiness and continuity concern each
    object's `trust_neighbors` nearest.
    """
    if "method" in options:
        raise InputError('compare takes a list, as in methods=["pca", "metric"], not method.')
    if maps is not None and not isinstance(maps, Mapping):
        raise InputError('Give each outside map a name, as in maps={"UMAP": coordinates}.')
    problem = prepare(data, **options)
    outside = {
        name: coordinates_of(given, problem.dataset, f"coordinates {name!r}")
        for name, given in (maps or {}).items()
    }
    return Comparison(problem, methods, outside, trust_neighbors).run().to_frame()
