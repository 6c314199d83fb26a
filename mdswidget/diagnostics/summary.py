"""A solution in words: a report, and a paragraph for the methods section of a paper."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from platform import python_version
from typing import Any

import numpy as np

from mdswidget.data import Dataset
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.metrics import properties_of
from mdswidget.data.features.scaling import has_zeros, steps_of
from mdswidget.diagnostics.headline import TRUSTWORTHINESS, headline, percent, spearman_text
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.trust import NEIGHBOURS
from mdswidget.errors import InputError, counted, name_some
from mdswidget.fitting import Problem
from mdswidget.tasks import finish
from mdswidget.version import VERSION

# Counting the starts that found the best map means finishing them all.
_MOST_WITH_STARTS_COUNTED = 1_000
_MOST_NAMED = 10
_TRANSFORMATIONS = {
    "standard": "standardised to unit variance",
    "range": "scaled to a range of 0 to 1",
    "sqrt": "square-root transformed",
    "log": "transformed to log(1 + x)",
    "total": "divided by each object's total",
    "hellinger": "Hellinger transformed",
    "wisconsin": "given the Wisconsin double standardisation",
    "clr": "transformed to centred log-ratios",
}


class Text(str):
    """A string that a notebook shows as it reads, not with its quotes and escapes."""

    def __repr__(self) -> str:
        return str(self)


def _method(problem: Problem) -> str:
    detail = problem.method.detail(problem)
    return f"{problem.method.title} ({detail})" if detail else problem.method.title


def _data(dataset: Dataset) -> Iterator[str]:
    source, objects = dataset.source, counted(dataset.n, "object")
    if not isinstance(source, FeatureTable):
        converted = "" if source.ceiling is None else f", each subtracted from {source.ceiling:g}"
        yield f"The data were {dataset.kind} between {objects}{converted}."
    else:
        steps = steps_of(dataset.scale)
        words = ", then ".join(_TRANSFORMATIONS.get(step, f"scaled by {step}") for step in steps)
        features = f"{counted(source.width, 'feature')} of {objects}"
        yield f"The data were {', '.join(filter(None, [features, words]))}."
        if ("clr" in steps or dataset.metric == "aitchison") and has_zeros(source.raw):
            yield "A pseudocount of 1 was added before taking log-ratios."
        gaps = ", from the features that both objects have" * source.gaps
        yield f"Dissimilarities were {properties_of(source.metric).title}{gaps}."
    if (weights := dataset.feature_weights) is not None:
        names, order = dataset.feature_names or (), np.argsort(np.negative(weights), kind="stable")
        heaviest = [f"{names[i]} {weights[i]:.3g}" for i in order if weights[i]]
        yield f"They were steered by feature weights ({name_some(heaviest, _MOST_NAMED)})."
    if not dataset.complete:
        missing = int(np.isnan(dataset.dissimilarities).sum())
        yield f"No value was known for {counted(missing, 'pair')}."
    if dataset.weights is not None:
        yield "Pairs were weighted."


def _fit(measures: Measures) -> str:
    problem, report = measures.problem, measures.report
    dimensions = counted(measures.coordinates.shape[1], "dimension")
    if measures.name is not None:
        return (
            f"A map in {dimensions} that was made elsewhere ({measures.name}) was assessed under "
            f"the {problem.method.model} model."
        )
    how = ""
    if problem.has_landmarks and not problem.components_of_all:
        how += f" from {len(problem.rows):,} landmarks"
    if report and report.starts > 1:
        how += f", keeping the best of {report.starts} starts"
    if problem.method.iterative or how:
        how += f", with seed {problem.settings.random_state}"
    return f"The objects were mapped in {dimensions} by {_method(problem)}{how}."


def _by_hand(measures: Measures) -> Iterator[str]:
    labels, settings = measures.problem.dataset.labels, measures.problem.settings

    def objects(rows: Any) -> str:
        names = name_some([labels[row] for row in sorted(rows)], _MOST_NAMED)
        return f"{counted(len(rows), 'object')} ({names})"

    def pairs(ends: Any) -> str:
        return name_some([f"{labels[i]}–{labels[j]}" for i, j in sorted(ends)], _MOST_NAMED)

    if settings.omitted_points:
        yield f"We left out {objects(settings.omitted_points)}."
    if ends := settings.omitted_pairs:
        yield f"We left out {counted(len(ends), 'pair')} ({pairs(ends)})."
    if settings.cut_edges and measures.problem.method.uses_graph:
        yield f"We cut the graph at {pairs(settings.cut_edges)}."
    if measures.pinned:
        yield f"We pinned {objects(measures.pinned)} by hand."
    elif measures.moved:
        yield "We moved points by hand after the fit."


def _figures(measures: Measures, quick: bool) -> Iterator[str]:
    def stated(value: float, error: float | None) -> str:
        return f"{value:.4f}" if error is None else f"an estimated {value:.4f} ± {error:.4f}"

    if measures.led_by_neighbours:
        value = stated(measures.trustworthiness, measures.trustworthiness_error)
        yield f"Trustworthiness at {NEIGHBOURS} neighbours was {value}."
    if measures.problem.method.headline == "stress":
        doubt = f", which is {measures.doubts[0].verdict} here" if measures.doubts else ""
        value = stated(measures.score.stress, measures.stress_error)
        yield f"The map has a stress (Kruskal's formula 1) of {value}{doubt}."
    shares = measures.quick_variance_shares if quick else measures.variance_shares
    if shares is not None:
        of = "variance" if measures.problem.by_components else "sum of the positive eigenvalues"
        yield f"Its axes hold {name_some([f'{share:.1%}' for share in shares])} of the {of}."


def _test(result: Any) -> str:
    if "methods_text" not in getattr(result, "attrs", {}):
        raise InputError(
            "methods_text takes the results of tests, as in methods_text(solution.permanova(...))."
        )
    return str(result.attrs["methods_text"])


def methods_text(measures: Measures, tests: Sequence[Any] = (), quick: bool = False) -> Text:
    """With `quick`, it goes without shares of variance that would take long to find."""
    libraries = [
        f"{name} {import_module(name.lower()).__version__}" for name in ("NumPy", "SciPy", "numba")
    ]
    sentences = [
        *_data(measures.problem.dataset),
        _fit(measures),
        *_by_hand(measures),
        *_figures(measures, quick),
        *dict.fromkeys(map(_test, tests)),
        f"We used mdswidget {VERSION} (Python {python_version()}, {', '.join(libraries)}).",
    ]
    return Text(" ".join(sentences))


def _starts(measures: Measures) -> str:
    report = measures.report
    if report is None or report.local_minima is None:
        return ""
    if len(measures.problem.rows) > _MOST_WITH_STARTS_COUNTED:
        return str(report.starts)
    minima = finish(measures.finding_minima())
    found = minima.successes if minima else 0
    refined = ", which came from moving single points to better places" * (not found)
    return f"{found} of {report.starts} found the best value{refined}"


def summary(measures: Measures, notes: tuple[str, ...]) -> Text:
    problem, score, report, lead = (
        measures.problem,
        measures.score,
        measures.report,
        headline(measures),
    )
    rows = {
        "Read": problem.dataset.reading,
        "Data": problem.dataset.description,
        "Dimensions": str(measures.coordinates.shape[1]),
        "Conditions": ", ".join(lead.conditions),
    }
    stress = percent(score.stress, 1_000)
    if measures.stress_error is not None:
        stress += f" ± {max(measures.stress_error, 1e-4):.2%}"
    if lead.measure == TRUSTWORTHINESS:
        rows[TRUSTWORTHINESS] = f"{lead.number} at {NEIGHBOURS} neighbours"
    rows["Stress, formula 1"] = f"{stress} ({lead.verdict})" if lead.verdict else stress
    rows["Stress, formula 2"] = (
        f"{score.stress2:.2%}" if np.isfinite(score.stress2) else "undefined"
    )
    rows["Raw stress"] = "" if problem.has_landmarks else f"{score.raw:.6g}"
    rows["Spearman"] = spearman_text(measures, 4)
    if report and report.eigenvalues is not None:
        rows["Eigenvalues"] = ", ".join(f"{value:.6g}" for value in report.eigenvalues[:8])
    if report and report.divergence is not None:
        rows["KL divergence"] = f"{report.divergence:.4f}"
    rows["Starts"] = _starts(measures)
    if report and report.reason:
        rows["Descent"] = f"stopped because {report.reason}"
    title = _method(problem)
    if measures.name is not None:
        title = f"{measures.name}, under the {problem.method.model} model"
    lines = [title, *(f"  {name:<19}{value}" for name, value in rows.items() if value)]
    lines += [f"Note: {note}" for note in notes]
    return Text("\n".join([*lines, "", methods_text(measures, quick=True)]))
