"""How many dimensions? Stress against dimension, beside what chance gives."""

from contextlib import suppress
from typing import TYPE_CHECKING, Self

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.diagnostics.chance import Chance, NoiseTest, default_permutations
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.parallel import check_jobs, distributed, part
from mdswidget.diagnostics.permutation import LEVEL
from mdswidget.diagnostics.samples import among_landmarks, sample_notes
from mdswidget.diagnostics.tables import table
from mdswidget.errors import InputError, counted, whole_number
from mdswidget.fitting import Problem
from mdswidget.fitting.search import fitting
from mdswidget.tasks import Update, Work, staged

if TYPE_CHECKING:
    import pandas as pd

# Up to this many objects each dimension gets the whole search of `fit`.
_MOST_SEARCHED = 100
# An elbow's own gain is this many times any later one. Shapeless data reach about 2.
_SHARP = 3.5
_NEGLIGIBLE_GAIN = 0.003
MOST_DIMENSIONS, MOST_SHUFFLES = 100, 10_000


def elbow_of(misfit: Floats) -> int | None:
    """The dimension after which the curve is all but flat, if it bends that sharply."""
    if len(misfit) > 1 and misfit[0] < 0.05 and misfit[0] - misfit.min() < 0.02:
        return 1
    gains = np.maximum(-np.diff(misfit), 0)
    later = np.maximum.accumulate(gains[::-1])[::-1][1:]
    sharpness = gains[:-1] / (later + _NEGLIGIBLE_GAIN)
    return int(sharpness.argmax()) + 2 if sharpness.max(initial=0) >= _SHARP else None


