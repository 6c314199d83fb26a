"""The map as it stands on screen, in matplotlib, which is imported only when one is drawn."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.linalg import null_space

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from mdswidget.widget.explorer import Explorer


def _on_screen(explorer: Explorer) -> dict[str, Any]:
    """The options of `Solution.plot` for the colours, and for those overlays that it can draw."""
    options: dict[str, Any] = {"color": False if explorer.color is None else explorer.color}
    for name in explorer.overlays:
        if name in ("tree", "hulls", "ellipses", "graph", "loadings"):
            options[name] = True
        elif name in ("similar", "clusters"):
            options[name] = explorer.layers[name].controls[0].value
        elif name in ("vectors", "species"):
            options[name] = True if explorer.variables is None else explorer.variables
        elif name == "shares":
            options["size"] = "stress"
    return options


def map_figure(explorer: Explorer, **options: Any) -> Figure:
    with explorer.acting(wait=False):
        solution, plane = explorer.solution, explorer.state.view[:, :2]
        options = _on_screen(explorer) | options
    if len(plane) <= 2 or "dimensions" in options:
        return solution.plot(**options)
    if np.allclose(plane.max(axis=0), 1):
        return solution.plot(dimensions=tuple(plane.argmax(axis=0) + 1), **options)
    # A rigid turn of all the dimensions, which leaves the stress as it is.
    turn = np.hstack([plane, null_space(plane.T)])
    figure = replace(solution, coordinates=solution.coordinates @ turn).plot(**options)
    (options.get("ax") or figure.axes[0]).set(xlabel="Across", ylabel="Up")
    return figure


def overview_png(explorer: Explorer) -> bytes:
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
