"""The pairs that a map gets most wrong, found without a table of all pairs."""

from math import inf
from typing import TYPE_CHECKING

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_members
from mdswidget.compute import run_all
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.samples import sample_notes
from mdswidget.diagnostics.structure import least
from mdswidget.diagnostics.study import Study
from mdswidget.diagnostics.tables import by_end, table
from mdswidget.fitting.settings import whole_number
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

_BLOCKS_A_SLICE = 2


class WorstPairs(Study):
    """`ends` holds the row numbers of the worst pairs so far, by their share of raw stress."""

    def __init__(self, measures: Measures, count: int = 10) -> None:
        self.measures, self.count = measures, whole_number("count", count, 1, inf)
        self.ends: Ints = np.empty((0, 2), np.int64)
        self._found: Floats = np.empty((4, 0))

    def working(self) -> Work[None]:
        (rows, pairs), coordinates = self.measures.scored, self.measures.coordinates
        curve, unit = self.measures.score.curve, power_of_two_above(np.abs(coordinates).max())
        points = np.ascontiguousarray(coordinates[rows].T) / unit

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
        return table(columns, notes=sample_notes(self.measures))
