"""Stress as an objective for the descent, with disparities by monotone regression."""

from collections.abc import Callable

import numpy as np

from mdswidget.arrays import Floats, Ints, frozen, pair_index
from mdswidget.compute import run_all
from mdswidget.fitting.curve import Curve, Steps
from mdswidget.fitting.monotone_kernels import (
    clip_to_bins,
    regress_cells,
    regress_ranked,
    tally_cells,
)
from mdswidget.fitting.stress import Block, ScaleFreeStress
from mdswidget.geometry.alignment import distances_between
from mdswidget.geometry.pairs import WeightedPairs, rows_of

_MOST_CELLS = 256


def _unit_lines(count: int) -> Floats:
    lines = np.zeros((count, 2))
    lines[:, 1] = 1
    return lines


class RankedStress(ScaleFreeStress):
    """Exact, for up to some thousands of pairs."""

    cost = 12.0

    def __init__(self, pairs: WeightedPairs, primary: bool) -> None:
        super().__init__(pairs)
        self.blocks = [(0, pairs.n, slice(0, pairs.count))]
        self._primary = primary
        self._order = pair_index(pairs.n, *pairs.ranking.ends.T)
        self._orders = np.empty((0, len(self._order)), np.int64)

    def evaluate(self, maps: Floats, members: Ints) -> tuple[Floats, Floats]:
        self._make_room(int(members[-1]) + 1)
        return super().evaluate(maps, members)

    def _make_room(self, starts: int) -> None:
        """Each start keeps its own order of the ties from step to step."""
        if starts > len(self._orders):
            self._orders = np.tile(self._order, (starts, 1))

    def _regress(
        self, maps: Floats, members: Ints
    ) -> tuple[Callable[[Block], Floats], Floats, Floats]:
        self._make_room(1)
        distances = self._distances(maps, self.blocks[0])
        fitted, sums = np.zeros(distances.shape, distances.dtype), np.empty((len(maps), 2))
        orders = self._orders[members]
        tied = self.pairs.ranking.tied
        regress_ranked(distances, self.weights, tied, self._primary, orders, fitted, sums)
        self._orders[members] = orders
        self._last = orders[0], fitted[0]
        return lambda _: frozen(fitted), _unit_lines(len(maps)), sums[:, 0] / sums[:, 1]

    def _target_rows(self, points: Floats, rows: Ints) -> Floats:
        return rows_of(self._last[1], self.pairs.n, rows)

    def _curve(self) -> Curve:
        order, fitted = self._last
        levels, values = fitted[order], self.pairs.values[order]
        begins = np.flatnonzero(np.diff(levels, prepend=-1))
        ends = np.append(begins[1:], len(levels)) - 1
        return Steps(values[begins], values[ends], levels[begins].astype(float) * self.pairs.unit)


class BinnedStress(ScaleFreeStress):
    """Regresses on bins of dissimilarity, and so never sorts."""

    cost = 6.0

    def __init__(self, pairs: WeightedPairs, primary: bool) -> None:
        super().__init__(pairs)
        self._bins = bins = pairs.bins
        self._loose = primary and bool(bins.ties.any())
        sizes = np.where(primary & (bins.ties > 0), np.clip(2 * bins.ties**0.5, 0, _MOST_CELLS), 1)
        sizes = sizes.astype(np.int64)
        self._firsts = np.append(0, np.cumsum(sizes)) if self._loose else np.empty(0, np.int64)
        self._bin_of = np.repeat(np.arange(bins.count), sizes)
        if not self._loose:
            self._masses = np.sum(run_all(self._weigh, self.blocks), axis=0)

    def _weigh(self, block: Block) -> Floats:
        """Each bin's weight, as the tally of a map whose distances are all 1."""
        codes, cells = self._bins.codes[block[2]], np.zeros((1, 2, self._bins.count + 1))
        ones = np.ones((1, len(codes)), self.pairs.precision)
        tally_cells(ones, self.weights[block[2]], codes, self._firsts, np.zeros(1), cells)
        return cells[0, 0]

    def _regress(
        self, maps: Floats, members: Ints
    ) -> tuple[Callable[[Block], Floats], Floats, Floats]:
        count, codes = len(maps), self._bins.codes
        # The cells span three times the typical distance; rare longer ones share the last.
        reach = np.zeros(count)
        if self._loose:
            n, totals = self.pairs.n, maps.sum(axis=2)
            spread = np.einsum("skn,skn->s", maps, maps) - np.vecdot(totals, totals) / n
            reach = 1 / np.sqrt(18 / n * spread)

        def tally(block: Block) -> Floats:
            cells, part = np.zeros((count, 2, len(self._bin_of) + 1)), block[2]
            distances = self._distances(maps, block)
            tally_cells(distances, self.weights[part], codes[part], self._firsts, reach, cells)
            return cells

        cells, *others = run_all(tally, self.blocks)
        for more in others:
            cells += more
        if not self._loose:
            cells[:, 1] = self._masses
        bounds = np.empty((count, self._bins.count, 2), self.pairs.precision)
        explained = np.empty(count)
        regress_cells(cells, self._bin_of, bounds, explained)
        self._bounds = bounds[0]

        def targets(block: Block) -> Floats:
            own = codes[block[2]]
            found = (
                self._distances(maps, block)
                if self._loose
                else np.empty((count, len(own)), bounds.dtype)
            )
            clip_to_bins(found, own, bounds, self._loose)
            return frozen(found)

        return targets, _unit_lines(count), explained / cells[:, 0, -1]

    def _target_rows(self, points: Floats, rows: Ints) -> Floats:
        codes = rows_of(self._bins.codes, self.pairs.n, rows)
        found = np.empty(codes.shape, self._bounds.dtype)
        if self._loose:
            found[:] = distances_between(points.T[rows], points.T)
        clip_to_bins(found.reshape(1, -1), codes.ravel(), self._bounds[None], self._loose)
        return found

    def _curve(self) -> Curve:
        least, most = self.pairs.extent
        lows = np.clip(self._bins.lows, least, most)
        highs = np.maximum(lows, np.nextafter(np.append(lows[1:], most), -np.inf))
        levels = self._bounds.astype(float).ravel() * self.pairs.unit
        firsts, lasts = np.repeat(lows, 2), np.column_stack([lows, highs]).ravel()
        begins = np.flatnonzero(np.diff(levels, prepend=-1))
        return Steps(firsts[begins], lasts[np.append(begins[1:], len(levels)) - 1], levels[begins])
