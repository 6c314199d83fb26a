"""Group the pairs into a few thousand bins of increasing dissimilarity, without sorting them."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import exact_kernel, run_all, spans
from mdswidget.compute.lanes import with_margins, within_margins

_MOST_BINS = 2048
_SAMPLE = 32_768
_GRID = 16_384
# A value that this share of the pairs has in common gets a bin to itself.
_HEAVY_SHARE = 1 / 256


@exact_kernel
def _encode(values: Floats, edges: Floats, grid: Ints, per_cell: float, codes: Ints) -> None:
    """Binary search, narrowed beforehand by an even grid so that it seldom takes a step."""
    for p in range(len(values)):
        cell = int(min(values[p] * per_cell, len(grid) - 2.0))
        low, high = grid[cell], grid[cell + 1]
        while low < high:
            middle = (low + high) >> 1
            if values[p] >= edges[middle]:
                low = middle + 1
            else:
                high = middle
        codes[p] = low


class Bins:
    """`codes` has each pair's bin, and margins. Equal values share a bin."""

    def __init__(self, values: Floats, weights: Floats | None) -> None:
        picks: Ints | slice = slice(None)
        if len(values) > 4 * _SAMPLE:
            picks = np.random.default_rng(0).integers(len(values), size=_SAMPLE)
        sample = values[picks] if weights is None else values[picks][weights[picks] > 0]
        sample = np.sort(sample if len(sample) else values[weights > 0])  # type: ignore[operator]
        count = min(_MOST_BINS, max(len(sample) // 16, int(3 * len(sample) ** 0.5), 4))
        # Quantiles resolve the bulk, and even steps the tails.
        quantiles = sample[np.linspace(0, len(sample) - 1, 3 * count // 4).astype(int)]
        steps = np.linspace(sample[0], sample[-1], count // 4)
        reach = max(2, int(len(sample) * _HEAVY_SHARE))
        heavy = np.unique(sample[reach:][sample[reach:] == sample[:-reach]])
        edges = np.unique(np.concatenate([quantiles, steps, heavy, np.nextafter(heavy, np.inf)]))
        self.count = len(edges) + 1
        self.ties = np.zeros(self.count, np.int64)
        """For a bin that holds a single, much repeated value: how often it is in the sample."""
        repeats = np.searchsorted(sample, heavy, "right") - np.searchsorted(sample, heavy)
        self.ties[np.searchsorted(edges, heavy, "right")] = repeats
        below = np.concatenate([[0], np.searchsorted(sample, edges), [len(sample)]])
        self.ranks = (below[:-1] + below[1:]) / (2 * len(sample))
        """The share of the pairs that lie below the middle of each bin."""
        self.lows = np.concatenate([[0.0], edges])
        """The least value that each bin can hold."""

        size = min(_GRID, len(values))
        per_cell = size / (sample[-1] or 1.0)
        cells = np.minimum(edges * per_cell, size).astype(int)
        grid = np.bincount(cells + 1, minlength=size + 2).cumsum()
        self.codes = with_margins(len(values), np.uint16)
        codes = within_margins(self.codes)
        run_all(
            lambda span: _encode(values[slice(*span)], edges, grid, per_cell, codes[slice(*span)]),
            spans(len(values), 8),
        )
