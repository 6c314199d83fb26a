"""What a saved file holds, and how it becomes a live map again. docs/sharing.md has the format."""

from dataclasses import dataclass, replace
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.data.storage import Arrays, Facts
from mdswidget.fitting import Problem, Report, Settings
from mdswidget.model import LiveMap, State
from mdswidget.model.fits import state_of
from mdswidget.widget.sharing.archive import write_archive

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


def write_map(explorer: "Explorer", file: IO[bytes]) -> None:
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
            "endings": report and report.endings,
        }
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
        eigenvalues, endings = self._numbers("eigenvalues", None), self.arrays.get("endings")
        return fitted, Report(eigenvalues=eigenvalues, endings=endings, **self.facts["report"])

    def put_up(self, explorer: "Explorer") -> None:
        """Make a new explorer of `problem()` look as the saved one did."""
        facts, live = self.facts, explorer.live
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
        )
        with explorer.acting(wait=False):
            resume(live, state, self._fit())
            live.paused = bool(facts["paused"])
            live.selected = self._rows(self.arrays["selected"]).ravel()
            explorer.color = facts["color"]
            explorer.overlays, explorer.panel = facts["overlays"], facts["panel"]
