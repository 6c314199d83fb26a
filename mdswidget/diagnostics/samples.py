"""Smaller problems that stand for a large one."""

from dataclasses import replace

from mdswidget.arrays import Ints
from mdswidget.fitting import Problem


def among_landmarks(problem: Problem) -> tuple[Problem, tuple[str, ...]]:
    """The problem of the landmarks alone, if there are any, with a note that says so."""
    if not problem.has_landmarks:
        return problem, ()
    subset, settings = problem.subset, problem.settings

    def renumbered(pairs: frozenset[tuple[int, int]]) -> frozenset[tuple[int, int]]:
        return frozenset(map(tuple, subset.positions_of(pairs).tolist()))

    own = replace(
        settings,
        landmarks=subset.n,
        omitted_points=frozenset(),
        omitted_pairs=renumbered(settings.omitted_pairs),
        cut_edges=renumbered(settings.cut_edges),
    )
    return Problem(subset.dataset, own), landmark_notes(problem)


def landmark_notes(problem: Problem) -> tuple[str, ...]:
    count, n = len(problem.rows), problem.dataset.n
    note = f"These figures are those of {count:,} landmarks among the {n:,} objects."
    return (note,) * problem.has_landmarks


def sample_notes(problem: Problem, rows: Ints) -> tuple[str, ...]:
    return (f"These figures are those of {len(rows):,} sampled objects.",) * problem.has_landmarks
