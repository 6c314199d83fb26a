"""Isomap's neighbourhood graph."""

from mdswidget.diagnostics.shortcuts import graph_edges
from mdswidget.fitting import Problem
from mdswidget.layers import edges, needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments
from mdswidget.tasks import Update, Work

_HINT = "Isomap measures along these edges, from each object to its nearest. Click one to cut it."


@layer("Edges", "Graph", _HINT, needs=needs.GRAPH, panel="neighbours")
def graph(problem: Problem) -> Work[Drawing]:
    yield Update("Finding neighbours", 0.0)
    ends, cut = graph_edges(problem), edges.cut_mark(problem)
    drawn = segments(ends, weight=0.6, opacity=0.4, name="edge")
    caption = _HINT + " Click a dashed one to restore it." * (len(cut) > 0)
    key = [("Edge of the graph", drawn)] + [("Cut", cut)] * (len(cut) > 0)
    return Drawing(
        caption, [drawn, cut], key, in_cloud=True, click=edges.cutter(problem, {"edge": ends})
    )
