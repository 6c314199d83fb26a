"""A point sits where the pulls and pushes of its pairs cancel."""

import numpy as np

from mdswidget.diagnostics.springs import Springs
from mdswidget.model.fits import spread
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark, arrows, segments

_MOST_DRAWN = 40
# As shares of the map's size: a pull that is only rounding, and an error that looks like none.
_BALANCED, _SLIGHT = 0.01, 0.05


class PairSprings(Cause):
    title = "Springs"
    caption = (
        "Point at an object to see its pairs as springs: orange ones are too long and pull, "
        "blue ones are too short and push."
    )
    watches = ("map", "point", "selection")

    def marks(self, focus: Focus) -> list[Mark]:
        live, point = self.live, self.chosen(focus)
        self.caption = PairSprings.caption
        if point is None:
            return []
        springs = Springs(live.problem, live.coordinates, *live.reading(), point)
        count, size = len(springs.others), spread(live.coordinates[live.problem.rows])
        if not count:
            self.caption = f"No springs hold {self.name_of(point)}, which is not in the graph."
            return []
        drawn = np.argsort(-np.abs(springs.forces))[:_MOST_DRAWN][::-1]
        forces = springs.forces[drawn]
        strengths = np.abs(forces) / max(abs(forces[-1]), _SLIGHT * size / count)
        ends = np.column_stack([np.full(len(drawn), point), springs.others[drawn]])
        # Many wide lines would hide the map, and are slow to draw.
        widths = 0.6 + 3.4 * strengths if count <= _MOST_DRAWN else np.ones(len(drawn))
        shades, long = 0.35 + 0.55 * strengths, forces > 0
        marks = [
            segments(ends[long], color="long", weight=widths[long], opacity=shades[long]),
            segments(ends[~long], color="short", weight=widths[~long], opacity=shades[~long]),
        ]
        balanced = np.linalg.norm(springs.pull / size) < _BALANCED
        which = "Springs" if count == len(drawn) else f"The {len(drawn)} strongest springs"
        self.caption = (
            f"{which} of {self.name_of(point)}: orange ones are too long and pull, blue ones are "
            f"too short and push; {'here all' if balanced else 'the arrow is the net pull of all'} "
            f"{count:,}{' cancel' * bool(balanced)}."
        )
        if not balanced:
            # On a flat map, twice the pull is about the way to where the springs cancel.
            tail_and_tip = np.outer([0, 2], springs.pull)[None]
            marks.append(arrows(tail_and_tip, color="ink", weight=2.5).around(point))
        return marks
