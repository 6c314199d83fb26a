"""Is this the best map? The local minima that the starts of a fit came to."""

from ipywidgets import VBox

from mdswidget.diagnostics.headline import percent
from mdswidget.diagnostics.minima import changed_sides
from mdswidget.errors import counted
from mdswidget.fitting import fitting
from mdswidget.geometry.alignment import align, disparity
from mdswidget.model import Model
from mdswidget.solution import Solution
from mdswidget.tasks import Update, Work, staged
from mdswidget.widget.layout import row
from mdswidget.widget.panels.gallery import SAME_MAP, Card, Gallery
from mdswidget.widget.panels.panel import Obstacle, Panel, too_large, wrong_method
from mdswidget.widget.panels.text import Words
from mdswidget.widget.switches import Switches

_MOST_SHOWN = 6


def _findings(minima: tuple[Solution, ...]) -> str:
    starts = counted(sum(minimum.found or 0 for minimum in minima), "start")
    if len(minima) == 1:
        return f"No other local minimum was found in {starts}. More starts (n_init) may find one."
    best = f", of which these are the best {_MOST_SHOWN}" * (len(minima) > _MOST_SHOWN)
    return (
        f"{starts} came to {len(minima)} local minima{best}. Rings mark the points that lie "
        "elsewhere on the best. Click a map to go to it."
    )


class MinimaPanel(Panel[tuple[Solution, ...]]):
    title, place = "Minima", 40
    question = "Did other starts come to other maps (local minima of stress)?"

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        slow = "Minima follows every start to its end"
        return wrong_method(model, "stress") or too_large(model, slow, "solution.minima")

    def build(self) -> None:
        self.gallery, self.words = Gallery(self.model, self.handler(self.choose)), Words()
        self.view = VBox([self.gallery, row(self.words, Switches(self.model, panel="minima"))])

    def work_inputs(self) -> tuple[object, ...]:
        return (self.live.problem,)

    def work(self) -> Work[tuple[Solution, ...]]:
        problem = self.live.problem
        # A map that only settled, as after a pair was left out, has no starts of its own.
        fitted = self.live.fits.fitted(problem) or (yield from staged(fitting(problem), 0, 0.4))
        solution = Solution(problem, *fitted)
        yield from staged(solution.measures.finding_minima(), 0.4, 0.9)
        for minimum in solution.minima[:_MOST_SHOWN]:
            yield Update(f"Scoring a map at {percent(minimum.stress)}", 0.9)
        return solution.minima

    def choose(self, name: str) -> None:
        live, minima = self.live, self.result or ()
        if live.has_map and int(name) < len(minima):
            before = live.coordinates
            live.show(align(minima[int(name)].coordinates, before))
            self.model.overlay_set.changed_minimum(before)

    def view_inputs(self) -> tuple[object, ...]:
        return self.map_at_rest, self.live.state.view, self.gallery.inputs

    def draw(self) -> None:
        minima = self.result or ()
        self.words.say(_findings(minima) if minima else self.status)
        self.gallery.show(
            [self._card(place, each, minima[0]) for place, each in enumerate(minima[:_MOST_SHOWN])]
        )

    def _card(self, place: int, minimum: Solution, best: Solution) -> Card:
        found = counted(minimum.found, "start") if minimum.found else "refining"
        return Card(
            str(place),
            f"Minimum {place + 1}" if place else "Best",
            minimum.coordinates,
            [("Stress", f"{minimum.stress:.2%}"), ("Found by", found)],
            bool(disparity(minimum.coordinates, self.live.coordinates) < SAME_MAP),
            ringed=changed_sides(best.coordinates, minimum.coordinates),
        )
