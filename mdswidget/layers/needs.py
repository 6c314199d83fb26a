"""What several layers need of a map, each with the reason that is shown when it is lacking."""

from collections.abc import Callable

import numpy as np

from mdswidget.fitting import Problem, first_with
from mdswidget.fitting.method import Need
from mdswidget.layers.drawing import Action
from mdswidget.layers.layer import Unmet

type Check = Callable[[Problem], Unmet | None]

_MOST_CELLS, _MOST_EDGE_ENDS = 2_000_000, 120_000


def use_method(name: str, title: str) -> Action:
    return Action(f"Use {title}", f"Fit by {title}", lambda model: model.live.change(method=name))


def method_with(quality: Need) -> Check:
    def need(problem: Problem) -> Unmet | None:
        if (reason := problem.method.why_not(quality)) is None:
            return None
        other = first_with(quality)
        return Unmet(reason, use_method(other.name, other.title))

    return need


def at_most(fitted: int | None = None, objects: int | None = None) -> Check:
    """For work that would keep the pointer waiting. Fitted objects are the landmarks, if any."""

    def need(problem: Problem) -> Unmet | None:
        counts = (len(problem.rows), fitted, "fitted "), (problem.dataset.n, objects, "")
        for count, most, which in counts:
            if most is not None and count > most:
                reason = f"It is shown for up to {most:,} {which}objects, and there are {count:,}."
                return Unmet(reason, only_live=True)
        return None

    return need


quick = at_most(fitted=3_000)


def all_pairs(problem: Problem) -> Unmet | None:
    if problem.has_landmarks:
        return Unmet("It needs all the pairs, and this map was fitted with landmarks.")
    return None


def few_features(problem: Problem) -> Unmet | None:
    dataset = problem.dataset
    if dataset.features is None:
        return Unmet(f"It needs a table of features, and the data are {dataset.kind}.")
    if np.prod(dataset.features.shape) > _MOST_CELLS:
        return Unmet(f"It is shown for tables of up to {_MOST_CELLS:,} cells.", only_live=True)
    return None


def _few_edges(problem: Problem) -> Unmet | None:
    if len(problem.rows) * problem.n_neighbors > _MOST_EDGE_ENDS:
        reason = f"It is shown while objects × neighbours is at most {_MOST_EDGE_ENDS:,}."
        return Unmet(reason, only_live=True)
    return None


GRAPH = (method_with("graph"), _few_edges)
