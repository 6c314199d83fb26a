"""The figures that choose a dimension: the scree plot and the spectrum of eigenvalues."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.scree import Scree
from mdswidget.errors import InputError, whole_number
from mdswidget.figures import style
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import QUALITY
from mdswidget.tasks import Task

_MOST_BARS = 100


def draw_scree(
    ax: Axes,
    measures: Measures,
    *,
    table: Any = None,
    max_components: int = 6,
    chance: bool | int = True,
    formula: int = 1,
) -> None:
    suffix = "2" * (whole_number("formula", formula, 1, 2) - 1)
    if table is None:
        own = measures.problem
        problem = Problem(own.dataset, own.settings, subset=own.subset)
        table = Task(Scree(problem, max_components, chance).work).run().to_frame()
    elif not {"stress", "stress2", "chance", "chance2"} <= set(getattr(table, "columns", ())):
        raise InputError("table must be a result of `mds.scree`.")
    stress, shuffled = table[f"stress{suffix}"], table[f"chance{suffix}"]
    if shuffled.notna().any():
        ax.plot(
            shuffled,
            "o--",
            color=style.color_on(ax, "muted"),
            mfc=ax.get_facecolor(),
            ms=4,
            lw=1,
            label="Chance",
        )
    ax.plot(
        stress,
        "o-",
        color=style.color_on(ax, "accent"),
        ms=5,
        label="Data",
        clip_on=False,
        zorder=3,
    )
    if "residual_variance" in table:
        look: dict[str, Any] = {"color": "#009e73", "ms": 4, "clip_on": False}
        ax.plot(table["residual_variance"], "s-", label="Residual variance", zorder=3, **look)
    if (elbow := table.attrs.get("elbow")) in table.index:
        look = {"color": style.color_on(ax, "highlight"), "mfc": "none", "ms": 12, "clip_on": False}
        ax.plot([elbow], [stress[elbow]], "o", label="Elbow", zorder=4, **look)
    ax.set_ylim(0, max(ax.get_ylim()[1], 0.06 * formula))
    _quality_bands(ax, formula)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.set(xlabel="Dimensions", ylabel=f"Stress, formula {formula}")
    ax.legend(frameon=False, fontsize="small", loc="upper right")
    if table.attrs.get("looks_like_noise"):
        ax.set_title("No better than chance", loc="right", fontsize="small")


def _quality_bands(ax: Axes, formula: int) -> None:
    """Kruskal's words go in the margin, where no curve can cross them."""
    top, low = ax.get_ylim()[1], 0.0
    look: dict[str, Any] = {"va": "center", "fontsize": "x-small", "color": "#666666"}
    for place, (limit, word) in enumerate(QUALITY[1:]):
        high = min(limit * formula, top)
        ax.axhspan(low, high, color="black", alpha=0.09 - 0.02 * place, lw=0, zorder=0)
        if high - low > 0.028 * top:
            ax.text(1.01, (low + high) / 2, word, transform=ax.get_yaxis_transform(), **look)
        low = high


def draw_spectrum(ax: Axes, measures: Measures) -> None:
    values = measures.spectrum
    axes = np.arange(1, len(values) + 1)
    if len(values) > _MOST_BARS and not values[-1]:
        axes = axes[: np.count_nonzero(values)]
    values = values[: len(axes)]
    if len(values) <= _MOST_BARS:
        ax.bar(
            axes,
            values,
            color=np.where(
                values < 0, style.color_on(ax, "highlight"), style.color_on(ax, "accent")
            ),
        )
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.set_xlim(0.3, len(values) + 0.7)
    else:
        for some, color in (
            (values >= 0, style.color_on(ax, "accent")),
            (values < 0, style.color_on(ax, "highlight")),
        ):
            ax.plot(axes[some], values[some], "o", color=color, ms=3)
        ax.set_xscale("log")
    ax.axhline(0, color=style.color_on(ax, "ink"), lw=0.6)
    ax.set(xlabel="Axis", ylabel="Eigenvalue")
