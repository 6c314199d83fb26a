"""The functions that users call: options in, a Solution out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.diagnostics.comparison import Comparison
from mdswidget.diagnostics.neighbourhoods import Neighbourhoods
from mdswidget.diagnostics.scree import Scree
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import METHODS, Problem, Settings, fitting
from mdswidget.fitting.scores import MODELS
from mdswidget.io import read
from mdswidget.io.variables import read_columns
from mdswidget.options import OPTIONS, READING, FitOptions, ScoringOptions, checked, takes_options
from mdswidget.solution import Solution
from mdswidget.tasks import Task

if TYPE_CHECKING:
    import pandas as pd


def coordinates_of(given: Any, dataset: Dataset, name: str = "coordinates") -> Floats:
    """Someone's map of these objects, n × k, matched to them by label if it has labels."""
    if isinstance(given, Solution):
        # Its labels are the objects' own, even where they are mere row numbers.
        given = given.to_frame().rename_axis("label")
    axes = [axis.values for axis in read_columns(given, dataset, f"the {name}") if axis.is_numeric]
    if not axes:
        raise InputError(f"The {name} have no columns of numbers.")
    coordinates = np.column_stack(axes)
    if len(bad := np.flatnonzero(~np.isfinite(coordinates).all(axis=1))):
        raise InputError(f"The {name} of {dataset.labels[bad[0]]!r} are missing or infinite.")
    if not np.ptp(coordinates, axis=0).any():
        raise InputError(f"The {name} put every object in the same place.")
    return np.ascontiguousarray(coordinates)


def prepare(data: Any, *, keep_rows: bool = False, **given: Any) -> Problem:
    """Check the options, and read the data. With `keep_rows`, each row given is an object."""
    options = checked(given)
    reading = {name: options.pop(name) for name in given if name in READING}
    dataset = read(data, keep_rows=keep_rows, **reading)
    init = options.pop("init", None)
    if init is not None and not isinstance(init, str):
        init = coordinates_of(init, dataset, "init coordinates")
        if options.get("n_components") not in (None, init.shape[1]):
            raise InputError(
                f"init has {init.shape[1]} columns, but n_components is {options['n_components']}."
            )
        options["n_components"] = init.shape[1]
    if "cut_edges" in options:
        options["cut_edges"] = dataset.pairs_of(options["cut_edges"], "cut_edges")
    return Problem(dataset, Settings(**options), init)


def solve(problem: Problem, start: Floats | None = None) -> Solution:
    return Solution(problem, *Task(partial(fitting, problem, start)).run())


@takes_options
def fit(data: Any, method: str = "metric", **options: Unpack[FitOptions]) -> Solution:
    """Make a map.

    Parameters
    ----------
    data : array, frame or path
        Features with a row for each object; or distances or similarities, as a square, a
        triangle, a condensed vector or a list of pairs.
    {method}
    {options}

    Returns
    -------
    Solution
        The map and its figures.

    Raises
    ------
    InputError
        If the data or an option cannot be used, or could be read in two ways.
    """
    return solve(prepare(data, method=method, **options))


@takes_options
def assess(
    data: Any,
    coordinates: Any,
    model: str = "ratio",
    *,
    name: str = "Given map",
    **options: Unpack[ScoringOptions],
) -> Solution:
    """Judge a map that was made elsewhere, as it stands.

    Parameters
    ----------
    data : array, frame or path
        As for `fit`.
    coordinates : array, frame, path or Solution
        A row for each object, matched by label if it has labels.
    model : {'ratio', 'interval', 'ordinal'}, default 'ratio'
        How its distances should follow the dissimilarities, for stress.
    name : str, default 'Given map'
        What to call it, such as "UMAP".
    {options}

    Returns
    -------
    Solution
        The map and its figures, led by trustworthiness.
    """
    check_choice("model", model, MODELS)
    method = next(key for key, each in METHODS.items() if each.model == model)
    problem = prepare(data, method=method, **options)
    return Solution(problem, coordinates_of(coordinates, problem.dataset), name=str(name))


@takes_options
def scree(
    data: Any,
    method: str = "metric",
    max_components: int = 6,
    *,
    chance: bool | int = True,
    n_jobs: int | None = None,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Stress by dimension, beside that of the same dissimilarities shuffled.

    Parameters
    ----------
    data : array, frame or path
        As for `fit`.
    {method}
    max_components : int, default 6
        The most dimensions to try.
    chance : bool or int, default True
        How many shuffles to try, up to 10,000; True chooses by size, and False tries none.
    n_jobs : int or None, default None
        How many processes share the shuffles; -1 for one a core.
    {options}

    Returns
    -------
    DataFrame
        A row for each number of dimensions. `attrs` holds the `elbow`, `p` of the test against
        shuffled data, and a `verdict`.
    """
    problem = prepare(data, method=method, **options)
    return Task(Scree(problem, max_components, chance, n_jobs).work).run().to_frame()


@takes_options
def neighbors(  # type: ignore[misc]  # Here n_neighbors is a list.
    data: Any,
    method: str = "isomap",
    n_neighbors: Iterable[int] | None = None,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Isomap's stress and residual variance for each number of neighbours.

    Parameters
    ----------
    data : array, frame or path
        As for `fit`.
    method : {'isomap', 'conformal_isomap'}, default 'isomap'
        Which graph to try.
    n_neighbors : iterable of int, default 2 to 30
        The numbers to try.
    {options}

    Returns
    -------
    DataFrame
        A row for each number. `attrs` holds `least_connected`, `first_shortcut`, the `best`
        number between the two or None, and a `verdict`.
    """
    problem = prepare(data, method=method, **options)
    return Task(Neighbourhoods(problem, n_neighbors).work).run().to_frame()


@takes_options
def compare(
    data: Any,
    methods: Iterable[str] | None = None,
    maps: Mapping[str, Any] | None = None,
    *,
    trust_neighbors: int = 5,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Fit by several methods, and judge all against the direct dissimilarities.

    Parameters
    ----------
    data : array, frame or path
        As for `fit`.
    methods : iterable of str, default all that suit the data
        The methods to fit.
    maps : dict, default None
        Coordinates made elsewhere, by name.
    trust_neighbors : int, default 5
        Trustworthiness and continuity concern this many nearest neighbours of each object.
    {options}

    Returns
    -------
    DataFrame
        A row for each method or map, each judged at its best scale.
    """
    if maps is not None and not isinstance(maps, Mapping):
        raise InputError('Give each outside map a name, as in maps={"UMAP": coordinates}.')
    if methods is not None:
        listed = [methods] if isinstance(methods, str) else methods
        methods = [OPTIONS["method"].check(method) for method in listed]
    problem = prepare(data, **options)
    outside = {
        name: coordinates_of(given, problem.dataset, f"coordinates {name!r}")
        for name, given in (maps or {}).items()
    }
    return Task(Comparison(problem, methods, outside, trust_neighbors).work).run().to_frame()
