"""The result that users hold: a scored map, which can be turned, and then read."""

from mdswidget.solution.reading import Solution

__all__ = ["Solution"]
