"""The colours of the figures, which are the widget's, and text that is shown as typed."""

from typing import Any

from matplotlib import colormaps
from matplotlib.colors import ListedColormap

# Okabe and Ito's colours, then some of Paul Tol's: both sets suit colour-blind readers.
CATEGORIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#555555"),
)
ACCENT, HIGHLIGHT, INK, FAINT = "#0072b2", "#d55e00", "#222222", "#999999"
# Without the pale end, which fades into paper.
RAMP = ListedColormap(colormaps["viridis"](range(236)))
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
MOST_AS_VECTORS = 5_000
"""More marks than this are drawn as an image, which keeps an SVG or PDF small."""
_MARKERS = "os^Dv"


def category_color(code: int) -> str:
    return CATEGORIES[code % len(CATEGORIES)]


def category_marker(code: int) -> str:
    """A new shape each time the colours run out."""
    return _MARKERS[code // len(CATEGORIES) % len(_MARKERS)]
