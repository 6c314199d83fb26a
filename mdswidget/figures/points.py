"""The points of a map, with the legend or colour bar that explains them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.diagnostics.groups import Groups
from mdswidget.diagnostics.variables import one_variable
from mdswidget.figures import style

_MOST_IN_A_LEGEND = 40
_LEGEND_ROWS = 20


def point_areas(n: int, shares: Floats | None) -> Floats:
    """In points squared: smaller in a crowd, and in proportion to `shares` if there are any."""
    usual = float(np.clip(350 / np.sqrt(n), 1, 28))
    return np.full(n, usual) if shares is None else usual * np.clip(1.5 * n * shares, 0.1, 30)


def draw_points(
    ax: Axes, dataset: Dataset, points: Floats, areas: Floats, color: Any, legend: bool
) -> None:
    def scatter(rows: Any, **look: Any) -> Any:
        many = len(points) > style.MOST_AS_VECTORS
        edge: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.3 * (len(points) <= 500)}
        x, y = points[rows].T
        return ax.scatter(x, y, areas[rows], zorder=3, rasterized=many, **edge, **look)

    color = dataset.color if color is None or color is True else color
    if color is None or color is False:
        scatter(slice(None), color=style.ACCENT)
        return
    variable = one_variable(color, dataset)
    title = "" if variable.name in (0, "color", "value") else str(variable.name)
    if (unknown := variable.isna().to_numpy()).any():
        scatter(unknown, color="#cccccc")
    if variable.dtype.kind == "f":
        dots = scatter(~unknown, c=variable.to_numpy()[~unknown], cmap=style.RAMP)
        if legend:
            bar = ax.figure.colorbar(dots, ax=ax, shrink=0.6)
            bar.set_label(title, **style.AS_TYPED)
            bar.ax.tick_params(labelsize="small")
        return
    groups = Groups.of(color, dataset)
    if len(groups.names) > _MOST_IN_A_LEGEND:
        scatter(~unknown, c=np.take(style.CATEGORIES, groups.codes[~unknown], mode="wrap"))
        return
    handles = [
        scatter(rows, color=style.category_color(code), marker=style.category_marker(code))
        for code, rows in enumerate(groups.members)
    ]
    if legend and handles:
        _legend(ax, handles, groups.names, title)


def _legend(ax: Axes, handles: list[Any], names: list[Any], title: str) -> None:
    legend = ax.legend(
        handles,
        [""] * len(names),
        title=title,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=-(-len(names) // _LEGEND_ROWS),
        frameon=False,
        fontsize="small",
        title_fontsize="small",
        alignment="left",
        handletextpad=0.1,
    )
    legend.get_title().set(**style.AS_TYPED)
    # Named afterwards, since matplotlib drops an entry that begins with an underscore.
    for text, name, mark in zip(legend.get_texts(), names, legend.legend_handles, strict=True):
        text.set(text=str(name), **style.AS_TYPED)
        mark.set(sizes=[28])  # type: ignore[union-attr]
