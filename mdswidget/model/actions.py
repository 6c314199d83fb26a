"""What can be done to a map, with objects named by their row numbers. Nothing here waits."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import Problem
from mdswidget.model.fits import spread, state_of
from mdswidget.model.motion import Motion
from mdswidget.model.state import State, view_along


class Actions(Motion):
    """A `gesture` names a run of like actions that one undo takes back together."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.selected: Ints = np.zeros(0, int)
        self._carried = self.selected
        self._random = np.random.default_rng(problem.settings.random_state)

    @property
    def coordinates(self) -> Floats:
        assert self.state.coordinates is not None
        return self.state.coordinates

    def _go(self, state: State, gesture: object = None, morph: bool = True) -> None:
        problem = self.fits.problem_for(state, self.problem)
        self.history.push(self.state, gesture)
        self.enter(state, problem, morph)

    def _stirred(self) -> Any:
        return "relax" if self.problem.method.iterative else None

    def change(self, gesture: object = None, /, **changes: Any) -> None:
        """Fit again with other settings, metric or scale. Pins stay."""
        state = self.state
        for name in changes:
            check_choice("setting", name, (*vars(state.settings), "metric", "scale"))
        measure = {name: changes.pop(name) for name in ("metric", "scale") if name in changes}
        if changes.get("n_neighbors") is not None:
            changes.setdefault("radius", None)
        wanted = replace(state, settings=replace(state.settings, **changes), **measure)
        problem = self.fits.problem_for(wanted, self.problem)
        if (fresh := state_of(problem)).key != state.key:
            kept = {name: getattr(state, name) for name in ("coordinates", "pinned", "view")}
            self.history.push(state, gesture)
            self.enter(replace(fresh, **kept), problem)

    def restore(self, state: State) -> None:
        self._go(state)

    def undo(self) -> None:
        if self.history:
            self.enter(self.history.pop())

    def reset(self) -> None:
        """Back to the fitted map: no pins, no cut edges and nothing left out."""
        state, none = self.state, frozenset[Any]()
        settings = replace(state.settings, cut_edges=none, omitted_points=none, omitted_pairs=none)
        home = state.home if settings == state.settings else None
        pinned, view = state.pinned[:0], view_along(len(state.view))
        state = replace(state, settings=settings, pinned=pinned, view=view, challenge=None)
        self._go(replace(state, home=home, pending="fit"))

    def show(self, coordinates: Floats) -> None:
        """Put up another map of the same objects, with no pins. It stays until it is disturbed."""
        k = coordinates.shape[1]
        state = replace(self.state, settings=replace(self.state.settings, n_components=k))
        state = replace(state, view=view_along(k), pinned=state.pinned[:0], challenge=None)
        self._go(replace(state, coordinates=coordinates, home=None, pending=None))

    def shuffle(self, share: float = 1.0) -> None:
        """Scatter the free points: take each this share of the way to a random place."""
        if not self.problem.method.iterative:
            raise InputError(
                f"{self.problem.method.title} finds its map in one go, so there is no start to "
                'shuffle. Try method="metric".'
            )
        if not self.has_map:
            return
        pinned = self.state.pinned
        scattered = share * self._scattered() + (1 - share) * self.coordinates
        scattered[pinned] = self.coordinates[pinned]
        self._go(replace(self.state, coordinates=scattered, pending="relax"))

    def _scattered(self) -> Floats:
        """A random map with the centre and size of this one."""
        old = self.coordinates
        reach = spread(old) * np.sqrt(3 / old.shape[1])
        return old.mean(axis=0) + self._random.uniform(-reach, reach, old.shape)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.halted = paused and self.state.pending == "fit"
        self.error = ""
        if not paused and self.state.pending is None and not self.state.untouched:
            self.update(pending=self._stirred())

    def step(self) -> None:
        """Pause, and take one step downhill."""
        self.pause(True)
        if self.has_map and self.problem.method.iterative:
            self.history.push(self.state)
            self.update(pending="relax")
            self.advance(np.inf, most_steps=1)

    def hold(self, point: int, position: ArrayLike, group: Ints | None = None) -> None:
        """Pin a point at a position. A selection that it belongs to comes along."""
        if not self.has_map or np.shape(position) != self.coordinates.shape[1:]:
            return
        if self.held != point:
            if group is None:
                group = self.selected if point in self.selected else np.array([point])
            self.history.push(self.state)
            self.held, self._carried, self.error = point, group, ""
            self.update(pinned=np.union1d(self.state.pinned, group))
        positions = self.coordinates[self._carried] - self.coordinates[point] + position
        self.relaxation.move(self._carried, positions)
        self.update(coordinates=self.relaxation.coordinates, pending=self._stirred())

    def drop(self) -> None:
        self.held = None

    def pin(self, points: Ints) -> None:
        """Have exactly these points pinned, where they are now."""
        state, pinned = self.state, np.unique(points)
        if np.array_equal(pinned, state.pinned):
            return
        freed = len(np.setdiff1d(state.pinned, pinned))
        # Under a classical method nothing pulls a freed point home but the fit itself.
        pending = (self._stirred() or "fit") if freed and self.has_map else state.pending
        self._go(replace(state, pinned=pinned, pending=pending), morph=False)

    def release(self, points: ArrayLike | None = None) -> None:
        pinned = self.state.pinned
        self.pin(pinned[:0] if points is None else np.setdiff1d(pinned, points))

    def look(self, view: Floats, gesture: object = None) -> None:
        """See the map from another side. A flat map is itself turned, and the view stays."""
        if not self.has_map:
            return
        state, k = self.state, len(view)
        if k > 2:
            self.history.push(state, gesture)
            self.epoch += 1
            self.update(view=view)
            return
        # The nearest rigid motion, lest rounding add up over many turns.
        left, _, right = np.linalg.svd(view[:, :k])
        coordinates = self.coordinates @ (left @ right)
        home = None if state.home is None else state.home @ (left @ right)
        home = coordinates if state.untouched else home
        self._go(replace(state, coordinates=coordinates, home=home), gesture)

    def turn(self, matrix: Floats, gesture: object = None) -> None:
        """Turn what is on the screen by a 3 × 3 matrix on (across, up, out)."""
        self.look(self.state.view @ matrix, gesture)
