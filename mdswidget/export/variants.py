"""The maps that a web page offers: the one on screen, and those that the controls lead to."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from time import perf_counter
from typing import NamedTuple

from numba.core import event

from mdswidget.errors import InputError
from mdswidget.fitting import METHODS, Problem, offered_methods
from mdswidget.model import LiveMap, State
from mdswidget.solution import Solution

_DIMENSIONS = (1, 2, 3, 4)
_NEIGHBOURS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30)
_SLICE_SECONDS = 0.25


class Choice(NamedTuple):
    method: str
    n_components: int
    n_neighbors: int | None
    """None where the method has no graph, or the graph is that of a radius."""

    @classmethod
    def of(cls, problem: Problem) -> Choice:
        settings = problem.settings
        counted = problem.method.uses_graph and settings.radius is None
        return cls(settings.method, problem.k, problem.n_neighbors if counted else None)


def _steps_apart(one: Choice, other: Choice) -> tuple[int, int, int]:
    """Maps of one dimension come first, since only those can be aligned in full."""
    neighbours = abs((one.n_neighbors or 0) - (other.n_neighbors or 0))
    return abs(one.n_components - other.n_components), one.method != other.method, neighbours


def _choices(problem: Problem) -> list[Choice]:
    """Its own comes first, and then those nearest to it, in case time or room runs out."""
    first, n, usual = Choice.of(problem), len(problem.rows), problem.n_neighbors
    dimensions = sorted({k for k in (*_DIMENSIONS, problem.k) if k < n})
    counts = sorted({count for count in (*_NEIGHBOURS, usual) if count < n})
    choices = []
    for method, k in product(offered_methods(problem.dataset), dimensions):
        counted = METHODS[method].uses_graph and problem.settings.radius is None
        choices += [Choice(method, k, count) for count in (counts if counted else [None])]

    def remoteness(choice: Choice) -> tuple[int, ...]:
        more, other = abs(choice.n_components - problem.k), choice.method != first.method
        wider = abs((choice.n_neighbors or usual) - usual)
        slow = other and METHODS[choice.method].continues_from_map
        return bool(more) + other + bool(wider), slow, other, bool(wider), more, wider

    return sorted({first, *choices}, key=lambda choice: (remoteness(choice), choice))


class Variants:
    """Fits on a live map of its own, so the widget's history and caches are left alone.

    A map that was moved by hand is followed by its own fit, for Reset to go back to.
    """

    def __init__(self, problem: Problem, state: State, seconds: float) -> None:
        self._live, self._deadline = LiveMap(problem), perf_counter() + seconds
        self._first = Choice.of(problem)
        self._made = {self._first: state}
        self._choices = _choices(problem)[state.untouched and not len(state.pinned) :]
        self.finished = False
        """Whether every choice has been tried."""

    def _extend(self, seconds: float) -> None:
        self._deadline += seconds

    def _fit(self, choice: Choice) -> bool:
        live = self._live
        nearest = self._made[min(self._made, key=lambda made: _steps_apart(made, choice))]
        live.enter(replace(nearest, pinned=nearest.pinned[:0], pending=None))
        if choice == self._first:
            live.refit()
        else:
            live.change(**{name: value for name, value in choice._asdict().items() if value})
        is_known = choice == self._first and nearest.home is not None
        while live.working and (is_known or perf_counter() < self._deadline):
            # Compiling is not counted, so that a first export holds as much as the next.
            with event.install_timer("numba:compiler_lock", self._extend):
                live.advance(_SLICE_SECONDS)
        return not live.working

    def __iter__(self) -> Iterator[tuple[State, Solution]]:
        for choice in self._choices:
            try:
                if not self._fit(choice):
                    return
            except InputError:
                continue
            self._made[choice] = self._live.state
            yield self._live.state, self._live.solution
        self.finished = True
