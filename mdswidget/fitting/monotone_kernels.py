"""Monotone regression of map distances on the order of the dissimilarities."""

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.compute import kernel


@kernel
def pool(sums: Floats, masses: Floats, stops: Ints) -> int:
    """Pool adjacent violators, in place, and return how many blocks are left.

    Items come as weighted sums and positive weights. Block b ends before item `stops[b]`.
    """
    top = 0
    for p in range(len(sums)):
        total, mass = sums[p], masses[p]
        while top > 0 and sums[top - 1] * mass >= total * masses[top - 1]:
            top -= 1
            total += sums[top]
            mass += masses[top]
        sums[top], masses[top], stops[top] = total, mass, p + 1
        top += 1
    return top


@kernel
def regress_ranked(
    distances: Floats,
    weights: Floats,
    tied: Bools,
    primary: bool,
    orders: Ints,
    fitted: Floats,
    sums: Floats,
) -> None:
    """The exact disparities of each row of `distances`, and in `sums` their Σwd̂² and Σwd².

    A row of `orders` lists the observed pairs by dissimilarity. Primary ties are put in order of
    distance there, by an insertion sort that has little to do when the map has moved little.
    """
    size = orders.shape[1]
    totals, masses, stops = np.empty(size), np.empty(size), np.empty(size, np.int64)
    item_ends = np.empty(size, np.int64)
    for start in range(len(distances)):
        d, order, out = distances[start], orders[start], fitted[start]
        if primary:
            for p in range(1, size):
                if tied[p]:
                    moving, q = order[p], p
                    while tied[q] and d[order[q - 1]] > d[moving]:
                        order[q] = order[q - 1]
                        q -= 1
                    order[q] = moving
        items, squares = 0, 0.0
        for p in range(size):
            weight = weights[order[p]] if len(weights) else 1.0
            weighted = weight * d[order[p]]
            squares += weighted * d[order[p]]
            if tied[p] and not primary:
                totals[items - 1] += weighted
                masses[items - 1] += weight
            else:
                totals[items], masses[items] = weighted, weight
                items += 1
            item_ends[items - 1] = p + 1
        p, explained = 0, 0.0
        for block in range(pool(totals[:items], masses, stops)):
            level = totals[block] / masses[block]
            explained += level * totals[block]
            while p < item_ends[stops[block] - 1]:
                out[order[p]] = level
                p += 1
        sums[start, 0], sums[start, 1] = explained, squares


@kernel
def tally_cells(
    distances: Floats, weights: Floats, codes: Ints, firsts: Ints, reach: Floats, cells: Floats
) -> None:
    """Add each pair's (w·d, w) to its cell, and w·d² to a last one, for each row of `distances`.

    A bin's cells begin at `firsts[bin]`. A bin of primary ties has several, from no distance to
    1 / `reach`, which puts its pairs in order of distance without a sort. Without such bins
    `firsts` is empty, and the weights are left out, since they never change cell.
    """
    for start in range(len(distances)):
        d, own = distances[start], cells[start]
        if len(firsts):
            for p in range(len(codes)):
                first, last = firsts[codes[p]], firsts[codes[p] + np.uint16(1)]
                cell = np.uint64(first + int(min(d[p] * reach[start], 0.999) * (last - first)))
                weight = weights[p] if len(weights) else np.float32(1)
                own[0, cell] += np.float64(weight) * d[p]
                own[1, cell] += weight
        elif len(weights):
            for p in range(len(codes)):
                own[0, codes[p]] += np.float64(weights[p]) * d[p]
        else:
            for p in range(len(codes)):
                own[0, codes[p]] += d[p]
        squares = 0.0
        for p in range(len(codes)):
            squares += np.float64(d[p]) * d[p] * (weights[p] if len(weights) else np.float32(1))
        own[0, own.shape[1] - 1] += squares


@kernel
def regress_cells(cells: Floats, bin_of: Ints, bounds: Floats, explained: Floats) -> None:
    """Each bin's least and greatest disparity, and Σwd̂², for each map's cells."""
    size = len(bin_of)
    totals, masses, stops = np.empty(size), np.empty(size), np.empty(size, np.int64)
    owners = np.empty(size, np.int64)
    for start in range(len(cells)):
        items = 0
        for cell in range(size):
            if cells[start, 1, cell] > 0:
                totals[items], masses[items] = cells[start, 0, cell], cells[start, 1, cell]
                owners[items] = bin_of[cell]
                items += 1
        item, filled, level = 0, 0, 0.0
        explained[start] = 0
        for block in range(pool(totals[:items], masses, stops)):
            level = totals[block] / masses[block]
            explained[start] += level * totals[block]
            while item < stops[block]:
                while filled <= owners[item]:
                    bounds[start, filled, 0] = bounds[start, filled, 1] = level
                    filled += 1
                bounds[start, owners[item], 1] = level
                item += 1
        for empty in range(filled, bounds.shape[1]):
            bounds[start, empty, 0] = bounds[start, empty, 1] = level


@kernel
def clip_to_bins(distances: Floats, codes: Ints, bounds: Floats, loose: bool) -> None:
    """Turn distances into disparities, in place. Only `loose` bins need the distances at all."""
    for start in range(len(distances)):
        d, own = distances[start], bounds[start]
        if loose:
            for p in range(len(codes)):
                d[p] = min(max(d[p], own[codes[p], 0]), own[codes[p], 1])
        else:
            for p in range(len(codes)):
                d[p] = own[codes[p], 0]
