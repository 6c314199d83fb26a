"""The face of a live map that code sees: traits and methods, with objects named by their labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import fields, replace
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
from mdswidget.data.variables import to_frame
from mdswidget.diagnostics.shepard import PairList, Shepard
from mdswidget.diagnostics.tables import by_end, table
from mdswidget.errors import InputError, name_some
from mdswidget.fitting import METHODS, Problem, Settings
from mdswidget.io.variables import read_columns
from mdswidget.model.appearance import Appearance
from mdswidget.model.derived import Derived
from mdswidget.model.exercises import Exercises
from mdswidget.model.fits import MEASURE, fingerprint
from mdswidget.model.focus import Focus
from mdswidget.model.live import MOST_PAIRS_LEFT_OUT, LiveMap, check_pair_count
from mdswidget.model.origin import Origin
from mdswidget.model.overlays import Overlays
from mdswidget.model.selection import named_selection, search
from mdswidget.model.state import NO_ROWS, State, checked_view
from mdswidget.options import OPTIONS, checked
from mdswidget.solution import Solution
from mdswidget.tasks import Task

if TYPE_CHECKING:
    import pandas as pd

OUTSIDE = "Given map"
"""The name of an outside map that was given none."""
_VARIABLE = "a variable's or a feature's name, a value for each object, or None."
_CHANGEABLE = {
    name: option
    for name, option in OPTIONS.items()
    if name in MEASURE or name in {field.name for field in fields(Settings)}
}


def _labels(rows: Ints | frozenset[int], dataset: Dataset) -> list[Any]:
    listed = sorted(rows) if isinstance(rows, frozenset) else rows.tolist()
    return [dataset.labels[row] for row in listed]


def _option(name: str) -> Derived:
    def read(model: Model) -> Any:
        state = model.live.state
        return getattr(state if name in MEASURE else state.settings, name)

    return Derived(read, lambda model, value: model.change(**{name: value}), OPTIONS[name].help)


def _appearance(role: str, help: str) -> Derived:
    def read(model: Model) -> Any:
        value = getattr(model.appearance, role)
        return list(value) if role == "hover" else value

    def write(model: Model, given: Any) -> None:
        model.appearance, dataset = model.appearance.changed(model.dataset, role, given)
        model.live.annotate(dataset)
        model.origin.traits[role] = given

    return Derived(read, write, help)


def _objects(
    rows: Callable[[LiveMap], Any], write: Callable[[Model, Ints], None], help: str
) -> Derived:
    """A trait that lists some objects by their labels."""
    return Derived(
        lambda model: _labels(rows(model.live), model.dataset),
        lambda model, given: write(model, model.dataset.rows_of(given)),
        f"{help} A list of labels; set it to labels, or to True or False for each object.",
        inputs=lambda model: rows(model.live),
    )


class Model(HasTraits):
    """A live map with no Jupyter. A bad value raises `InputError` and changes nothing.

    Fits wait until they are needed: reading `stress`, `solution` or `state` finishes them.
    """

    _panel: str | None

    def _pause(self, on: Any) -> None:
        if bool(on) != self.live.paused:
            self.live.pause(bool(on))

    def _select(self, rows: Ints) -> None:
        self.live.selected = rows

    def _pin(self, rows: Ints) -> None:
        self._settle().pin(rows)

    def _leave_out(self, rows: Ints) -> None:
        self._settle().omit(frozenset(rows.tolist()), self.live.state.settings.omitted_pairs)

    def _open_panel(self, name: str | None) -> None:
        """A model with no screen keeps any name."""
        self._panel = name

    def _feature_weights(self) -> pd.Series | None:
        if (weights := self.live.state.feature_weights) is None:
            return None
        return table({"weight": weights}, self.dataset.feature_names)["weight"]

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
        _pause,
        "Whether the descent is stopped, so that only a held point moves.",
    )
    selected = _objects(lambda live: live.selected, _select, "The selected objects.")
    pinned = _objects(lambda live: live.state.pinned, _pin, "The objects that are held in place.")
    left_out = _objects(
        lambda live: live.state.settings.omitted_points,
        _leave_out,
        "The objects that aren't fitted.",
    )
    feature_weights = Derived(
        _feature_weights,
        lambda self, given: self.change(feature_weights=given),
        OPTIONS["feature_weights"].help + " It reads as a Series, or None.",
        inputs=lambda self: self.live.state.feature_weights,
    )
    view = Derived(
        lambda self: self.live.state.view.tolist(),
        lambda self, given: self._settle().look(checked_view(given, self.n_components)),
        "Above two dimensions, the k × 3 matrix that takes coordinates to across, up and out.",
        inputs=lambda self: self.live.state.view,
    )
    color = _appearance("color", f"What colours the points: {_VARIABLE}")
    shape = _appearance("shape", f"What gives the points their markers, up to 8: {_VARIABLE}")
    size = _appearance("size", f"The numbers that give the points their areas: {_VARIABLE}")
    palette = _appearance(
        "palette",
        "A matplotlib colormap's name, a list of colours, or a dict of colours by category. A "
        "dict is dropped when `color` changes to a variable that it doesn't cover.",
    )
    hover = _appearance("hover", "The names of the variables that a point's tooltip shows.")
    images = _appearance(
        "images",
        "A picture of each object: an array of n × height × width, with 3 or 4 channels last for "
        "colour; or a list, Series or dict of arrays or paths; or the name of a column of paths.",
    )
    overlays = Derived(
        lambda self: self.overlay_set.names,
        lambda self, given: self.overlay_set.choose(given),
        "The names of the overlays that are on. Set it to a list of names, or to a dict of their "
        'settings, such as {"clusters": {"count": 6}}.',
    )
    panel = Derived(
        lambda self: self._panel,
        lambda self, name: self._open_panel(name),
        'The name of the open panel, such as "scree" or "compare"; or None.',
    )

    def __init__(self, problem: Problem, unit: str = "") -> None:
        self.live = LiveMap(problem)
        self.exercises = Exercises(self.live)
        self.focus = Focus()
        self.unit = unit
        """Of the dissimilarities, such as "km"."""
        self.target: Any = None
        """The known coordinates that `align` was last given."""
        self.appearance = Appearance(problem.dataset.color)
        self.origin = Origin()
        self._panel = "stress"
        self._maps: Mapping[str, Floats] = MappingProxyType({})
        self._handed_out: Cached[State] = Cached()
        self._lock = RLock()
        self._depth = 0
        self._watchers: list[Callable[[], object]] = []
        self.overlay_set = Overlays(self)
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

    @property
    def selection(self) -> pd.DataFrame:
        """The selected objects by label, with their variables."""
        with self.acting(wait=False):
            rows, variables = self.live.selected, self.dataset.variables.values()
            return to_frame([each.take(rows) for each in variables], _labels(rows, self.dataset))

    def methods_text(self, *tests: pd.Series | pd.DataFrame) -> str:
        """A paragraph for a paper on how the map was made, with what was pinned or left out.

        `tests` are results of `solution.permanova` and the like. Each adds a sentence.
        """
        return self.solution.methods_text(*tests)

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
        """The attached variables, with a row for each object; None if there are none.

        Set it to a frame or file about the objects, which is matched by label. That replaces
        those attached before, but for named selections and any that are on screen.
        """
        attached = [each for each in self.dataset.variables.values() if each.attached]
        return to_frame(attached, self.dataset.labels) if attached else None

    @variables.setter
    def variables(self, given: Any) -> None:
        with self.acting():
            dataset, shown = self.dataset, self.appearance.variables
            read = [] if given is None else read_columns(given, dataset)
            kept = [
                each for name, each in dataset.variables.items() if name in shown or each.from_map
            ]
            self._attach(dataset.without_attached_variables().with_variables([*kept, *read]))
            self.origin.traits["variables"] = given

    def _attach(self, dataset: Dataset) -> None:
        self.live.annotate(dataset)
        self.appearance = self.appearance.suited_to(dataset)

    def find(self, text: str) -> list[Any]:
        """Select the objects whose label or text contains this, and bring them into view.

        Case is ignored. Returns their labels, with any that is exactly `text` first.
        """
        with self.acting():
            self.live.selected = self.focus.sought = search(self.dataset, text)
            return self.selected

    def name_selection(self, name: str, variable: str | None = None) -> None:
        """Keep the selection as a variable, to colour by, outline or compare.

        Parameters
        ----------
        name : str
            The category of the selected objects. The rest are "other".
        variable : str, optional
            The variable's name, by default `name`. Selections that share one are its categories.
        """
        with self.acting():
            named = named_selection(self.dataset, self.live.selected, name, variable)
            self._attach(self.dataset.with_variables([named]))

    # Fitting again

    def change(self, **options: Any) -> None:
        """Change several options of `fit`, such as `method` and `metric`, as one step of undo.

        Those that say how the data are read, and `init`, need a new `explore`.
        """
        with self.acting():
            for name in options.keys() & (OPTIONS.keys() - _CHANGEABLE.keys()):
                way = f"Set w.{name}" if hasattr(Model, name) else "Explore the data again"
                raise InputError(f"`change` does not take {name}. {way} to give another.")
            options = checked(options, _CHANGEABLE)
            if "cut_edges" in options:
                options["cut_edges"] = self.dataset.pairs_of(options["cut_edges"], "cut_edges")
            self.live.change(**options)

    def learn_weights(self) -> pd.Series:
        """Find the feature weights that best explain where the pinned points are, and refit.

        The pins are released, and the new map is laid over them. It is one step of undo.

        Returns
        -------
        Series
            A weight for each feature, from 0 up, with a mean of 1. Also in `feature_weights`.
        """
        with self.acting():
            # Only the pins matter, so the other points need not have come to rest.
            (self.live if self.live.has_map else self._settle()).learn_weights()
            return self.feature_weights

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

    def show(self, coordinates: Any, name: str | None = OUTSIDE) -> None:
        """Put up another map of the same objects, as it is.

        Parameters
        ----------
        coordinates : array, DataFrame or Solution
            A row for each object, matched by label if it has labels.
        name : str or None
            What to call it, such as "UMAP", until the solver moves it. None if it is a map by
            the present method.
        """
        with self.acting():
            self.live.show(coordinates_of(coordinates, self.dataset), name and str(name))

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
            points, ends = self._rows(labels).tolist(), self.dataset.pairs_of(pairs, "pairs")
            self._settle().leave_out(points, ends)

    def leave_out_brushed(self) -> None:
        """Let the map settle without the `brushed` pairs."""
        with self.acting():
            # Thinned only far beyond the limit, so that a huge brush is counted and never listed.
            if (brushed := self.brushed_pairs(2 * MOST_PAIRS_LEFT_OUT)) is not None:
                pairs, count = brushed
                check_pair_count(count)
                self.live.leave_out(
                    pairs=zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
                )

    def bring_back(self, *labels: Any, pairs: Iterable[Any] | None = None) -> None:
        """The reverse of `leave_out`. With no arguments, all that was left out is fitted again."""
        with self.acting():
            points, ends = self._rows(labels).tolist(), self.dataset.pairs_of(pairs, "pairs")
            if labels or pairs is not None:
                self._settle().bring_back(points, ends)
            else:
                self._settle().omit()

    def _rows(self, labels: tuple[Any, ...]) -> Ints:
        """One list of labels, such as `selected`, serves as well as the labels themselves."""
        listed = len(labels) == 1 and np.iterable(labels[0]) and not isinstance(labels[0], tuple)
        return self.dataset.rows_of(labels[0] if listed else list(labels))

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
            self.live.face(self.solution.rotate(how).coordinates)
            self.overlay_set.rotated(how)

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
