"""The ways to an explorer: from data, from a solution, and from a saved file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from mdswidget.api import coordinates_of, prepare
from mdswidget.errors import InputError
from mdswidget.export.archive import FilePath, is_saved_map, reading_archive
from mdswidget.export.saving import Saved
from mdswidget.fitting import Problem
from mdswidget.model.fits import MEASURE
from mdswidget.model.model import OUTSIDE
from mdswidget.model.origin import Origin
from mdswidget.model.state import view_along
from mdswidget.options import READING, FitOptions, takes_options
from mdswidget.solution import Solution
from mdswidget.widget.explorer import Explorer


@contextmanager
def _setting_up(explorer: Explorer) -> Iterator[Explorer]:
    """An explorer that cannot be set up is closed, or the kernel would hold it for ever."""
    try:
        with explorer.acting(wait=False):
            yield explorer
    except BaseException:
        explorer.close()
        raise


def _of_data(data: Any, options: dict[str, Any]) -> Explorer:
    problem = prepare(data, **options)
    given_as_pairs = problem.dataset.kind == "distances"
    unit = getattr(data, "attrs", {}).get("unit", "") if given_as_pairs else ""
    explorer = Explorer(problem, str(unit))
    explorer.origin.options = {
        name: options[name] for name in (*READING, "init") if name in options
    }
    return explorer


def _of_solution(solution: Solution) -> Explorer:
    solved, coordinates, report = solution.problem, solution.coordinates, solution.report
    problem = Problem(
        solved.dataset,
        replace(solved.settings, n_components=coordinates.shape[1]),
        solved.init,
        solved.subset,
    )
    with _setting_up(Explorer(problem)) as explorer:
        live = explorer.live
        if report is None:
            live.show(coordinates, solution.name, paused=True)
            live.update(moved=solution.moved)
        else:
            view = view_along(coordinates.shape[1])
            state = replace(live.state, coordinates=coordinates, home=coordinates, view=view)
            live.resume(replace(state, pending=None), (coordinates, report))
        explorer.origin.state = live.state
    return explorer


def _change_map(explorer: Explorer, options: dict[str, Any], source: str) -> None:
    """Apply the options of `explore` to a map that was made before."""
    for name in ("variables", "color"):
        if name in options:
            setattr(explorer, name, options.pop(name))
    for name in options.keys() & {*READING, "init"} - {*MEASURE}:
        raise InputError(f"{source} has its {name} already. To give another, explore the data.")
    explorer.change(**options)


@takes_options
def explore(
    data: Any,
    method: str | None = None,
    *,
    shape: Any = None,
    size: Any = None,
    palette: Any = None,
    hover: Sequence[Any] | None = None,
    images: Any = None,
    coordinates: Any = None,
    maps: Mapping[str, Any] | None = None,
    overlays: Sequence[str] | None = None,
    panel: str | None = "stress",
    **options: Unpack[FitOptions],
) -> Explorer:
    """Open a live map: drag a point, and the others, the Shepard diagram and the stress answer.

    Parameters
    ----------
    data : array, frame, path or Solution
        Whatever `fit` takes; or a `Solution` or a saved map, which is opened as it stands.
    {method}
    shape, size : str or values, optional
        A variable for the points' markers, and a numeric one for their areas.
    palette : str, list or dict, optional
        A matplotlib colormap's name, a list of colours, or a dict of colours by category.
    hover : list of str, optional
        The variables that a point's tooltip shows.
    images : array, list or str, optional
        A picture of each object: an array of n × height × width, with 3 or 4 channels last for
        colour; a list of arrays or paths; or the name of a column of paths.
    coordinates : array, DataFrame or dict, optional
        A map that was made elsewhere, which is shown paused. Name it as {"UMAP": xy}.
    maps : dict, optional
        More such maps by name, for the Compare panel.
    overlays : list of str, optional
        The overlays that are on, such as ["tree", "hulls"].
    panel : str or None, default "stress"
        The panel that is open under the plots.
    {options}

    Returns
    -------
    Explorer
        A widget, which shows itself as the last line of a notebook's cell.
    """
    given: dict[str, Any] = {**options} if method is None else {**options, "method": method}
    if isinstance(data, Solution):
        opened, source = _of_solution(data), "A solution"
    elif is_saved_map(data):
        opened, source = load(data), "A saved map"
    else:
        opened, source = _of_data(data, given), ""
    with _setting_up(opened) as explorer:
        if isinstance(data, str | os.PathLike):
            explorer.origin.path = os.fspath(data)
        if source:
            _change_map(explorer, given, source)
        if coordinates is not None:
            _show_outside(explorer, coordinates, given.get("n_components"))
        # In this order, since what applies may depend on what came before.
        traits = {"shape": shape, "size": size, "palette": palette, "hover": hover}
        traits |= {"images": images, "maps": maps, "overlays": overlays}
        for name, value in traits.items():
            if value is not None:
                setattr(explorer, name, value)
        if panel != "stress":
            explorer.panel = panel
    return explorer


def _show_outside(explorer: Explorer, given: Any, n_components: int | None) -> None:
    name = (isinstance(given, Solution) and given.headline.name) or OUTSIDE
    if (
        isinstance(given, Mapping)
        and len(given) == 1
        and np.ndim(only := next(iter(given.values()))) != 1
    ):
        name, given = str(next(iter(given))), only
    coordinates = coordinates_of(given, explorer.dataset)
    if n_components not in (None, k := coordinates.shape[1]):
        raise InputError(f"The coordinates have {k} columns. Leave out n_components.")
    explorer.live.show(coordinates, name, paused=True)


def load(path: FilePath) -> Explorer:
    """Open a file that `Explorer.save` wrote, as it was left. Nothing is fitted again.

    Raises
    ------
    InputError
        If the file is damaged, is not a saved map, or is from a newer mdswidget.
    """
    with reading_archive(path) as (facts, arrays):
        saved = Saved(facts, arrays)
        with _setting_up(Explorer(saved.problem(), saved.unit)) as explorer:
            saved.put_up(explorer)
            explorer.origin = Origin(os.fspath(path), state=explorer.live.state)
    return explorer
