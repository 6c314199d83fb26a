"""Multidimensional scaling that you can pull about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdswidget.errors import InputError
from mdswidget.version import VERSION

if TYPE_CHECKING:
    from mdswidget import datasets
    from mdswidget.api import assess, compare, fit, neighbors, scree
    from mdswidget.estimator import MDS
    from mdswidget.solution import Solution
    from mdswidget.widget import Explorer, explore, load

__version__ = VERSION
__all__ = [
    "MDS",
    "Explorer",
    "InputError",
    "Solution",
    "assess",
    "compare",
    "datasets",
    "explore",
    "fit",
    "load",
    "neighbors",
    "scree",
]

# Names load on first use, so that importing the package costs nothing.
_HOMES = {
    "MDS": "estimator",
    "Explorer": "widget",
    "Solution": "solution",
    "assess": "api",
    "compare": "api",
    "explore": "widget",
    "fit": "api",
    "load": "widget",
    "neighbors": "api",
    "scree": "api",
}


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("mdswidget.datasets")
    if name in _HOMES:
        return getattr(import_module(f"mdswidget.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mdswidget' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
