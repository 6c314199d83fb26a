"""For teaching: a step in two halves, and a scrambled map to put right by hand."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.springs import Springs
from mdswidget.errors import InputError
from mdswidget.fitting import Curve, Problem
from mdswidget.fitting.curve import Line
from mdswidget.model.actions import Actions
from mdswidget.model.fits import Refit, state_of
from mdswidget.model.state import Challenge, State
from mdswidget.solution import Solution


@dataclass(frozen=True, eq=False)
class Half:
    """The half of a non-metric step that was taken last, and what it started from."""

    name: Literal["regression", "move"]
    curve: Curve
    coordinates: Floats
    revision: int


class Exercises(Actions):
    _half: Half | None = None

    @property
    def half(self) -> Half | None:
        """None once anything else has touched the map."""
        return self._half if self._half and self._half.revision == self.revision else None

    def half_step(self) -> None:
        """Pause, and by turns fit the monotone steps to the map and move the map towards them."""
        self.pause(True)
        if not self.has_map:
            return
        last, curve, start = self.half, self.reading()[1], self.coordinates
        if last is not None and last.name == "regression":
            self._go(replace(self.state, coordinates=self._pulled(), pending="relax"))
            self._half = Half("move", curve, start, self.revision)
            return
        # Before any regression, the disparities are in proportion to the dissimilarities.
        straight = Line(0.0, float(curve.y[-1] / curve.x[-1]), self.problem.pairs.extent)
        self.revision += 1
        self._half = Half("regression", last.curve if last else straight, start, self.revision)

    def _pulled(self) -> Floats:
        """SMACOF's step. The solver's own may overshoot the steps, or change the map's size."""
        rows, moved, reading = self.problem.rows, self.coordinates.copy(), self.reading()
        for point in np.setdiff1d(rows, self.state.pinned).tolist():
            pull = Springs(self.problem, self.coordinates, *reading, point).pull
            moved[point] += (1 - 1 / len(rows)) * pull
        return moved

    def end_halves(self) -> None:
        """Let the steps follow the map again."""
        self.revision += self.half is not None

    @property
    def placing(self) -> bool:
        """Whether a scrambled map is still in the student's hands."""
        return self.state.challenge is not None and self.state.challenge.reached is None

    def scramble(self) -> None:
        """Scatter all the points and pause, with the stress of the fitted map as the goal."""
        if self.problem.method.fit != "stress":
            raise InputError(
                f"{self.problem.method.title} does not descend on stress, so there is no score to "
                'reach. Try method="metric".'
            )
        if self.has_map:
            challenge = Challenge(self._best_stress())
            state = replace(self.state, pinned=self.state.pinned[:0], challenge=challenge)
            self._go(replace(state, coordinates=self._scattered(), pending="relax"))

    def _best_stress(self) -> float:
        if self.state.challenge is not None:
            return self.state.challenge.goal
        if self.state.untouched:
            return self.solution.stress
        refit, fitted = Refit(self.problem, state_of(self.problem), self.fits, False), None
        while fitted is None or fitted.pending == "fit":
            fitted = refit.step(np.inf)
        assert fitted.coordinates is not None
        return Solution(self.problem, fitted.coordinates).stress

    def enter(self, state: State, problem: Problem | None = None, morph: bool = True) -> None:
        was_placing = self.placing
        super().enter(state, problem, morph)
        # The pause belongs to the exercise, so undo and reset begin and end it too.
        if self.placing or was_placing:
            self.paused = self.placing

    def drop(self) -> None:
        super().drop()
        if self.placing and len(self.state.pinned):
            # The map is paused, so a placed point stays without a pin.
            self._relaxation = None
            self.update(pinned=self.state.pinned[:0])

    def pause(self, paused: bool) -> None:
        if not paused:
            self.end_halves()
        if not paused and self.placing and (challenge := self.state.challenge):
            handed_in = replace(challenge, reached=self.solution.stress)
            state = replace(self.state, pinned=self.state.pinned[:0], challenge=handed_in)
            self._go(replace(state, pending="relax"), morph=False)
        super().pause(paused)
