"""Everything that undo brings back, as one plain value, and the history of those values."""

from collections import deque
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Literal

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.errors import InputError
from mdswidget.fitting import Settings

_MOST_UNDONE = 100
_UNDO_BYTES = 200e6
# Steps of one gesture, such as a sweep of a slider, are undone together unless this far apart.
_GESTURE_SECONDS = 1.0

NO_ROWS: Ints = np.zeros(0, int)


def view_along(k: int, axes: tuple[int, ...] = (0, 1, 2)) -> Floats:
    """The view of a k-dimensional map in which these axes point across, up and out."""
    return np.eye(max(k, 3))[:k, list(axes)]


def checked_view(given: Any, k: int) -> Floats:
    try:
        view = np.array(given, float).reshape(k, 3)
    except TypeError, ValueError:
        view = np.zeros((k, 3))
    if not np.isfinite(view).all() or not np.allclose(np.linalg.svd(view)[1], 1, atol=1e-4):
        raise InputError(
            f"A view here is a {k} × 3 matrix of directions at right angles, of length 1."
        )
    return view


@dataclass(frozen=True)
class Challenge:
    """The score of Place it yourself, in which a scrambled map is put right by hand."""

    goal: float
    """The stress of the fitted map."""
    reached: float | None = None
    """The stress after the last move by hand, or None if there was none."""
    steps: int = 0
    """How many single steps of the solver were taken along the way."""
    finished: bool = False
    """Whether the map has been handed to the solver."""
    result: float | None = None
    """The stress at which the solver then came to rest."""


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    metric: Any = None
    scale: Any = None
    coordinates: Floats | None = None
    """While a fit is pending, these may still be the map before, or None."""
    pinned: Ints = field(default_factory=lambda: NO_ROWS)
    """Row numbers, in order."""
    view: Floats = field(default_factory=lambda: view_along(2))
    """k × 3: `coordinates @ view` is across, up and out of the screen."""
    home: Floats | None = None
    """Where the fit put the points, if that is known, before any hand moved them."""
    pending: Literal["fit", "relax"] | None = None
    moved: bool = False
    """Whether a point has been dragged since the fit."""
    challenge: Challenge | None = None
    outside: str | None = None
    """The name of a map that was made elsewhere, until the solver moves it."""
    suspended: bool = False
    """Paused for an exercise or an outside map. Unlike the user's pause, this ends with them."""
    feature_weights: tuple[float, ...] | None = None
    fingerprint: Any = None
    """Tells this data set from others, in a state that was handed to the user."""

    @property
    def key(self) -> tuple[object, ...]:
        """What decides the fit."""
        return self.settings, self.metric, self.scale, self.feature_weights

    @property
    def untouched(self) -> bool:
        return self.home is not None and self.home is self.coordinates

    @property
    def placing(self) -> bool:
        """Whether a scrambled map is still in the student's hands."""
        return self.challenge is not None and not self.challenge.finished


class History:
    def __init__(self) -> None:
        self._states: deque[State] = deque()
        self._gesture: tuple[object, float] = (None, 0.0)

    def __bool__(self) -> bool:
        return bool(self._states)

    def push(self, state: State, gesture: object = None) -> None:
        (last, when), self._gesture = self._gesture, (gesture, monotonic())
        if gesture is not None and gesture == last and monotonic() - when < _GESTURE_SECONDS:
            return
        self._states.append(state)
        size = 1 if state.coordinates is None else 2 * state.coordinates.nbytes
        while len(self._states) > max(2, min(_MOST_UNDONE, _UNDO_BYTES / size)):
            self._states.popleft()

    def pop(self) -> State:
        self._gesture = (None, 0.0)
        return self._states.pop()

    def rewind_to(self, state: State) -> None:
        """Forget this state, if it is here, and all that followed it."""
        while state in self._states:
            self.pop()
