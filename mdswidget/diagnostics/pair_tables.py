"""Tables of a map's pairs: all of them, or the worst, found without a table of all."""

from math import inf
from typing import TYPE_CHECKING, Self

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_members
from mdswidget.compute import require_memory, run_all
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.samples import sample_notes
from mdswidget.diagnostics.structure import least
from mdswidget.diagnostics.tables import by_end, table
from mdswidget.errors import whole_number
from mdswidget.fitting.scores import normalised
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

_BLOCKS_A_SLICE = 2


def all_pairs(measures: Measures) -> pd.DataFrame:
    import pandas as pd

    (rows, pairs), coordinates = measures.scored, measures.coordinates
    require_memory(100 * pairs.count, f"A table of {pairs.count:,} pairs", "Fit fewer objects.")
    labels = pd.Index(measures.problem.dataset.labels, tupleize_cols=False)
    first, second = (labels[rows[end]] for end in np.triu_indices(pairs.n, 1))
    points, unit = normalised(coordinates[rows])
    distances = pairs.distances(points, 0, pairs.n) * unit
    disparities = measures.score.curve.disparities(pairs.dissimilarities, distances)
    columns = {
        "first": first,
        "second": second,
        "dissimilarity": pairs.dissimilarities,
        "distance": distances,
        "disparity": disparities,
        "residual": distances - disparities,
    }
    weights = {} if pairs.weights is None else {"weight": pairs.weights}
    return table(columns | weights, notes=sample_notes(measures.problem, rows))


class WorstPairs:
    """`ends` holds the row numbers of the worst pairs so far, by their share of raw stress."""

    def __init__(self, measures: Measures, count: int = 10) -> None:
        self.measures, self.count = measures, whole_number("count", count, 1, inf)
        self.ends: Ints = np.empty((0, 2), np.int64)
        self._found: Floats = np.empty((4, 0))

    def work(self) -> Work[Self]:
        (rows, pairs), coordinates = self.measures.scored, self.measures.coordinates
        curve, (points, unit) = self.measures.score.curve, normalised(coordinates[rows])

        def over(block: tuple[int, int, slice]) -> tuple[Floats, float]:
            first, last, part = block
            distances = pairs.distances(points, first, last) * unit
            disparities = curve.disparities(pairs.values[part], distances)
            squares = ((distances - disparities) / unit) ** 2
            if pairs.weights is not None:
                squares *= np.where(pairs.weights[part], pairs.weights[part], np.nan)
            at = least(-squares, self.count)
            found = np.array([at + part.start, distances[at], disparities[at], squares[at]])
            return found, float(squares.sum() if pairs.weights is None else np.nansum(squares))

        blocks, worst, total = list(pairs.small_blocks()), np.empty((4, 0)), 0.0
        for first in range(0, len(blocks), _BLOCKS_A_SLICE):
            yield Update("Finding the worst pairs", first / len(blocks))
            found, sums = zip(*run_all(over, blocks[first : first + _BLOCKS_A_SLICE]), strict=True)
            worst, total = np.hstack([worst, *found]), total + sum(sums)
            worst = worst[:, least(-worst[3], self.count)]
            at = worst[0].astype(np.int64)
            self.ends = rows[np.column_stack(pair_members(pairs.n, at))]
            self._found = np.array([pairs.values[at], *worst[1:3], worst[3] / (total or 1)])
        return self

    def to_frame(self) -> pd.DataFrame:
        problem, (dissimilarity, distance, disparity, share) = self.measures.problem, self._found
        columns = {
            **by_end(problem.dataset.labels, self.ends),
            "dissimilarity": dissimilarity,
            "distance": distance,
            "disparity": disparity,
            "residual": distance - disparity,
            "share": share,
        }
        return table(columns, notes=sample_notes(problem, self.measures.scored[0]))
