"""The Python that makes an explorer look as it does now."""

import os
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from scipy.linalg import qr

from mdswidget.arrays import Floats, Ints
from mdswidget.data.matching import plain_text
from mdswidget.errors import name_some
from mdswidget.fitting import METHODS, Settings
from mdswidget.fitting.settings import checked
from mdswidget.model import Model, State
from mdswidget.model.fits import MEASURE
from mdswidget.model.selection import REST
from mdswidget.model.state import NO_ROWS, view_along
from mdswidget.options import OPTIONS

_WIDTH = 88
_LONGEST_LITERAL = 400


def _literal(value: Any) -> str | None:
    """Source text for a value that is made of plain numbers, text and containers; or None."""
    match value:
        case None | bool() | str():
            return repr(str(value) if isinstance(value, str) else value)
        case Integral():
            return repr(int(value))
        case float() if np.isfinite(value):
            return repr(float(value))
        case os.PathLike():
            return repr(os.fspath(value))
        case slice():
            inner = _literal(
                (value.start, value.stop, value.step)[: 2 if value.step is None else 3]
            )
            return inner and f"slice{inner}"
        case dict():
            pairs = [(_literal(key), _literal(item)) for key, item in value.items()]
            return (
                f"{{{', '.join(f'{k}: {v}' for k, v in pairs)}}}" if all(map(all, pairs)) else None
            )
        case list() | tuple():
            if None in (parts := [_literal(item) for item in value]):
                return None
            inner = ", ".join(filter(None, parts))
            return (
                f"[{inner}]" if isinstance(value, list) else f"({inner}{',' * (len(value) == 1)})"
            )
    return None


def _plain(label: Any) -> Any:
    """One that has no literal, such as a date, is found by its text."""
    return label if _literal(label) else plain_text(label)


def _call(function: str, *arguments: str) -> str:
    """On one line if that fits, and otherwise with an argument on each."""
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _WIDTH:
        return line
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])


def _rounded(coordinates: Floats) -> list[list[float]]:
    """To ten digits of the largest."""
    digits = 9 - int(np.floor(np.log10(np.abs(coordinates).max() or 1)))
    return [[round(number, digits) + 0.0 for number in row] for row in coordinates.tolist()]


def _anchors(coordinates: Floats) -> list[int]:
    """The fewest rows that fix which way up a map is, chosen far apart."""
    first = int(np.linalg.norm(coordinates - coordinates.mean(axis=0), axis=1).argmax())
    others = qr((coordinates - coordinates[first]).T, mode="r", pivoting=True)[1]
    return sorted({first, *others[: coordinates.shape[1]].tolist()})


