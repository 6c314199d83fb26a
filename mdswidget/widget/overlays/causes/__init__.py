"""Overlays that show why a point is where it is, and how sure that is."""

from mdswidget.widget.overlays.overlay import Overlay

CAUSES: dict[str, type[Overlay]] = {}
