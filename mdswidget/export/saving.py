"""What a saved file holds, and how it becomes a live map again. docs/sharing.md has the format."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.data.storage import Arrays, Facts, load_variables, save_variables
from mdswidget.diagnostics.orientation import read_target
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.errors import InputError
from mdswidget.export.archive import write_archive
from mdswidget.fitting import Problem, Report, Settings
from mdswidget.model import LiveMap, State
from mdswidget.model.fits import state_of
from mdswidget.model.state import Challenge

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_SETS = ("cut_edges", "omitted_points", "omitted_pairs")
_DATA = "data/"
Fit = tuple[Floats, Report]


def resume(live: LiveMap, state: State, fit: Fit | None) -> None:
    """Go on from a map made earlier. With its `fit` known, Reset and the summary need no other."""
    if fit is not None:
        live.fits.maps.put(state.key, fit, fit[0].nbytes)
    live.enter(state, live.problem)


def _annotations(explorer: Explorer, arrays: dict[str, Any]) -> Facts:
    """What the user brought besides the data."""
    arrays |= {f"map_{number}": xy for number, xy in enumerate(explorer.maps.values())}
    if explorer.target is not None:
        known = read_target(explorer.target, explorer.live.problem.dataset)
        arrays["target_rows"], arrays["target"] = known
    variables = explorer.variables
    return {
        "maps": list(explorer.maps),
        "variables": None if variables is None else save_variables(variables, arrays),
    }


def write_map(explorer: Explorer, file: IO[bytes]) -> None:
    with explorer.acting(wait=False):
        state, live = explorer.state, explorer.live
        data, columns = live.problem.dataset.to_arrays()
        fitted, report = live.fits.maps.get(state.key) or (None, None)
        settings, init = vars(state.settings), live.problem.init
        facts = {
            "data": data,
            "unit": explorer.unit,
            "settings": settings | {name: sorted(settings[name]) for name in _SETS},
            "init": init if isinstance(init, str) else None,
            "untouched": state.untouched,
            "relaxing": state.pending == "relax",
            "report": report
            and {name: getattr(report, name) for name in ("starts", "reason", "divergence")},
            "challenge": state.challenge and asdict(state.challenge),
            "color": explorer.color,
            "paused": live.paused,
            "overlays": explorer.overlays,
            "panel": explorer.panel,
        }
        arrays = {
            "coordinates": state.coordinates,
            "view": state.view,
            "pinned": state.pinned,
            "selected": live.selected,
            "home": None if state.untouched else state.home,
            "init": None if isinstance(init, str) else init,
            "fitted": fitted,
            "eigenvalues": report and report.eigenvalues,
            "endings": report and report.local_minima,
        }
        facts |= _annotations(explorer, arrays)
    present: Any = {name: array for name, array in arrays.items() if array is not None}
    write_archive(file, facts, present | {_DATA + name: array for name, array in columns.items()})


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

    def _numbers(self, name: str, *shape: int | None) -> Floats | None:
        if (array := self.arrays.get(name)) is None:
            return None
        sizes = zip(shape, array.shape, strict=True)
        if any(size not in (None, found) for size, found in sizes) or not np.isfinite(array).all():
            raise ValueError(f"{name} does not match the data")
        return array.astype(float)

    def _rows(self, given: Any) -> Ints:
        rows = np.array(given)
        if rows.size and (rows.dtype.kind != "i" or rows.min() < 0 or rows.max() >= self.n):
            raise ValueError("it names objects that it does not have")
        return rows.astype(int)

    def problem(self) -> Problem:
        columns = {name.removeprefix(_DATA): a for name, a in self.arrays.items() if _DATA in name}
        dataset = Dataset.from_arrays(self.facts["data"], columns)
        settings = dict(self.facts["settings"])
        for name in _SETS:
            listed = self._rows(settings[name]).tolist()
            pairs = name != "omitted_points"
            settings[name] = frozenset([(i, j) for i, j in listed] if pairs else listed)
        if (dataset.n, settings["n_components"]) != (self.n, self.k):
            raise ValueError("the coordinates do not match the data")
        init = self._numbers("init", self.n, None)
        return Problem(dataset, Settings(**settings), self.facts["init"] if init is None else init)

    def _fit(self) -> Fit | None:
        if (fitted := self._numbers("fitted", self.n, self.k)) is None:
            return None
        eigenvalues, local_minima = self._numbers("eigenvalues", None), self.arrays.get("endings")
        return fitted, Report(
            eigenvalues=eigenvalues, local_minima=local_minima, **self.facts["report"]
        )

    def _annotate(self, explorer: Explorer) -> None:
        facts, labels = self.facts, explorer.live.problem.dataset.labels
        explorer.maps = {name: self.arrays[f"map_{i}"] for i, name in enumerate(facts["maps"])}
        if facts["variables"] is not None:
            # They were read once already, and a second reading might take a column for labels.
            explorer._variables = load_variables(facts["variables"], self.arrays, labels)
        if (places := self._numbers("target", None, None)) is not None:
            known = [labels[row] for row in self._rows(self.arrays["target_rows"])]
            explorer.target = table(by_axis(places), known)

    def put_up(self, explorer: Explorer) -> None:
        """Make a new explorer of `problem()` look as the saved one did."""
        facts, live, challenge = self.facts, explorer.live, self.facts["challenge"]
        coordinates, view = (
            self._numbers("coordinates", self.n, self.k),
            self._numbers("view", self.k, 3),
        )
        if view is None:
            raise ValueError("it has no view")
        state = replace(
            state_of(live.problem),
            coordinates=coordinates,
            view=view,
            pinned=np.unique(self._rows(self.arrays["pinned"])),
            home=coordinates if facts["untouched"] else self._numbers("home", self.n, self.k),
            pending="relax" if facts["relaxing"] else None,
            challenge=challenge
            and Challenge(**{"finished": challenge["reached"] is not None} | challenge),
        )
        state = replace(state, suspended=state.placing)
        with explorer.acting(wait=False):
            resume(live, state, self._fit())
            if facts["paused"] and not state.suspended:
                live.pause(True)
            live.selected = self._rows(self.arrays["selected"]).ravel()
            explorer.color = facts["color"]
            self._annotate(explorer)
            # An overlay or a panel that is no longer on offer must not cost the user the map.
            for name in facts["overlays"]:
                with suppress(InputError):
                    explorer.overlays = [*explorer.overlays, name]
            with suppress(InputError):
                explorer.panel = facts["panel"]
