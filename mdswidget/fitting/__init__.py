"""From checked data and settings to a map: the methods, their objectives and one descent."""

from mdswidget.fitting.curve import Curve
from mdswidget.fitting.methods import METHODS, Method
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relaxation import Relaxation
from mdswidget.fitting.report import Report
from mdswidget.fitting.search import Search
from mdswidget.fitting.settings import Settings

__all__ = ["METHODS", "Curve", "Method", "Problem", "Relaxation", "Report", "Search", "Settings"]
