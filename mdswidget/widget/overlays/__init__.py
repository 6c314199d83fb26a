"""Marks drawn on the map, off until asked for. A new overlay is a class and a row of this table."""

from mdswidget.widget.overlays.nearest import Nearest
from mdswidget.widget.overlays.overlay import Overlay

OVERLAYS: dict[str, type[Overlay]] = {
    "nearest": Nearest,
}
