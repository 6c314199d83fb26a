"""The most similar pairs in the data."""

from mdswidget.arrays import pair_count
from mdswidget.data import Dataset
from mdswidget.diagnostics.structure import similar_pairs
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import segments
from mdswidget.layers.settings import Count
from mdswidget.tasks import Update, Work

_HINT = "Links join the most similar pairs in the data. On a faithful map they are short."


def _most(dataset: Dataset) -> int:
    return min(300, pair_count(dataset.n), 4 * dataset.n)


_COUNT = Count("Pairs", lambda dataset: min(dataset.n, _most(dataset) // 2), _most)


@layer(
    "Most similar",
    "Structure",
    _HINT,
    needs=[needs.all_pairs, needs.quick],
    settings={"count": _COUNT},
)
def similar(problem: Problem, *, count: int) -> Work[Drawing]:
    yield Update("Finding the most similar pairs", 0.0)
    links = segments(similar_pairs(problem, count)[0], color="accent", weight=2, opacity=0.7)
    return Drawing(_HINT, [links], [(counted(len(links), "most similar pair"), links)])
