"""One resumable quasi-Newton descent (L-BFGS), run on several starts in lockstep.

Lockstep shares Python's overhead per step among the starts, which is most of a small fit.
"""

from typing import Protocol

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel

RUNNING, CONVERGED, STALLED, EXACT, OUT_OF_STEPS = range(5)
REASONS = {
    RUNNING: "it was interrupted",
    CONVERGED: "it had converged",
    STALLED: "no step could improve the fit any further",
    EXACT: "the fit was exact",
    OUT_OF_STEPS: "it reached its limit of steps before converging",
}

_MEMORY = 8
# Columns of the ledger, which has a row for each start.
_VALUE, _SLOPE, _LENGTH, _GAIN, _STORED, _QUIET, _FAILURES, _STEPS, _FRESH = range(9)
# Rows of a start's vectors; its remembered steps and changes of gradient follow.
_POINT, _TRIAL, _GRADIENT, _DIRECTION, _PAST = range(5)
_QUIET_STEPS = 3


class Objective(Protocol):
    """Something to minimise over maps, which have one row per axis."""

    step_sizes: Floats
    """For each point, a safe multiple of its gradient to move by: for stress, Guttman's step."""
    floor: float
    """Values below this are zero but for rounding."""

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        """The value and gradient of each map. `members` says which starts the maps belong to."""


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _combine(out: Floats, a: Floats, factor: float, b: Floats) -> None:
    for i in range(len(out)):
        out[i] = a[i] + factor * b[i]


@kernel
def _remember(vectors: Floats, book: Floats, gradient: Floats, sizes: Floats) -> None:
    """Store the step just taken and how the gradient changed, if they show positive curvature."""
    curvature = spread = 0.0
    for i in range(len(gradient)):
        change = gradient[i] - vectors[_GRADIENT, i]
        curvature += change * (vectors[_TRIAL, i] - vectors[_POINT, i])
        spread += change * change * sizes[i]
    if curvature <= 1e-8 * spread or spread == 0:
        # Leaving a saddle: stride out.
        book[_GAIN] = min(2 * book[_GAIN], 1e3)
        return
    slot = _PAST + 2 * (int(book[_STORED]) % _MEMORY)
    scale = 1 / np.sqrt(curvature)
    for i in range(len(gradient)):
        vectors[slot, i] = scale * (vectors[_TRIAL, i] - vectors[_POINT, i])
        vectors[slot + 1, i] = scale * (gradient[i] - vectors[_GRADIENT, i])
    book[_STORED] += 1
    book[_GAIN] = curvature / spread


@kernel
def _choose_direction(vectors: Floats, book: Floats, sizes: Floats, shares: Floats) -> None:
    """The two-loop recursion. Stored pairs are scaled so that their product is 1."""
    direction, stored = vectors[_DIRECTION], int(book[_STORED])
    held = min(stored, _MEMORY)
    for i in range(len(direction)):
        direction[i] = -vectors[_GRADIENT, i]
    for age in range(held):
        slot = _PAST + 2 * ((stored - 1 - age) % _MEMORY)
        shares[age] = _dot(vectors[slot], direction)
        _combine(direction, direction, -shares[age], vectors[slot + 1])
    for i in range(len(direction)):
        direction[i] *= book[_GAIN] * sizes[i]
    for age in range(held - 1, -1, -1):
        slot = _PAST + 2 * ((stored - 1 - age) % _MEMORY)
        excess = shares[age] - _dot(vectors[slot + 1], direction)
        _combine(direction, direction, excess, vectors[slot])
    book[_SLOPE] = _dot(vectors[_GRADIENT], direction)
    book[_LENGTH] = 1


