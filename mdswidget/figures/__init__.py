"""Figures for papers, in matplotlib. Nothing here touches pyplot or its settings."""

from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mdswidget.errors import InputError, check_choice
from mdswidget.figures.configuration import draw_map
from mdswidget.figures.dimensions import draw_scree, draw_spectrum
from mdswidget.figures.shepard import draw_shepard

if TYPE_CHECKING:
    from mdswidget.solution import Solution

_KINDS: dict[str, tuple[Callable[..., None], tuple[float, float]]] = {
    "map": (draw_map, (6.5, 5.0)),
    "shepard": (draw_shepard, (5.0, 4.2)),
    "scree": (draw_scree, (5.0, 3.8)),
    "spectrum": (draw_spectrum, (5.0, 3.8)),
}


class Sheet(Figure):
    """A figure that shows in a notebook without pyplot, and saves as journals ask."""

    def savefig(self, *args: Any, **options: Any) -> None:
        # Text stays text, which an editor can change.
        with rc_context({"pdf.fonttype": 42, "svg.fonttype": "none"}):
            super().savefig(*args, **{"dpi": 300, **options})

    def _repr_png_(self) -> bytes:
        buffer = BytesIO()
        self.savefig(buffer, format="png", dpi=110)
        return buffer.getvalue()


def draw(solution: Solution, kind: str, ax: Axes | None, options: dict[str, Any]) -> Figure:
    check_choice("kind of figure", kind, _KINDS)
    painter, size = _KINDS[kind]
    for name in options:
        check_choice(
            f"{kind} option",
            name,
            ["ax", *painter.__code__.co_varnames[2 : painter.__code__.co_argcount]],
        )
    if ax is None:
        ax = Sheet(size, layout="constrained").add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize="small")
    elif not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    painter(ax, solution, **options)
    return ax.figure.figure
