"""The other maps that the starts of a fit came to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ipywidgets import VBox

from mdswidget.diagnostics.minima import changed_sides
from mdswidget.diagnostics.notes import counted
from mdswidget.fitting import Problem
from mdswidget.geometry.alignment import align, disparity
from mdswidget.solution import Solution
from mdswidget.widget.component import has_minima
from mdswidget.widget.layout import remark
from mdswidget.widget.overlays.meaning.misfit import Moved
from mdswidget.widget.panels.gallery import Gallery, card
from mdswidget.widget.panels.panel import Panel

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_SHOWN = 6
_SAME_MAP = 1e-6


class MinimaPanel(Panel):
    title = "Minima"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.gallery, self.remark = Gallery(explorer, self.callback(self.choose)), remark()
        self.view = VBox([self.gallery, self.remark])
        self.minima: list[Solution] = []
        self._words = ""
        self._rested = -1

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return has_minima(problem)

    def subject(self) -> object:
        return self.live.problem, self.live.fits.maps.get(self.live.state.key) is None

    def work(self) -> Iterator[object]:
        self.minima, self._words = [], "This map was not fitted here. Press Reset to fit one."
        if (fitted := self.live.fits.maps.get(self.live.state.key)) is None:
            return
        self._words = "Following each start to its end…"
        solution = Solution(self.live.problem, *fitted)
        yield from solution.counting()
        found = solution.minima
        for minimum in found[:_MOST_SHOWN]:
            yield minimum.stress
            self.minima.append(minimum)
        starts = counted(sum(minimum.found or 0 for minimum in found), "start")
        best = f", of which these are the best {_MOST_SHOWN}" * (len(found) > _MOST_SHOWN)
        self._words = (
            f"{starts} came to {len(found)} different maps{best}. Rings mark the points that lie "
            "elsewhere on the best. Click a map to go to it."
            if len(found) > 1
            else f"No other map was found in {starts}."
        )

    def choose(self, name: str) -> None:
        live = self.live
        if self.busy or not live.has_map or int(name) >= len(self.minima):
            return
        before = live.coordinates
        live.show(align(self.minima[int(name)].coordinates, before))
        moved = self.explorer.layers["moved"]
        assert isinstance(moved, Moved)
        moved.compare_with(before)
        self.explorer.layers.turn("moved", True)

    def showing(self) -> object:
        if self.live.settled:
            self._rested = self.live.revision
        return self.live.problem, self._rested, self.live.epoch, self.explorer.color

    def refresh(self) -> None:
        self.remark.value = self._words
        minima = [minimum for minimum in self.minima if minimum.problem is self.live.problem]
        if not self.has_changed((len(minima), self.showing())):
            return
        self.gallery.show(
            [
                card(
                    str(place),
                    f"Minimum {place + 1}" if place else "Best",
                    minimum.coordinates,
                    [("Stress", f"{minimum.stress:.2%}"), ("Found", _times(minimum.found or 0))],
                    bool(disparity(minimum.coordinates, self.live.coordinates) < _SAME_MAP),
                    marked=changed_sides(minima[0].coordinates, minimum.coordinates),
                )
                for place, minimum in enumerate(minima)
            ]
        )


def _times(found: int) -> str:
    return counted(found, "time") if found else "by refining"
