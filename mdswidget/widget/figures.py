"""The figures under the plots: quick ones while the map moves, and exact ones once it rests."""

from collections.abc import Sequence

import numpy as np

from mdswidget.diagnostics.shepard import Shepard
from mdswidget.fitting import Problem
from mdswidget.fitting.scores import quality
from mdswidget.solution import Solution
from mdswidget.widget.messages import Message

# Ranking more pairs than this would keep the pointer waiting for seconds.
_MOST_RANKED = 5_000_000


def percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"


def _readout(problem: Problem, stress: float, more: Sequence[str], notes: Sequence[str]) -> Message:
    about = "≈ " if problem.has_landmarks else ""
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


def spearman_text(solution: Solution, shepard: Shepard) -> str:
    if shepard.pairs.observed <= _MOST_RANKED:
        value = solution.spearman
        return f"Spearman {value:.3f}" if np.isfinite(value) else "Spearman undefined"
    from scipy.stats import spearmanr

    sample = shepard.sample(solution.coordinates)
    return f"Spearman ≈ {spearmanr(sample.x, sample.y).statistic:.3f} (sampled)"
