"""Isomap's neighbourhood graph: its edges, its paths, its short cuts, and the space it lies in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from ipywidgets import Button

from mdswidget.arrays import Floats, Ints
from mdswidget.data.features.scaling import dense
from mdswidget.diagnostics import shortcuts
from mdswidget.diagnostics.notes import counted
from mdswidget.diagnostics.variables import centred_map
from mdswidget.fitting import Problem
from mdswidget.widget.focus import Focus
from mdswidget.widget.layout import length_text
from mdswidget.widget.overlays.marks import Mark, lines, segments
from mdswidget.widget.overlays.overlay import Overlay
from mdswidget.widget.overlays.prepared import Prepared

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_EDGE_ENDS, _MOST_IN_CLOUD = 120_000, 10_000


class _OfGraph(Overlay):
    group, in_cloud = "Graph", True

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        few = len(problem.rows) * problem.n_neighbors <= _MOST_EDGE_ENDS
        return problem.method.uses_graph and few


class Edges(_OfGraph, Prepared):
    title = "Edges"
    caption = "Each object is joined to its neighbours. Isomap measures along these edges."

    def prepare(self) -> Iterator[list[Mark]]:
        yield [segments(shortcuts.graph_edges(self.live.problem), weight=0.6, opacity=0.3)]


class ShortestPath(_OfGraph):
    title = "Shortest path"
    watches = ("pair", "point", "selection")
    caption = _INVITATION = (
        "Point at a pair in the Shepard diagram, or select one object and point at another, to "
        "trace the shortest path between them."
    )

    def marks(self, focus: Focus) -> list[Mark]:
        problem, selected = self.live.problem, self.live.selected[:3].tolist()
        if len(selected) == 1 and focus.hovered is not None:
            selected.append(focus.hovered)
        pair = list(focus.pair or selected)
        self.caption = self._INVITATION
        if len(set(pair)) != 2 or not np.isin(pair, problem.rows).all():
            return []
        rows, reach = shortcuts.shortest_path(problem, *pair)
        first, second = (problem.dataset.labels[row] for row in pair)
        straight = float(np.linalg.norm(np.subtract(*self.live.coordinates[pair])))
        self.caption = (
            f"From {first} to {second} the shortest path is {length_text(reach[-1])} long, in "
            f"{counted(len(rows) - 1, 'step')}; the straight line on the map is "
            f"{length_text(straight)}."
        )
        return [
            segments([pair], color="highlight", weight=1.5, dashed=True, over=True),
            lines([rows], color="ink", weight=2.5, over=True),
        ]


class ShortCuts(_OfGraph, Prepared):
    title = "Short cuts"
    caption = "Edges that seem to leap between folds are flagged. Click one to cut it."

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._ends: Ints = np.zeros((0, 2), int)
        button = Button(description="Cut all flagged")
        button.on_click(self.callback(lambda _: self.cut_all()))
        self.controls = (button,)

    def _flagged(self) -> Ints:
        problem = self.live.problem
        return shortcuts.graph_edges(problem)[shortcuts.suspects(problem.graph)]

    def prepare(self) -> Iterator[list[Mark]]:
        self._ends = ends = self._flagged()
        self.caption = (
            f"{counted(len(ends), 'suspected short cut')} between folds. Click one to cut it."
            if len(ends)
            else "No edge looks like a short cut."
        )
        if cut := len(self.live.problem.settings.cut_edges):
            self.caption += f" {counted(cut, 'edge')} cut so far; Undo restores."
        # The rim sets them off from points of the same colour.
        yield [
            segments(ends, color="ink", weight=4.5, over=True),
            segments(ends, color="long", weight=2.5, over=True, name="flagged"),
        ]

    def click(self, name: str, item: int) -> None:
        if self.is_current:
            self._cut(self._ends[item : item + 1])

    def cut_all(self) -> None:
        self._cut(self._flagged())

    def _cut(self, ends: Ints) -> None:
        before = self.live.problem.settings.cut_edges
        self.live.change(cut_edges=before.union(map(tuple, ends.tolist())))


class Original(Overlay):
    title, group = "Data in 3-D", "Graph"
    caption = "The objects where the data put them. Drag that view to turn it."

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        dataset = problem.dataset
        solid = dataset.features is not None and dataset.features.shape[1] == 3
        return solid and dataset.n <= _MOST_IN_CLOUD and not np.isnan(dense(dataset.features)).any()

    def cloud(self) -> Floats:
        centred = centred_map(dense(self.live.problem.dataset.features))
        return centred / np.linalg.norm(centred, axis=1).max()
