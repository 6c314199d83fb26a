"""The two ways to an explorer: from data, and from a saved file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mdswidget.api import DATA_OPTIONS, FIT_OPTIONS, prepare
from mdswidget.errors import InputError, check_choice
from mdswidget.export.archive import FilePath, reading_archive
from mdswidget.export.saving import Saved, resume
from mdswidget.fitting import Problem
from mdswidget.io.attachments import with_options
from mdswidget.model.state import view_along
from mdswidget.solution import Solution
from mdswidget.widget.explorer import Explorer

# In this order, since whether a panel or an overlay applies may depend on those before it.
_TRAITS = ("variables", "maps", "overlays", "panel")
_OPTIONS = (*FIT_OPTIONS, "init", "cut_edges", *DATA_OPTIONS, "coordinates", *_TRAITS)


@contextmanager
def _setting_up(problem: Problem, unit: str) -> Iterator[Explorer]:
    """An explorer that cannot be set up is closed, or the kernel would hold it for ever."""
    explorer = Explorer(problem, unit)
    try:
        with explorer.acting(wait=False):
            yield explorer
    except BaseException:
        explorer.close()
        raise


def _adopt(explorer: Explorer, solution: Solution, options: dict[str, Any]) -> None:
    live, coordinates = explorer.live, solution.coordinates
    if solution.report is None:
        live.show(coordinates)
        live.pause(True)
    else:
        view = view_along(coordinates.shape[1])
        state = replace(live.state, coordinates=coordinates, home=coordinates, view=view)
        resume(live, replace(state, pending=None), (coordinates, solution.report))
    for name in options.keys() - {*FIT_OPTIONS, "metric", "scale"}:
        raise InputError(f"A solution has its {name} already. To give another, explore the data.")
    live.change(**options)


def explore(data: Any, method: str | None = None, **options: Any) -> Explorer:
    """A live map of `data`, with the options of `fit`; or of a `Solution`, as it stands.

    Drag a point, and watch the others, the Shepard diagram and the stress answer.

    `coordinates` puts up a map from elsewhere, paused. `maps` names such maps to compare,
    `variables` is a table about the objects, and `overlays` and `panel` say what is open.
    """
    for name in options:
        check_choice("option", name, _OPTIONS)
    coordinates = options.pop("coordinates", None)
    traits = {name: options.pop(name) for name in _TRAITS if name in options}
    if method is not None:
        options["method"] = method
    if isinstance(data, Solution):
        solved = data.problem
        dataset = with_options(solved.dataset, None, None, options.pop("color", None))
        problem = Problem(dataset, solved.settings, solved.init, solved.subset)
    else:
        problem = prepare(data, **options)
    given_as_pairs = problem.dataset.kind == "distances"
    unit = getattr(data, "attrs", {}).get("unit", "") if given_as_pairs else ""
    with _setting_up(problem, str(unit)) as explorer:
        if isinstance(data, Solution):
            _adopt(explorer, data, options)
        if coordinates is not None:
            explorer.show(coordinates)
            explorer.paused = True
            if options.get("n_components") not in (None, k := explorer.n_components):
                raise InputError(f"The coordinates have {k} columns. Leave out n_components.")
        for name, value in traits.items():
            setattr(explorer, name, value)
    return explorer


def load(path: FilePath) -> Explorer:
    """An explorer, as `save` left it."""
    with reading_archive(path) as (facts, arrays):
        saved = Saved(facts, arrays)
        with _setting_up(saved.problem(), str(facts["unit"])) as explorer:
            saved.put_up(explorer)
    return explorer
