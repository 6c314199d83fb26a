"""Marks drawn on the map, off until asked for. A new overlay is a class and a row of a table."""

from mdswidget.widget.overlays.causes import CAUSES
from mdswidget.widget.overlays.meaning import MEANING

OVERLAYS = CAUSES | MEANING
