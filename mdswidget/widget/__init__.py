"""The Jupyter widget: ipywidgets controls and bqplot panels around one canvas."""

from mdswidget.widget.explorer import Explorer, explore

__all__ = ["Explorer", "explore"]
