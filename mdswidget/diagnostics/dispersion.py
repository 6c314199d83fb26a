"""Whether groups differ in spread (PERMDISP; Anderson 2006), as vegan's betadisper does it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import kernel
from mdswidget.diagnostics.design import Design
from mdswidget.diagnostics.groups import Groups, grouping_variable
from mdswidget.diagnostics.permanova import f_ratio
from mdswidget.diagnostics.permutation import LEVEL
from mdswidget.diagnostics.sums_of_squares import PointSquares
from mdswidget.diagnostics.tables import series, table
from mdswidget.diagnostics.variables import title_of
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting import Problem
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

MOST_DECOMPOSED = 5_000
_MOST_STEPS = 2_000


@kernel
def _squares_from_centre(points: Floats, steps: int, squares: Floats) -> None:
    """Squared distances from the centroid, moved towards the spatial median (Weiszfeld's steps)."""
    n, k = points.shape
    centre, weights = np.zeros(k), np.ones(n)
    for _ in range(steps + 1):
        centre[:] = 0
        mass = change = length = 0.0
        for i in range(n):
            mass += weights[i]
            for j in range(k):
                centre[j] += weights[i] * points[i, j]
        for j in range(k):
            centre[j] /= mass
        for i in range(n):
            square = 0.0
            for j in range(k):
                square += (points[i, j] - centre[j]) ** 2
            distance = np.sqrt(square)
            change += abs(distance - np.sqrt(squares[i]))
            length += distance
            squares[i], weights[i] = square, 1 / max(distance, 1e-14)
        if change <= 1e-10 * length:
            return


def _distances_from_centres(design: Design, groups: Groups, median: bool) -> Floats:
    """In the unit of `design.squares`. Imaginary axes count against the real ones."""
    squares = np.zeros(len(groups.codes))
    for sign, axes in zip((1, -1), design.squares.principal_coordinates, strict=True):
        for rows in groups.members:
            own = np.zeros(len(rows))
            # Any point between two objects is a median, and the middle is taken.
            steps = _MOST_STEPS * (median and len(rows) > 2)
            _squares_from_centre(np.ascontiguousarray(axes[rows]), steps, own)
            squares[rows] += sign * own
    if (squares < -1e-6 * squares.max()).any():
        design.notes.append(
            "Some squared distances to a centre were negative, as the dissimilarities are far from "
            "Euclidean, and were taken as zero."
        )
    return np.sqrt(np.maximum(squares, 0))


def _means(values: Floats, codes: Ints) -> Floats:
    return np.bincount(codes, values) / np.bincount(codes)


def dispersion(
    problem: Problem,
    by: Any = None,
    center: str = "median",
    blocks: Any = None,
    permutations: int = 999,
    n_jobs: int | None = None,
) -> Work[pd.Series]:
    check_choice("center", center, ("median", "centroid"))
    dataset = problem.dataset
    variable = grouping_variable(by, dataset)
    groups = Groups.to_test(variable, dataset)
    design = Design(
        problem, [variable], [groups.codes], blocks, permutations, n_jobs, MOST_DECOMPOSED
    )
    groups = design.groups(groups, "The test of dispersion")
    codes, sizes = groups.codes, np.bincount(groups.codes)
    if sizes.max() < 3:
        raise InputError("The test of dispersion needs a group of at least 3 objects.")
    yield Update("Finding the groups' centres", 0.0)
    distances = _distances_from_centres(design, groups, center == "median")
    # A centre lies nearer to the objects that made it, the more so the fewer they are.
    unbiased = distances * np.sqrt(sizes / np.maximum(sizes - 1, 1))[codes]
    both, as_they_are = (distances, unbiased), np.arange(len(codes))[None]
    r2 = np.hstack([PointSquares(x[:, None]).between_groups(codes, as_they_are) for x in both])
    residuals = [PointSquares((x - _means(x, codes)[codes])[:, None]) for x in both]
    test = design.test(
        lambda orders: np.column_stack([each.between_groups(codes, orders) for each in residuals])
    )
    # The residuals are permuted, but the distances themselves were observed.
    test.observed = r2
    if np.ptp(distances - _means(distances, codes)[codes]) <= 1e-7 * distances.max():
        design.notes.append(
            "There is no p, because each group's objects are all equally far from its centre."
        )
    elif design.is_testable([variable], codes, title_of(variable)):
        yield from test.work()
    p, adjusted = test.p
    if p <= LEVEL < adjusted or sizes.min() == 1:
        design.notes.append(
            "Small groups always look tighter than large ones, and the smallest here has "
            f"{sizes.min()}. Allowing for that, p is {adjusted:.3g}."
        )
    df, unit = len(sizes) - 1, design.squares.unit
    by_object = np.full(dataset.n, np.nan)
    by_object[design.rows] = distances * unit
    done = (
        f"Differences in dispersion by {title_of(variable, quoted=False)} were tested by PERMDISP, "
        f"from the distances to each group's {'spatial median' if center == 'median' else center},"
    )
    return series(
        {"F": f_ratio(r2[0], df, 1 - r2[0], len(codes) - df - 1), "p": p},
        "dispersion",
        means=dict(zip(groups.names, (_means(distances, codes) * unit).tolist(), strict=True)),
        p_size_adjusted=float(adjusted),
        **design.attrs(done),
        # Last, since `pandas.concat` compares attrs in order and fails on reaching a Series.
        distances=table({"distance": by_object}, dataset.labels)["distance"],
    )
