"""The map that is being worked on: its state, what can be done to it, and the work that is left."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.cached import Cached
from mdswidget.compute import serial_blas
from mdswidget.data import Dataset
from mdswidget.data.features.weights import read_feature_weights
from mdswidget.diagnostics.feature_weights import learn_weights
from mdswidget.errors import InputError
from mdswidget.fitting import Curve, Problem, Relaxation
from mdswidget.model.fits import MEASURE, Fit, Fits, Refit, spread, state_of
from mdswidget.model.orientation import carried
from mdswidget.model.state import NO_ROWS, History, State, view_along
from mdswidget.solution import Solution
from mdswidget.tasks import Task, Update, Work

TRACE_LENGTH = 300
MOST_PAIRS_LEFT_OUT = 100_000
"""Each state of the undo history lists them one by one."""
_UNWATCHED_SECONDS = 1.0
_FEWEST_TAUGHT = 3

type Pair = tuple[int, int]


def check_pair_count(count: int) -> None:
    if count > MOST_PAIRS_LEFT_OUT:
        raise InputError(
            f"At most {MOST_PAIRS_LEFT_OUT:,} pairs can be left out, not {count:,}. Choose fewer, "
            "or give them zero `weights`."
        )


def _ordered(pairs: Iterable[Pair]) -> set[Pair]:
    return {(i, j) if i < j else (j, i) for i, j in pairs}


def _own_map(state: State, **changes: Any) -> State:
    """The state, out of any exercise and no longer an outside map."""
    return replace(replace(state, challenge=None, outside=None, suspended=False), **changes)


class LiveMap:
    """Objects are named by their row numbers. No action waits: `advance` does the work it leaves.

    A `gesture` names a run of like actions that one undo takes back together.
    """

    def __init__(self, problem: Problem, fits: Fits | None = None) -> None:
        self.fits = fits or Fits()
        self.history = History()
        self.problem = self.fits.keep(problem)
        self.state = state_of(problem)
        self.has_map = False
        """Whether the state's coordinates are yet those of its settings."""
        self.epoch = 0
        """Rises when the map is replaced rather than moved, which a screen shows as a glide."""
        self.selected = NO_ROWS
        self.held: int | None = None
        self.halted = False
        """Whether a fit was stopped by hand. One that is asked for while paused still runs."""
        self.error = ""
        self.trace: deque[float] = deque(maxlen=TRACE_LENGTH)
        """The stress of each map that was shown since the first fit ended."""
        self._paused = self._interrupted = False
        self._carried = NO_ROWS
        self._last_good: State | None = None
        self._warm = False
        self._anchors = NO_ROWS
        self._refit: Refit | None = None
        self._relaxation: Relaxation | None = None
        self._solution: Cached[Solution] = Cached()
        self._traced: Cached[None] = Cached()
        self._later: list[Callable[[], object]] = []
        self._random = np.random.default_rng(problem.settings.random_state)

    # What there is to read

    @property
    def coordinates(self) -> Floats:
        assert self.state.coordinates is not None
        return self.state.coordinates

    @property
    def inputs(self) -> tuple[Problem, Floats | None]:
        """What every figure of the map is made from."""
        return self.problem, self.state.coordinates

    @property
    def paused(self) -> bool:
        return self._paused or self.state.suspended

    @property
    def working(self) -> bool:
        """Whether `advance` has anything to do."""
        if self.state.pending == "fit":
            return not self.halted
        return self.state.pending == "relax" and not self.paused

    @property
    def settled(self) -> bool:
        return self.has_map and self.held is None and not self.working

    @property
    def task(self) -> Task[Fit] | None:
        """The fit under way."""
        return self._refit.task if self._refit else None

    @property
    def relaxation(self) -> Relaxation:
        if self._relaxation is None:
            self._relaxation = Relaxation(self.problem, self.coordinates)
            if len(self.state.pinned):
                self._relaxation.hold(self.state.pinned)
        return self._relaxation

    @property
    def solution(self) -> Solution:
        """Of the points as they stand."""
        state = self.state

        def make() -> Solution:
            fitted = self.fits.fitted(self.problem) if state.untouched else None
            pinned, report = tuple(state.pinned.tolist()), fitted and fitted[1]
            by_hand: dict[str, Any] = {
                "name": state.outside,
                "pinned": pinned,
                "moved": state.moved,
            }
            return Solution(self.problem, self.coordinates, report, **by_hand)

        return self._solution.get((*self.inputs, state.pinned, state.outside), make)

    def reading(self) -> tuple[float, Curve]:
        """Stress and the fitted curve as the descent sees them: quick enough for every frame."""
        stress = self.relaxation.stress
        if self._last_good is not None:
            self._traced.get(self.inputs, lambda: self.trace.append(stress))
        return stress, self.relaxation.curve

    # From one state to the next

    def enter(self, state: State, problem: Problem | None = None, morph: bool = True) -> None:
        """Drop all work under way, and go on from this state."""
        problem = problem or self.fits.problem_for(state, self.problem)
        # t-SNE has no one best map, so its slider goes on from the map at hand.
        self._warm = self.has_map and problem is not self.problem and state.home is None
        self._warm &= problem.method.continues_from_map and self.problem.method.continues_from_map
        self.problem, self.has_map = problem, state.pending != "fit"
        self._refit = self._relaxation = self.held = None
        self.halted, self.error = False, ""
        self.epoch += morph
        self._anchors, self._interrupted = NO_ROWS, False
        self._later.clear()
        self._become(state)

    def restore(self, state: State, gesture: object = None, morph: bool = True) -> None:
        """`enter`, as a step that can be undone. A state that is refused changes nothing."""
        problem = self.fits.problem_for(state, self.problem)
        self.history.push(self.state, gesture)
        self.enter(state, problem, morph)

    def resume(self, state: State, fit: Fit | None) -> None:
        """Begin from a map made earlier. With its `fit` known, Reset needs no other."""
        if fit is not None:
            self.fits.remember(self.problem, *fit)
        self.enter(state, self.problem)

    def undo(self) -> None:
        if self.history:
            self.enter(self.history.pop())

    def update(self, **changes: Any) -> None:
        """Change the state within the present step of undo, and keep the work under way."""
        self._become(replace(self.state, **changes))

    def _become(self, state: State) -> None:
        self.state = state
        if state.pending != "fit":
            self._last_good, self._refit = state, None

    # The work that actions leave

    def advance(self, seconds: float, most_steps: int | None = None) -> None:
        """Work for about this long. A failure brings back the last good map, and is raised."""
        try:
            if self._interrupted:
                raise KeyboardInterrupt
            with serial_blas():
                if self.state.pending == "fit":
                    self._fit(seconds)
                else:
                    self._relax(seconds, most_steps)
        except KeyboardInterrupt as interrupt:
            self.report(interrupt)
            raise
        except Exception as error:
            if (good := self._last_good) is not None:
                self.history.rewind_to(good)
                self.enter(replace(good, pending=None))
            self._refit, self.halted = None, good is None
            self.report(error)
            raise
        # An interrupt that came during the last slice has nothing left to stop.
        self._interrupted &= self.working
        self._run_later()

    def _fit(self, seconds: float) -> None:
        if self._refit is None:
            self._refit = Refit(self.problem, self.state, self.fits, self._warm, self._anchors)
        if (state := self._refit.step(seconds)) is not None:
            view = self.state.view if self.has_map else state.view
            state = replace(state, view=view, moved=bool(len(state.pinned)))
            self.epoch += 1
            self.has_map, self._relaxation = True, None
            self._solution.forget()
            self._become(state)

    def _relax(self, seconds: float, most_steps: int | None) -> None:
        relaxation, challenge = self.relaxation, self.state.challenge
        relaxation.step(seconds, most_steps)
        pending = None if relaxation.done else "relax"
        self.update(coordinates=relaxation.coordinates, pending=pending, outside=None)
        if relaxation.done and challenge and challenge.finished:
            self.update(challenge=replace(challenge, result=self.solution.stress))

    def settling(self) -> Work[None]:
        """All the work that is left, that of a halted fit too."""
        if self.halted:
            self.halted, self.error = False, ""
        while self.working:
            self.advance(_UNWATCHED_SECONDS)
            task = self.task
            yield Update(task.activity, task.progress) if task else Update("Relaxing", 0.0)

    def interrupt(self) -> None:
        """Have the work under way stop at its next slice. A signal's handler may call this."""
        self._interrupted = self.working

    def report(self, error: BaseException) -> None:
        """Keep an error for the screen to show. An interrupt also pauses, wherever it fell."""
        if isinstance(error, KeyboardInterrupt):
            self._relaxation, self._interrupted = None, False
            self._paused = self.halted = True
            self.error = "Interrupted. Press Play to go on."
        elif isinstance(error, InputError):
            self.error = str(error)
        else:
            self.error = f"{type(error).__name__}: {error}"

    def later(self, action: Callable[[], object]) -> None:
        """Do this once the map has settled, unless another map takes its place first."""
        self._later.append(action)
        self._run_later()

    def _run_later(self) -> None:
        if self.settled and self._later:
            actions, self._later = self._later, []
            for action in actions:
                action()

    def _after_disturbance(self) -> Literal["relax"] | None:
        return "relax" if self.problem.method.iterative else None

    # Fitting again

    def change(self, gesture: object = None, /, **changes: Any) -> None:
        """Fit again with other options, which are in their usual forms. Pins stay.

        Feature weights that change in a gesture are followed from the map at hand.
        """
        state, problem = self.state, self._problem_with(changes)
        leaves_outside = state.outside is not None and "method" in changes
        if (fresh := state_of(problem)).key == state.key and not leaves_outside:
            return
        follows = gesture is not None and changes.keys() == {"feature_weights"} and self.has_map
        follows &= problem.method.iterative and not self.paused
        fresh = replace(fresh, coordinates=state.coordinates, pinned=state.pinned, view=state.view)
        if follows:
            fresh = replace(fresh, moved=state.moved, pending="relax")
        self.history.push(state, gesture)
        self.enter(fresh, problem, morph=not follows)

    def _problem_with(self, changes: dict[str, Any]) -> Problem:
        measure = {name: changes[name] for name in MEASURE if name in changes}
        settings = {name: value for name, value in changes.items() if name not in MEASURE}
        if (weights := measure.get("feature_weights")) is not None:
            names = self.problem.dataset.feature_names
            measure["feature_weights"] = read_feature_weights(weights, names) if names else ()
        if settings.get("n_neighbors") is not None:
            settings.setdefault("radius", None)
        wanted = replace(self.state, settings=replace(self.state.settings, **settings), **measure)
        return self.fits.problem_for(wanted, self.problem)

    def learn_weights(self) -> None:
        """Trade the pins for the feature weights that best explain them, and fit again."""
        state, rows = self.state, self.state.pinned
        if len(rows) < _FEWEST_TAUGHT:
            raise InputError(
                f"Learning needs at least {_FEWEST_TAUGHT} pinned points, not {len(rows)}. Drag "
                "about a dozen to where you think they belong."
            )
        weights = learn_weights(self.problem.dataset, rows, self.coordinates[rows])
        problem = self._problem_with({"feature_weights": weights})
        self.history.push(state)
        self.enter(
            replace(state_of(problem), coordinates=state.coordinates, view=state.view), problem
        )
        self._anchors = rows

    def annotate(self, dataset: Dataset) -> None:
        """Take up the same data with other variables. The map and the work under way stay."""
        if dataset is not self.problem.dataset:
            self.problem = self.fits.keep(self.problem.with_dataset(dataset))

    def refit(self, **changes: Any) -> None:
        """Back to the fitted map with no pins, under the present settings or with these changes."""
        state, settings = self.state, replace(self.state.settings, **changes)
        home = state.home if settings == state.settings else None
        state = replace(state, settings=settings, home=home, view=view_along(len(state.view)))
        self.restore(_own_map(state, pinned=NO_ROWS, moved=False, pending="fit"))

    def reset(self) -> None:
        """Back to the fitted map: no pins, no cut edges and nothing left out."""
        none = frozenset[Any]()
        self.refit(cut_edges=none, omitted_points=none, omitted_pairs=none)

    def show(
        self, coordinates: Floats, name: str | None = None, paused: bool = False, **changes: Any
    ) -> None:
        """Put up another map of the same objects, with no pins. It stays until it is disturbed.

        `name` is that of a map made elsewhere, and `changes` are the settings to judge it under.
        """
        k = coordinates.shape[1]
        settings = replace(self.state.settings, **changes, n_components=k)
        state = replace(self.state, settings=settings, view=view_along(k), pinned=NO_ROWS)
        state = replace(state, coordinates=coordinates, home=None, moved=False, pending=None)
        self.restore(_own_map(state, outside=name, suspended=paused))

    def leave_out(self, points: Iterable[int] = (), pairs: Iterable[Pair] = ()) -> None:
        """These too, besides any that are out already."""
        given = self.state.settings
        self.omit(given.omitted_points.union(points), given.omitted_pairs | _ordered(pairs))

    def bring_back(self, points: Iterable[int] = (), pairs: Iterable[Pair] = ()) -> None:
        given = self.state.settings
        self.omit(given.omitted_points.difference(points), given.omitted_pairs - _ordered(pairs))

    def omit(
        self, points: frozenset[int] = frozenset(), pairs: frozenset[Pair] = frozenset()
    ) -> None:
        """Have exactly these left out. An iterative method settles from the map at hand."""
        state, given = self.state, self.state.settings
        if (points, pairs) == (given.omitted_points, given.omitted_pairs):
            return
        check_pair_count(len(pairs))
        others = max(1, self.problem.dataset.n - len(points) - 1)
        settings = replace(
            given,
            omitted_points=points,
            omitted_pairs=pairs,
            n_neighbors=min(self.problem.n_neighbors, others),
            perplexity=float(min(given.perplexity or 1, others)),
        )
        pinned = np.setdiff1d(state.pinned, np.array(list(points), int))
        state = replace(state, settings=settings, home=None, pinned=pinned)
        if state.outside is None:
            state = _own_map(state, pending=(self.has_map and self._after_disturbance()) or "fit")
        self.restore(state)

    # Driving the descent

    def pause(self, paused: bool) -> None:
        """Going on also hands a scrambled or outside map to the solver, which can be undone."""
        state = self.state
        self._paused, self.halted, self.error = paused, paused and state.pending == "fit", ""
        if paused:
            self._run_later()
        elif state.suspended:
            challenge = state.challenge and replace(state.challenge, finished=True)
            pending = self._after_disturbance() or "fit"
            self.restore(_own_map(state, challenge=challenge, pending=pending), morph=False)
        elif state.pending is None and not state.untouched:
            self.update(pending=self._after_disturbance())

    def step(self) -> None:
        """Pause, and take one step downhill."""
        state = self.state
        if not state.suspended:
            self.pause(True)
        if self.has_map and self.problem.method.iterative:
            self.history.push(state)
            challenge = state.challenge
            if challenge and state.placing:
                challenge = replace(challenge, steps=challenge.steps + 1)
            self.update(pending="relax", challenge=challenge)
            self.advance(np.inf, most_steps=1)

    def scattered(self, share: float = 1.0, pinned_too: bool = False) -> Floats:
        """The map with each free point taken this share of the way to a random place within it."""
        old, pinned = self.coordinates, NO_ROWS if pinned_too else self.state.pinned
        reach = spread(old) * np.sqrt(3 / old.shape[1])
        random = old.mean(axis=0) + self._random.uniform(-reach, reach, old.shape)
        scattered = share * random + (1 - share) * old
        scattered[pinned] = old[pinned]
        return scattered

    def shuffle(self, share: float = 1.0) -> None:
        """Scatter the free points, and descend from there."""
        if not self.problem.method.iterative:
            raise InputError(
                f"{self.problem.method.title} finds its map in one go, so there is no start to "
                'shuffle. Try method="metric".'
            )
        if self.has_map:
            self.restore(_own_map(self.state, coordinates=self.scattered(share), pending="relax"))

    # Moving points by hand

    def hold(self, point: int, position: ArrayLike, group: Ints | None = None) -> None:
        """Pin a point at a position. A selection that it belongs to comes along."""
        state = self.state
        if not self.has_map or np.shape(position) != self.coordinates.shape[1:]:
            return
        if self.held != point:
            if group is None:
                group = self.selected if point in self.selected else np.array([point])
            self.history.push(state)
            self.held, self._carried, self.error = point, group, ""
            challenge = state.challenge if state.placing else None
            self.update(pinned=np.union1d(state.pinned, group), moved=True, challenge=challenge)
        positions = self.coordinates[self._carried] - self.coordinates[point] + position
        self.relaxation.move(self._carried, positions)
        self.update(coordinates=self.relaxation.coordinates, pending=self._after_disturbance())

    def drop(self) -> None:
        held, self.held = self.held, None
        if held is not None and (challenge := self.state.challenge):
            # The map is paused, so a placed point stays without a pin.
            self._relaxation = None
            self.update(pinned=NO_ROWS, challenge=replace(challenge, reached=self.solution.stress))
        self._run_later()

    def pin(self, points: Ints) -> None:
        """Have exactly these points pinned, where they are now."""
        state, pinned = self.state, np.unique(points)
        if np.array_equal(pinned, state.pinned):
            return
        freed = self.has_map and len(np.setdiff1d(state.pinned, pinned))
        if freed and not state.suspended:
            # Under a classical method nothing pulls a freed point home but the fit itself.
            state = _own_map(state, pending=self._after_disturbance() or "fit")
        self.restore(replace(state, pinned=pinned), morph=False)

    def release(self, points: ArrayLike | None = None) -> None:
        self.pin(NO_ROWS if points is None else np.setdiff1d(self.state.pinned, points))

    # Turning

    def look(self, view: Floats, gesture: object = None) -> None:
        """See the map from another side. A flat map is itself turned, and the view stays."""
        if not self.has_map:
            return
        if (k := len(view)) > 2:
            self.history.push(self.state, gesture)
            self.epoch += 1
            self.update(view=view)
        else:
            # The nearest rigid motion, so that rounding doesn't add up over many turns.
            left, _, right = np.linalg.svd(view[:, :k])
            self._move_rigidly(lambda points: points @ (left @ right), gesture)

    def turn(self, matrix: Floats, gesture: object = None) -> None:
        """Turn what is on the screen by a 3 × 3 matrix on (across, up, out)."""
        self.look(self.state.view @ matrix, gesture)

    def face(self, turned: Floats) -> None:
        """Take up a turned copy of the map, seen along its first axes."""
        before = self.coordinates
        self._move_rigidly(
            lambda points: turned if points is before else carried(points, before, turned)
        )

    def _move_rigidly(self, move: Callable[[Floats], Floats], gesture: object = None) -> None:
        """The fitted map moves too, so that a reset, like any later fit, faces the same way."""
        state, coordinates = self.state, move(self.coordinates)
        home = coordinates if state.untouched else None if state.home is None else move(state.home)
        view = view_along(coordinates.shape[1])
        self.restore(replace(state, coordinates=coordinates, home=home, view=view), gesture)
