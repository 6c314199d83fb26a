"""The minimum spanning tree of the dissimilarities."""

from mdswidget.diagnostics.structure import spanning_tree
from mdswidget.fitting import Problem
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments
from mdswidget.tasks import Update, Work

_HINT = (
    "The shortest links in the data that join all the objects: long or crossing ones show where "
    "the map misleads."
)


@layer("Spanning tree", "Structure", _HINT, needs=[needs.all_pairs, needs.quick])
def tree(problem: Problem) -> Work[Drawing]:
    yield Update("Finding the spanning tree", 0.0)
    links = segments(spanning_tree(problem)[0], color="ink", opacity=0.6)
    return Drawing(_HINT, [links], [("Minimum spanning tree", links)])
