"""The figures under the plots: quick ones while the map moves, and exact ones once it rests.

Mirrors js/src/readout.ts.
"""

from collections.abc import Sequence

import numpy as np

from mdswidget.diagnostics.headline import (
    STRESS,
    TRUSTWORTHINESS,
    Headline,
    moving_headline,
    percent,
    spearman_text,
)
from mdswidget.display.codec import Message
from mdswidget.errors import counted
from mdswidget.fitting import Problem
from mdswidget.model import State
from mdswidget.solution import Solution

_UNRANKED = "Spearman …"


def _readout(
    problem: Problem,
    headline: str,
    conditions: Sequence[str],
    details: Sequence[str],
    notes: Sequence[str],
) -> Message:
    return {
        "headline": headline,
        "conditions": list(conditions),
        "details": list(details),
        "reading": f"Read {problem.dataset.reading or problem.dataset.description}",
        "notes": list(notes),
    }


def moving_readout(
    problem: Problem,
    stress: float,
    outside: str | None,
    last: Headline | None,
    notes: Sequence[str],
) -> Message:
    """`outside` names a map that was made elsewhere; `last` is that of this map at rest."""
    now = moving_headline(problem, stress, last)
    if outside is None and problem.method.headline == "stress":
        text, first = str(now), "formula 2 …"
    else:
        text, first = (
            f"{outside or problem.method.title}: {TRUSTWORTHINESS} …",
            f"stress {now.number}",
        )
    return _readout(problem, text, now.conditions, [first, _UNRANKED], notes)


def settled_readout(solution: Solution, ranked: bool = True) -> Message:
    """Without `ranked`, Spearman's correlation is left to come, since it takes longest."""
    spearman = f"Spearman {spearman_text(solution.measures)}" if ranked else _UNRANKED
    headline, problem = solution.headline, solution.problem
    if headline.measure == STRESS:
        second = percent(solution.stress2) if np.isfinite(solution.stress2) else "undefined"
        text, first = str(headline), f"formula 2 {second}"
    else:
        stress = percent(solution.stress, problem.dataset.n)
        text, first = f"{headline.name}: {headline}", f"stress {stress}"
    return _readout(problem, text, headline.conditions, [first, spearman], solution.notes)


def with_state(readout: Message, state: State) -> Message:
    """Adds what the user's hand has to do with the figures."""
    conditions = list(readout["conditions"])
    if state.challenge is not None:
        conditions.insert(0, f"best known {percent(state.challenge.goal)}")
    if len(state.pinned) and not state.placing:
        conditions.append(f"{counted(len(state.pinned), 'point')} pinned")
    return readout | {"conditions": conditions}
