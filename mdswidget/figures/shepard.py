"""The Shepard diagram: distance on the map against dissimilarity, with the fitted line or steps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm

from mdswidget.diagnostics.headline import percent
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shepard import Region, Shepard
from mdswidget.errors import InputError
from mdswidget.figures import style
from mdswidget.figures.points import point_area

_MOST_DOTS, _CELLS = 20_000, 160
_SHADES = LinearSegmentedColormap.from_list("pairs", ["#dcecf7", "#0072b2", "#06264a"])


def draw_shepard(ax: Axes, measures: Measures, *, density: bool | None = None) -> None:
    if density not in (None, True, False):
        raise InputError(f"density must be True or False, not {density!r}.")
    problem, coordinates = measures.problem, measures.coordinates
    shepard = Shepard(problem)
    sample, count = shepard.sample(coordinates), shepard.pairs.observed
    if density or (density is None and count > _MOST_DOTS):
        window = Region((0.0, shepard.pairs.extent[1]), (0.0, float(sample.y.max())))
        counts, longest = shepard.density(coordinates, window, _CELLS)
        if longest > window.y[1]:
            window = window._replace(y=(0.0, longest))
            counts, _ = shepard.density(coordinates, window, _CELLS)
        image = ax.imshow(
            np.ma.masked_equal(counts, 0),
            _SHADES,
            LogNorm(1, max(10, int(counts.max()))),
            aspect="auto",
            interpolation="nearest",
            origin="lower",
            extent=(*window.x, *window.y),
        )
        ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Pairs")
    else:
        count = len(sample.x)
        look: dict[str, Any] = {
            "color": style.color_on(ax, "accent"),
            "alpha": 0.6,
            "linewidths": 0,
        }
        many = count > style.MOST_AS_VECTORS
        ax.scatter(sample.x, sample.y, point_area(count, ax) / 2, rasterized=many, **look)
    ax.plot(
        measures.score.curve.x,
        measures.score.curve.y,
        color=style.color_on(ax, "highlight"),
        lw=1.3,
    )
    given = "Path length in the graph" if problem.method.uses_graph else "Dissimilarity"
    ax.set(xlabel=given, ylabel="Distance on the map")
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    sampled = problem.has_landmarks or count < shepard.pairs.observed
    title = f"Stress {percent(measures.score.stress)}" + f", a sample of {count:,} pairs" * sampled
    ax.set_title(title, loc="right", fontsize="small")
