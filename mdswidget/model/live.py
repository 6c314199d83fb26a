"""A live map with all that can be done to it, leaving objects and pairs out included."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mdswidget.errors import InputError
from mdswidget.model.exercises import Exercises

MOST_PAIRS_LEFT_OUT = 100_000
"""Each state of the undo history lists them one by one."""

Pair = tuple[int, int]


def check_pair_count(count: int) -> None:
    if count > MOST_PAIRS_LEFT_OUT:
        raise InputError(
            f"At most {MOST_PAIRS_LEFT_OUT:,} pairs can be left out, not {count:,}. Choose fewer, "
            "or give them zero `weights`."
        )


def _ordered(pairs: Iterable[Pair]) -> set[Pair]:
    return {(i, j) if i < j else (j, i) for i, j in pairs}


class LiveMap(Exercises):
    def leave_out(self, points: Iterable[int] = (), pairs: Iterable[Pair] = ()) -> None:
        """These too, besides any that are out already."""
        given = self.state.settings
        self.omit(given.omitted_points.union(points), given.omitted_pairs | _ordered(pairs))

    def bring_back(self, points: Iterable[int] = (), pairs: Iterable[Pair] = ()) -> None:
        given = self.state.settings
        self.omit(given.omitted_points.difference(points), given.omitted_pairs - _ordered(pairs))

    def omit(
        self, points: frozenset[int] = frozenset(), pairs: frozenset[Pair] = frozenset()
    ) -> None:
        """Have exactly these left out. An iterative method settles from the map at hand."""
        state, given = self.state, self.state.settings
        if (points, pairs) == (given.omitted_points, given.omitted_pairs):
            return
        check_pair_count(len(pairs))
        others = max(1, self.problem.dataset.n - len(points) - 1)
        settings = replace(
            given,
            omitted_points=points,
            omitted_pairs=pairs,
            n_neighbors=min(self.problem.n_neighbors, others),
            perplexity=float(min(given.perplexity or 1, others)),
        )
        pending = (self.has_map and self._stirred()) or "fit"
        state = replace(state, settings=settings, home=None, pending=pending, challenge=None)
        self._go(replace(state, pinned=np.setdiff1d(state.pinned, np.array(list(points), int))))
