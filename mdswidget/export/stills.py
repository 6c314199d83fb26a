"""The map as it stands on screen, in matplotlib, which is imported only when one is drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mdswidget.diagnostics.headline import headline
from mdswidget.model import Model

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _figure(
    model: Model, kind: str, ax: Axes | None, options: dict[str, Any], wait: bool
) -> Figure:
    """Without `wait`, an overlay whose work is not done is drawn as far as it has come."""
    from mdswidget.figures import Screen, draw

    with model.acting(wait=False):
        measures, overlays = model.solution.measures, model.overlay_set
        drawings = {} if kind != "map" else overlays.finished() if wait else overlays.drawings()
        settings: Any = {name: overlays.offer(name).settings for name in overlays.names}
        shown = replace(overlays.shown(), measures=measures)
        screen = Screen(shown, model.shape, model.size, settings, drawings)
        return draw(measures, kind, ax, options, screen)


def map_figure(
    model: Model, kind: str = "map", *, ax: Axes | None = None, **options: Any
) -> Figure:
    """As `Solution.plot`, with the colours, view and overlays that are on screen."""
    return _figure(model, kind, ax, options, wait=True)


def overview_png(model: Model) -> bytes:
    """The map beside its Shepard diagram."""
    from mdswidget.figures import Sheet, tidy
    from mdswidget.figures.text import as_typed

    sheet = Sheet((9.0, 4.0), layout="constrained")
    left, right = sheet.subplots(1, 2, width_ratios=(11, 9))
    titles = headline(model.solution.measures).name, "Shepard diagram"
    for ax, kind, title in zip((left, right), ("map", "shepard"), titles, strict=True):
        tidy(ax)
        _figure(model, kind, ax, {}, wait=False)
        as_typed([ax.set_title(title, loc="left", fontsize="medium")])
    return sheet._repr_png_()
