"""How figures look. Whatever the user has set in matplotlib's rcParams comes first."""

from typing import Any

from matplotlib import rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from mdswidget.layers.colors import Color, Role

MOST_AS_VECTORS = 5_000
"""More marks than this are drawn as an image, which keeps an SVG or PDF small."""
POINTS_A_PIXEL = 0.65
_ROLES = {
    "muted": Color("#8c8c8c", "#999999"),
    "accent": Color("#0072b2", "#56b4e9"),
    "highlight": Color("#d55e00", "#ff9d45"),
    "long": Color("#d55e00", "#ff8a5c"),
    "short": Color("#0072b2", "#56b4e9"),
}
_NARROW_INCHES = 4.2


def is_set(name: Any) -> bool:
    return bool(rcParams[name] != rcParamsDefault[name])


def preferred(name: Any, ours: Any) -> Any:
    return rcParams[name] if is_set(name) else ours


def color_on(ax: Axes, color: Role | Color) -> Any:
    """The one of a colour's two forms that suits the background of these axes."""
    if color == "ink":
        return preferred("text.color", "#222222")
    *background, opacity = to_rgba(ax.get_facecolor())
    dark = opacity > 0.5 and sum(background) < 1.5
    return (_ROLES[color] if isinstance(color, str) else color)[dark]


def room_of(ax: Axes) -> tuple[float, float]:
    """The width and height, in pixels, that the axes share with their legends."""
    spec, whole = ax.get_subplotspec(), ax.figure.bbox
    if spec is None:
        return ax.bbox.width, ax.bbox.height
    spec = spec.get_topmost_subplotspec()
    rows, columns = spec.get_geometry()[:2]
    return whole.width * len(spec.colspan) / columns, whole.height * len(spec.rowspan) / rows


def is_narrow(ax: Axes) -> bool:
    """As in one column of a journal."""
    return bool(room_of(ax)[0] < _NARROW_INCHES * ax.figure.dpi)


def point_scale(ax: Axes) -> float:
    """The factor for the areas of points."""
    return 0.6 if is_narrow(ax) else 1.0


def small_text(ax: Axes) -> float:
    """The size, in points, of labels and legends."""
    size = rcParams["font.size"]
    return float(max(size * (0.7 if is_narrow(ax) else 0.833), min(size, 6.5)))
