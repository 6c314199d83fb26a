"""A map that someone is pulling at: local descent around held points, a slice at a time."""

from functools import reduce
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats
from mdswidget.compute import serial_blas
from mdswidget.fitting.constraints import Constrained, Constraint, Held, Together
from mdswidget.fitting.curve import Curve
from mdswidget.fitting.descent import Descent, Objective
from mdswidget.fitting.methods import tsne
from mdswidget.fitting.objectives import stress_objective, tolerance_for
from mdswidget.fitting.placement import with_the_rest
from mdswidget.fitting.problem import Problem
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.tasks import Work

_ONLY = np.zeros(1, int)


class Relaxation:
    """Starts from exactly these coordinates. Under a classical method nothing moves by itself."""

    def __init__(self, problem: Problem, coordinates: Floats) -> None:
        self.problem = problem
        self.coordinates: Floats = np.array(coordinates, float)
        method, pairs = problem.method, problem.pairs
        self._stress = stress_objective(pairs, method.model, problem.settings.ties)
        self._objective: Objective = self._stress
        self._unit, self._tolerance = pairs.unit, tolerance_for(pairs.n)
        if method.iterative and not method.minimises_stress:
            self._objective, self._unit = tsne.Divergence(problem), 1.0
            self._tolerance = tsne.TOLERANCE
        self._free = np.ones(problem.dataset.n, bool)
        self._passive = np.ones(problem.dataset.n, bool)
        self._passive[problem.rows] = False
        self._descent: Descent | None = None
        self._placing: Work[Floats] | None = None
        self._reading: tuple[float, Curve] | None = None
        self._disturbed = True
        self.done = False
        self.hold([])

    def _working_unit(self) -> float:
        """In which the map has about the size that its objective expects, whatever its own."""
        pairs, own = self.problem.pairs, self.coordinates[self.problem.rows]
        unit = power_of_two_above(float(np.ptp(own, axis=0).max()))
        typical = unit * float(np.sqrt(2 * (own / unit).var(axis=0).sum())) or pairs.unit
        if self.problem.method.model != "ratio":
            return 2 * typical
        unit = typical / pairs.typical
        return pairs.unit if 0.5 < unit / pairs.unit < 2 else unit

    def _last_reading(self, unit: float) -> tuple[float, Curve]:
        stress, curve = self._stress.reading()
        return stress, curve.scaled(unit / self.problem.pairs.unit)

    def _points(self) -> Floats:
        return np.ascontiguousarray(self.coordinates[self.problem.rows].T) / self._unit

    def hold(self, indices: ArrayLike) -> None:
        """Fix exactly these objects where they are."""
        self._free = np.ones(len(self._free), bool)
        self._free[np.asarray(indices, int)] = False
        free = self._free[self.problem.rows]
        if self._objective is self._stress:
            # Let go entirely, a metric map returns to the units of the data.
            to_data = free.all() and self.problem.method.model == "ratio"
            self._unit = self.problem.pairs.unit if to_data else self._working_unit()
        points = self._points()
        self._constraints: list[Constraint] = []
        iterative = self.problem.method.iterative
        if iterative and (originals := self.problem.subset.direct.originals) is not None:
            apart = np.abs(points - points[:, originals]).max(axis=0) > 1e-9
            joined = free & free[originals] & ~apart
            self._constraints.append(Together(np.where(joined, originals, np.arange(len(free)))))
        self._held = Held(points, free, keep_size=self._objective is self._stress)
        if not free.all():
            self._constraints.insert(0, self._held)
        self._descent = None
        self._disturb()

    def move(self, indices: ArrayLike, positions: ArrayLike) -> None:
        """Put these objects there, holding them if they were free."""
        chosen = np.asarray(indices, int)
        if self._free[chosen].any():
            self.hold(np.union1d(np.flatnonzero(~self._free), chosen))
        self.coordinates = self.coordinates.copy()
        self.coordinates[chosen] = positions
        self._held.points = self._points()
        self._reading = None
        self._disturb()

    def _disturb(self) -> None:
        self._disturbed, self._placing = True, None
        self.done = not self.problem.method.iterative

    def step(self, seconds: float = np.inf, most_steps: int | None = None) -> None:
        """Work for about this long, or until the points have moved `most_steps` times."""
        if self.done or most_steps == 0:
            return
        deadline = perf_counter() + seconds
        with serial_blas():
            if self._placing is None:
                self._descend(deadline, np.inf if most_steps is None else most_steps)
            while self._placing is not None and perf_counter() < deadline:
                self._place()

    def _descend(self, deadline: float, most_steps: float) -> None:
        # The first evaluation after a change only measures.
        moves = -1 if self._disturbed else 0
        if self._descent is None:
            objective = reduce(Constrained, reversed(self._constraints), self._objective)
            self._descent = Descent(objective, self._points()[None], self._tolerance, 1000)
        elif self._disturbed:
            self._descent.restart(self._points()[None])
        descent, self._disturbed = self._descent, False
        while not descent.done:
            descent.step()
            moves += descent.moved
            if descent.moved and moves > 0 and (moves >= most_steps or perf_counter() >= deadline):
                break
        maps = descent.maps
        for constraint in self._constraints:
            maps = constraint.allowed(maps)
        self._take(maps[0].T * self._unit)
        measured = descent.moved and self._objective is self._stress
        self._reading = self._last_reading(self._unit) if measured else None
        if descent.done and self._passive.any():
            self._placing = with_the_rest(self.problem, self.coordinates[self.problem.rows])
        elif descent.done:
            self.done = True

    def _take(self, fitted: Floats) -> None:
        """Move the free fitted objects there. The others ride along until they can be placed."""
        rows, old = self.problem.rows, self.coordinates
        free, new = self._free[rows], old.copy()
        new[rows[free]] = fitted[free]
        if (riding := self._passive & self._free).any() and free.any():
            before, shifts = old[rows[free]], fitted[free] - old[rows[free]]
            centre = before.mean(axis=0)
            strain = np.linalg.lstsq(before - centre, shifts - shifts.mean(axis=0), rcond=1e-6)[0]
            new += riding[:, None] * ((old - centre) @ strain + shifts.mean(axis=0))
        self.coordinates = new

    def _place(self) -> None:
        work, self._placing = self._placing, None
        assert work is not None
        try:
            next(work)
            self._placing = work
        except StopIteration as stop:
            self.coordinates = np.where(self._free[:, None], stop.value, self.coordinates)
            self.done = True

    def _read(self) -> tuple[float, Curve]:
        if self._reading is None:
            unit = self._working_unit()
            points = np.ascontiguousarray(self.coordinates[self.problem.rows].T) / unit
            self._stress.evaluate(points[None], _ONLY)
            self._reading = self._last_reading(unit)
        return self._reading

    @property
    def stress(self) -> float:
        """Formula 1 over the fitted pairs, to the precision of the descent."""
        return self._read()[0]

    @property
    def curve(self) -> Curve:
        return self._read()[1]