class Scree:
    """`columns` start as NaN and fill in, dimension by dimension and then chance."""

    def __init__(
        self,
        problem: Problem,
        max_components: int = 6,
        chance: bool | int = True,
        n_jobs: int | None = None,
    ) -> None:
        if isinstance(problem.init, np.ndarray):
            raise InputError("A scree fits every dimension, so it takes no init coordinates.")
        self.problem, self.notes = problem, tuple[str, ...]()
        if problem.method.iterative:
            self.problem, self.notes = among_landmarks(problem)
        n = len(self.problem.rows)
        self.count = min(whole_number("max_components", max_components, 1), n - 1)
        whole_number("max_components", self.count, 1, MOST_DIMENSIONS)
        if isinstance(chance, bool | np.bool_):
            chance = default_permutations(n) if chance else 0
        self.permutations = whole_number("chance", chance, 0, MOST_SHUFFLES)
        self._goes_by_stress = problem.method.headline == "stress"
        self._test = None
        if self.permutations and self._goes_by_stress and not problem.method.uses_graph:
            # With most pairs missing, a sample of the objects may not hold together.
            with suppress(InputError):
                self._test = NoiseTest(self.problem, self.permutations)
        self.n_jobs = check_jobs(n_jobs)
        names = ["stress", "stress2", "chance", "chance2"]
        names += ["eigenvalue"] * (not problem.method.iterative)
        names += ["residual_variance"] * problem.method.uses_graph
        self.columns = {name: np.full(self.count, np.nan) for name in names}
        self.maps: list[Floats] = []
        """By dimension; with landmarks, an iterative method's are of the landmarks only."""
        self._permuted: list[Floats] = []

    def work(self) -> Work[Self]:
        share = 0.4 if self.permutations else 1.0
        fit = self._one_by_one if self.problem.method.iterative else self._all_at_once
        if len(self.maps) < self.count:
            yield from staged(fit(), 0, share)
        if numbers := range(len(self._permuted), self.permutations):
            task = Chance(self.problem, self.count)
            work = distributed(task, numbers, self._add_chance, self.n_jobs, "Trying chance")
            yield from staged(work, share, 0.8)
        if self._test:
            yield from staged(self._test.work(self.n_jobs), 0.8, 1)
        return self

    def _record(self, measures: Measures) -> None:
        at = len(self.maps)
        self.columns["stress"][at] = measures.score.stress
        self.columns["stress2"][at] = measures.score.stress2
        if "residual_variance" in self.columns:
            self.columns["residual_variance"][at] = measures.residual_variance
        self.maps.append(measures.coordinates)

    def _add_chance(self, stresses: Floats) -> None:
        self._permuted.append(stresses)
        self.columns["chance"], self.columns["chance2"] = np.mean(self._permuted, axis=0)

    def _all_at_once(self) -> Work[None]:
        """A classical map in fewer dimensions is the first axes of one in more."""
        problem = self.problem.changed(n_components=self.count)
        widest, report = yield from staged(fitting(problem), 0, 0.6)
        self.columns["eigenvalue"][:] = report.eigenvalues
        scored = Measures(problem, widest).scored
        for k in range(len(self.maps) + 1, self.count + 1):
            yield Update("Scoring", 0.6 + 0.4 * k / self.count)
            measures = Measures(problem, widest[:, :k])
            measures.scored = scored
            self.notes = sample_notes(problem, scored[0])
            self._record(measures)

    def _one_by_one(self) -> Work[None]:
        # Measured here, so that every dimension shares the pairs and their ranking.
        yield from staged(self.problem.measuring(), 0, 0)
        for k in range(len(self.maps) + 1, self.count + 1):
            self._record((yield from part(self._fitted(k), k - 1, self.count)))

    def _fitted(self, k: int) -> Work[Measures]:
        n_init = self.problem.settings.n_init
        if n_init is None and len(self.problem.rows) > _MOST_SEARCHED:
            # Local minima matter in few dimensions; in more there is room to pass them by.
            n_init = 2 if k <= 2 else 1
        problem = self.problem.changed(n_components=k, n_init=n_init)
        measures = Measures(problem, (yield from fitting(problem))[0])
        yield Update("Scoring", 1.0)
        if k == 1 or not problem.method.minimises_stress:
            return measures
        if measures.score.stress <= self.columns["stress"][k - 2]:
            return measures
        # The map before is a map in this dimension too, and the descent can only better it.
        before = np.pad(self.maps[-1], [(0, 0), (0, 1)])
        onward, _ = yield from fitting(problem.changed(n_init=1), before)
        if (measures := Measures(problem, onward)).score.stress <= self.columns["stress"][k - 2]:
            return measures
        measures = Measures(problem, before)
        measures.score = Measures(problem, self.maps[-1]).score
        return measures

    @property
    def p(self) -> float | None:
        """The chance that shuffled dissimilarities fit as well; None if that is not tested."""
        return self._test.p if self._test else None

    @property
    def _share_of_chance(self) -> float:
        # On a line, stress says more about the length of the search than about the data.
        telling = slice(min(1, self.count - 1), 3)
        chance = self.columns["chance"][telling].sum()
        return float(self.columns["stress"][telling].sum() / (chance or np.nan))

    @property
    def looks_like_noise(self) -> bool | None:
        """None until `p` is known. A sample may lack what all the objects plainly show."""
        if self.p is None or self._test is None:
            return None
        is_sample = self._test.objects < len(self.problem.rows)
        return self._test.is_noise and not (is_sample and self._share_of_chance < 0.9)

    @property
    def elbow(self) -> int | None:
        if len(self.maps) < self.count or self.looks_like_noise or not self._goes_by_stress:
            return None
        unexplained = self.columns.get("residual_variance")
        return elbow_of(self.columns["stress"] if unexplained is None else np.sqrt(unexplained))

    @property
    def verdict(self) -> str:
        if len(self.maps) < self.count:
            return ""
        if not self._goes_by_stress:
            return (
                f"{self.problem.method.title} does not minimise stress, so these curves cannot "
                "choose its dimensions or judge the data. Go by its trustworthiness."
            )
        p = self.p or 0
        tested = self._test.objects if self._test else 0
        test = f"p = {p:.2g}" + f" among {tested} objects" * (tested < len(self.problem.rows))
        if self.looks_like_noise and (tested < 8 or (p < 0.2 and tested < 20)):
            return f"These {len(self.problem.rows):,} objects cannot be told from noise ({test})."
        if self.looks_like_noise:
            return (
                "The data look like noise: the same dissimilarities, shuffled, fit about as "
                f"well ({test}). Do not interpret the map."
            )
        words = (
            f"There is a clear elbow at {counted(self.elbow, 'dimension')}."
            if self.elbow
            else "There is no clear elbow: choose the fewest dimensions that you can interpret."
        )
        if self.p is None:
            return words
        if self.problem.method.minimises_stress and (share := self._share_of_chance) < 1:
            size = "under 1%" if share < 0.01 else f"{share:.0%}"
            return f"{words} Stress is {size} of what chance gives{f' ({test})' * (p <= LEVEL)}."
        return words + f" The data fit better than when shuffled ({test})." * (p <= LEVEL)

    def to_frame(self) -> pd.DataFrame:
        return table(
            self.columns,
            range(1, self.count + 1),
            "dimension",
            method=self.problem.settings.method,
            elbow=self.elbow,
            p=self.p,
            looks_like_noise=self.looks_like_noise,
            verdict=self.verdict,
            notes=self.notes,
        )
