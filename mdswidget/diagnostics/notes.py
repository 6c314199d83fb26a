"""Sentences on what a fit assumed and what looks wrong with it. Each says what to do next."""

from collections.abc import Iterator

import numpy as np

from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import counted, name_some
from mdswidget.fitting import Problem, Report
from mdswidget.fitting.descent import OUT_OF_STEPS, REASONS

# Paths in a graph zigzag, so some negative eigenvalues are usual there.
_LARGE_NEGATIVE_SHARE, _LARGE_IN_A_GRAPH = 0.15, 0.3


def notes_on(measures: Measures) -> tuple[str, ...]:
    problem, report = measures.problem, measures.report
    notes = [*problem.dataset.notes, *_coverage(measures), *_graph(problem)]
    notes += [doubt.note for doubt in measures.doubts]
    notes += _too_few_objects(measures)
    if measures.alignment and measures.alignment.note:
        notes.append(measures.alignment.note)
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
        sampled = "taken from all the pairs"
        if measures.stress_error is not None:
            margin = f"±{max(measures.stress_error, 1e-4):.2%}"
            sampled = f"estimated from a sample; the stress to {margin} (three standard errors)"
        if problem.components_of_all and measures.stress_error is not None:
            yield f"The map is exact, but its stress and other figures are {sampled}."
        elif not problem.components_of_all:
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
        remedy = f"A radius of {_rounded_up(float(graph.lengths.max()))} or more connects it."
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


def _too_few_objects(measures: Measures) -> Iterator[str]:
    problem = measures.problem
    n, k = len(problem.rows), measures.coordinates.shape[1]
    # Kruskal and Wish's rule for ordinal fits; a metric fit has less freedom to exploit.
    loose = problem.method.uses_ranks
    enough = 4 * k + 1 if loose else 2 * k + 1 if k > 2 else 0
    if problem.method.minimises_stress and measures.name is None and n < enough:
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
