"""Where a map is wrong: by its stress, by known coordinates, or by another local minimum."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics import orientation
from mdswidget.diagnostics.minima import changed_sides
from mdswidget.diagnostics.notes import counted
from mdswidget.fitting import Problem
from mdswidget.geometry.alignment import align
from mdswidget.widget.component import has_minima, is_quick_by_point
from mdswidget.widget.focus import Focus
from mdswidget.widget.layout import length_text
from mdswidget.widget.overlays.marks import Mark, arrows
from mdswidget.widget.overlays.overlay import Overlay
from mdswidget.widget.overlays.prepared import Placed
from mdswidget.widget.parts import Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_RESIDUALS = 100
_RADII = 0.3, 4.0
_MOST_ARROWS = 40


class Shares(Placed):
    title, group = "Share of stress", "Misfit"
    caption = "A point's area is its share of the stress: the large ones are badly placed."
    _sizes: Floats | None = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return is_quick_by_point(problem)

    def prepare(self) -> Iterator[list[Mark]]:
        shares = self.live.solution.point_stress
        self._sizes = np.sqrt(shares * len(shares)).clip(*_RADII)
        yield []

    def sizes(self) -> Floats | None:
        return self._sizes if self.is_current else None


class Residuals(Placed):
    title, group = "Known places", "Misfit"
    caption = "Arrows lead from the points to their known places."

    @classmethod
    def offered(cls, explorer: Explorer) -> bool:
        return explorer.target is not None

    def options(self) -> object:
        return Same(self.explorer.target)

    def prepare(self) -> Iterator[list[Mark]]:
        coordinates, dataset = self.live.coordinates, self.live.problem.dataset
        _, match = orientation.aligned(dataset, coordinates, self.explorer.target)
        # The map may have been turned since, and the places turn with it.
        own = coordinates[match.rows]
        places, worst = align(match.targets, own), match.distances.argmax()
        self.caption = (
            f"Arrows lead to the known places. Procrustes m² is {match.disparity:.4f}, and "
            f"{match.labels[worst]} is farthest off, by {length_text(match.distances[worst])}."
        )
        ends = np.stack([own, places], axis=1)
        if len(ends) > _MOST_RESIDUALS:
            ends = ends[np.argsort(match.distances)[-_MOST_RESIDUALS:]]
            self.caption += f" The {_MOST_RESIDUALS} longest are drawn."
        yield [arrows(ends, color="highlight", weight=1.5)]


class Moved(Overlay):
    title, group, watches = "Changed sides", "Misfit", ("epoch", "held", "rest")
    caption = _INVITATION = "Click a map under Minima to see which points change sides."
    _maps: tuple[Floats, Floats] | None = None

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return has_minima(problem)

    def compare_with(self, before: Floats) -> None:
        """The marks last until the map next changes."""
        self._maps = before, self.live.coordinates
        self.version += 1

    def marks(self, focus: Focus) -> list[Mark]:
        self.caption = self._INVITATION
        if self._maps is None or self._maps[1] is not self.live.coordinates:
            return []
        before, after = self._maps
        rows = changed_sides(before, after)
        shown = rows[:_MOST_ARROWS]
        self.caption = f"{counted(len(rows), 'point')} changed sides."
        if len(rows):
            which = "they" if len(shown) == len(rows) else f"the {len(shown)} that went farthest"
            self.caption += f" Arrows come from where {which} were."
        ends = np.stack([before[shown], after[shown]], axis=1)
        return [arrows(ends, color="highlight", weight=1.25, opacity=0.8)]
