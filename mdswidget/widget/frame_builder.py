"""The parts of a frame, each made again only when something that it shows has changed."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from mdswidget.cached import Cached
from mdswidget.diagnostics.headline import Headline
from mdswidget.display import messages, points
from mdswidget.display.codec import Message
from mdswidget.display.readout import moving_readout, settled_readout, with_state
from mdswidget.display.shepard import Diagram, half_part
from mdswidget.fitting import Curve
from mdswidget.model import Model
from mdswidget.solution import Solution
from mdswidget.tasks import Task, Update, Work

# Exact figures of many pairs take a while, so they wait to see that the map stays at rest.
_REST_SECONDS, _REST_BEFORE_RANKING = 0.3, 1.0
_RANKING = "Ranking the pairs"
# A fit that is over sooner than this is not worth a progress bar.
_PATIENCE_SECONDS = 0.4
# Every other frame of a 60 Hz screen, and every frame when they come more slowly than 35 a second.
_DENSITY_SECONDS = 0.028


class FrameBuilder:
    def __init__(self, model: Model) -> None:
        self._model, self._live = model, model.live
        self.parts: Message = {}
        """As `Parts` in js/src/link/messages.ts. Each is the same object until it changes."""
        self._cached: defaultdict[str, Cached[Any]] = defaultdict(Cached)
        self._exact = Cached[Task[None]]()
        self._figures: Message = {}
        self._rested: tuple[Headline | None, tuple[str, ...]] = None, ()
        self._drawn: tuple[Any, bool] = None, True
        """The coordinates in the Shepard diagram, and whether it took them for moving."""
        self._moved_at = self._drawn_at = monotonic()

    def _keep(self, name: str, inputs: object, make: Callable[[], Any]) -> None:
        self.parts[name] = self._cached[name].get(inputs, make)

    @property
    def _inputs(self) -> tuple[object, ...]:
        """What the figures and the Shepard diagram are made from."""
        state = self._live.state
        return *self._live.inputs, state.pinned, state.outside, self._model.exercises.half

    def update(self) -> None:
        live, state = self._live, self._live.state
        self.parts["selected"] = live.selected
        if not live.has_map:
            return
        shown = (*live.inputs, live.epoch, state.view, state.pinned)
        self._keep("map", shown, lambda: messages.map_part(state, live.epoch))
        diagram = self._cached["diagram"].get((live.problem, self._model.unit), self._new_diagram)
        self._exact.get(self._inputs, partial(self._measure_quickly, diagram))
        if not diagram.shepard.is_sampled:
            while self.rest_due() is not None:
                self.refine()
        figures = self._figures
        self._keep("readout", (figures, state.challenge), lambda: with_state(figures, state))
        self._update_axes()
        self._update_pairs(diagram)
        self._update_tooltip()

    def _update_tooltip(self) -> None:
        model = self._model
        chosen = points.scene_inputs(model)
        variables = self._cached["hover"].get(chosen, partial(points.hover_variables, model))
        point = model.focus.hovered if self._live.held is None else None
        self._keep(
            "tooltip", (point, chosen), partial(points.tooltip, point, variables, model.images)
        )

    def _update_axes(self) -> None:
        live = self._live
        measures = live.solution.measures if live.settled and self._rested[0] else None
        self._keep(
            "axes",
            (measures, live.state.view),
            lambda: measures and messages.axes_part(measures, live.state.view),
        )

    def _new_diagram(self) -> Diagram:
        self._rested, self._drawn = (None, self._model.dataset.notes), (None, True)
        return Diagram(self._live.problem, self._model.unit)

    # The figures and the Shepard diagram: estimates at once, and exact ones after a rest

    def _measure_quickly(self, diagram: Diagram) -> Task[None]:
        """Returns the work that makes them exact."""
        live, self._moved_at = self._live, monotonic()
        stress, curve = live.reading()
        self._figures = moving_readout(live.problem, stress, live.state.outside, *self._rested)
        # A density is most of a frame's bytes and paint, so a drag does not wait for each.
        dragged = live.held is not None and live.working and self._drawn[0] is not None
        if diagram.has_dots or not dragged or monotonic() - self._drawn_at >= _DENSITY_SECONDS:
            self._draw(diagram, curve, moving=True)
        return Task(lambda: self._measure_exactly(diagram, live.solution))

    def _measure_exactly(self, diagram: Diagram, solution: Solution) -> Work[None]:
        self._figures = settled_readout(solution, ranked=False)
        self._rested = solution.headline, solution.notes
        self._model.tell("stress", solution.stress)
        yield Update("Counting the pairs", 1 / 3)
        self._draw(diagram, solution.curve, moving=False)
        yield Update(_RANKING, 2 / 3)
        self._figures = settled_readout(solution)

    def _draw(self, diagram: Diagram, curve: Curve, moving: bool) -> None:
        coordinates, half = self._live.coordinates, self._model.exercises.half
        self._drawn, self._drawn_at = (coordinates, moving), monotonic()
        part = diagram.part(
            coordinates, half.curve if half and half.name == "move" else curve, moving
        )
        self.parts["shepard"] = part | {"half": half and half_part(half)}

    @property
    def is_current(self) -> bool:
        """Whether the parts show the map as it now is."""
        return self._exact.holds_for(self._inputs)

    def rest_due(self) -> float | None:
        """In how many seconds `refine` should next be called; None if there is nothing for it."""
        task = self._exact.value
        if task is None or task.done or not self._live.settled or not self.is_current:
            return None
        rest = _REST_BEFORE_RANKING if task.activity == _RANKING else _REST_SECONDS
        return max(0.0, self._moved_at + rest - monotonic())

    def refine(self) -> None:
        """One stage of replacing the estimates by exact figures."""
        assert self._exact.value is not None
        self._exact.value.step(0)

    # The pairs that the user has picked out

    def _update_pairs(self, diagram: Diagram) -> None:
        """Among dots the browser finds all but the chosen pair by itself."""
        live, focus, (coordinates, moving) = self._live, self._model.focus, self._drawn

        def keep(name: str, target: Any, make: Callable[..., Any]) -> None:
            if target is None or (diagram.has_dots and name != "chosen"):
                self._keep(name, None, lambda: None)
            else:
                self._keep(
                    name, (target, diagram, self._drawn), partial(make, coordinates, target, moving)
                )

        # While a selection is dragged, all of its pairs stay lit.
        carried = live.held is not None and len(live.selected) > 1 and live.held in live.selected
        selection = live.selected if len(live.selected) else None
        keep("lit", selection if focus.point is None or carried else focus.point, diagram.lit)
        keep("brushed", focus.brush, diagram.brushed)
        keep("chosen", focus.chosen_pair, diagram.chosen)
        keep("probed", focus.probe, diagram.probed)
        if focus.probe is not None:
            found = self.parts["probed"]
            focus.pair = found and (int(found["first"][0]), int(found["second"][0]))

    def update_status(self) -> None:
        live = self._live
        task = live.task if live.working else None
        began = self._cached["fit began"].get(task, monotonic)
        status = messages.status("Paused" if live.paused else "", error=live.error)
        if task is not None and monotonic() - began > _PATIENCE_SECONDS:
            status = messages.status(task.activity, round(task.progress, 2), live.error)
        self._keep("status", status, lambda: status)
