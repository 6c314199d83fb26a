"""The face of a live map that code sees: traits and methods, with objects named by their labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import partial
from math import isfinite
from numbers import Real
from threading import RLock
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from traitlets import Bunch, HasTraits

from mdswidget.api import coordinates_of
from mdswidget.arrays import Floats, Ints
from mdswidget.cached import Cached, same
from mdswidget.data import Dataset
from mdswidget.data.features.scaling import dense
from mdswidget.diagnostics import orientation
from mdswidget.diagnostics.shepard import PairList, Shepard
from mdswidget.diagnostics.tables import by_end, table
from mdswidget.diagnostics.variables import one_variable
from mdswidget.errors import InputError, check_choice, name_some
from mdswidget.fitting import METHODS, Problem
from mdswidget.io import read_variables
from mdswidget.model.derived import Derived
from mdswidget.model.exercises import Exercises
from mdswidget.model.fits import fingerprint
from mdswidget.model.focus import Focus
from mdswidget.model.images import read_images
from mdswidget.model.live import LiveMap
from mdswidget.model.naming import labels_of, pairs_of, rows_of
from mdswidget.model.state import NO_ROWS, State
from mdswidget.solution import Solution
from mdswidget.tasks import Task

if TYPE_CHECKING:
    import pandas as pd

OUTSIDE = "Given map"
"""The name of an outside map that was given none."""


def _option(name: str) -> Derived:
    def read(model: Model) -> Any:
        state = model.live.state
        return getattr(state if name in ("metric", "scale") else state.settings, name)

    return Derived(read, lambda model, value: model.live.change(**{name: value}))


def _shown(name: str, check: Callable[[Model, Any], Any], help: str) -> Derived:
    """A trait that changes what is on screen and not the map, and so is no step of undo."""

    def write(model: Model, value: Any) -> None:
        model._shown[name] = None if value is None else check(model, value)

    return Derived(lambda model: model._shown.get(name), write, help)


def _objects(
    rows: Callable[[LiveMap], Any], write: Callable[[Model, Ints], None], help: str
) -> Derived:
    """A trait that lists some objects by their labels."""
    return Derived(
        lambda model: labels_of(rows(model.live), model.dataset),
        lambda model, given: write(model, rows_of(given, model.dataset)),
        f"{help} A list of labels; set it to labels, or to True or False for each object.",
        inputs=lambda model: rows(model.live),
    )


class Model(HasTraits):
    """A live map with no Jupyter. A bad value raises `InputError` and changes nothing.

    Fits wait until they are needed: reading `stress`, `solution` or `state` finishes them.
    """

    def _variable_name(self, name: Any) -> Any:
        check_choice("variable", name, self.dataset.colors)
        return name

    def _select(self, rows: Ints) -> None:
        self.live.selected = rows

    def _pin(self, rows: Ints) -> None:
        self._settle().pin(rows)

    def _leave_out(self, rows: Ints) -> None:
        self._settle().omit(frozenset(rows.tolist()), self.live.state.settings.omitted_pairs)

    def _checked_panel(self, name: str) -> str:
        """A model with no screen keeps any name."""
        return name

    def _exact_stress(self) -> float:
        stress = self.solution.stress
        self.tell("stress", stress)
        return stress

    method = _option("method")
    n_components = _option("n_components")
    n_neighbors = _option("n_neighbors")
    radius = _option("radius")
    perplexity = _option("perplexity")
    ties = _option("ties")
    metric = _option("metric")
    scale = _option("scale")
    stress = Derived(_exact_stress, help="Kruskal's stress 1 of the map, once it has settled.")
    paused = Derived(
        lambda self: self.live.paused,
        lambda self, on: self.live.pause(bool(on)),
        "Whether the descent is stopped, so that only a held point moves.",
    )
    selected = _objects(lambda live: live.selected, _select, "The selected objects.")
    pinned = _objects(lambda live: live.state.pinned, _pin, "The objects that are held in place.")
    left_out = _objects(
        lambda live: live.state.settings.omitted_points,
        _leave_out,
        "The objects that aren't fitted.",
    )
    color = _shown("color", _variable_name, "The variable that colours the points.")
    shape = _shown("shape", _variable_name, "The variable whose groups get a marker each.")
    size = _shown("size", _variable_name, "The numeric variable that sizes the points.")
    palette = _shown("palette", lambda self, given: given, "The colours.")
    hover = _shown("hover", lambda self, given: list(given), "The variables in a point's tooltip.")
    images = _shown(
        "images",
        lambda self, given: read_images(given, self.dataset),
        "A picture of each object: an array of n × height × width, or a list of arrays or paths.",
    )
    panel = _shown(
        "panel", lambda self, name: self._checked_panel(name), "The open panel's name, or None."
    )

    def __init__(self, problem: Problem, unit: str = "") -> None:
        self.live = LiveMap(problem)
        self.exercises = self.live.exercises = Exercises(self.live)
        self.focus = Focus()
        self.unit = unit
        """Of the dissimilarities, such as "km"."""
        self.target: Any = None
        """The known coordinates that `align` was last given."""
        self._shown: dict[str, Any] = {"color": problem.dataset.color, "panel": "stress"}
        self._maps: Mapping[str, Floats] = MappingProxyType({})
        self._variables: pd.DataFrame | None = None
        self._handed_out: Cached[State] = Cached()
        self._lock = RLock()
        self._depth = 0
        self._watchers: list[Callable[[], object]] = []
        super().__init__()
        traits = self.traits().items()
        self._mirrored = {name: t for name, t in traits if isinstance(t, Derived) and t.write}
        self._told = {name: trait.read(self) for name, trait in self._mirrored.items()}
        self._told_inputs = {name: trait.inputs(self) for name, trait in self._mirrored.items()}

    # One action at a time, and the news of it

    @contextmanager
    def acting(self, wait: bool = True) -> Iterator[None]:
        """Keeps other threads out, and afterwards tells watchers and observers what changed.

        With `wait`, pending work is finished if anyone observes `stress`, who would otherwise
        never hear of it where there is no browser.
        """
        with self._lock:
            self._depth += 1
            selected, pair = self.live.selected, self.focus.chosen_pair
            try:
                yield
            finally:
                if self.live.selected is not selected and self.focus.chosen_pair is pair:
                    self.focus.chosen_pair = None
                self._depth -= 1
                if not self._depth:
                    self._announce()
            if wait and not self._depth and self._trait_notifiers.get("stress", {}).get("change"):
                self._exact_stress()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """`acting` for callbacks of the screen, where an error is to be shown and not raised."""
        with self.acting(wait=False):
            try:
                yield
            except (Exception, KeyboardInterrupt) as error:
                self.live.report(error)

    def watch(self, watcher: Callable[[], object]) -> None:
        """Have this called after every action, whether or not it changed anything."""
        self._watchers.append(watcher)

    def _announce(self) -> None:
        # What a watcher sets off, such as a control's own callback, is part of the same action.
        self._depth += 1
        try:
            for watcher in self._watchers:
                watcher()
        finally:
            self._depth -= 1
        for name, trait in self._mirrored.items():
            if not same(self._told_inputs[name], inputs := trait.inputs(self)):
                self._told_inputs[name] = inputs
                self.tell(name, trait.read(self))

    def tell(self, name: str, new: Any) -> None:
        """Notify the observers of a trait, unless they have heard this value already."""
        old, self._told[name] = self._told.get(name), new
        if not same(old, new):
            self.notify_change(Bunch(name=name, old=old, new=new, owner=self, type="change"))

    def _settle(self) -> LiveMap:
        if self.live.working or self.live.halted:
            Task(self.live.settling).run()
        return self.live

    # What there is to read

    @property
    def dataset(self) -> Dataset:
        return self.live.problem.dataset

    @property
    def solution(self) -> Solution:
        """The current map and its figures, once pending work is finished."""
        with self.acting(wait=False):
            return self._settle().solution

    @property
    def state(self) -> State:
        """Settings, coordinates, pins and view as one value, once pending work is finished."""
        with self.acting(wait=False):
            state = self._settle().state
            marked = partial(replace, state, fingerprint=fingerprint(self.dataset))
            return self._handed_out.get(state, marked)

    def brushed_pairs(self, most: int | None = None) -> tuple[PairList, int] | None:
        """The pairs under the brush, thinned to about `most`, and their exact number."""
        live, brush = self.live, self.focus.brush
        if brush is None or not live.has_map:
            return None
        return Shepard(live.problem).within(live.coordinates, brush, most)

    @property
    def brushed(self) -> pd.DataFrame:
        """The pairs in the box that was dragged over the Shepard diagram.

        A row for each: `first`, `second`, their `dissimilarity` and their `distance` on the map.
        """
        with self.acting(wait=False):
            found = self.brushed_pairs()
            pairs = found[0] if found else PairList(NO_ROWS, NO_ROWS, np.zeros(0), np.zeros(0))
            ends = by_end(self.dataset.labels, np.column_stack([pairs.first, pairs.second]))
            return table(ends | {"dissimilarity": pairs.x, "distance": pairs.y})

    # What users know besides the data. Tables don't compare as one value, so these are no traits.

    @property
    def maps(self) -> Mapping[str, Floats]:
        """Outside maps of the same objects, by name, to compare with the methods' own."""
        return self._maps

    @maps.setter
    def maps(self, given: Mapping[Any, Any] | None) -> None:
        if not isinstance(given, Mapping | None):
            raise InputError('maps is a dict of coordinates by name, such as {"UMAP": xy}.')
        with self.acting():
            read = {
                str(name): coordinates_of(xy, self.dataset, f"coordinates of {name!r}")
                for name, xy in (given or {}).items()
            }
            if taken := [name for name in read if name in METHODS]:
                raise InputError(f"{name_some(taken)} names a method. Rename the map.")
            self._maps = MappingProxyType(read)

    @property
    def variables(self) -> pd.DataFrame | None:
        """Outside variables, with a row for each object. None stands for the data's features."""
        return self._variables

    @variables.setter
    def variables(self, given: Any) -> None:
        with self.acting():
            self._variables = None if given is None else read_variables(given, self.dataset)

    @property
    def variable_names(self) -> list[Any]:
        if self._variables is not None:
            return list(self._variables.select_dtypes("number").columns)
        return list(self.dataset.feature_names or ())

    def variable(self, name: Any) -> Floats:
        if self._variables is not None:
            return self._variables[name].to_numpy()
        if isinstance(name, str):
            return one_variable(name, self.dataset).to_numpy()
        return dense(self.dataset.features[:, [self.variable_names.index(name)]])[:, 0]

    # Fitting again

    def change(self, **options: Any) -> None:
        """Change several options of `fit`, such as `method` and `metric`, as one step of undo."""
        with self.acting():
            self.live.change(**options)

    def restore(self, state: State) -> None:
        """Go back to a `state` that was taken earlier, from an explorer of the same data."""
        with self.acting():
            if not isinstance(state, State):
                raise InputError(
                    f"restore takes an explorer's `state`, not {type(state).__name__}."
                )
            if not self.live.fits.holds_data_of(state, self.live.problem):
                raise InputError(
                    "This state is from an explorer of other data. To lay one map over another, "
                    "use `align`."
                )
            self.live.restore(state)

    def show(self, coordinates: Any, name: str = OUTSIDE) -> None:
        """Put up another map of the same objects, as it is.

        Parameters
        ----------
        coordinates : array, DataFrame or Solution
            A row for each object, matched by label if it has labels.
        name : str
            What to call it, such as "UMAP", until the solver moves it.
        """
        with self.acting():
            self.live.show(coordinates_of(coordinates, self.dataset), str(name))

    def leave_out(self, *labels: Any, pairs: Iterable[Any] = ()) -> None:
        """Let the map settle without some objects or pairs.

        Parameters
        ----------
        *labels
            The objects: their labels, one list of them, or True or False for each object.
        pairs : pairs of labels, or a DataFrame such as `brushed`
            Only these dissimilarities are left out. Their objects stay.
        """
        with self.acting():
            points, ends = self._rows(labels).tolist(), pairs_of(pairs, self.dataset)
            self._settle().leave_out(points, ends)

    def bring_back(self, *labels: Any, pairs: Iterable[Any] | None = None) -> None:
        """The reverse of `leave_out`. With no arguments, all that was left out is fitted again."""
        with self.acting():
            points, ends = self._rows(labels).tolist(), pairs_of(pairs, self.dataset)
            if labels or pairs is not None:
                self._settle().bring_back(points, ends)
            else:
                self._settle().omit()

    def _rows(self, labels: tuple[Any, ...]) -> Ints:
        """One list of labels, such as `selected`, serves as well as the labels themselves."""
        listed = len(labels) == 1 and np.iterable(labels[0]) and not isinstance(labels[0], tuple)
        return rows_of(labels[0] if listed else list(labels), self.dataset)

    def reset(self) -> None:
        """Go back to the fitted map: no pins, no cut edges and nothing left out."""
        with self.acting():
            self.live.reset()

    def undo(self) -> None:
        """Take back the last change to the map."""
        with self.acting():
            self.live.undo()

    # Moving points

    def move(self, label: Any, position: Any) -> None:
        """Drag an object to a position, a number for each dimension, and leave it pinned there."""
        with self.acting():
            point, k = self.dataset.index_of(label), self.n_components
            numbers = list(position) if np.iterable(position) else [position]
            if len(numbers) != k or not all(isinstance(x, Real) and isfinite(x) for x in numbers):
                raise InputError(f"A position here is {k} finite numbers, not {position!r}.")
            live = self._settle()
            live.drop()
            live.hold(point, np.array(numbers, float), np.array([point]))
            live.drop()

    def release(self, *labels: Any) -> None:
        """Unpin these objects, or with no arguments all of them."""
        with self.acting():
            self.live.release(self._rows(labels) if labels else None)

    def shuffle(self) -> None:
        """Scatter the free points, from where they find their way down again."""
        with self.acting():
            self._settle().shuffle()

    def step(self) -> None:
        """Pause, and take one step downhill."""
        with self.acting():
            if self.live.state.pending == "fit":
                self._settle()
            self.live.step()

    def scramble(self) -> float:
        """Scatter the points and pause, to `move` them by hand. Returns the stress to reach."""
        with self.acting():
            self._settle()
            self.exercises.scramble()
            assert self.live.state.challenge is not None
            return self.live.state.challenge.goal

    def solve(self) -> float:
        """Play, and return the stress at which the solver comes to rest."""
        with self.acting():
            self.live.pause(False)
            return self.stress

    # Turning

    def rotate(self, how: Any, wait: bool = True) -> None:
        """Turn the map, which changes no distance.

        Parameters
        ----------
        how : float, str or array
            Degrees anticlockwise; "principal", "varimax" or "promax" axes; or a variable, by its
            name or its values, that is to grow to the right.
        wait : bool
            If False, return at once, and turn when the map has settled.
        """
        with self.acting(wait):
            if not wait:
                self.live.later(partial(self.rotate, how))
                return
            outside = () if self.variables is None else self.variables.columns
            if isinstance(how, str) and how in outside and how not in orientation.ROTATIONS:
                how = self.variable(how)
            self.live.face(self.solution.rotate(how).coordinates)

    def align(self, target: Any) -> None:
        """Lay the map on another by Procrustes analysis, without changing its size.

        Parameters
        ----------
        target : Solution, DataFrame or array
            Coordinates of some or all of the objects. Columns named latitude and longitude put
            north up and east to the right.
        """
        with self.acting():
            target = target.to_frame() if isinstance(target, Solution) else copy(target)
            self.live.face(self.solution.align(target).coordinates)
            self.target = target

    def turn(self, degrees: float) -> None:
        """Turn what is on screen anticlockwise. Above two dimensions only the view changes."""
        with self.acting():
            if not isinstance(degrees, Real) or not isfinite(degrees) or self.n_components < 2:
                raise InputError("A turn takes a number of degrees, and at least 2 dimensions.")
            cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            self._settle().turn(np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]))

    def flip(self) -> None:
        """Mirror the map from left to right."""
        with self.acting():
            self._settle().turn(np.diag([-1.0, 1, 1]))
