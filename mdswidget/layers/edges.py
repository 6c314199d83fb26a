"""Cutting the edges of a neighbourhood graph, which several layers offer."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.fitting import Problem
from mdswidget.layers.marks import DASHED, Mark, segments

CUT = "cut"


def cut(model: Any, ends: Ints) -> None:
    live = model.live
    live.change(cut_edges=live.problem.settings.cut_edges.union(map(tuple, ends.tolist())))


def cut_mark(problem: Problem) -> Mark:
    ends = np.array(sorted(problem.settings.cut_edges), int).reshape(-1, 2)
    return segments(ends, color="muted", dash=DASHED, opacity=0.8, name=CUT)


def cutter(problem: Problem, edges: Mapping[str, Ints]) -> Callable[[Any, str, int], None]:
    """A click cuts an edge of the marks with these names, and restores one that was cut."""

    def click(model: Any, name: str, item: int) -> None:
        if name == CUT:
            edge = sorted(problem.settings.cut_edges)[item]
            model.live.change(cut_edges=problem.settings.cut_edges - {edge})
        else:
            cut(model, edges[name][item : item + 1])

    return click
