"""The checked and labelled data set: its dissimilarities, features and variables."""

from mdswidget.data.dataset import Dataset
from mdswidget.data.features.metrics import METRICS
from mdswidget.data.features.scaling import SCALES
from mdswidget.data.variables import Variable

__all__ = ["METRICS", "SCALES", "Dataset", "Variable"]
