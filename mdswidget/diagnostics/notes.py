"""Sentences on what a fit assumed and what looks wrong with it. Each says what to do next."""

from collections.abc import Iterator

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import name_some
from mdswidget.fitting import Problem, Report
from mdswidget.fitting.descent import OUT_OF_STEPS, REASONS
from mdswidget.geometry.alignment import distances_between

# Paths in a graph zigzag, so some negative eigenvalues are usual there.
_LARGE_NEGATIVE_SHARE, _LARGE_IN_A_GRAPH = 0.15, 0.3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def notes_on(measures: Measures) -> tuple[str, ...]:
    problem, report = measures.problem, measures.report
    notes = [*problem.dataset.notes, *_coverage(measures), *_graph(problem)]
    if _all_equal(problem):
        notes.append(
            "All the dissimilarities are equal, so the picture is arbitrary: any object could "
            "change places with any other. Check the data, or choose another metric."
        )
    else:
        notes += [*_degeneracy(measures), *_too_few_objects(measures)]
    if problem.method.has_eigenvalues:
        notes += _classical(measures, report)
    elif report and problem.method.minimises_stress and report.reason == REASONS[OUT_OF_STEPS]:
        notes += [
            "The descent reached its limit of steps before converging. To go on from here, fit "
            "again with this solution as `init`."
        ] * (measures.score.stress > 1e-3)
    return tuple(notes)


def _coverage(measures: Measures) -> Iterator[str]:
    problem, settings = measures.problem, measures.problem.settings
    if problem.has_landmarks:
        rows, pairs = measures.scored
        sampled = f"estimated from the {pairs.count:,} pairs of {len(rows):,} sampled objects"
        if problem.components_of_all:
            yield f"The map is exact, but its stress and other figures are {sampled}."
        else:
            yield (
                f"{len(problem.rows):,} of the {problem.dataset.n:,} objects are landmarks, and "
                f"the rest are placed on their map. Stress and the other figures are {sampled}. "
                "Raise `landmarks` for a closer fit."
            )
    left_out = []
    if settings.omitted_points:
        labels = [problem.dataset.labels[i] for i in sorted(settings.omitted_points)]
        left_out.append(f"{counted(len(labels), 'object')} ({name_some(labels, 3)})")
    if settings.omitted_pairs:
        left_out.append(counted(len(settings.omitted_pairs), "pair"))
    if left_out:
        yield (
            f"Left out: {' and '.join(left_out)}. Stress now covers "
            f"{counted(problem.pairs.observed, 'pair')} among {len(problem.rows):,} objects."
        )


def _graph(problem: Problem) -> Iterator[str]:
    if not problem.method.uses_graph:
        return
    graph, settings = problem.graph, problem.settings
    if graph.pieces == 1:
        return
    if settings.radius is not None and graph.lengths.max() > settings.radius:
        remedy = f"A radius of {_rounded_up(graph.lengths.max())} or more connects it."
    elif settings.radius is None and (least := problem.subset.least_k) > problem.n_neighbors:
        remedy = f"The least n_neighbors that connects it is {least}."
    else:
        remedy = "Restore a cut edge to connect it."
    yield (
        f"The neighbourhood graph falls into {graph.pieces:,} pieces, which were joined by their "
        f"shortest links, so distances between pieces mean little. {remedy}"
    )


def _rounded_up(value: float) -> str:
    step = 10 ** (np.floor(np.log10(value)) - 2)
    return f"{np.ceil(value / step) * step:.3g}"


def _all_equal(problem: Problem) -> bool:
    pairs = problem.pairs if problem.method.uses_graph else problem.subset.direct
    least, most = pairs.extent
    if pairs.weights is not None:
        least = pairs.values.min(where=pairs.weights > 0, initial=most)
    return least >= most * (1 - 1e-12) and pairs.n > min(3, problem.k + 1)


def _is_heaped(measures: Measures, rows: Ints, square: Floats) -> bool:
    """Whether the fitted steps leap, and many different objects lie on top of each other."""
    levels = measures.score.curve.y
    own = measures.coordinates[rows] / levels[-1]
    heaped = distances_between(own, own)[square > 0] < 0.05
    return bool(np.diff(levels, prepend=0).max() > 0.2 * levels[-1] and heaped.mean() > 0.12)


def _is_split(square: Floats) -> bool:
    """Whether two groups are farther apart everywhere than either is wide."""
    a, b = np.unravel_index(np.nanargmax(square), square.shape)
    side = square[a] < square[b]
    across = side[:, None] != side
    return bool(across.any() and 0 < np.nanmax(square[~across]) < np.nanmin(square[across]))


def _degeneracy(measures: Measures) -> Iterator[str]:
    if not measures.problem.method.uses_ranks or measures.score.stress > 0.02:
        return
    rows = measures.scored[0][:: max(1, len(measures.scored[0]) // 300)]
    square = measures.problem.dataset.between(rows, rows)
    if (
        len(rows) > 3
        and (square > 0).any()
        and (_is_heaped(measures, rows, square) or _is_split(square))
    ):
        yield (
            "The near-zero stress is degenerate, not a good fit: the objects fall into groups that "
            "are farther from each other than any two within a group, so the order of the pairs "
            'can be kept by shrinking each group to a dot. Use method="metric" or "interval", or '
            "map each group, less any outlier, on its own."
        )


def _too_few_objects(measures: Measures) -> Iterator[str]:
    problem = measures.problem
    n, k = len(problem.rows), measures.coordinates.shape[1]
    # Kruskal and Wish's rule for ordinal fits; a metric fit has less freedom to exploit.
    loose = problem.method.uses_ranks
    enough = 4 * k + 1 if loose else 2 * k + 1 if k > 2 else 0
    if problem.method.minimises_stress and n < enough:
        yield (
            f"{n} objects are too few for {counted(k, 'dimension')}: almost any dissimilarities "
            f"would give a low stress. Use at least {enough} objects, or "
            f"{'a metric method, or ' if loose else ''}fewer dimensions."
        )


def _classical(measures: Measures, report: Report | None) -> Iterator[str]:
    problem = measures.problem
    direct = not problem.method.uses_graph and not problem.by_components
    if not problem.by_components and not problem.subset.all_observed:
        yield (
            f"{problem.method.title} needs every pair, so the missing ones were filled in by "
            'shortest paths through the others. method="metric" leaves them out instead.'
        )
    if (weights := problem.dataset.weights) is not None and np.ptp(weights[weights > 0]):
        yield (
            f"The weights count in the stress, but {problem.method.title} cannot use them to make "
            'the map. method="metric" can.'
        )
    if problem.added_constant:
        yield f"Cailliez's constant, {problem.added_constant:.6g}, was added to every pair."
    if report is None or report.eigenvalues is None:
        return
    if (share := measures.negative_share) > (
        _LARGE_NEGATIVE_SHARE if direct else _LARGE_IN_A_GRAPH
    ):
        remedy = 'method="metric" or "nonmetric"' + ", or cailliez=True" * direct
        yield (
            f"There are large negative eigenvalues (down to {-share:.2f} times the first "
            f"positive one): no flat space holds these distances, and the map distorts them. "
            f"Try {remedy}."
        )
    if (filled := int(np.ptp(measures.coordinates, axis=0).astype(bool).sum())) < problem.k > 2:
        yield (
            f"The data fill only {counted(filled, 'dimension')}, so the further axes are flat. "
            "Ask for fewer."
        )
