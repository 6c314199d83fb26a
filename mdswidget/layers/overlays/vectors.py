"""Variables as arrows, with r² and p: a biplot, as by vegan's envfit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.vectors import Vectors
from mdswidget.fitting import Problem
from mdswidget.io.variables import variable_of
from mdswidget.layers import needs
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import arrows
from mdswidget.layers.placing import longest, rays
from mdswidget.layers.settings import Choice, Count
from mdswidget.tasks import Update, Work

_HINT = "Each variable grows along its arrow, which is longer the better it fits."


def _names(dataset: Dataset) -> dict[Any, str]:
    return dict.fromkeys((None, *dataset.variables, *(dataset.feature_names or ())), "")


_SETTINGS = {"count": Count("Longest", 6, lambda dataset: 30), "towards": Choice(None, _names)}


@dataclass(frozen=True, eq=False)
class _Fits:
    table: Vectors | None
    own: Vectors | None
    """Of the variable that the map was turned towards."""
    tested: bool = False


def _has_table(problem: Problem, table: Any) -> bool:
    numeric = any(variable.is_numeric for variable in problem.dataset.variables.values())
    return table is not None or numeric or needs.few_features(problem) is None


def _has_numbers(
    problem: Problem, *, table: Any = None, towards: Any = None, given: Any = None
) -> Unmet | None:
    if _has_table(problem, table) or towards is not None or given is not None:
        return None
    if problem.dataset.features is None:
        return Unmet("It needs numbers about the objects. Give them among the `variables`.")
    return needs.few_features(problem)


def _fitting(
    measures: Measures,
    *,
    towards: Any,
    given: Any = None,
    table: Any = None,
    permutations: int = 999,
) -> Work[_Fits]:
    """`given` is a variable with no name to go by, in place of `towards`."""
    problem, coordinates = measures.problem, measures.coordinates
    turned_to, own, others = towards if given is None else given, None, None
    if turned_to is not None:
        own = Vectors(problem, coordinates, variable_of(turned_to, problem.dataset), permutations)
    if own is None or _has_table(problem, table):
        others = Vectors(problem, coordinates, table, permutations)
    fits = _Fits(others, own)
    yield Update("Fitting the variables", 0.0, lambda: fits)
    for fitted in filter(None, (own, others)):
        yield from fitted.work()
    return replace(fits, tested=True)


@layer(
    "Arrows (biplot)",
    "Variables",
    _HINT,
    study=_fitting,
    needs=[_has_numbers],
    settings=_SETTINGS,
    panel="interpret",
)
def vectors(study: _Fits, measures: Measures, plane: Floats, *, count: int) -> Drawing:
    shown: dict[Any, tuple[Floats, float, float]] = {}
    for fitted in filter(None, (study.own, study.table)):
        steps = fitted.arrows * np.sqrt(fitted.r2)[:, None]
        for i in longest(steps @ plane, count):
            shown.setdefault(fitted.names[i], (steps[i], fitted.r2[i], fitted.p[i]))
    if not shown:
        return Drawing("No variable with numbers changes across the map.")
    names = ["Variable" if name is None else name for name in shown]
    ends = rays(measures.coordinates, np.array([each[0] for each in shown.values()]), plane)
    own = int(study.own is not None and study.own.names[0] in shown)
    marks = [
        arrows(ends[:own], color="highlight", weight=2, texts=names[:own]),
        arrows(ends[own:], color="ink", weight=1.25, texts=names[own:]),
    ][1 - own :]
    figures, untested = [], False
    for name, (_, r2, p) in zip(names, shown.values(), strict=True):
        test = ", p …" if not study.tested else "" if np.isnan(p) else f", p {p:.3f}"
        untested |= not test
        figures.append(f"{name}: r² {r2:.2f}{test}".replace(" ", "\N{NO-BREAK SPACE}"))
    remark = " A variable that made the map has no p." * untested
    return Drawing(
        f"{_HINT}{remark}\n{' · '.join(figures)}", marks, [("Fitted variable", marks[-1])]
    )
