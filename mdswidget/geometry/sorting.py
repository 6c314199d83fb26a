"""A sort by two keys that takes linear time on values as smooth as distances are."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel

_WORTH_COMPILING = 3_000
_LEFT_TO_INSERTION = 16


@kernel
def _distribute(first: Floats, second: Floats, order: Ints) -> None:
    """Deal each range into as many even cells as it has items, until all cells are small."""
    count = len(order)
    keys, moved = np.empty(count), np.empty(count)
    cells, ends = np.empty(count, np.uint32), np.empty(count + 1, np.uint32)
    followers = np.empty(count, np.uint32)
    waiting = np.empty((count // _LEFT_TO_INSERTION + 1, 3), np.int64)
    for p in range(count):
        keys[p], order[p] = first[p], p
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, count, 0
    left = 1
    while left > 0:
        left -= 1
        begin, size, by_second = waiting[left, 0], waiting[left, 1], waiting[left, 2]
        own, members = keys[begin : begin + size], order[begin : begin + size]
        low = high = own[0]
        for p in range(size):
            low, high, ends[p + 1] = min(low, own[p]), max(high, own[p]), 0
        if low == high:
            if len(second) and not by_second:
                for p in range(size):
                    own[p] = second[members[p]]
                waiting[left, 2] = 1
                left += 1
            continue
        # Two steps, since the reciprocal of a tiny range is infinite.
        root = 1 / np.sqrt(high - low)
        for p in range(size):
            cells[p] = int(min((own[p] - low) * root, 1 / root) * root * (size - 1))
        for p in range(size):
            ends[cells[p] + np.uint64(1)] += 1
        ends[0], filled = 0, 0
        for cell in range(size):
            members_of_cell = int(ends[cell + 1])
            if members_of_cell > _LEFT_TO_INSERTION:
                waiting[left, 0], waiting[left, 1] = begin + filled, members_of_cell
                waiting[left, 2] = by_second
                left += 1
            filled += members_of_cell
            ends[cell + 1] = filled
        for p in range(size):
            at = ends[cells[p]]
            moved[at], followers[at], ends[cells[p]] = own[p], members[p], at + 1
        for p in range(size):
            own[p], members[p] = moved[p], followers[p]


@kernel
def _insert(first: Floats, second: Floats, order: Ints, firsts: Floats, seconds: Floats) -> None:
    for p in range(len(order)):
        firsts[p], seconds[p] = first[order[p]], second[order[p]] if len(second) else 0.0
    for p in range(1, len(order)):
        a, b, own, at = firsts[p], seconds[p], order[p], np.uint64(p)
        while at:
            before = at - np.uint64(1)
            if (firsts[before] < a) | ((firsts[before] == a) & (seconds[before] <= b)):
                break
            firsts[at], seconds[at], order[at] = firsts[before], seconds[before], order[before]
            at = before
        firsts[at], seconds[at], order[at] = a, b, own


def sorted_by(first: Floats, second: Floats | None = None) -> tuple[Ints, Floats, Floats]:
    """The order of finite values by `first` and then `second`, and both in that order."""
    if len(first) < _WORTH_COMPILING:
        order = first.argsort() if second is None else np.lexsort((second, first))
        return order, first[order], first if second is None else second[order]
    second = np.empty(0) if second is None else second
    order, (firsts, seconds) = np.empty(len(first), np.uint32), np.empty((2, len(first)))
    _distribute(first, second, order)
    _insert(first, second, order, firsts, seconds)
    return order, firsts, seconds
