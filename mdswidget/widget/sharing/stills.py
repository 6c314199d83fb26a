"""The map as it stands on screen, in matplotlib, which is imported only when one is drawn."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.linalg import null_space

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from mdswidget.widget.explorer import Explorer


def map_figure(explorer: "Explorer", **options: Any) -> "Figure":
    with explorer.acting(wait=False):
        solution, plane = explorer.solution, explorer.state.view[:, :2]
        options = {"color": False if explorer.color is None else explorer.color} | options
    if len(plane) <= 2 or "dimensions" in options:
        return solution.plot(**options)
    if np.allclose(plane.max(axis=0), 1):
        return solution.plot(dimensions=tuple(plane.argmax(axis=0) + 1), **options)
    # A rigid turn of all the dimensions, which leaves the stress as it is.
    turn = np.hstack([plane, null_space(plane.T)])
    figure = replace(solution, coordinates=solution.coordinates @ turn).plot(**options)
    (options.get("ax") or figure.axes[0]).set(xlabel="Across", ylabel="Up")
    return figure


def overview_png(explorer: "Explorer") -> bytes:
    """The map beside its Shepard diagram."""
    from mdswidget.figures import Sheet

    sheet = Sheet((9.0, 4.0), layout="constrained")
    left, right = sheet.subplots(1, 2, width_ratios=(11, 9))
    map_figure(explorer, ax=left)
    explorer.solution.plot("shepard", ax=right)
    left.set_title(explorer.live.problem.method.title, loc="left", fontsize="medium")
    right.set_title("Shepard diagram", loc="left", fontsize="medium")
    for ax in (left, right):
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize="small")
    return sheet._repr_png_()
