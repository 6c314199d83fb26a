"""A map that someone is pulling at: local descent around held points, a slice at a time."""

from functools import cached_property, partial
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats
from mdswidget.compute import serial_blas
from mdswidget.fitting import live_kernels
from mdswidget.fitting.constraints import Constraints
from mdswidget.fitting.curve import Curve, from_array
from mdswidget.fitting.descent import Descent, Objective, descend_on_all_cores, tolerance_for
from mdswidget.fitting.live_kernels import Units
from mdswidget.fitting.placement import with_the_rest
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.stress import Stress, stress_objective
from mdswidget.tasks import Task

# In pair visits: under a millisecond, so that a frame ends close to its deadline.
_SLICE = 2e6
_MOST_STEPS = 1000
_TOLERANCE_OFF_STRESS = 2e-5


class Relaxation:
    """Starts from exactly these coordinates. Under a classical method nothing moves by itself.

    `objective`, `descent`, `units`, `constraints` and `curve_array` are what `live_kernels` take.
    """

    def __init__(self, problem: Problem, coordinates: Floats) -> None:
        self.problem = problem
        self.coordinates: Floats = np.array(coordinates, float)
        method, pairs = problem.method, problem.pairs
        own = method.objective and method.objective(problem)
        self._on_stress = own is None or isinstance(own, Stress)
        self.stress_objective = (self._on_stress and own) or stress_objective(
            pairs, problem.k, method.model, problem.settings.ties
        )
        self.objective: Objective = own or self.stress_objective
        self.descent, self.units = self._descent_on(self.objective)
        self.constraints = Constraints.of(
            problem.k,
            pairs.n,
            self.stress_objective.width,
            problem.subset.direct.originals,
            self._on_stress,
        )
        self.curve_array = np.zeros(3 + 3 * len(getattr(self.stress_objective.model, "order", ())))
        self._free = np.ones(problem.dataset.n, bool)
        self._passive = np.ones(problem.dataset.n, bool)
        self._passive[problem.rows] = False
        self._placing: Task[Floats] | None = None
        self._reading: tuple[float, Curve] | None = None
        self._applied: Constraints | None = None
        self._moved = self._regripped = True
        self.done = not method.iterative

    def _descent_on(self, objective: Objective) -> tuple[Descent, Units]:
        pairs, sizes, tolerance = self.problem.pairs, (0.0, 0.0), _TOLERANCE_OFF_STRESS
        if objective is self.stress_objective:
            sizes = (pairs.typical, pairs.unit) if objective.stages == 1 else (0.5, 0.0)
            tolerance = tolerance_for(pairs.n)
        maps = np.zeros((1, objective.k, objective.n))
        return Descent.of(objective, maps, tolerance, _MOST_STEPS), Units(*sizes, np.ones(2))

    def hold(self, indices: ArrayLike) -> None:
        """Fix exactly these objects where they are."""
        self._free = np.ones(len(self._free), bool)
        self._free[np.asarray(indices, int)] = False
        self._regripped = True
        self._disturb()

    def move(self, indices: ArrayLike, positions: ArrayLike) -> None:
        """Put these objects there, holding them if they were free."""
        chosen = np.asarray(indices, int)
        if self._free[chosen].any():
            self.hold(np.union1d(np.flatnonzero(~self._free), chosen))
        if self.problem.method.iterative:
            # The unit is that of the map before the move, as it is in the page.
            self._grip()
        self.coordinates = self.coordinates.copy()
        self.coordinates[chosen] = positions
        self._reading = None
        self._disturb()

    def _disturb(self) -> None:
        self._moved, self._placing = True, None
        self.done = not self.problem.method.iterative

    def _fitted(self) -> Floats:
        return self.coordinates.take(self.problem.rows, axis=0)

    def _grip(self) -> None:
        if not self._regripped:
            return
        free = self._free[self.problem.rows]
        if free.all() and not len(self.constraints.originals):
            # Spares a first map the compilation of the constraints.
            self._applied = None
            live_kernels.restart(self.descent, self.units, self._fitted(), True)
        else:
            self._applied = self.constraints
            live_kernels.hold(self.descent, self.units, self.constraints, self._fitted(), free)
        self._regripped = False

    def step(self, seconds: float = np.inf, most_steps: int | None = None) -> None:
        """Work for about this long, or until the points have moved `most_steps` times."""
        if self.done:
            return
        deadline = perf_counter() + seconds
        if self._placing is None:
            self._descend(deadline, np.inf if most_steps is None else most_steps)
        if self._placing is not None and (left := deadline - perf_counter()) > 0:
            self._placing.step(left)
            if self._placing.done:
                placed, self._placing, self.done = self._placing.result, None, True
                self.coordinates = np.where(self._free[:, None], placed, self.coordinates)

    def _descend(self, deadline: float, moves_left: float) -> None:
        self._grip()
        descent, rows, fitted = self.descent, self.problem.rows, self._fitted()
        if self._moved:
            live_kernels.restart(descent, self.units, fitted, False)
            self._moved = False
        while True:
            moves = max(1, int(min(moves_left, _SLICE / self.objective.cost)))
            finished = descend_on_all_cores(descent, self.objective, self._applied, moves)
            moves_left -= moves
            if finished or moves_left <= 0 or perf_counter() >= deadline:
                break
        live_kernels.store(descent, self.units, fitted, self._free[rows])
        self._reading = self._read(self.units) if self._on_stress else None
        if len(rows) == len(self._free):
            self.coordinates, self.done = fitted, finished
            return
        self._carry_the_rest(fitted)
        if finished:
            self._placing = Task(partial(with_the_rest, self.problem, fitted))

    @serial_blas()
    def _carry_the_rest(self, fitted: Floats) -> None:
        """Objects that are not fitted ride along with the others until they can be placed."""
        rows, old = self.problem.rows, self.coordinates
        free, new = self._free[rows], old.copy()
        new[rows] = fitted
        if (riding := self._passive & self._free).any() and free.any():
            before, shifts = old[rows[free]], fitted[free] - old[rows[free]]
            centre = before.mean(axis=0)
            strain = np.linalg.lstsq(before - centre, shifts - shifts.mean(axis=0), rcond=1e-6)[0]
            new += riding[:, None] * ((old - centre) @ strain + shifts.mean(axis=0))
        self.coordinates = new

    def _read(self, units: Units) -> tuple[float, Curve]:
        stress = live_kernels.read(self.stress_objective, units, self.curve_array)
        return stress, from_array(self.curve_array, self.problem.pairs.extent)

    @cached_property
    def gauge(self) -> tuple[Descent, Units]:
        """For measuring a map without disturbing its descent."""
        return self._descent_on(self.stress_objective)

    def _measured(self) -> tuple[float, Curve]:
        if self._reading is None:
            descent, units = self.gauge
            live_kernels.restart(descent, units, self._fitted(), True)
            descend_on_all_cores(descent, self.stress_objective, None, 0)
            self._reading = self._read(units)
        return self._reading

    @property
    def stress(self) -> float:
        """Formula 1 over the fitted pairs, to the precision of the descent."""
        return self._measured()[0]

    @property
    def curve(self) -> Curve:
        return self._measured()[1]
