"""The edges that seem to leap between folds."""

from mdswidget.arrays import Ints
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shortcuts import caveat, graph_edges, suspects
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.layers import edges, needs
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments
from mdswidget.tasks import Update, Work

_HINT = "Edges that seem to leap between folds are flagged. Click one to cut it."


def _flagging(problem: Problem) -> Work[Ints]:
    yield Update("Looking for short cuts", 0.0)
    return graph_edges(problem)[suspects(problem.graph)]


@layer(
    "Short cuts",
    "Graph",
    _HINT,
    study=_flagging,
    needs=needs.GRAPH,
    panel="neighbours",
    anchored=True,
)
def shortcuts(study: Ints, measures: Measures) -> Drawing:
    problem, ends = measures.problem, study
    caption = (
        f"{counted(len(ends), 'suspected short cut')} between folds. Click one to cut it."
        if len(ends)
        else f"No edge is flagged. {caveat(measures.residual_variance)}".strip()
    )
    caption += " With Edges on, any edge can be cut."
    if cut := len(problem.settings.cut_edges):
        caption += f" {counted(cut, 'edge')} cut so far; Undo restores."
    flagged = segments(ends, color="long", weight=2.5, over=True, name="flagged")
    cut_all = Action(
        "Cut all flagged",
        "Cut every suspected short cut",
        lambda model: edges.cut(model, ends),
        len(ends) > 0,
    )
    return Drawing(
        caption,
        # The rim sets them off from points of the same colour.
        [segments(ends, color="ink", weight=4.5, over=True), flagged],
        [("Suspected short cut", flagged)] * (len(ends) > 0),
        in_cloud=True,
        actions=[cut_all],
        click=edges.cutter(problem, {"flagged": ends}),
    )
