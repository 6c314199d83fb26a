"""How many neighbours? Isomap's fit against k, between a broken graph and a short-circuited one."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.parallel import part
from mdswidget.diagnostics.samples import among_landmarks
from mdswidget.diagnostics.shortcuts import UNROLLED, caveat, suspects
from mdswidget.diagnostics.tables import table
from mdswidget.errors import InputError, whole_number
from mdswidget.fitting import Problem
from mdswidget.fitting.search import fitting
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

_USUAL_SIZES = (*range(2, 13), 14, 16, 18, 20, 25, 30)
MOST_SIZES = 1_000
_SLIGHT = 0.02
_COLUMNS = ("stress", "stress2", "residual_variance", "pieces", "shortcuts")


class Neighbourhoods:
    """`rows` gains the figures of one k after another, and `first_shortcut` is known last."""

    def __init__(self, problem: Problem, sizes: Iterable[int] | int | None = None) -> None:
        if not problem.method.uses_graph:
            raise InputError(
                f"{problem.method.title} uses no neighbours. "
                'Choose method="isomap" or "conformal_isomap".'
            )
        if problem.settings.radius is not None:
            raise InputError("A radius takes the place of n_neighbors. Leave it out.")
        self.problem, self.notes = among_landmarks(problem)
        most = len(self.problem.rows) - 1
        if sizes is None:
            sizes = [k for k in _USUAL_SIZES if k <= most] or [1]
        wanted = list(islice(sizes, MOST_SIZES + 1)) if isinstance(sizes, Iterable) else [sizes]
        if len(wanted) > MOST_SIZES:
            raise InputError(f"n_neighbors takes up to {MOST_SIZES:,} numbers. Use a wider step.")
        why = f" for {most + 1:,} objects"
        self.sizes = sorted({whole_number("n_neighbors", k, 1, most, why) for k in wanted})
        if not self.sizes:
            raise InputError("n_neighbors is empty. Give the numbers to try, such as range(4, 20).")
        self.rows: dict[int, dict[str, Any]] = {}
        self.least_connected: int | None = None
        """Below this k the graph falls apart."""
        self.first_shortcut: int | None = None
        self._complete = False

    def work(self) -> Work[Self]:
        yield Update("Finding neighbours", 0.0)
        self.problem.subset.nearest(self.sizes[-1])
        self.least_connected = self.problem.subset.least_k
        for place, k in list(enumerate(self.sizes))[len(self.rows) :]:
            self.rows[k] = yield from part(self._figures(k), place, len(self.sizes))
        # Sparse graphs have cracks that pass for short cuts, and heal. Real ones stay, or grow so
        # many that none stands out, and then only a fit worse than with fewer gives them away.
        misfits = np.array([row["residual_variance"] for row in self.rows.values()])
        spoilt = misfits > 2 * np.minimum.accumulate(misfits) + _SLIGHT
        clean = [
            k
            for (k, row), worse in zip(self.rows.items(), spoilt, strict=True)
            if not row["shortcuts"] and row["pieces"] == 1 and not worse
        ]
        later = [k for k in self.sizes if k > max(clean, default=self.least_connected - 1)]
        if later:
            self.first_shortcut = later[0]
            for k in range(max(clean, default=later[0] - 1) + 1, later[0] + 1):
                yield Update("Looking for short cuts", 1.0)
                if len(suspects(self.problem.changed(n_neighbors=k).graph)):
                    self.first_shortcut = k
                    break
        self._complete = True
        return self

    def _figures(self, k: int) -> Work[dict[str, Any]]:
        problem, activity = self.problem.changed(n_neighbors=k), f"Trying {k} neighbours"
        yield Update(activity, 0.0)
        measures = Measures(problem, (yield from fitting(problem))[0])
        yield Update(activity, 0.9)
        score = measures.score
        yield Update(activity, 0.95)
        unexplained = measures.residual_variance
        yield Update(activity, 1.0)
        counts = problem.graph.pieces, len(suspects(problem.graph))
        return dict(zip(_COLUMNS, (score.stress, score.stress2, unexplained, *counts), strict=True))

    @property
    def best(self) -> int | None:
        """The least residual variance with one piece and no short cut. Large k always flatters."""
        limit = self.first_shortcut or np.inf
        sound = [k for k, row in self.rows.items() if row["pieces"] == 1 and k < limit]
        return min(sound, key=lambda k: self.rows[k]["residual_variance"], default=None)

    @property
    def verdict(self) -> str:
        if not self._complete:
            return ""
        least, first, best = self.least_connected or 0, self.first_shortcut, self.best
        words = [f"Below {least} neighbours the graph falls apart."] * (least > self.sizes[0])
        if first:
            words.append(f"Short cuts appear at {first}.")
        if best is None:
            words.append(
                "None of these numbers gives one piece that is free of short cuts: cut the "
                "suspect edges, or use more objects."
            )
        elif (misfit := self.rows[best]["residual_variance"]) > UNROLLED:
            words.append(f"The fit is best at {best}. {caveat(misfit)}")
        else:
            words += ["No short cut was found."] * (not first) + [f"The fit is best at {best}."]
        return " ".join(words)

    def to_frame(self) -> pd.DataFrame:
        return table(
            {name: [row[name] for row in self.rows.values()] for name in _COLUMNS},
            list(self.rows),
            "n_neighbors",
            least_connected=self.least_connected,
            first_shortcut=self.first_shortcut,
            best=self.best,
            verdict=self.verdict,
            notes=self.notes,
        )
