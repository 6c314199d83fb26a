"""From checked data and settings to a map: the methods, their objectives and one descent."""

from mdswidget.fitting import methods
from mdswidget.fitting.curve import Curve
from mdswidget.fitting.method import METHODS, Method, first_with, method_named, offered_methods
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relaxation import Relaxation
from mdswidget.fitting.report import Report
from mdswidget.fitting.search import fitting
from mdswidget.fitting.settings import Settings

__all__ = [
    "METHODS",
    "Curve",
    "Method",
    "Problem",
    "Relaxation",
    "Report",
    "Settings",
    "first_with",
    "fitting",
    "method_named",
    "methods",
    "offered_methods",
]
