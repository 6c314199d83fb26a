"""A map that can be changed, pulled about and undone, with no Jupyter and no browser."""

from mdswidget.model.live import LiveMap
from mdswidget.model.model import Model
from mdswidget.model.state import State

__all__ = ["LiveMap", "Model", "State"]
