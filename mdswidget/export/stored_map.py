"""One of the maps that a web page holds: `StoredMap` in js/src/offline/contents.ts."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mdswidget.diagnostics.headline import STRESS, moving_headline
from mdswidget.display import messages
from mdswidget.display.codec import Message
from mdswidget.display.readout import settled_readout
from mdswidget.display.shepard import MOST_DOTS, Diagram
from mdswidget.errors import InputError
from mdswidget.export.solver import stored_solver
from mdswidget.export.variants import Choice
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import QUALITY
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.overlays import LAYERS
from mdswidget.layers.placing import radius_of
from mdswidget.layers.shown import ShownMap
from mdswidget.model import State
from mdswidget.solution import Solution

MOST_DRAGGED = 2_000
_NO_POINTER = " In this page it does not answer the pointer, which needs Python."


def why_locked(problem: Problem) -> str | None:
    """Why the points of a page cannot be dragged; None if they can."""
    if problem.dataset.n > MOST_DRAGGED:
        return (
            f"Above {MOST_DRAGGED:,} objects dragging needs a kernel, since a page would have to "
            "hold every pair."
        )
    if problem.has_landmarks:
        return "With landmarks dragging needs a kernel, which places the other objects."
    return None


def drawn_on(
    shown: ShownMap, solution: Solution, settings: Mapping[str, Mapping[str, Any]]
) -> dict[str, Drawing]:
    """Those of the overlays, given with their settings, that apply to another map."""
    shown = replace(
        shown,
        problem=solution.problem,
        coordinates=solution.coordinates,
        measures=solution.measures,
        reading=lambda: (solution.stress, solution.curve),
        half=None,
        challenge=None,
    )
    drawings = {}
    for name, own in settings.items():
        with suppress(InputError):
            drawings[name] = LAYERS[name].drawn(shown, own)
    return drawings


def _layer(drawing: Drawing) -> Message:
    layer, answers = drawing.message(), drawing.needs_pointer or drawing.click is not None
    marks = [mark | {"name": None} for mark in layer["marks"]]
    return layer | {"marks": marks, "caption": drawing.caption + _NO_POINTER * answers}


def _shepard(diagram: Diagram, solution: Solution, live: bool) -> Message:
    coordinates = solution.coordinates
    part = diagram.part(coordinates, solution.curve, moving=live)
    if live:
        return part | {"curve": None, "dots": None, "density": None}
    if part["dots"] is None:
        # With no kernel to search a density, the pointer finds the pairs of a sample.
        part["dots"] = messages.pairs(diagram.shepard.sample(coordinates).thinned(MOST_DOTS))
    return part


def _live(state: State, solution: Solution, readout: Message) -> Message:
    problem, headline = solution.problem, solution.headline
    fitted, by_stress = solution.coordinates[problem.rows], headline.measure == STRESS
    limits = [limit for limit, _ in QUALITY] + [1e9]
    lost = "formula 2" if by_stress else headline.measure.lower()
    details = [f"{lost} and Spearman need Python once a point has moved"]
    return {
        "solver": stored_solver(problem, solution.coordinates),
        "descends": problem.method.minimises_stress and state.outside is None,
        "stress": solution.stress,
        "centre": fitted.mean(axis=0).tolist(),
        "radius": radius_of(fitted),
        "readout": readout
        | {
            "headline": STRESS if by_stress else f"{headline.name}: stress",
            "details": details,
            "notes": list(problem.dataset.notes),
        },
        "verdicts": [(top, moving_headline(problem, top, headline).verdict) for top in limits],
    }


def stored_map(
    state: State, solution: Solution, unit: str, drawings: Mapping[str, Drawing], live: bool
) -> Message:
    problem, diagram = solution.problem, Diagram(solution.problem, unit)
    readout = settled_readout(solution)
    choice = Choice.of(problem)
    return {
        "name": state.outside or problem.method.title,
        "dimensions": choice.n_components,
        "neighbours": None if state.outside else choice.n_neighbors,
        "parts": {
            "map": messages.map_part(state, 0),
            "axes": messages.axes_part(solution.measures, state.view),
            "shepard": _shepard(diagram, solution, live),
            "readout": readout,
        },
        "layers": {name: _layer(drawing) for name, drawing in drawings.items()},
        "live": _live(state, solution, readout) if live else None,
    }
