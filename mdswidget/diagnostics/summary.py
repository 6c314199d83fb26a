"""A solution in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.notes import counted
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import quality
from mdswidget.tasks import finish
from mdswidget.version import VERSION


class Text(str):
    """A string that a notebook shows as it reads, not with its quotes and escapes."""

    def __repr__(self) -> str:
        return str(self)


def _method(problem: Problem) -> str:
    method = problem.method
    detail = method.detail(problem)
    return f"{method.title} ({detail})" if detail else method.title


def _percent(value: float) -> str:
    return f"{value:.2%}" if np.isfinite(value) else "undefined"


def methods_text(measures: Measures, tests: Sequence[Any] = ()) -> str:
    report = measures.report
    problem, k = measures.problem, measures.coordinates.shape[1]
    data, stress = problem.dataset.description, measures.score.stress
    estimated = "an estimated " if problem.has_landmarks else ""
    fit = f"{estimated}stress (Kruskal's formula 1) of {stress:.4f}"
    if report is None:
        return (
            f"A map of the data ({data}) in {counted(k, 'dimension')} has {fit} under the "
            f"{problem.method.model} model (mdswidget {VERSION})."
        )
    how = f" from {len(problem.rows):,} landmarks" * (
        problem.has_landmarks and not problem.components_of_all
    )
    if report.starts > 1:
        how += (
            f", keeping the best of {report.starts} starts (seed {problem.settings.random_state})"
        )
    return (
        f"The data ({data}) were mapped in {counted(k, 'dimension')} by {_method(problem)} in "
        f"mdswidget {VERSION}{how}, giving {fit}."
    )


def summary(measures: Measures, notes: tuple[str, ...]) -> Text:
    report, minima = measures.report, finish(measures.finding_minima())
    successes = minima.successes if minima else None
    problem, score = measures.problem, measures.score
    rows = {
        "Data": problem.dataset.description,
        "Dimensions": str(measures.coordinates.shape[1]),
        "Stress, formula 1": f"{_percent(score.stress)} ({quality(score.stress)})",
        "Stress, formula 2": _percent(score.stress2),
        "Raw stress": f"{score.raw:.6g}",
        "Spearman": f"{measures.spearman:.4f}",
    }
    if report and report.eigenvalues is not None:
        rows["Eigenvalues"] = ", ".join(f"{value:.6g}" for value in report.eigenvalues[:8])
    if report and report.divergence is not None:
        rows["KL divergence"] = f"{report.divergence:.4f}"
    if report and successes is not None:
        rows["Starts"] = f"{successes} of {report.starts} found the best value"
        if not successes:
            rows["Starts"] += ", which came from moving single points to better places"
    if report and report.reason:
        rows["Descent"] = f"stopped because {report.reason}"
    lines = [_method(problem) if report else f"A given map, under the {problem.method.model} model"]
    lines += [f"  {name:<19}{value}" for name, value in rows.items()]
    lines += [f"Note: {note}" for note in notes]
    return Text("\n".join([*lines, "", methods_text(measures)]))