@kernel
def _advance(
    state: Floats,
    ledger: Floats,
    status: Ints,
    members: Ints,
    values: Floats,
    gradients: Floats,
    sizes: Floats,
    limits: Floats,
) -> None:
    """Given the value and gradient at each trial point, accept it or not, and set the next."""
    tolerance, floor, most_steps = limits[0], limits[1], limits[2]
    shares = np.empty(_MEMORY)
    for m in range(len(members)):
        vectors, book, value = state[members[m]], ledger[members[m]], values[m]
        gain, promised = book[_VALUE] - value, -book[_LENGTH] * book[_SLOPE]
        outcome, turn = RUNNING, True
        book[_STEPS] += 1
        if book[_FRESH] or gain >= 1e-4 * promised:
            if not book[_FRESH]:
                _remember(vectors, book, gradients[m], sizes)
                book[_QUIET] = book[_QUIET] + 1 if gain <= tolerance * value else 0
            book[_VALUE], book[_FRESH], book[_FAILURES] = value, 0, 0
            for i in range(len(sizes)):
                vectors[_POINT, i], vectors[_GRADIENT, i] = vectors[_TRIAL, i], gradients[m, i]
            if value <= floor:
                outcome = EXACT
            elif book[_QUIET] >= _QUIET_STEPS:
                outcome = CONVERGED
        else:
            book[_FAILURES] += 1
            if book[_FAILURES] >= 8 or promised <= 1e-2 * tolerance * value:
                outcome = CONVERGED if book[_QUIET] else STALLED
            elif book[_FAILURES] == 3:
                book[_STORED], book[_GAIN] = 0, 1
            else:
                book[_LENGTH] *= min(0.5, max(0.1, 0.5 * promised / (promised - gain)))
                turn = False
        if turn:
            _choose_direction(vectors, book, sizes, shares)
        _combine(vectors[_TRIAL], vectors[_POINT], book[_LENGTH], vectors[_DIRECTION])
        if outcome == RUNNING and book[_STEPS] >= most_steps:
            outcome = OUT_OF_STEPS
        status[members[m]] = outcome


class Descent:
    """Descends from each of `maps` until its value falls by less than `tolerance` of itself."""

    def __init__(
        self, objective: Objective, maps: Floats, tolerance: float, most_steps: int = 2000
    ) -> None:
        count, k, n = self._shape = maps.shape
        self.objective = objective
        self._sizes = np.tile(objective.step_sizes, k)
        self._limits = np.array([tolerance, objective.floor, most_steps])
        self._state = np.zeros((count, _PAST + 2 * _MEMORY, k * n))
        self._ledger = np.zeros((count, 9))
        self._ledger[:, _GAIN] = 1
        self.status = np.zeros(count, np.int64)
        self.restart(maps)

    def restart(self, maps: Floats) -> None:
        """Go on from other maps, or after the objective has changed, keeping the curvature."""
        self._state[:, _POINT] = self._state[:, _TRIAL] = maps.reshape(len(maps), -1)
        self._ledger[:, _FRESH] = 1
        self._ledger[:, _QUIET] = self._ledger[:, _STEPS] = 0
        self.status[:] = RUNNING
        self._running = np.arange(len(maps))

    def step(self) -> None:
        """Evaluate the objective once for every start that is still running."""
        members = self._running
        trials = self._state[members, _TRIAL].reshape(-1, *self._shape[1:])
        values, gradients = self.objective.evaluate(trials, members)
        flat = gradients.reshape(len(members), -1)
        _advance(
            self._state, self._ledger, self.status, members, values, flat, self._sizes, self._limits
        )
        self._running = (self.status == RUNNING).nonzero()[0]

    def finish(self) -> Descent:
        while not self.done:
            self.step()
        return self

    @property
    def done(self) -> bool:
        return not len(self._running)

    @property
    def maps(self) -> Floats:
        """The best map so far from each start."""
        return self._state[:, _POINT].reshape(self._shape).copy()

    def map_of(self, start: int) -> Floats:
        return self._state[start, _POINT].reshape(self._shape[1:]).copy()

    @property
    def values(self) -> Floats:
        return self._ledger[:, _VALUE].copy()

    @property
    def steps(self) -> Ints:
        return self._ledger[:, _STEPS].astype(int)

    @property
    def moved(self) -> bool:
        """Whether the first start stands on the point that was last evaluated."""
        return bool(self._ledger[0, _FAILURES] == 0)