class _Script:
    def __init__(self, model: Model) -> None:
        self._model, self._origin = model, model.origin
        self._state, self._dataset = model.state, model.dataset
        self._needs: dict[str, None] = {}

    def _given(self, name: str, value: Any) -> str:
        """What a user passed. If it is long, or an object, the script expects it under `name`."""
        text = _literal(value)
        if text is not None and len(text) <= _LONGEST_LITERAL:
            return text
        self._needs[name] = None
        return name

    def _labels(self, rows: Iterable[int]) -> list[Any]:
        return [_plain(self._dataset.labels[row]) for row in rows]

    def _pairs(self, pairs: frozenset[tuple[int, int]]) -> list[tuple[Any, ...]]:
        return [tuple(self._labels(pair)) for pair in sorted(pairs)]

    def _options_of(self, state: State) -> dict[str, Any]:
        """Those that decide the map under the present method, as `explore` takes them."""
        particular = {name for method in METHODS.values() for name in method.options}
        unused = particular - self._model.live.problem.method.options
        settings = vars(state.settings) | {"cut_edges": self._pairs(state.settings.cut_edges)}
        options = {name: settings[name] for name in settings if name in OPTIONS.keys() - unused}
        names, weights = map(_plain, self._dataset.feature_names or ()), state.feature_weights
        weights_by_name = weights and dict(zip(names, weights, strict=True))
        return options | {
            "metric": state.metric,
            "scale": state.scale,
            "feature_weights": weights_by_name,
        }

    def _opening(self) -> str:
        origin, start = self._origin, self._origin.state
        if start is None:
            metric = self._state.metric and "euclidean"
            start = State(checked(Settings(), self._dataset), metric)
        before, now = self._options_of(start), self._options_of(self._state)
        data = self._given("data", NotImplemented if origin.path is None else origin.path)
        arguments = {"method": ""} | {
            name: self._given(name, value) for name, value in origin.options.items()
        }
        for name, value in now.items():
            # A metric or a scale that was given also said that the data are features.
            said = name == "metric" and value and not origin.options.keys().isdisjoint(MEASURE)
            if value != before[name] or said:
                arguments[name] = _literal(value) or self._given(name, value)
            elif name != "metric":
                arguments.pop(name, None)
        return _call("w = mds.explore", data, *map("=".join, arguments.items()))

    def _is_the_fit(self) -> bool:
        """Whether the calls so far lead to this map, but for the way up."""
        live, state, start = self._model.live, self._state, self._origin.state
        if start is not None and start.key == state.key:
            return state.untouched and start.untouched
        omitted = state.settings.omitted_points or state.settings.omitted_pairs
        # Such a method settles without them from the map at hand, which may end elsewhere.
        relaxed = omitted and live.problem.method.iterative
        return state.untouched and not relaxed and state.key not in live.fits.unusual

    def _map(self) -> Iterator[str]:
        live, state, start = self._model.live, self._state, self._origin.state
        settings, coordinates = state.settings, live.coordinates
        if start is not None and (start.key, start.coordinates is coordinates) == (state.key, True):
            yield from self._pins(start.pinned)
            return
        if start is not None:
            yield "w.release()" * bool(len(start.pinned))
            yield "w.bring_back()" * bool(
                start.settings.omitted_points or start.settings.omitted_pairs
            )
        if settings.omitted_points or settings.omitted_pairs:
            points, pairs = (
                self._labels(sorted(settings.omitted_points)),
                self._pairs(settings.omitted_pairs),
            )
            yield _call(
                "w.leave_out",
                *[f"{_literal(points)}"] * bool(points),
                *[f"pairs={_literal(pairs)}"] * bool(pairs),
            )
        if not self._is_the_fit():
            yield "# No fit from the start gives this map, so here are its coordinates."
            rows = "".join(f"    {row},\n" for row in _rounded(coordinates))
            yield f"coordinates = [\n{rows}]\nw.show(coordinates, name={state.outside!r})"
        elif (
            start
            or (fit := live.fits.fitted(live.problem)) is None
            or not np.array_equal(fit[0], coordinates)
        ):
            anchors = _anchors(coordinates)
            places = dict(zip(self._labels(anchors), _rounded(coordinates[anchors]), strict=True))
            yield "# This only turns the map, to lie as it did on screen."
            rows = "".join(f"    {_literal(label)}: {place},\n" for label, place in places.items())
            yield f"places = {{\n{rows}}}\nw.align(places)"
        yield from self._pins(NO_ROWS)

    def _pins(self, pinned: Ints) -> Iterator[str]:
        if not np.array_equal(pinned, self._state.pinned):
            yield f"w.pinned = {_literal(self._labels(self._state.pinned))}"

    def _named_selections(self) -> Iterator[str]:
        for variable in self._dataset.variables.values():
            for code, level in enumerate(variable.levels or () if variable.from_map else ()):
                if level != REST:
                    rows = np.flatnonzero(variable.values == code)
                    yield f"w.selected = {_literal(self._labels(rows))}"
                    yield f"w.name_selection({level!r}, {variable.name!r})"

    def _screen(self) -> Iterator[str]:
        model, state, start, given = (
            self._model,
            self._state,
            self._origin.state,
            self._origin.traits,
        )
        if "variables" in given:
            yield f"w.variables = {self._given('variables', given['variables'])}"
        yield from (named := list(self._named_selections()))
        # The colours come first, since which shapes and palettes suit depends on them.
        for role in sorted(given.keys() - {"variables"}, key=lambda role: (role != "color", role)):
            value = given[role] if getattr(model, role) is not None else None
            yield f"w.{role} = {self._given(role, value)}"
        if named or start or len(model.live.selected):
            yield f"w.selected = {_literal(self._labels(model.live.selected))}"
        if (k := len(state.view)) > 2 and (start or not np.array_equal(state.view, view_along(k))):
            yield f"w.view = {_rounded(state.view)}"
        if model.target is not None and "residuals" in model.overlays:
            self._needs["target"] = None
            yield "w.target = target"
        settings = {name: model.overlay_set.settings.get(name, {}) for name in model.overlays}
        if settings or start:
            yield f"w.overlays = {_literal(settings if any(settings.values()) else model.overlays)}"
        if model.paused:
            yield "w.paused = True"

    def text(self) -> str:
        lines = [self._opening(), *self._map(), *self._screen(), "w"]
        needs = name_some([f"`{name}`" for name in self._needs], len(self._needs))
        remark = f"# It takes {needs}, as given to the explorer." * bool(needs)
        return "\n".join(["import mdswidget as mds", "", *filter(None, [remark, *lines]), ""])


def to_python(model: Model) -> str:
    with model.acting(wait=False):
        return _Script(model).text()
