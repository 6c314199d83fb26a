"""The figure by which a map is judged, in the words that every display shares."""

from dataclasses import dataclass, replace
from math import isfinite

from mdswidget.diagnostics.doubts import DEGENERATE, UNRELIABLE
from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import quality

STRESS, TRUSTWORTHINESS = "Stress", "Trustworthiness"


def percent(share: float, n: int = 0) -> str:
    """Among n objects, with enough digits to show that one of them has moved."""
    digits = 1 + (share < 0.01 or n > 100) + (n > 1_000) + (n > 5_000)
    return f"{share:.{digits}%}"


@dataclass(frozen=True)
class Headline:
    """How a map is judged.

    Attributes
    ----------
    name : str
        The method's title, or the name of a map that was made elsewhere.
    measure : {"Stress", "Trustworthiness"}
    value : float
    error : float or None
        The margin of error of an estimate, three standard errors; None for an exact value.
    verdict : str
        `Solution.quality` for stress; empty for trustworthiness.
    conditions : tuple of str
        Whatever shapes the figure, such as "without Athens" or "3 edges cut".
    """

    name: str
    measure: str
    value: float
    error: float | None = None
    verdict: str = ""
    conditions: tuple[str, ...] = ()
    objects: int = 0

    @property
    def number(self) -> str:
        """The value as text, such as "12.3%", "72.1% ± 0.4%" or "0.991"."""
        if self.measure == TRUSTWORTHINESS:
            margin = "" if self.error is None else f" ± {max(self.error, 0.001):.3f}"
            return f"{self.value:.3f}{margin}"
        if self.error is None:
            return percent(self.value, self.objects)
        return f"{percent(self.value)} ± {percent(max(self.error, 1e-4))}"

    @property
    def figure(self) -> str:
        """The measure and its value, such as "Stress 12.3%"."""
        return f"{self.measure} {self.number}"

    def __str__(self) -> str:
        return f"{self.figure} {self.verdict}".strip()


def spearman_text(measures: Measures, digits: int = 3) -> str:
    """The rank correlation, quickly at any size: "0.912", "0.912 ± 0.002" or "undefined"."""
    value, error = measures.quick_spearman
    if not isfinite(value):
        return "undefined"
    return f"{value:.{digits}f}" if error is None else f"{value:.3f} ± {max(error, 0.001):.3f}"


def left_out(problem: Problem) -> str:
    """What the figures do not cover, in a few words; nothing if they cover all."""
    points, pairs = problem.settings.omitted_points, problem.settings.omitted_pairs
    label = problem.dataset.labels[min(points)] if len(points) == 1 else None
    objects = label if isinstance(label, str) else counted(len(points), "object")
    return " and ".join([objects] * bool(points) + [counted(len(pairs), "pair")] * bool(pairs))


def conditions(problem: Problem) -> tuple[str, ...]:
    settings, found = problem.settings, []
    if out := left_out(problem):
        found.append(f"without {out}")
    if problem.method.uses_graph and settings.cut_edges:
        found.append(f"{counted(len(settings.cut_edges), 'edge')} cut")
    if problem.method.uses_graph and settings.radius is not None:
        found.append(f"radius {settings.radius:g}")
    if problem.has_landmarks and not problem.components_of_all:
        found.append(counted(len(problem.rows), "landmark"))
    if problem.corrected:
        found.append("Cailliez's correction")
    if problem.dataset.feature_weights is not None:
        found.append("weighted features")
    return tuple(found)


def headline(measures: Measures) -> Headline:
    problem = measures.problem
    name, shaping = measures.name or problem.method.title, conditions(problem)
    if measures.led_by_neighbours:
        value, error = measures.trustworthiness, measures.trustworthiness_error
        return Headline(name, TRUSTWORTHINESS, value, error, "", shaping)
    stress, error = measures.score.stress, measures.stress_error
    return Headline(name, STRESS, stress, error, measures.quality, shaping, problem.dataset.n)


def moving_headline(problem: Problem, stress: float, last: Headline | None = None) -> Headline:
    """For a map in motion, of which only the stress is known. `last` is that of the map at rest.

    A doubt about that map stands until the next rest.
    """
    last = last or Headline(problem.method.title, STRESS, stress)
    verdict = last.verdict if last.verdict in (DEGENERATE, UNRELIABLE) else quality(stress)
    if last.measure != STRESS or problem.method.headline != "stress":
        verdict = ""
    return replace(
        last,
        measure=STRESS,
        value=stress,
        error=last.error if last.measure == STRESS else None,
        verdict=verdict,
        conditions=conditions(problem),
        objects=problem.dataset.n,
    )
