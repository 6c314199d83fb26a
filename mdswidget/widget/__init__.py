"""The Jupyter widget: ipywidgets controls and bqplot panels around one canvas."""

from mdswidget.widget.explorer import Explorer
from mdswidget.widget.opening import explore, load

__all__ = ["Explorer", "explore", "load"]
