"""The map, with whichever overlays are asked for."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from mdswidget.arrays import Ints
from mdswidget.data import Dataset
from mdswidget.diagnostics import outlines, shortcuts, structure, variables
from mdswidget.diagnostics.groups import Groups
from mdswidget.diagnostics.stability import Stability
from mdswidget.diagnostics.variables import Named
from mdswidget.diagnostics.vectors import Vectors
from mdswidget.errors import InputError, check_choice
from mdswidget.figures import style
from mdswidget.figures.overlays import Overlays
from mdswidget.figures.points import draw_points, point_areas
from mdswidget.fitting.settings import whole_number

if TYPE_CHECKING:
    from mdswidget.solution import Solution

_MOST_LABELLED, _MOST_LABELS = 60, 500


def _given(option: Any) -> Any:
    """True stands for the data's own groups or columns."""
    return None if option is True else option


def _wanted(option: Any) -> bool:
    return option is not None and option is not False


def _axes(dimensions: Any, k: int) -> list[int]:
    if dimensions is None:
        return [0, 1]
    if np.shape(dimensions) != (2,) or dimensions[0] == dimensions[1]:
        raise InputError(f"dimensions must be two different numbers, not {dimensions!r}.")
    return [whole_number("A dimension", number, 1, k, " on this map") - 1 for number in dimensions]


def _labelled(labels: Any, dataset: Dataset) -> Ints:
    if labels is None:
        labels = dataset.n <= _MOST_LABELLED and not isinstance(dataset.labels, range)
    if isinstance(labels, bool):
        rows = np.arange(dataset.n * labels)
    else:
        several = np.iterable(labels) and not isinstance(labels, str)
        rows = np.array(list(map(dataset.index_of, labels if several else [labels])), int)
    if len(rows) > _MOST_LABELS:
        raise InputError(f"{len(rows):,} labels cannot fit. List up to {_MOST_LABELS} to show.")
    return rows


def draw_map(
    ax: Axes,
    solution: Solution,
    color: Any = None,
    labels: Any = None,
    size: str | None = None,
    legend: bool = True,
    dimensions: tuple[int, int] | None = None,
    hulls: Any = None,
    ellipses: Any = None,
    clusters: int | None = None,
    tree: bool = False,
    similar: int | None = None,
    graph: bool = False,
    path: tuple[Any, Any] | None = None,
    vectors: Any = None,
    species: Any = None,
    loadings: bool = False,
    stability: bool | int = False,
    residuals: bool = False,
) -> None:
    problem, dataset, coordinates = solution.problem, solution.problem.dataset, solution.coordinates
    check_choice("size", size, (None, "stress"))
    axes, named = _axes(dimensions, coordinates.shape[1]), _labelled(labels, dataset)
    over = Overlays(ax, coordinates, axes)
    points = over.points
    areas = point_areas(dataset.n, solution.point_stress if size else None)
    draw_points(ax, dataset, points, areas, color, legend)

    own_groups = color if _wanted(color) and color is not True else None
    if _wanted(hulls):
        groups = Groups.of(own_groups if hulls is True else hulls, dataset)
        over.outlines([points[corners] for corners in groups.hulls(points)], None)
    if _wanted(ellipses):
        groups = Groups.of(own_groups if ellipses is True else ellipses, dataset)
        over.outlines(groups.ellipses(points), None)
    if _wanted(clusters):
        groups = Groups.of(solution.clusters(clusters or 0), dataset)
        polygons = [points[corners] for corners in groups.hulls(points)]
        over.outlines(polygons, style.FAINT, linestyles="--")
    if stability:
        count = {} if stability is True else {"replicates": stability}
        spread = Stability(problem, coordinates, **count).run().covariances
        spread = np.pad(spread, [(0, 0), (0, 1), (0, 1)])[:, axes][:, :, axes]
        polygons_of_points = outlines.ellipses(points, *outlines.ellipse_axes(spread))
        over.outlines(polygons_of_points, style.FAINT, linewidths=0.5)

    _draw_links(over, solution, tree, similar, graph, path)
    if residuals:
        _draw_residuals(over, solution)
    if (oblique := solution.oblique_axes) is not None:
        over.arrows(Named([f"Promax {i + 1}" for i in range(len(oblique))], oblique), "#555555")
    if _wanted(vectors):
        fitted = Vectors(problem, coordinates, _given(vectors), permutations=0)
        steps = fitted.arrows * np.sqrt(fitted.observed)[:, None]
        over.arrows(Named(fitted.names, steps), style.CATEGORIES[6])
    if loadings:
        over.arrows(variables.loadings(problem, coordinates), style.CATEGORIES[8])
    over.labels.add([dataset.labels[row] for row in named], points[named], color=style.INK)
    if _wanted(species):
        places = variables.weighted_averages(dataset, coordinates, _given(species))
        over.places(places, style.HIGHLIGHT)

    ax.margins(0.12 if len(ax.texts) else 0.05)
    ax.set_aspect("equal", adjustable="datalim")
    ax.autoscale_view()
    ax.set_xlabel(f"Dimension {axes[0] + 1}")
    if coordinates.shape[1] > 1:
        ax.set_ylabel(f"Dimension {axes[1] + 1}")
    else:
        ax.set_yticks([])
    ax.set_title(f"Stress {solution.stress:.1%}", loc="right", fontsize="small")


def _draw_links(
    over: Overlays, solution: Solution, tree: bool, similar: int | None, graph: bool, path: Any
) -> None:
    problem = solution.problem
    if graph:
        over.links(shortcuts.graph_edges(problem), "#cccccc", 0.4)
        over.links(shortcuts.shortcuts(problem)[0], style.HIGHLIGHT, 1.2)
    if tree:
        over.links(structure.spanning_tree(problem)[0], style.FAINT, 0.8)
    if similar:
        over.links(structure.similar_pairs(problem, similar)[0], style.INK, 1.3)
    if path is not None:
        if not isinstance(path, tuple | list) or len(path) != 2:
            raise InputError(
                f"path is a pair of labels, not {path!r}. To write a file, use savefig."
            )
        rows, _ = shortcuts.shortest_path(problem, *map(problem.dataset.index_of, path))
        over.ax.plot(*over.points[rows].T, color=style.INK, lw=1.5, zorder=4)
        over.ax.plot(*over.points[rows[[0, -1]]].T, color=style.INK, lw=1, ls=":", zorder=4)


def _draw_residuals(over: Overlays, solution: Solution) -> None:
    if (match := solution.alignment) is None:
        raise InputError("Residuals are those of an alignment. Plot the result of `align`.")
    targets = over.projected(match.targets)
    over.segments(np.stack([over.points[match.rows], targets], axis=1), style.HIGHLIGHT, 0.9)
    x, y = targets.T
    over.ax.scatter(x, y, 10, facecolors="none", edgecolors=style.HIGHLIGHT, linewidths=0.7)
