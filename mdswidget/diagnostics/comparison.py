"""Which method? Several maps of one data set, on one yardstick."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf, nan
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

from numba.core import event

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.parallel import part
from mdswidget.diagnostics.samples import sample_notes
from mdswidget.diagnostics.tables import table
from mdswidget.diagnostics.trust import MOST_RANKED_OBJECTS, continuity, trustworthiness
from mdswidget.errors import InputError, name_some, whole_number
from mdswidget.fitting import METHODS, Problem, Report
from mdswidget.fitting.search import fitting
from mdswidget.geometry.alignment import align
from mdswidget.tasks import Update, Work, staged

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("stress", "spearman", "trustworthiness", "continuity", "time")


@dataclass(frozen=True, eq=False)
class Entry:
    """`Solution(problem, coordinates, report)` is the method's own result."""

    problem: Problem
    coordinates: Floats
    """Turned to match the first entry's, in their own units."""
    report: Report | None
    figures: dict[str, float]


def usual_methods(problem: Problem) -> list[str]:
    first = "pca" if problem.dataset.euclidean else "classical"
    names = [first, "metric", "nonmetric", "isomap", "tsne"]
    return [name for name in names if not METHODS[name].refusal(problem.dataset)]


def _timed(work: Work[Any]) -> Work[tuple[Any, float]]:
    """Neither the pauses nor compiling count."""
    seconds, compiling = 0.0, event.TimingListener()
    while True:
        began = perf_counter()
        try:
            with event.install_listener("numba:compiler_lock", compiling):
                update = next(work)
        except StopIteration as stop:
            seconds += perf_counter() - began - (compiling.duration if compiling.done else 0)
            return stop.value, max(0.0, seconds)
        seconds += perf_counter() - began
        yield update


class Comparison:
    """`entries` gains one map after another. Shepard diagrams compare under `yardstick`."""

    def __init__(
        self,
        problem: Problem,
        methods: Iterable[str] | str | None = None,
        maps: Mapping[str, Floats] | None = None,
        trust_neighbors: int = 5,
    ) -> None:
        if methods is None:
            methods = usual_methods(problem)
        if isinstance(methods, str) or not isinstance(methods, Iterable):
            methods = [methods]
        # Every method is checked before any is fitted.
        self._problems = {name: problem.changed(method=name) for name in map(str, methods)}
        self._maps = dict(maps or {})
        if both := [name for name in self._maps if name in self._problems]:
            raise InputError(f"{name_some(both)} names both a method and a map. Rename the map.")
        self.names = [*self._problems, *self._maps]
        if not self.names:
            raise InputError("There is nothing to compare. Give some methods, or some maps.")
        self.yardstick = problem.changed(method="metric")
        self._k = whole_number("trust_neighbors", trust_neighbors, 1, inf)
        self.entries: dict[str, Entry] = {}
        self.notes: tuple[str, ...] = ()

    def work(self) -> Work[Self]:
        yield Update("Measuring the pairs", 0.0)
        # Formed first, so that no method is charged for what all of them share.
        self.yardstick.pairs  # noqa: B018
        scored = None
        for place, name in list(enumerate(self.names))[len(self.entries) :]:
            problem, report, seconds = self._problems.get(name, self.yardstick), None, nan
            if name in self._maps:
                coordinates = self._maps[name]
            else:
                work = part(_timed(fitting(problem)), 2 * place, 2 * len(self.names))
                (coordinates, report), seconds = yield from work
            if self.entries:
                coordinates = align(coordinates, self.entries[self.names[0]].coordinates)
            measures = Measures(self.yardstick, coordinates)
            measures.scored = scored = scored or measures.scored
            figures = yield from part(self._figures(measures), 2 * place + 1, 2 * len(self.names))
            row = dict(zip(_COLUMNS, (*figures, seconds), strict=True))
            self.entries[name] = Entry(problem, coordinates, report, row)
            self.notes = sample_notes(problem, scored[0])
        return self

    def _figures(self, measures: Measures) -> Work[tuple[float, ...]]:
        yield Update("Scoring", 0.0)
        stress = measures.score.stress
        yield Update("Scoring", 0.1)
        spearman = measures.spearman
        given = self.yardstick, measures.coordinates, self._k
        trust = yield from staged(trustworthiness(*given, MOST_RANKED_OBJECTS), 0.6, 0.8)
        kept = yield from staged(continuity(*given), 0.8, 1)
        return stress, spearman, float(trust.mean()), kept

    def to_frame(self) -> pd.DataFrame:
        rows = [entry.figures for entry in self.entries.values()]
        columns = {name: [row[name] for row in rows] for name in _COLUMNS}
        return table(columns, list(self.entries), "method", notes=self.notes)
