"""The tests of one variable that belong together, and what they show."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mdswidget.diagnostics.dispersion import dispersion
from mdswidget.diagnostics.groups import grouping_variable, has_groups
from mdswidget.diagnostics.permanova import permanova, permanova_pairs
from mdswidget.diagnostics.permutation import LEVEL
from mdswidget.diagnostics.variables import title_of
from mdswidget.errors import InputError
from mdswidget.fitting import Problem
from mdswidget.tasks import Work, staged

if TYPE_CHECKING:
    import pandas as pd

# Beyond this many, a table of pairs is too long to read, and Holm's correction too strict.
_MOST_GROUPS_PAIRED = 10


class GroupTests:
    """PERMANOVA, dispersion and PERMANOVA by pairs. Each is None until known, or if not apt."""

    def __init__(self, problem: Problem, by: Any = None, permutations: int = 999) -> None:
        self._problem, self._permutations = problem, permutations
        self.variable = grouping_variable(by, problem.dataset)
        self.permanova: pd.Series | None = None
        self.dispersion: pd.Series | None = None
        self.pairs: pd.DataFrame | None = None
        self._refusals: list[str] = []

    def work(self) -> Work[Self]:
        given, count = (self._problem, self.variable), self._permutations
        self.permanova = yield from staged(permanova(*given, permutations=count), 0, 0.3)
        if has_groups(self.variable):
            try:
                work = dispersion(*given, permutations=count)
                self.dispersion = yield from staged(work, 0.3, 0.6)
            except InputError as error:
                self._refusals = [str(error)]
            if 2 < self.permanova["df"] + 1 <= _MOST_GROUPS_PAIRED:
                self.pairs = yield from staged(permanova_pairs(*given, permutations=count), 0.6, 1)
        return self

    @property
    def results(self) -> list[Any]:
        return [each for each in (self.permanova, self.dispersion, self.pairs) if each is not None]

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [note for result in self.results for note in result.attrs["notes"]]
        return tuple(dict.fromkeys([*notes, *self._refusals]))

    @property
    def sentence(self) -> str:
        """What the tests show, at the 5% level, and whether that may be a difference of spread."""
        if self.permanova is None or np.isnan(p := self.permanova["p"]):
            return ""
        title = title_of(self.variable, quoted=False)
        share = f"{self.permanova['r2']:.0%} of the variation, p = {p:.3g}"
        if self.permanova.attrs["too_few"]:
            return f"These objects are too few to test {title} ({share})."
        if not has_groups(self.variable):
            trend = "There is a" if p <= LEVEL else "The test finds no"
            return f"{trend} linear trend with {title} ({share})."
        found = f"The groups of {title} differ ({share})."
        if p > LEVEL:
            found = f"The test finds no difference between the groups of {title} ({share})."
        if self.dispersion is None or np.isnan(spread := self.dispersion["p"]):
            return found
        if spread <= LEVEL < self.dispersion.attrs["p_size_adjusted"]:
            return (
                f"{found} Their spread seems to differ (p = {spread:.3g}), but that may come from "
                "their unequal sizes."
            )
        if spread > LEVEL:
            return f"{found} No difference in their spread was found (p = {spread:.3g})."
        if p > LEVEL:
            return f"{found} Their spread does differ (p = {spread:.3g})."
        return (
            f"{found} So does their spread (p = {spread:.3g}), so the difference may be one of "
            "spread, and not of position."
        )
