"""Overlays that draw the data on the map: its graph, structure, groups and variables."""

from mdswidget.widget.overlays.meaning.nearest import Nearest
from mdswidget.widget.overlays.overlay import Overlay

MEANING: dict[str, type[Overlay]] = {
    "nearest": Nearest,
}
