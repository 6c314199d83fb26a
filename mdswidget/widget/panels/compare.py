"""Which method? Their maps side by side, all judged by the same figures."""

from dataclasses import replace
from itertools import chain
from math import isfinite

from ipywidgets import VBox

from mdswidget.arrays import Floats
from mdswidget.cached import Cached
from mdswidget.diagnostics.comparison import Comparison, Entry, usual_methods
from mdswidget.diagnostics.headline import percent
from mdswidget.diagnostics.shepard import Region, Shepard, count_cells
from mdswidget.display import messages
from mdswidget.display.codec import Message
from mdswidget.fitting import METHODS, offered_methods
from mdswidget.geometry.alignment import align, disparity
from mdswidget.model import Model
from mdswidget.model.fits import state_of
from mdswidget.model.orientation import at_data_scale
from mdswidget.tasks import Update, Work
from mdswidget.widget.panels.gallery import SAME_MAP, Card, Gallery
from mdswidget.widget.panels.panel import Obstacle, Panel, too_large
from mdswidget.widget.panels.text import Words

_CELLS = 56
_FIGURES = (
    "Metric stress is against the direct dissimilarities, with each map at its best scale, so it "
    "can differ from the method's own stress above. Click a map to work on it."
)


def _small_diagram(shepard: Shepard, coordinates: Floats) -> Message:
    """A Shepard diagram as a density, from zero on both axes."""
    pairs = shepard.sample(coordinates)
    window = Region((0, 1.03 * float(pairs.x.max())), (0, 1.03 * float(pairs.y.max()) or 1))
    return messages.density(count_cells(pairs.x, pairs.y, window, _CELLS))


def _figures(entry: Entry) -> list[tuple[str, str]]:
    figures, seconds = entry.figures, entry.figures["time"]
    shares = [
        (name.capitalize(), f"{figures[name]:.3f}" if isfinite(figures[name]) else "–")
        for name in ("spearman", "trustworthiness", "continuity")
    ]
    time = f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"
    return [
        ("Metric stress", percent(figures["stress"])),
        *shares,
        ("Time to fit", time if isfinite(seconds) else "–"),
    ]


class ComparePanel(Panel[Comparison]):
    title, place = "Compare", 30
    question = "Which method suits these data?"

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        return too_large(model, "Compare fits a map by each method", "mdswidget.compare")

    def build(self) -> None:
        self.gallery, self.words = Gallery(self.model, self.handler(self.choose)), Words()
        self.view = VBox([self.gallery, self.words])
        self.comparison: Comparison | None = None
        self._diagrams: dict[str, Message] = {}
        self._tried: dict[str, None] = {}
        self._cards: Cached[None] = Cached()

    def _methods(self) -> list[str]:
        """The usual ones, and any other that was chosen while the panel was open."""
        problem = self.live.problem
        self._tried[problem.method.name] = None
        tried = [name for name in offered_methods(problem.dataset) if name in self._tried]
        return list(dict.fromkeys([*usual_methods(problem), *tried]))

    def work_inputs(self) -> tuple[object, ...]:
        problem, maps = self.live.problem, tuple(self.model.maps.items())
        return problem.dataset, replace(problem.settings, method=""), self._methods(), maps

    def work(self) -> Work[Comparison]:
        comparison = Comparison(self.live.problem, self._methods(), self.model.maps)
        self.comparison, self._diagrams, shepard = comparison, {}, None
        for update in chain(comparison.work(), [Update("Drawing", 1.0)]):
            yield update
            for name in comparison.entries.keys() - self._diagrams.keys():
                shepard = shepard or Shepard(comparison.yardstick)
                self._diagrams[name] = _small_diagram(shepard, comparison.entries[name].coordinates)
        return comparison

    def choose(self, name: str) -> None:
        live, entries = self.live, self.comparison.entries if self.comparison else {}
        if name not in entries or not live.has_map:
            return
        entry = entries[name]
        if entry.report is None:
            resized = at_data_scale(entry.problem, entry.coordinates)
            live.show(
                align(resized, live.coordinates),
                name,
                paused=True,
                method=entry.problem.method.name,
            )
            return
        if live.fits.fitted(entry.problem) is None:
            live.fits.remember(entry.problem, entry.coordinates, entry.report)
        state = state_of(entry.problem)
        live.restore(replace(state, coordinates=live.coordinates, view=live.state.view))

    def view_inputs(self) -> tuple[object, ...]:
        return self.map_at_rest, self.live.state.view, self._current, self.gallery.inputs

    @property
    def _current(self) -> str:
        return self.live.state.outside or self.live.problem.method.name

    def draw(self) -> None:
        comparison, done = self.comparison, self.result
        self.words.say(*(self._difference(done), _FIGURES, *done.notes) if done else [self.status])
        if comparison is not None:
            self._cards.get(
                (comparison, len(self._diagrams), self.view_inputs()),
                lambda: self.gallery.show([self._card(comparison, n) for n in comparison.names]),
            )

    def _card(self, comparison: Comparison, name: str) -> Card:
        title = METHODS[name].title if name in METHODS else name
        if name not in self._diagrams:
            return Card(name, title)
        entry, current = comparison.entries[name], name == self._current
        return Card(name, title, entry.coordinates, _figures(entry), current, self._diagrams[name])

    def _difference(self, comparison: Comparison) -> str:
        live, entry = self.live, comparison.entries.get(self._current)
        if entry is None or not live.settled:
            return ""
        if disparity(entry.coordinates, live.coordinates) < SAME_MAP:
            return ""
        return "The map above differs from the marked card, whose figures are of the card's map."
