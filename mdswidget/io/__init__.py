"""Files, frames and arrays in; one checked `Dataset` out."""

from mdswidget.io.reading import read
from mdswidget.io.variables import read_variables

__all__ = ["read", "read_variables"]
