"""What a saved file holds, and how it becomes a live map again. docs/saving.md has the format."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import IO, Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset, storage
from mdswidget.data.matching import plain_text
from mdswidget.data.storage import Arrays, Facts
from mdswidget.diagnostics.orientation import read_target
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.errors import InputError
from mdswidget.export.archive import FilePath, is_saved_map, replacing, write_archive
from mdswidget.fitting import Problem, Report, Settings
from mdswidget.layers.encoding import encode
from mdswidget.model import Model, State
from mdswidget.model.fits import Fit, state_of
from mdswidget.model.images import Images
from mdswidget.model.state import Challenge, checked_view
from mdswidget.options import OPTIONS, checked

_SETS = ("cut_edges", "omitted_points", "omitted_pairs")
_ROLES = ("color", "shape", "size")
_DATA = "data/"
_SCALES_OF_FORMAT_1 = (None, "standard", "range", "sqrt", "hellinger", "wisconsin")


def _format(dataset: Dataset) -> int:
    """The lowest whose readers arrive at the same dissimilarities."""
    known = dataset.scale in _SCALES_OF_FORMAT_1 and dataset.metric != "aitchison"
    return 1 if known and dataset.feature_weights is None else 2


def _spelt(name: Any) -> Any:
    return None if name is None else plain_text(name)


def _name(spelt: Any) -> Any:
    return tuple(map(_name, spelt)) if isinstance(spelt, list) else spelt


def _palette(model: Model) -> Any:
    """A name, or else the colours that it comes to, since it may be any object of matplotlib's."""
    if model.palette is None or isinstance(model.palette, str):
        return model.palette
    if (colors := encode(model.dataset, model.color, palette=model.palette).colors) is None:
        return None
    codes = [color.light for color in colors.colors]
    return (
        dict(zip(colors.categories or (), codes, strict=True))
        if isinstance(model.palette, dict)
        else codes
    )


def _map_contents(model: Model) -> tuple[Facts, dict[str, Any]]:
    state, live = model.state, model.live
    fitted, report = live.fits.fitted(live.problem) or (None, None)
    settings, init, challenge = vars(state.settings), live.problem.init, state.challenge
    facts = {
        "settings": settings | {name: sorted(settings[name]) for name in _SETS},
        "init": init if isinstance(init, str) else None,
        "untouched": state.untouched,
        "relaxing": state.pending == "relax",
        "report": report
        and {name: getattr(report, name) for name in ("starts", "reason", "divergence")},
        "challenge": challenge and asdict(challenge),
        "paused": live.paused,
        "suspended": state.suspended,
        "moved": state.moved,
        "outside": state.outside,
    }
    arrays = {
        "coordinates": state.coordinates,
        "view": state.view,
        "pinned": state.pinned,
        "home": None if state.untouched else state.home,
        "init": None if isinstance(init, str) else init,
        "fitted": fitted,
        "eigenvalues": report and report.eigenvalues,
        "endings": report and report.local_minima,
    }
    return facts, arrays


def _screen_contents(model: Model) -> tuple[Facts, dict[str, Any]]:
    dataset, color = model.dataset, model.color
    appearance = {role: _spelt(getattr(model, role)) for role in _ROLES}
    appearance |= {"hover": list(map(_spelt, model.hover)), "palette": _palette(model)}
    facts = {
        "unit": model.unit,
        "color": color if isinstance(color, str) and color in dataset.variables else None,
        "appearance": appearance,
        "overlays": model.overlays,
        "overlay_settings": model.overlay_set.settings,
        "panel": model.panel,
        "maps": list(model.maps),
        "variables": None,
    }
    arrays: Arrays = {f"map_{number}": xy for number, xy in enumerate(model.maps.values())}
    arrays["selected"] = model.live.selected
    if model.target is not None:
        arrays["target_rows"], arrays["target"] = read_target(model.target, dataset)
    return facts, arrays | (model.images.to_arrays() if model.images else {})


def write_map(model: Model, file: IO[bytes]) -> None:
    with model.acting(wait=False):
        (about_map, of_map), (about_screen, of_screen) = (
            _map_contents(model),
            _screen_contents(model),
        )
        data, columns = storage.to_arrays(model.dataset, model.appearance.variables)
        facts = {"format": _format(model.dataset), "data": data, **about_map, **about_screen}
    arrays = of_map | of_screen | {_DATA + name: array for name, array in columns.items()}
    write_archive(file, facts, {name: array for name, array in arrays.items() if array is not None})


def save_map(model: Model, path: FilePath) -> None:
    with replacing(path, is_saved_map, "a saved map") as file:
        write_map(model, file)


def _of_type(facts: Facts, name: str, kind: Any, *default: Any) -> Any:
    """One of the facts. Those with a default are not in every file."""
    value = facts.get(name, *default) if default else facts[name]
    if not isinstance(value, kind) or (isinstance(value, Real) and not 0 <= float(value) < np.inf):
        raise ValueError(f"its {name} makes no sense")
    return value


