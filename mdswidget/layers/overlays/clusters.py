"""Hierarchical clusters of the dissimilarities, outlined on the map."""

from typing import Any

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.structure import Hierarchy
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.layers import needs
from mdswidget.layers.colors import category_colors, for_text
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import Colors
from mdswidget.layers.grouping import MOST_FILLED, color_groups
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import DASHED, dots, polygons, rings, text
from mdswidget.layers.placing import central_members
from mdswidget.layers.settings import Choice, Count
from mdswidget.tasks import Work

_LINKAGES = {"ward": "Ward's", "average": "Average", "complete": "Complete", "single": "Single"}
_SETTINGS = {
    "count": Count("Number", 3, lambda dataset: min(20, dataset.n)),
    "linkage": Choice("Linkage", lambda dataset: _LINKAGES),
}


def _merging(problem: Problem, *, linkage: str) -> Work[Hierarchy]:
    return (yield from Hierarchy(problem, linkage).work())


@layer(
    "Clusters",
    "Structure",
    "Hierarchical clusters of the data.",
    study=_merging,
    needs=[needs.quick],
    settings=_SETTINGS,
)
def clusters(
    study: Hierarchy, measures: Measures, plane: Floats, color: Any, *, count: int
) -> Drawing:
    problem, flat = measures.problem, measures.coordinates @ plane
    groups = study.clusters(min(count, len(problem.rows)))
    members = groups.members
    # Not the colours of the points' own categories, with which they would seem to agree.
    colored = color_groups(problem.dataset, color)
    taken = min(10, len(colored.levels or ())) if colored else 0
    colors = category_colors(range(taken + len(members)))[taken:]
    outline = polygons if len(members) <= MOST_FILLED else rings
    marks, key = [], []
    each = zip(groups.hulls(flat), members, central_members(members, flat), colors, strict=True)
    for number, (hull, rows, middle, own) in enumerate(each, 1):
        marks.append(drawn := outline([hull], color=own, weight=1.5, dash=DASHED))
        if len(rows) < 3:
            marks.append(dots(rows, color=own, weight=9, opacity=0.3))
        name = f"Cluster {number}" if len(members) <= MOST_FILLED else number
        marks.append(text([middle], color=for_text(own), texts=[name]))
        key.append((f"{number} (n = {len(rows):,})", drawn))
    linkage = _LINKAGES[study.linkage]
    linkage = linkage if study.linkage == "ward" else linkage.lower()
    caption = (
        f"{counted(len(members), 'cluster')} of the data, by {linkage} linkage. Hulls that overlap "
        "hold objects that are farther apart than they look."
    )
    title = f"Clusters, {linkage} linkage"
    if color is not None:
        return Drawing(caption, marks, key, title)
    return Drawing(
        caption, marks, colors=Colors(title, groups.codes, colors, tuple(name for name, _ in key))
    )
