"""The parts of a frame, each made again only when something that it shows has changed."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from mdswidget.display import messages
from mdswidget.display.diagram import Diagram, half_part
from mdswidget.display.messages import Message
from mdswidget.display.readout import moving_readout, settled_readout, spearman_text, with_goal
from mdswidget.fitting import Curve
from mdswidget.model import Model
from mdswidget.solution import Solution
from mdswidget.widget.focus import Focus
from mdswidget.widget.parts import Parts, Same

# Exact figures of many pairs take a while, so they wait to see that the map stays at rest.
_REST_SECONDS, _REST_BEFORE_RANKING = 0.3, 1.0
# A fit that is over sooner than this is not worth a progress bar.
_PATIENCE_SECONDS = 0.4
# Every other frame of a 60 Hz screen, and every frame when they come more slowly than 35 a second.
_DENSITY_SECONDS = 0.028


class FrameBuilder:
    def __init__(self, model: Model, focus: Focus, unit: str) -> None:
        self.model, self.live, self.focus, self.unit = model, model.live, focus, unit
        self.parts = Parts()
        self.diagram: Diagram | None = None
        self._notes: tuple[str, ...] = ()
        self._measured: object = None
        self._drawn: object = None
        self._moved_at = self._drawn_at = monotonic()
        self._fitting_since: float | None = None
        self._refining: Iterator[float] | None = None
        self._rest = _REST_SECONDS
        self._refined: Solution | None = None

    def update(self) -> None:
        live, parts, state = self.live, self.parts, self.live.state
        parts.keep("selected", Same(live.selected), lambda: live.selected)
        if not live.has_map:
            return
        shown = (live.revision, live.epoch, Same(state.view), Same(state.pinned))
        parts.keep("map", shown, lambda: messages.map_part(state, live.epoch))
        if self.diagram is None or self.diagram.problem is not live.problem:
            self.diagram = Diagram(live.problem, self.unit)
            self._notes = live.problem.dataset.notes
        diagram = self.diagram
        if not self.is_current:
            self._measured, self._moved_at = (live.revision, diagram), monotonic()
            self._refined, self._refining, self._rest = None, None, _REST_SECONDS
            stress, curve = live.reading()
            self._put_readout(moving_readout(live.problem, stress, self._notes))
            if self._diagram_due(diagram):
                self._put_diagram(diagram, curve, moving=True)
        if not diagram.shepard.is_sampled:
            while self.rest_due() is not None:
                self.refine()
        if not diagram.has_dots:
            self._answer_pointer(diagram)

    def _put_readout(self, readout: Message) -> None:
        self.parts.put("readout", with_goal(readout, self.live.state.challenge))

    def _diagram_due(self, diagram: Diagram) -> bool:
        """A density is most of a frame's bytes and paint, so a drag does not wait for each."""
        live, drawn, since = self.live, self._drawn, monotonic() - self._drawn_at
        dragged = live.held is not None and live.working and drawn is not None
        return diagram.has_dots or not dragged or since >= _DENSITY_SECONDS

    def _put_diagram(self, diagram: Diagram, curve: Curve, moving: bool) -> None:
        self._drawn, self._drawn_at = self._measured, monotonic()
        half = self.live.half
        shown = half.curve if half and half.name == "move" else curve
        part = diagram.part(self.live.coordinates, shown, moving)
        self.parts.put("shepard", part | {"half": half and half_part(half)})

    def _answer_pointer(self, diagram: Diagram) -> None:
        focus, coordinates = self.focus, self.live.coordinates
        moving = self._refined is None

        def keep(name: str, target: Any, make: Callable[[], Any]) -> None:
            key = None if target is None else (target, self._drawn, moving)
            self.parts.keep(name, key, lambda: None if target is None else make())

        def probed() -> Message | None:
            assert probe is not None
            found = diagram.probed(coordinates, probe, moving)
            focus.pair = found and (int(found.first[0]), int(found.second[0]))
            return messages.pairs(found)

        point, probe, brush = focus.point, focus.probe, focus.brush
        keep("lit", point, lambda: messages.pairs(diagram.lit(coordinates, point or 0, moving)))
        keep("probed", probe, probed)
        keep("brushed", brush, lambda: brush and diagram.brushed(coordinates, brush, moving))

    @property
    def is_current(self) -> bool:
        """Whether the parts show the map as it now is."""
        live, diagram = self.live, self.diagram
        same_problem = diagram is not None and diagram.problem is live.problem
        return same_problem and self._measured == (live.revision, diagram)

    def rest_due(self) -> float | None:
        """In how many seconds `refine` should next be called; None if there is nothing for it."""
        live = self.live
        if not live.settled or not self.is_current:
            return None
        if self._refined is live.solution and self._refining is None:
            return None
        return max(0.0, self._moved_at + self._rest - monotonic())

    def refine(self) -> None:
        """One stage of replacing the quick figures by exact ones."""
        assert self.diagram is not None
        if self._refined is not self.live.solution:
            self._refined = self.live.solution
            self._refining = self._stages(self._refined, self.diagram)
        # A stage that fails is not tried again.
        stages, self._refining = self._refining, None
        if stages and (rest := next(stages, None)) is not None:
            self._refining, self._rest = stages, rest

    def _stages(self, solution: Solution, diagram: Diagram) -> Iterator[float]:
        """Yields how long the map must have rested before the next stage."""
        self._notes = solution.notes
        self._put_readout(settled_readout(solution))
        self.model.tell("stress", solution.stress)
        yield _REST_SECONDS
        self._put_diagram(diagram, solution.curve, moving=False)
        yield _REST_BEFORE_RANKING
        spearman = spearman_text(solution, diagram.shepard)
        self._put_readout(settled_readout(solution, spearman))

    def update_status(self) -> None:
        live, search = self.live, self.live.search
        status = messages.status("Paused" if live.paused else "", error=live.error)
        if search is None or not live.working:
            self._fitting_since = None
        elif self._fitting_since is None:
            self._fitting_since = monotonic()
        elif monotonic() - self._fitting_since > _PATIENCE_SECONDS:
            status = messages.status(search.activity, round(search.progress, 2), live.error)
        self.parts.keep("status", status, lambda: status)
