"""The current state, and the work that carries it towards rest a slice at a time."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.compute import serial_blas
from mdswidget.errors import InputError
from mdswidget.fitting import Curve, Problem, Relaxation, Search
from mdswidget.model.fits import Fits, Refit, state_of
from mdswidget.model.state import History, State
from mdswidget.solution import Solution

TRACE_LENGTH = 300


def explained(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted. Press Play to go on."
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


class Motion:
    def __init__(self, problem: Problem) -> None:
        self.fits = Fits()
        self.history = History()
        self.problem = self.fits.kept(problem)
        self.state = state_of(problem)
        self.has_map = False
        """Whether the state's coordinates are yet those of its settings."""
        self.epoch = 0
        """Counts the times that the map was replaced rather than moved."""
        self.revision = 0
        """Counts every change of the coordinates."""
        self.held: int | None = None
        self.paused = False
        self.halted = False
        """Whether a fit was stopped by hand. One that is asked for while paused still runs."""
        self.error = ""
        self.trace: deque[float] = deque(maxlen=TRACE_LENGTH)
        """The stress of each map that was shown since the first fit ended."""
        self._good: State | None = None
        self._warm = False
        self._refit: Refit | None = None
        self._relaxation: Relaxation | None = None
        self._solution: Solution | None = None
        self._traced = -1

    def enter(self, state: State, problem: Problem | None = None, morph: bool = True) -> None:
        """Drop all work under way, and go on from this state."""
        problem = problem or self.fits.problem_for(state, self.problem)
        # t-SNE has no one best map, so its slider goes on from the map at hand.
        self._warm = self.has_map and problem is not self.problem and state.home is None
        self._warm &= problem.method.uses_perplexity and self.problem.method.uses_perplexity
        self.problem, self.has_map = problem, state.pending != "fit"
        self._refit = self._relaxation = self._solution = self.held = None
        self.halted, self.error = False, ""
        self.epoch += morph
        self._become(state)

    def update(self, **changes: Any) -> None:
        self._become(replace(self.state, **changes))

    def _become(self, state: State) -> None:
        if state.coordinates is not self.state.coordinates or state.key != self.state.key:
            self.revision += 1
            self._solution = None
        self.state = state
        if state.pending != "fit":
            self._good, self._refit = state, None

    @property
    def search(self) -> Search | None:
        """The fit under way."""
        return self._refit.search if self._refit else None

    @property
    def relaxation(self) -> Relaxation:
        if self._relaxation is None:
            assert self.state.coordinates is not None
            self._relaxation = Relaxation(self.problem, self.state.coordinates)
            if len(self.state.pinned):
                self._relaxation.hold(self.state.pinned)
        return self._relaxation

    @property
    def working(self) -> bool:
        """Whether `advance` has anything to do."""
        if self.state.pending == "fit":
            return not self.halted
        return self.state.pending == "relax" and not self.paused

    @property
    def settled(self) -> bool:
        return self.has_map and self.held is None and not self.working

    def advance(self, seconds: float, most_steps: int | None = None) -> None:
        """Work for about this long. A failure brings back the last good map, and is raised."""
        try:
            with serial_blas():
                if self.state.pending == "fit":
                    self._fit(seconds)
                else:
                    self.relaxation.step(seconds, most_steps)
                    pending = None if self.relaxation.done else "relax"
                    self.update(coordinates=self.relaxation.coordinates, pending=pending)
        except KeyboardInterrupt as interrupt:
            self._relaxation = None
            self.paused = self.halted = True
            self.error = explained(interrupt)
            raise
        except Exception as error:
            if self._good is not None:
                self.history.rewind_to(self._good)
                self.enter(replace(self._good, pending=None))
            self._refit, self.halted, self.error = None, self._good is None, explained(error)
            raise

    def _fit(self, seconds: float) -> None:
        if self._refit is None:
            self._refit = Refit(self.problem, self.state, self.fits, self._warm)
        if (state := self._refit.step(seconds)) is not None:
            if self.has_map:
                state = replace(state, view=self.state.view)
            self.epoch += 1
            self.has_map, self._relaxation, self._solution = True, None, None
            self._become(state)

    def finish(self, seconds: float = np.inf) -> bool:
        """Do pending work for about this long, that of a halted fit too. True if none is left."""
        if self.halted:
            self.halted, self.error = False, ""
        if self.working:
            self.advance(seconds)
        return not self.working

    @property
    def solution(self) -> Solution:
        """Of the points as they stand."""
        state = self.state
        if self._solution is None:
            assert state.coordinates is not None
            found = self.fits.maps.get(state.key) if state.untouched else None
            self._solution = Solution(self.problem, state.coordinates, found and found[1])
        return self._solution

    def reading(self) -> tuple[float, Curve]:
        """Stress and the fitted curve as the descent sees them: quick enough for every frame."""
        stress, curve = self.relaxation.stress, self.relaxation.curve
        if self._traced != self.revision and self._good is not None:
            self._traced = self.revision
            self.trace.append(stress)
        return stress, curve
