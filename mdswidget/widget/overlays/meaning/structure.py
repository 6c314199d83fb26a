"""Structure in the original data, and the user's groups, drawn over the map."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, pair_count
from mdswidget.diagnostics import structure
from mdswidget.diagnostics.groups import Groups
from mdswidget.diagnostics.notes import counted
from mdswidget.diagnostics.outlines import COVERAGE
from mdswidget.fitting import Problem
from mdswidget.model import LiveMap
from mdswidget.widget.component import is_quick, stepped
from mdswidget.widget.overlays.marks import Mark, lines, polygons, segments
from mdswidget.widget.overlays.prepared import Placed, Prepared

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_GROUPS, _MOST_CLUSTERS, _MOST_LINKS, _MOST_FILLED = 30, 20, 300, 5


def _in_view(live: LiveMap) -> Floats:
    return live.coordinates @ live.state.view[:, :2]


def _outlined(shapes: Any) -> list[Mark]:
    """Each in its group's colour. Many fills, one over another, would muddy the map."""
    draw = polygons if len(shapes) <= _MOST_FILLED else lines
    closed = (np.concatenate([shape, shape[:1]]) for shape in shapes)
    return [draw([shape], color=code, weight=1.5) for code, shape in enumerate(closed)]


class _Links(Prepared):
    group = "Structure"

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return is_quick(problem) and not problem.has_landmarks


class Tree(_Links):
    title = "Spanning tree"
    caption = (
        "The shortest links in the data that join all the objects: long or crossing ones show "
        "where the map misleads."
    )

    def prepare(self) -> Iterator[list[Mark]]:
        yield [segments(structure.spanning_tree(self.live.problem)[0], color="ink", opacity=0.6)]


class Similar(_Links):
    title = "Most similar"
    caption = "Links join the most similar pairs in the data. On a faithful map they are short."

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        n = self.live.problem.dataset.n
        most = min(_MOST_LINKS, pair_count(n), 4 * n)
        self.count = self.slider("Pairs", min(n, most // 2 or 1), most)
        self.controls = (self.count,)

    def subject(self) -> object:
        return self.live.problem, self.count.value

    def basis(self) -> object:
        return self.live.problem

    def prepare(self) -> Iterator[list[Mark]]:
        ends, _ = structure.similar_pairs(self.live.problem, self.count.value)
        yield [segments(ends, color="accent", weight=2, opacity=0.7)]


class Clusters(Placed):
    title, group = "Clusters", "Structure"
    caption = "Clusters of the data, by average linkage."

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.count = self.slider("Number", 3, min(_MOST_CLUSTERS, self.live.problem.dataset.n))
        self.controls = (self.count,)
        self._hierarchy = structure.Hierarchy(self.live.problem)

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return is_quick(problem)

    def options(self) -> object:
        return self.count.value

    def prepare(self) -> Iterator[list[Mark] | None]:
        problem = self.live.problem
        if self._hierarchy.problem.subset is not problem.subset:
            self._hierarchy = structure.Hierarchy(problem)
        yield from stepped(self._hierarchy)
        count = min(self.count.value, len(problem.rows))
        self.caption = (
            f"{counted(count, 'cluster')} of the data, by average linkage. Hulls that overlap "
            "hold objects that are farther apart than they look."
        )
        hulls = self._hierarchy.clusters(count).hulls(_in_view(self.live))
        yield [polygons(hulls, weight=1.25, dashed=True)]


class _OfGroups(Placed):
    group = "Structure"

    @classmethod
    def offered(cls, explorer: Explorer) -> bool:
        values = explorer.live.problem.dataset.colors.get(explorer.color)
        return values is not None and values.dtype == object and len(set(values)) <= _MOST_GROUPS

    def options(self) -> object:
        return self.explorer.color

    def groups(self) -> Groups:
        return Groups.of(self.explorer.color, self.live.problem.dataset)


class Hulls(_OfGroups):
    title = "Group hulls"
    caption = "Each hull encloses all the objects of one colour."

    def prepare(self) -> Iterator[list[Mark]]:
        hulls = self.groups().hulls(_in_view(self.live))
        yield _outlined(hulls)


class Ellipses(_OfGroups):
    title = "Group ellipses"
    caption = f"Each ellipse would hold {COVERAGE:.0%} of its group, were the group normal."

    def prepare(self) -> Iterator[list[Mark]]:
        rings = self.groups().ellipses(_in_view(self.live)) @ self.live.state.view[:, :2].T
        yield _outlined(rings)
