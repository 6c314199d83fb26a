"""For teaching: a step in two halves, and a scrambled map to put right by hand."""

from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.cached import same
from mdswidget.diagnostics.springs import Springs
from mdswidget.errors import InputError
from mdswidget.fitting import Curve
from mdswidget.fitting.curve import Line
from mdswidget.model.live import LiveMap
from mdswidget.model.state import NO_ROWS, Challenge, State
from mdswidget.tasks import Task

# On a wholly random map the best steps are flat, and there is little to see.
_SHAKE = 0.4


@dataclass(frozen=True, eq=False)
class Half:
    """The half of a non-metric step that was taken last, and what it started from."""

    name: Literal["regression", "move"]
    curve: Curve
    coordinates: Floats
    number: int = field(default_factory=count().__next__)
    """Tells it from every other, so that a screen plays it once."""


class Exercises:
    """Leaving either one brings back the map as it was before."""

    def __init__(self, live: LiveMap) -> None:
        self._live = live
        self._by_halves = False
        self._before: State | None = None
        self._half: Half | None = None
        self._half_inputs: object = None

    def take_halves(self, on: bool) -> None:
        """Have `step` take half a step at a time, or leave that exercise."""
        was, self._by_halves = self._by_halves, on
        if was and not on and self._live.state.challenge is None:
            self._leave()

    def end_challenge(self) -> None:
        """Leave Place it yourself."""
        if self._live.state.challenge is not None:
            self._leave()

    @property
    def _under_way(self) -> bool:
        state = self._live.state
        return state.challenge is not None or (state.suspended and state.outside is None)

    def _leave(self) -> None:
        live, before = self._live, self._before
        self._half = None
        if not self._under_way:
            return
        if before is not None and before.key == live.state.key:
            live.restore(before)
        else:
            live.refit()

    def _suspend(self, **changes: Any) -> None:
        live = self._live
        if not self._under_way:
            self._before = live.state
        live.restore(replace(live.state, pending="relax", outside=None, suspended=True, **changes))

    # One step at a time

    @property
    def half(self) -> Half | None:
        """None once anything else has touched the map."""
        live = self._live
        return self._half if live.paused and same(self._half_inputs, live.inputs) else None

    def shake(self) -> None:
        """Pause, and disturb the map enough for the steps to be seen."""
        if self._live.has_map:
            self._suspend(coordinates=self._live.scattered(_SHAKE), challenge=None)

    def step(self) -> None:
        """Pause, and take a step downhill, or half of one while that exercise is open."""
        live = self._live
        if not (self._by_halves and live.problem.method.uses_ranks and live.has_map):
            live.step()
            return
        last, curve, start = self.half, live.reading()[1], live.coordinates
        if last is not None and last.name == "regression":
            self._suspend(coordinates=self._pulled())
            self._half = Half("move", curve, start)
        else:
            if not live.paused:
                self._suspend()
            # Before any regression, the disparities are in proportion to the dissimilarities.
            straight = Line(0.0, float(curve.y[-1] / curve.x[-1]), live.problem.pairs.extent)
            self._half = Half("regression", last.curve if last else straight, start)
        self._half_inputs = live.inputs

    def _pulled(self) -> Floats:
        """SMACOF's step. The solver's own may overshoot the steps, or change the map's size."""
        live = self._live
        rows, moved, reading = live.problem.rows, live.coordinates.copy(), live.reading()
        for point in np.setdiff1d(rows, live.state.pinned).tolist():
            pull = Springs(live.problem, live.coordinates, *reading, point).pull
            moved[point] += (1 - 1 / len(rows)) * pull
        return moved

    # Place it yourself

    def scramble(self) -> None:
        """Scatter all the points and pause, with the stress of the fitted map as the goal."""
        live = self._live
        if not live.problem.method.minimises_stress:
            raise InputError(
                f"{live.problem.method.title} does not descend on stress, so there is no score to "
                'reach. Try method="metric".'
            )
        if live.has_map:
            scattered = live.scattered(pinned_too=True)
            self._suspend(coordinates=scattered, pinned=NO_ROWS, challenge=Challenge(self._goal()))

    def _goal(self) -> float:
        live = self._live
        if live.state.challenge is not None:
            return live.state.challenge.goal
        if live.state.untouched:
            return live.solution.stress
        fitted = LiveMap(live.problem, live.fits)
        Task(fitted.settling).run()
        return fitted.solution.stress
