"""Where else a point could be, and what that would cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from time import perf_counter

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.landscape import Landscape
from mdswidget.diagnostics.stress_grid import StressGrid
from mdswidget.model.fits import spread
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark, contours, dots
from mdswidget.widget.parts import Same

# A survey stands until the other points have drifted by this share of the map's size.
_DRIFT = 0.005
# While the map moves, surveys take no more than this share of the time.
_DUTY = 0.08
_AT_HOME = 0.08
_CROWD = 300


@dataclass(frozen=True, eq=False)
class _Survey:
    subject: object
    coordinates: Floats
    due: float
    marks: list[Mark]
    caption: str


class StressLandscape(Cause):
    title = "Stress landscape"
    caption = (
        "Point at an object or pick it up, to see contours of the stress that it would give "
        "anywhere else."
    )
    watches = ("map", "rest", "view", "point", "selection")
    _survey: _Survey | None = None
    _landscape: Landscape | None = None

    def work(self) -> Iterator[object]:
        """The first survey would wait for these, and at import they would delay every first map."""
        for module in ("scipy.ndimage", "scipy.optimize", "contourpy"):
            yield import_module(module)

    def marks(self, focus: Focus) -> list[Mark]:
        live, point = self.live, self.chosen(focus)
        self.caption = StressLandscape.caption
        if point is None:
            return []
        subject, survey = (point, live.problem, live.epoch, Same(live.state.view)), self._survey
        if survey is None or survey.subject != subject or self._is_stale(survey, point):
            survey = self._survey = self._surveyed(point, subject)
        self.caption = survey.caption
        return survey.marks

    def _is_stale(self, survey: _Survey, point: int) -> bool:
        live = self.live
        if live.settled:
            return survey.coordinates is not live.coordinates
        if live.working and perf_counter() < survey.due:
            return False
        drift = live.coordinates - survey.coordinates
        drift[point] = 0
        return spread(drift) > _DRIFT * spread(live.coordinates)

    def _surveyed(self, point: int, subject: object) -> _Survey:
        live, began, name = self.live, perf_counter(), self.name_of(point)
        problem, coordinates, last = live.problem, live.coordinates, self._landscape
        if last is None or last.coordinates is not coordinates or last.problem is not problem:
            last = self._landscape = Landscape(problem, coordinates, *live.reading())
        fitted = point in problem.rows
        if problem.method.uses_graph and not fitted:
            caption = f"There is no landscape for {name}, which is not in the graph."
            return _Survey(subject, coordinates, began, [], caption)
        axes = live.state.view.T[: min(2, problem.k)]
        # A crowd's landscape is smooth, and each cell of it costs a visit to every point.
        crowded = len(problem.rows) > _CROWD
        size = 120 if len(axes) == 1 else 44 if crowded else 64
        relief = StressGrid(last.of(point), coordinates, coordinates[point], axes, size)
        still = "the others and the monotone steps" if last.holds_steps(point) else "the others"
        moved = (
            f"{'' if fitted else 'were fitted too and '}moved{' in this plane' * (problem.k > 2)}"
        )
        texts = _depth_texts(relief)
        count = f"{len(texts)} basins" if len(texts) > 1 else "one basin"
        basins = f": {count}, at {', '.join(texts)}" if texts else ""
        # The basin that a point rests in needs no mark, which would only cover its name.
        away = np.linalg.norm((relief.basins - coordinates[point]) / spread(coordinates), axis=1)
        marked = np.flatnonzero(away > _AT_HOME)
        names = [texts[basin] for basin in marked]
        marks = [
            _terrain(relief, 1 if crowded else 1.5),
            dots(relief.basins[marked], color="ink", weight=3, texts=names),
        ]
        caption = f"Stress if {name} {moved}, {still} held still{basins}."
        return _Survey(
            subject, coordinates, began + (perf_counter() - began) / _DUTY, marks, caption
        )


def _depth_texts(relief: StressGrid) -> list[str]:
    # One point among thousands has little say in the stress, so more digits are needed.
    rise = max(float(np.median(relief.values) - relief.values.min()), 1e-9)
    digits = int(np.clip(np.ceil(-np.log10(rise)) - 1, 1, 6))
    digits += len(set(relief.depths.round(digits + 2))) < len(relief.depths)
    return [f"{depth:.{max(digits, 1 + (depth < 0.01))}%}" for depth in relief.depths.tolist()]


def _terrain(relief: StressGrid, width: float) -> Mark:
    """Contours that fade as they rise; on a line, a band that swells where the stress is low."""
    values = relief.values
    if values.ndim == 1:
        lowness = 1 - values.argsort().argsort() / len(values)
        return dots(relief.grid, color="highlight", weight=30 * lowness**3, opacity=0.06)
    levels = relief.levels
    shades = np.linspace(1, 0.35, len(levels))
    return contours(relief.grid, values, levels, color="highlight", weight=width, opacity=shades)
