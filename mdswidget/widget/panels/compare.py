"""Which method? Their maps side by side, on one yardstick."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING

from ipywidgets import VBox

from mdswidget.arrays import Floats
from mdswidget.diagnostics.comparison import Comparison, Entry, usual_methods
from mdswidget.diagnostics.shepard import Shepard
from mdswidget.display.messages import Message
from mdswidget.display.readout import percent
from mdswidget.fitting import METHODS, Problem
from mdswidget.geometry.alignment import align
from mdswidget.model.fits import state_of
from mdswidget.model.orientation import at_data_scale
from mdswidget.model.state import view_along
from mdswidget.widget.component import is_quick, stepped
from mdswidget.widget.layout import remark
from mdswidget.widget.panels.gallery import Gallery, card, density
from mdswidget.widget.panels.panel import Panel, activity
from mdswidget.widget.parts import Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_YARDSTICK = (
    "All are judged against the direct dissimilarities, each at its best scale. "
    "Click one to work on it."
)


def _figures(entry: Entry) -> list[tuple[str, str]]:
    figures, seconds = entry.figures, entry.figures["time"]
    shares = [
        (name.capitalize(), f"{figures[name]:.3f}" if isfinite(figures[name]) else "–")
        for name in ("spearman", "trustworthiness", "continuity")
    ]
    time = f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"
    return [
        ("Stress", percent(figures["stress"])),
        *shares,
        ("Time", time if isfinite(seconds) else "–"),
    ]


class ComparePanel(Panel):
    title = "Compare"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.gallery, self.remark = Gallery(explorer, self.callback(self.choose)), remark()
        self.view = VBox([self.gallery, self.remark])
        self.study: Comparison | None = None
        self._diagrams: dict[str, Message] = {}
        self._tried: dict[str, None] = {}
        self._outside: tuple[str, Floats] | None = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return is_quick(problem)

    def _methods(self) -> list[str]:
        """The usual ones, and any other that was chosen while the panel was open."""
        problem = self.live.problem
        self._tried[problem.settings.method] = None
        tried = [name for name in self._tried if problem.dataset.euclidean or name != "pca"]
        return list(dict.fromkeys([*usual_methods(problem), *tried]))

    def subject(self) -> object:
        problem = self.live.problem
        settings = replace(problem.settings, method="")
        return problem.dataset, settings, self._methods(), Same(self.explorer.maps)

    def work(self) -> Iterator[object]:
        self.study = study = Comparison(self.live.problem, self._methods(), self.explorer.maps)
        self._diagrams, shepard = {}, None
        for _ in stepped(study):
            yield None
            for name in study.entries.keys() - self._diagrams.keys():
                shepard = shepard or Shepard(study.yardstick)
                self._diagrams[name] = density(shepard, study.entries[name].coordinates)

    def choose(self, name: str) -> None:
        if self.study is None or name not in self.study.entries or not self.live.has_map:
            return
        live, entry = self.live, self.study.entries[name]
        if entry.report is not None:
            state = state_of(entry.problem)
            if live.fits.maps.get(state.key) is None:
                local_minima = entry.report.local_minima
                size = entry.coordinates.nbytes + (
                    0 if local_minima is None else local_minima.nbytes
                )
                live.fits.maps.put(state.key, (entry.coordinates, entry.report), size)
            live.restore(replace(state, coordinates=live.coordinates, view=live.state.view))
        else:
            shown = align(at_data_scale(entry.problem, entry.coordinates), live.coordinates)
            k = shown.shape[1]
            state = state_of(entry.problem.changed(n_components=k))
            live.restore(replace(state, coordinates=shown, view=view_along(k), pending=None))
            self._outside = name, shown
        live.pause(entry.report is None)

    def showing(self) -> object:
        return self.live.problem, self.live.epoch, self.explorer.color, self._current()

    def _current(self) -> str:
        if self._outside and self._outside[1] is self.live.state.coordinates:
            return self._outside[0]
        return self.live.problem.settings.method

    def refresh(self) -> None:
        if (study := self.study) is None:
            return
        drawn = (study, len(self._diagrams), self.showing())
        if self.has_changed(drawn):
            self.gallery.show([self._card(study, name) for name in study.names])
        self.remark.value = activity(study) or " ".join((_YARDSTICK, *study.notes))

    def _card(self, study: Comparison, name: str) -> Message:
        title = METHODS[name].title if name in METHODS else name
        if name not in self._diagrams:
            return card(name, title)
        entry, current = study.entries[name], name == self._current()
        return card(name, title, entry.coordinates, _figures(entry), current, self._diagrams[name])
