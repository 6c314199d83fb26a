"""Where else a point could be, and what that would cost."""

from collections.abc import Callable
from importlib import import_module

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.cached import Cached
from mdswidget.diagnostics.landscape import Landscape
from mdswidget.diagnostics.stress_grid import StressGrid
from mdswidget.fitting import Curve, Problem
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.layer import layer
from mdswidget.layers.marks import Mark, contours, dots, lines
from mdswidget.layers.placing import lengths, radius_of
from mdswidget.layers.words import name_of
from mdswidget.tasks import Update, Work

_HINT = (
    "Point at an object or pick it up, to see contours of the stress that it would give anywhere "
    "else."
)
# The basin that a point rests in needs no mark, which would only cover its name.
_AT_HOME = 0.08
_CROWD = 300
_KEY = [("Equal stress", lines([], color="highlight"))]


def _importing() -> Work[bool]:
    """The first survey would wait for these, and at import they would delay every first map."""
    for module in ("scipy.ndimage", "scipy.optimize", "contourpy"):
        import_module(module)
        yield Update("Starting", 0.0)
    return True


@layer("Stress landscape", "Causes", _HINT, study=_importing)
def landscape(
    problem: Problem,
    coordinates: Floats,
    reading: Callable[[], tuple[float, Curve]],
    plane: Floats,
    point: int | None,
    cache: Cached[Landscape],
) -> Drawing:
    if point is None:
        return Drawing(_HINT, key=_KEY)
    name, fitted = name_of(point, problem.dataset), point in problem.rows
    if problem.method.uses_graph and not fitted:
        return Drawing(f"There is no landscape for {name}, which is not in the graph.", key=_KEY)
    stresses = cache.get(
        (problem, coordinates), lambda: Landscape(problem, coordinates, *reading())
    )
    axes = plane.T[: min(2, problem.k)]
    # A crowd's landscape is smooth, and each cell of it costs a visit to every point.
    crowded = len(problem.rows) > _CROWD
    size = 120 if len(axes) == 1 else 44 if crowded else 64
    grid = StressGrid(stresses.of(point), coordinates, coordinates[point], axes, size)
    still = "the others and the monotone steps" if stresses.holds_steps(point) else "the others"
    moved = f"{'' if fitted else 'were fitted too and '}moved{' in this plane' * (problem.k > 2)}"
    texts = _depth_texts(grid)
    count = f"{len(texts)} basins" if len(texts) > 1 else "one basin"
    basins = f": {count}, at {', '.join(texts)}" if texts else ""
    away = lengths(grid.basins - coordinates[point]) > _AT_HOME * radius_of(coordinates)
    names = [texts[basin] for basin in np.flatnonzero(away)]
    levels = _levels(grid, 1 if crowded else 1.5)
    return Drawing(
        f"Stress if {name} {moved}, {still} held still{basins}.",
        [levels, dots(grid.basins[away], color="ink", weight=3, texts=names)],
        _KEY,
    )


def _depth_texts(grid: StressGrid) -> list[str]:
    # One point among thousands has little say in the stress, so more digits are needed.
    rise = max(float(np.median(grid.values) - grid.values.min()), 1e-9)
    digits = int(np.clip(np.ceil(-np.log10(rise)) - 1, 1, 6))
    digits += len(set(grid.depths.round(digits + 2))) < len(grid.depths)
    return [f"{depth:.{max(digits, 1 + (depth < 0.01))}%}" for depth in grid.depths.tolist()]


def _levels(grid: StressGrid, width: float) -> Mark:
    """Contours that fade as they rise; on a line, a band that swells where the stress is low."""
    values = grid.values
    if values.ndim == 1:
        lowness = 1 - values.argsort().argsort() / len(values)
        return dots(grid.grid, color="highlight", weight=30 * lowness**3, opacity=0.06)
    shades = np.linspace(1, 0.35, len(grid.levels))
    return contours(grid.grid, values, grid.levels, color="highlight", weight=width, opacity=shades)
