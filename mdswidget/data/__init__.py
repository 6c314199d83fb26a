"""Files and frames in, one checked and labelled set of dissimilarities out."""

from mdswidget.data.dataset import Dataset
from mdswidget.data.features.metrics import METRICS
from mdswidget.data.features.scaling import SCALES
from mdswidget.data.reading import read
from mdswidget.data.variables import read_variables

__all__ = ["METRICS", "SCALES", "Dataset", "read", "read_variables"]
