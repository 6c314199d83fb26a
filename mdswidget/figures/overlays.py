"""What is drawn over a map's points: links, outlines, arrows and named places."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.variables import Named
from mdswidget.figures import style
from mdswidget.figures.labels import Labels

_MOST_NAMED = 60


class Overlays:
    """Takes positions in all of the map's dimensions, and draws the two in `axes`."""

    def __init__(self, ax: Axes, coordinates: Floats, axes: list[int]) -> None:
        self.ax, self._axes = ax, axes
        self.points = self.projected(coordinates)
        self.labels = Labels(ax, self.points)

    def projected(self, positions: Floats) -> Floats:
        return np.pad(positions, [(0, 0), (0, 1)])[:, self._axes]

    def links(self, ends: Ints, color: str, width: float) -> None:
        self.segments(self.points[ends], color, width)

    def segments(self, ends: Floats, color: str, width: float) -> None:
        self.labels.avoid_lines(ends)
        many, segments = len(ends) > style.MOST_AS_VECTORS, list(ends)
        self.ax.add_collection(
            LineCollection(segments, colors=color, linewidths=width, zorder=2, rasterized=many)
        )

    def outlines(self, polygons: Sequence[Floats] | Floats, color: str | None, **look: Any) -> None:
        """With no colour, each has that of its group."""
        colors = [color] if color else list(map(style.category_color, range(len(polygons))))
        shapes = PolyCollection(
            list(polygons),
            edgecolors=colors,
            facecolors=[to_rgba(each, 0.1) for each in colors],
            zorder=1,
            rasterized=len(polygons) > style.MOST_AS_VECTORS,
            **{"linewidths": 0.8, **look},
        )
        self.ax.add_collection(shapes)

    def _known(self, named: Named) -> tuple[list[Any], Floats]:
        positions = self.projected(named.positions)
        rows = np.flatnonzero(np.isfinite(positions).all(axis=1))
        return [named.names[row] for row in rows], positions[rows]

    def arrows(self, named: Named, color: str, most: int = 20) -> None:
        """From the centre, scaled together to suit the map. Only the longest are shown."""
        names, steps = self._known(named)
        lengths, centre = np.hypot(*steps.T), self.points.mean(axis=0)
        shown = np.argsort(-lengths, kind="stable")[: min(most, np.count_nonzero(lengths))]
        if not len(shown):
            return
        reach = 0.4 * np.ptp(self.points, axis=0).max()
        tips = centre + steps[shown] * (reach / lengths.max())
        look: dict[str, Any] = {"color": color, "lw": 0.9, "shrinkA": 0, "shrinkB": 0, "zorder": 4}
        for tip in tips:
            arrow = FancyArrowPatch(centre, tip, arrowstyle="-|>", mutation_scale=8, **look)
            self.ax.add_artist(arrow)
        self.ax.update_datalim(tips)
        self.labels.avoid_lines(np.stack(np.broadcast_arrays(centre, tips), axis=1))
        self.labels.add([names[row] for row in shown], tips, color=color, origin=centre)

    def places(self, named: Named, color: str) -> None:
        names, positions = self._known(named)
        x, y = positions.T
        self.ax.scatter(x, y, 14, color=color, marker="+", linewidths=0.7, zorder=3)
        self.labels.avoid_points(positions)
        # The outlying ones say most, and have room.
        shown = np.argsort(-np.hypot(*(positions - self.points.mean(axis=0)).T))[:_MOST_NAMED]
        look: dict[str, Any] = {"color": color, "fontsize": "x-small", "style": "italic"}
        self.labels.add([names[row] for row in shown], positions[shown], **look)