@dataclass
class Saved:
    """The contents of a file, each part checked against the others as it is read."""

    facts: Facts
    arrays: Arrays

    def __post_init__(self) -> None:
        # These two are vouched for by the bytes of the file, and so bound all that is allocated.
        self.n, self.k = self.arrays["coordinates"].shape
        if not self.n or not self.k:
            raise ValueError("it has no coordinates")
        self.unit: str = _of_type(self.facts, "unit", str)

    def _numbers(self, name: str, *shape: int | None) -> Floats | None:
        if (array := self.arrays.get(name)) is None:
            return None
        sizes = zip(shape, array.shape, strict=True)
        if any(size not in (None, found) for size, found in sizes) or not np.isfinite(array).all():
            raise ValueError(f"{name} does not match the data")
        return array.astype(float)

    def _rows(self, given: Any, *shape: int) -> Ints:
        rows = np.array(given)
        if rows.size and (rows.dtype.kind != "i" or rows.min() < 0 or rows.max() >= self.n):
            raise ValueError("it names objects that it does not have")
        return rows.astype(int).reshape(len(rows), *shape)

    def _settings(self) -> Settings:
        given = dict(self.facts["settings"])
        points = frozenset(self._rows(given.pop("omitted_points")).tolist())
        cuts, pairs = (self._rows(given.pop(name), 2) for name in ("cut_edges", "omitted_pairs"))
        if any((ends[:, 0] >= ends[:, 1]).any() for ends in (cuts, pairs)):
            raise ValueError("it lists a pair that is none")
        return Settings(
            **checked(given),
            omitted_points=points,
            cut_edges=frozenset(map(tuple, cuts.tolist())),
            omitted_pairs=frozenset(map(tuple, pairs.tolist())),
        )

    def problem(self) -> Problem:
        columns = {name.removeprefix(_DATA): a for name, a in self.arrays.items() if _DATA in name}
        dataset, settings = storage.from_arrays(self.facts["data"], columns), self._settings()
        if (dataset.n, settings.n_components) != (self.n, self.k):
            raise ValueError("the coordinates do not match the data")
        outside = storage.outside_variables(self.facts["variables"] or [], self.arrays, self.n)
        start = OPTIONS["init"].check(_of_type(self.facts, "init", str | None))
        init = self._numbers("init", self.n, None)
        return Problem(dataset.with_variables(outside), settings, start if init is None else init)

    def _fit(self, problem: Problem) -> Fit | None:
        if (fitted := self._numbers("fitted", self.n, self.k)) is None:
            return None
        facts = self.facts["report"]
        return fitted, Report(
            eigenvalues=self._numbers("eigenvalues", self.k),
            local_minima=self._numbers("endings", None, self.k, len(problem.rows)),
            starts=_of_type(facts, "starts", int),
            reason=_of_type(facts, "reason", str),
            divergence=_of_type(facts, "divergence", Real | None),
        )

    def _challenge(self) -> Challenge | None:
        if (facts := _of_type(self.facts, "challenge", dict | None)) is None:
            return None
        reached = _of_type(facts, "reached", Real | None)
        return Challenge(
            _of_type(facts, "goal", Real),
            reached,
            _of_type(facts, "steps", int, 0),
            _of_type(facts, "finished", bool, reached is not None),
            _of_type(facts, "result", Real | None, None),
        )

    def _state(self, problem: Problem) -> State:
        facts, challenge = self.facts, self._challenge()
        coordinates = self._numbers("coordinates", self.n, self.k)
        pinned, placing = (
            np.unique(self._rows(self.arrays["pinned"])),
            bool(challenge and not challenge.finished),
        )
        untouched = _of_type(facts, "untouched", bool)
        return replace(
            state_of(problem),
            coordinates=coordinates,
            view=checked_view(self.arrays["view"], self.k),
            pinned=pinned,
            home=coordinates if untouched else self._numbers("home", self.n, self.k),
            pending="relax" if _of_type(facts, "relaxing", bool) else None,
            moved=_of_type(facts, "moved", bool, len(pinned) > 0),
            challenge=challenge,
            outside=_of_type(facts, "outside", str | None, None),
            suspended=_of_type(facts, "suspended", bool, False) or placing,
        )

    def _put_up_screen(self, model: Model) -> None:
        facts, labels = self.facts, model.dataset.labels
        model.live.selected = self._rows(self.arrays["selected"])
        model.color = facts["color"]
        if appearance := _of_type(facts, "appearance", dict, {}):
            for role in _ROLES:
                setattr(model, role, _name(appearance[role]))
            model.hover = list(map(_name, appearance["hover"]))
            model.palette = appearance["palette"]
        model.images = Images.from_arrays(self.arrays, model.dataset)
        model.maps = {name: self.arrays[f"map_{i}"] for i, name in enumerate(facts["maps"])}
        if (places := self._numbers("target", None, None)) is not None:
            known = [labels[row] for row in self._rows(self.arrays["target_rows"])]
            model.target = table(by_axis(places), known).rename_axis("label")
            read_target(model.target, model.dataset)
        # An overlay or a panel that is no longer on offer must not cost the user the map.
        model.overlay_set.restore(facts["overlays"], facts.get("overlay_settings"))
        with suppress(InputError):
            model.panel = _of_type(facts, "panel", str | None)

    def put_up(self, model: Model) -> None:
        """Make a new model of `problem()` look as the saved one did."""
        live = model.live
        with model.acting(wait=False):
            live.resume(self._state(live.problem), self._fit(live.problem))
            if _of_type(self.facts, "paused", bool) and not live.paused:
                live.pause(True)
            self._put_up_screen(model)
