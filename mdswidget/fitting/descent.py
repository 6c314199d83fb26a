"""The descent: one resumable quasi-Newton kernel (L-BFGS), for fits, starts, drags and the page.

`descend` takes starts from a queue and works on them until its budget of moves is spent. Threads
either take starts from one queue, or share the blocks of each evaluation of a large map. Blocks
depend on size alone and are summed in order, so the result does not depend on the threads.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import (
    flat_kernel,
    lanes,
    rest_helpers,
    run_all,
    shares,
    start_helpers,
    subroutine,
)
from mdswidget.fitting.constraints import Constraints
from mdswidget.fitting.vectors import MAP, MAP_GRADIENT, combine
from mdswidget.tasks import Update, Work

RUNNING, CONVERGED, STALLED, EXACT, OUT_OF_STEPS = range(5)
REASONS = {
    RUNNING: "it was interrupted",
    CONVERGED: "it had converged",
    STALLED: "no step could improve the fit any further",
    EXACT: "the fit was exact",
    OUT_OF_STEPS: "it reached its limit of steps before converging",
}

_MEMORY = 8
_SLOTS = _MEMORY + 1
# Rows of `Descent.vectors`. Remembered steps alternate with changes of gradient from `_PAST` on.
_POINT, _TRIAL, _GRADIENT, _DIRECTION, _PAST = range(2, 7)
# Entries of `Descent.progress`.
_TOLERANCE, _MOST_STEPS, _STATUS, _START, _STEPS, _STORED, _GAIN = range(7)
_VALUE, _SLOPE, _LENGTH, _QUIET, _FAILURES, _VERDICT, _CEILING, _CURVATURES = range(7, 15)
_SHARES = _CURVATURES + _SLOTS
# Entries of `Descent.board`.
_OPEN, _STAGE, _POSTED, _TAKEN, _FINISHED, _STALLED = range(6)
_QUIET_STEPS = 3
_HELPING = -1
# Turns of a waiting loop, of about a nanosecond each: for a helper, and for one that is helped.
_MOST_IDLE_TURNS, _PATIENCE = 5_000_000, 1_000_000
# In pair visits: some milliseconds, after which Python looks at the clock and for interrupts.
_SLICE = 30e6


class Objective(Protocol):
    """Something to minimise: a NamedTuple of arrays and numbers, with three subroutines.

    A map is a flat vector with the axes one after another, each `width` long and padded with zeros.
    """

    @property
    def k(self) -> int: ...
    @property
    def n(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def stages(self) -> int:
        """How many times an evaluation goes through the blocks."""

    @property
    def blocks(self) -> int: ...
    @property
    def cost(self) -> float:
        """Of an evaluation, in pair visits."""

    @property
    def floor(self) -> float:
        """Values below this are zero but for rounding."""

    @property
    def step_sizes(self) -> Floats:
        """Laid out as a map: a safe multiple of the gradient to move by."""

    def begin(self, start: int, vectors: Floats) -> None:
        """Take up the map in row `MAP`."""

    def sweep(self, stage: int, block: int) -> None:
        """Any thread may call this. Stages count down to 0."""

    def collect(self, stage: int, vectors: Floats) -> float:
        """After stage 0: return the value, and put the gradient in row `MAP_GRADIENT`.

        After stage 1: return the value that the map would have if it fitted nothing.
        """

    def with_own_scratch(self) -> Self:
        """A copy for another thread."""


class Descent(NamedTuple):
    maps: Floats
    """A start in each row, which is overwritten with the best map so far."""
    results: Floats
    """For each start, its value and its status."""
    queue: Ints
    """The next start that no thread has taken."""
    vectors: Floats
    progress: Floats
    board: Ints
    """Where threads meet to share an evaluation."""

    @classmethod
    def of(cls, objective: Objective, maps: Floats, tolerance: float, most_steps: int) -> Self:
        """From a stack of maps with one row per axis, until a step gains under `tolerance`."""
        count, size = len(maps), len(objective.step_sizes)
        descent = cls(
            np.zeros((count, size)),
            np.zeros((count, 2)),
            np.zeros(1, np.int64),
            *_scratch(size, tolerance, most_steps),
        )
        descent.unpacked(objective)[:] = maps
        return descent

    def with_own_scratch(self) -> Descent:
        limits = self.progress[:_STATUS].tolist()
        return Descent(*self[:3], *_scratch(self.maps.shape[1], *limits))

    def unpacked(self, objective: Objective) -> Floats:
        """A view of the maps, with one row per axis."""
        k, width = objective.k, objective.width
        return self.maps[:, : k * width].reshape(-1, k, width)[:, :, : objective.n]

    @subroutine
    def reopen(self, keep_curvature: bool) -> None:
        """Go on from the first map, after it or the objective has changed."""
        self.queue[0] = 1
        self.progress[_STATUS] = self.progress[_START] = self.progress[_STEPS] = 0
        if not keep_curvature:
            self.progress[_STORED], self.progress[_GAIN] = 0, 1


def _scratch(size: int, tolerance: float, most_steps: float) -> tuple[Floats, Floats, Ints]:
    progress = np.zeros(_SHARES + _SLOTS)
    progress[:_START] = tolerance, most_steps, CONVERGED
    vectors = lanes.aligned_zeros((_PAST + 2 * _SLOTS) * size).reshape(-1, size)
    return vectors, progress, np.zeros(6, np.int64)


@subroutine
def _accept(vectors: Floats, progress: Floats, sizes: Floats, remember: bool) -> None:
    """Move to the trial, and keep the step and the change of gradient if they show curvature."""
    size, slot = len(sizes), int(progress[_STORED]) % _SLOTS
    curvatures = spreads = lanes.full(vectors, 0)
    for i in range(0, size, 8):
        trial = lanes.load(vectors, _TRIAL * size + i)
        gradient = lanes.load(vectors, MAP_GRADIENT * size + i)
        step = trial - lanes.load(vectors, _POINT * size + i)
        change = gradient - lanes.load(vectors, _GRADIENT * size + i)
        lanes.store(vectors, _POINT * size + i, trial)
        lanes.store(vectors, _GRADIENT * size + i, gradient)
        lanes.store(vectors, (_PAST + 2 * slot) * size + i, step)
        lanes.store(vectors, (_PAST + 2 * slot + 1) * size + i, change)
        curvatures += change * step
        spreads += change * change * lanes.load(sizes, i)
    curvature, spread = lanes.total(curvatures), lanes.total(spreads)
    if remember and curvature > 1e-8 * spread and spread > 0:
        progress[_CURVATURES + slot], progress[_GAIN] = 1 / curvature, curvature / spread
        progress[_STORED] += 1
    elif remember and progress[_GAIN] < 500:
        # Leaving a saddle: stride out.
        progress[_GAIN] *= 2


@subroutine
def _choose_direction(vectors: Floats, progress: Floats, sizes: Floats) -> None:
    """The two-loop recursion. Each pass also takes the product that the next one needs."""
    stored = int(progress[_STORED])
    oldest = stored - _MEMORY if stored > _MEMORY else 0
    source, factor, row = _GRADIENT, -2.0, _GRADIENT
    for age in range(stored - 1, oldest - 1, -1):
        slot = age % _SLOTS
        product = combine(vectors, _DIRECTION, source, factor, row, _PAST + 2 * slot)
        progress[_SHARES + slot] = share = product * progress[_CURVATURES + slot]
        source, factor, row = _DIRECTION, -share, _PAST + 2 * slot + 1
    size, gain = len(sizes), progress[_GAIN]
    for i in range(0, size, 8):
        own = lanes.load(vectors, source * size + i) + factor * lanes.load(vectors, row * size + i)
        lanes.store(vectors, _DIRECTION * size + i, own * gain * lanes.load(sizes, i))
    factor = 0.0
    for age in range(oldest, stored):
        slot = age % _SLOTS
        product = combine(vectors, _DIRECTION, _DIRECTION, factor, row, _PAST + 2 * slot + 1)
        factor = progress[_SHARES + slot] - product * progress[_CURVATURES + slot]
        row = _PAST + 2 * slot
    progress[_SLOPE] = combine(vectors, _DIRECTION, _DIRECTION, factor, row, _GRADIENT)
    progress[_LENGTH] = 1


@subroutine
def _advance(vectors: Floats, progress: Floats, sizes: Floats, value: float, floor: float) -> bool:
    """Accept the trial or not, given its value and gradient, and set the next. True if accepted."""
    gain, promised = progress[_VALUE] - value, -progress[_LENGTH] * progress[_SLOPE]
    # On the plateau under a ceiling all gains are small, and that is no sign of a minimum.
    depth = 4 * abs(progress[_CEILING] - value)
    negligible = progress[_TOLERANCE] * (depth if depth < value else value)
    moved = progress[_LENGTH] > 0
    accepted = turn = not moved or gain >= 1e-4 * promised
    progress[_STEPS] += 1
    if accepted:
        _accept(vectors, progress, sizes, moved)
        progress[_QUIET] = progress[_QUIET] + 1 if moved and gain <= negligible else 0
        progress[_VALUE], progress[_FAILURES], status = value, 0, progress[_VERDICT]
        if value <= floor:
            status = EXACT
        elif progress[_QUIET] >= _QUIET_STEPS:
            status = CONVERGED
        elif status == RUNNING and progress[_STEPS] >= progress[_MOST_STEPS]:
            status = OUT_OF_STEPS
        progress[_STATUS] = status
    else:
        progress[_FAILURES] += 1
        if progress[_FAILURES] >= 8 or promised <= 1e-2 * negligible:
            # One more evaluation, where it stands, leaves the objective describing this map.
            progress[_VERDICT], progress[_LENGTH] = CONVERGED if progress[_QUIET] else STALLED, 0
        elif progress[_FAILURES] == 3:
            progress[_STORED], progress[_GAIN], turn = 0, 1, True
        else:
            least = 0.5 * promised / (promised - gain)
            progress[_LENGTH] *= least if least > 0.1 else 0.1
    if turn:
        _choose_direction(vectors, progress, sizes)
    combine(vectors, _TRIAL, _POINT, progress[_LENGTH], _DIRECTION, _POINT)
    return accepted


@subroutine
def _take_blocks(objective: Objective, board: Ints, helping: bool) -> None:
    """Sweep posted blocks: until all are finished or, for a helper, until the board closes."""
    idle = 0
    while True:
        ticket, posted = lanes.atomic_load(board, _TAKEN), lanes.atomic_load(board, _POSTED)
        if ticket < posted:
            if lanes.atomic_replace(board, _TAKEN, ticket, ticket + 1):
                objective.sweep(board[_STAGE], posted - 1 - ticket)
                lanes.atomic_add(board, _FINISHED, 1)
                idle = 0
        elif helping:
            idle += 1
            if idle > _MOST_IDLE_TURNS or not lanes.atomic_load(board, _OPEN):
                return
        elif lanes.atomic_load(board, _FINISHED) == posted:
            return
        else:
            idle += 1
            if idle > _PATIENCE + 2 * objective.cost / objective.blocks:
                board[_OPEN], board[_STALLED] = 0, 1


@subroutine
def _copy(source: Floats, row: int, target: Floats, to_row: int) -> None:
    size = source.shape[1]
    for i in range(0, size, 8):
        lanes.store(target, to_row * size + i, lanes.load(source, row * size + i))


@flat_kernel
def descend(
    descent: Descent, objective: Objective, constraints: Constraints | None, moves: int
) -> bool:
    """Make up to this many moves, and return whether every start is finished.

    With no moves it only evaluates. The objective is left describing the last map that it reached.
    """
    vectors, progress, board = descent.vectors, descent.progress, descent.board
    if moves == _HELPING:
        _take_blocks(objective, board, True)
        return False
    while True:
        if progress[_STATUS] != RUNNING:
            progress[_START] = lanes.atomic_add(descent.queue, 0, 1)
            if progress[_START] >= len(descent.maps):
                return True
            progress[_STATUS] = progress[_STEPS] = progress[_STORED] = 0
            progress[_GAIN] = 1
        start = int(progress[_START])
        if progress[_STEPS] == 0:
            _copy(descent.maps, start, vectors, _TRIAL)
            progress[_LENGTH] = progress[_VERDICT] = 0
        _copy(vectors, _TRIAL, vectors, MAP)
        if constraints is not None:
            constraints.restrict_map(vectors)
        objective.begin(start, vectors)
        value = 0.0
        for stage in range(objective.stages - 1, -1, -1):
            board[_STAGE] = stage
            lanes.atomic_add(board, _POSTED, objective.blocks)
            _take_blocks(objective, board, False)
            progress[_CEILING], value = value, objective.collect(stage, vectors)
        if constraints is not None:
            constraints.restrict_gradient(vectors)
        moved = progress[_LENGTH] > 0
        if _advance(vectors, progress, objective.step_sizes, value, objective.floor):
            _copy(vectors, MAP, descent.maps, start)
            descent.results[start, 0], descent.results[start, 1] = value, progress[_STATUS]
            moves -= moved
            if moves <= 0 and progress[_STATUS] == RUNNING:
                return False


def descend_on_all_cores(
    descent: Descent, objective: Objective, constraints: Constraints | None, moves: int
) -> bool:
    """`descend`, with other threads sharing the blocks of each evaluation."""
    if objective.blocks == 1:
        return descend(descent, objective, constraints, moves)
    try:
        descent.board[_OPEN], descent.board[_STALLED] = 1, 0
        helper = partial(descend, descent, objective, constraints, _HELPING)
        start_helpers(helper, objective.blocks - 1)
        return descend(descent, objective, constraints, moves)
    finally:
        descent.board[_OPEN] = 0
        if descent.board[_STALLED]:
            rest_helpers()


def evaluate(objective: Objective, points: Floats) -> tuple[float, Floats]:
    """The value and gradient of one map, both with a row per axis."""
    descent = Descent.of(objective, points[None], 0, 1)
    descend_on_all_cores(descent, objective, None, 0)
    descent.maps[0] = descent.vectors[MAP_GRADIENT]
    return float(descent.results[0, 0]), descent.unpacked(objective)[0]


class Minima(NamedTuple):
    """Where some starts came to."""

    maps: Floats
    """With one row per axis."""
    values: Floats
    statuses: Floats

    def take(self, chosen: Any) -> Minima:
        return Minima(self.maps[chosen], self.values[chosen], self.statuses[chosen])

    def lowest_first(self) -> Minima:
        return self.take(self.values.argsort(kind="stable"))

    def __add__(self, other: Any) -> Minima:
        return Minima(*map(np.concatenate, zip(self, other, strict=True)))


def descending(
    objective: Objective,
    maps: Floats,
    tolerance: float,
    most_steps: int,
    constraints: Constraints | None = None,
    shown: Callable[[Floats], Floats] | None = None,
) -> Work[Minima]:
    """Descend from each of a stack of maps. Updates offer `shown` of the first map so far."""
    descent = Descent.of(objective, maps, tolerance, most_steps)
    workers = [(descent, objective, constraints)]
    if objective.blocks < len(maps):
        for _ in shares(len(maps), objective.cost * min(most_steps, 30) / 4)[1:]:
            own = constraints and constraints.with_own_scratch()
            workers.append((descent.with_own_scratch(), objective.with_own_scratch(), own))
    moves, reached = max(1, int(_SLICE / objective.cost)), descent.unpacked(objective)
    while not (
        descend_on_all_cores(descent, objective, constraints, moves)
        if len(workers) == 1
        else all(run_all(lambda worker: descend(*worker, moves), workers))
    ):
        steps = descent.progress[_STEPS]
        share = min(1.0, (descent.progress[_START] + steps / (steps + 30)) / len(maps))
        # A copy of the map, since holding on to the descent would hold its objective too.
        best = shown and partial(shown, reached[0].copy())
        yield Update("Fitting" if shown else "Looking for a better map", float(share), best)
    return Minima(reached, descent.results[:, 0], descent.results[:, 1])


def tolerance_for(n: int) -> float:
    """The gain per step, as a share of stress squared, below which n objects have converged."""
    return 1e-10 if n <= 30 else 1e-8 if n <= 60 else 1e-7 if n <= 500 else 2e-5
