"""The figures under the plots: quick ones while the map moves, and exact ones once it rests."""

from collections.abc import Sequence

import numpy as np

from mdswidget.diagnostics.notes import counted
from mdswidget.diagnostics.shepard import Shepard
from mdswidget.display.messages import Message
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import quality
from mdswidget.model.state import Challenge
from mdswidget.solution import Solution

# Ranking more pairs than this would keep the pointer waiting for seconds.
_MOST_RANKED = 5_000_000


def percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"


def left_out(problem: Problem) -> str:
    """What stress does not cover, in a few words; nothing if it covers all."""
    points, pairs = problem.settings.omitted_points, problem.settings.omitted_pairs
    label = problem.dataset.labels[min(points)] if len(points) == 1 else None
    objects = label if isinstance(label, str) else counted(len(points), "object")
    return " and ".join([objects] * bool(points) + [counted(len(pairs), "pair")] * bool(pairs))


def _readout(problem: Problem, stress: float, more: Sequence[str], notes: Sequence[str]) -> Message:
    about = "≈ " if problem.has_landmarks else ""
    if out := left_out(problem):
        more = [f"without {out}", *more]
    return {
        "stress": f"Stress {about}{percent(stress)} {quality(stress)}",
        "details": [*more, problem.dataset.description],
        "notes": list(notes),
    }


def moving_readout(problem: Problem, stress: float, notes: Sequence[str]) -> Message:
    return _readout(problem, stress, ["formula 2 …", "Spearman …"], notes)


def settled_readout(solution: Solution, spearman: str = "Spearman …") -> Message:
    second = percent(solution.stress2) if np.isfinite(solution.stress2) else "undefined"
    more = [f"formula 2 {second}", spearman]
    return _readout(solution.problem, solution.stress, more, solution.notes)


def with_goal(readout: Message, challenge: Challenge | None) -> Message:
    if challenge is None:
        return readout
    return readout | {"details": [f"best known {percent(challenge.goal)}", *readout["details"]]}


def spearman_text(solution: Solution, shepard: Shepard) -> str:
    if shepard.pairs.observed <= _MOST_RANKED:
        value = solution.spearman
        return f"Spearman {value:.3f}" if np.isfinite(value) else "Spearman undefined"
    from scipy.stats import spearmanr

    sample = shepard.sample(solution.coordinates)
    return f"Spearman ≈ {spearmanr(sample.x, sample.y).statistic:.3f} (sampled)"
