"""The points that lie elsewhere in another local minimum."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.minima import changed_sides
from mdswidget.errors import counted
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import arrows

_HINT = "Click a map under Minima to see which points change sides."
_MOST_DRAWN = 40


@layer(
    "Changed sides",
    "Misfit",
    _HINT,
    needs=[needs.method_with("stress"), needs.all_pairs, needs.quick],
    panel="minima",
)
def moved(coordinates: Floats, *, maps: tuple[Floats, Floats] | None = None) -> Drawing:
    """`maps` are the one before and the one after. The marks last until the map next changes."""
    if maps is None or maps[1] is not coordinates:
        return Drawing(_HINT)
    before, after = maps
    rows = changed_sides(before, after)
    shown, caption = rows[:_MOST_DRAWN], f"{counted(len(rows), 'point')} changed sides."
    if len(rows):
        which = "they" if len(shown) == len(rows) else f"the {len(shown)} that went farthest"
        caption += f" Arrows come from where {which} were."
    ends = np.stack([before[shown], after[shown]], axis=1)
    drawn = arrows(ends, color="highlight", weight=1.25, opacity=0.8)
    return Drawing(caption, [drawn], [("From the last minimum", drawn)])
