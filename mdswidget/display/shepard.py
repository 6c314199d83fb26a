"""The Shepard diagram of one problem, as js/src/plots/shepard draws it."""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.cached import Cached
from mdswidget.diagnostics.shepard import PairList, Region, Shepard, count_cells
from mdswidget.display import messages
from mdswidget.display.codec import Message
from mdswidget.errors import counted
from mdswidget.fitting import Curve, Problem
from mdswidget.model.exercises import Half

MOST_DOTS = 3_000
_CELLS = 160
_MOST_DRAWN = 1_500
_MOST_LIT, _MOST_LIT_MOVING = 2_000, 500


class Diagram:
    def __init__(self, problem: Problem, unit: str = "") -> None:
        self.problem, self.unit = problem, unit
        self.shepard = Shepard(problem)
        self.has_dots = problem.pairs.observed <= MOST_DOTS
        least, most = problem.pairs.extent
        margin = 0.04 * ((most - least) or most)
        # Only a ratio's line must pass through zero.
        left = 0.0 if problem.method.model == "ratio" else max(0.0, least - margin)
        self._across = left, most + (0.04 * most if left == 0 else margin)
        self._top = 0.0
        self._lit, self._chosen = Cached[tuple[PairList, PairList | None]](), Cached[PairList]()

    def _window(self, longest: float, moving: bool) -> Region:
        """The axis leaves room to spare while the map moves, so that it seldom jumps."""
        if not longest <= self._top <= longest * (1.7 if moving else 1.2):
            self._top = longest * (1.15 if moving else 1.05)
        return Region(self._across, (0.0, self._top or 1.0))

    def part(self, coordinates: Floats, curve: Curve, moving: bool) -> Message:
        """Of every pair, unless the map is moving and they are many."""
        shepard, problem = self.shepard, self.problem
        sample = shepard.sample(coordinates)
        window = self._window(float(sample.y.max()), moving)
        caption = counted(shepard.pairs.observed, "pair")
        caption += " of landmarks" * problem.has_landmarks
        if self.has_dots:
            return messages.shepard_part(problem, window, curve, caption, self.unit, dots=sample)
        if moving or not shepard.is_sampled:
            counts = count_cells(sample.x, sample.y, window, _CELLS)
            caption = "a sample of " * shepard.is_sampled + caption
        else:
            counts, longest = shepard.density(coordinates, window, _CELLS)
            if longest > window.y[1]:
                window = self._window(longest, moving)
                counts, _ = shepard.density(coordinates, window, _CELLS)
        return messages.shepard_part(problem, window, curve, caption, self.unit, counts=counts)

    # Each of these makes the part of its name, for `coordinates` that may be `moving`.

    def lit(self, coordinates: Floats, points: int | Ints, moving: bool) -> Message:
        rows, most = np.atleast_1d(points), _MOST_LIT_MOVING if moving else _MOST_LIT
        point = int(rows[0]) if len(rows) == 1 else None

        def find() -> tuple[PairList, PairList | None]:
            if point is None:
                return self.shepard.of_points(rows)
            return self.shepard.of_point(point), None

        within, across = (
            None if pairs is None else messages.pairs(pairs.thinned(most).measured(coordinates))
            for pairs in self._lit.get(points, find)
        )
        return {"point": point, "within": within, "across": across}

    def chosen(self, coordinates: Floats, pair: tuple[int, int], moving: bool) -> Message | None:
        found = self._chosen.get(pair, lambda: self.shepard.of_pair(min(pair), max(pair)))
        return messages.pairs(found.measured(coordinates))

    def brushed(self, coordinates: Floats, region: Region, moving: bool) -> Message:
        sampled = moving and self.shepard.is_sampled
        if sampled:
            found, count = self.shepard.sample_within(coordinates, region)
        else:
            found, count = self.shepard.within(coordinates, region, about=_MOST_DRAWN)
        drawn = messages.pairs(found.thinned(_MOST_DRAWN))
        return {"pairs": drawn, "count": count, "estimated": sampled}

    def probed(self, coordinates: Floats, region: Region, moving: bool) -> Message | None:
        """The pair nearest to the middle of a small region."""
        if moving:
            found = self.shepard.sample_within(coordinates, region)[0]
        else:
            found = self.shepard.within(coordinates, region, about=_MOST_DRAWN)[0]
        if not len(found.x):
            return None
        across = (found.x - np.mean(region.x)) / np.ptp(region.x)
        up = (found.y - np.mean(region.y)) / np.ptp(region.y)
        return messages.pairs(found.take(np.argmin(np.hypot(across, up), keepdims=True)))


def half_part(half: Half) -> Message:
    """The browser glides from the curve `before`, once for each `id`."""
    before = {"x": half.curve.x, "y": half.curve.y} if half.name == "regression" else None
    return {"id": half.number, "before": before}
