"""The arguments of the solver's kernels, as a page keeps them. Mirrors js/src/offline/solver.ts.

An array with an entry for every pair is most of a page. So one is kept, the targets, and the page
makes the others from it, or from a graph, with the kernels in kernels.py.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Floats
from mdswidget.compute.lanes import within_margins
from mdswidget.display.codec import Message
from mdswidget.fitting import Problem, Relaxation
from mdswidget.fitting.monotone import Monotone


def _described(array: NDArray[Any], **contents: Any) -> Message:
    return {"dtype": array.dtype.str[1:], "shape": array.shape} | contents


def _whole(array: NDArray[Any]) -> Message:
    if not array.any():
        return _described(array)
    items = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).reshape(-1, 1)
    return _described(array, planes=items.view(np.uint8).T)


def _targets(problem: Problem, targets: Floats) -> Message:
    if not problem.method.uses_graph or problem.pairs.weights is not None:
        return _whole(targets)
    begins, ends, lengths = problem.walked_graph.adjacency()
    scaled = (lengths / problem.pairs.unit).astype(targets.dtype)
    graph = map(_whole, (begins.astype(np.int32), ends.astype(np.int32), scaled))
    return _described(targets, made=["fill_paths", *graph])


def _of_pairs(array: NDArray[Any], targets: Floats) -> Message:
    """Bin codes or weights: the way to make them from the targets, if there is one."""
    own, targets = within_margins(array), within_margins(targets)
    if array.dtype == np.uint16:
        lows = np.full(int(own.max()) + 1, np.inf, targets.dtype)
        np.minimum.at(lows, own, targets)
        lows = np.minimum.accumulate(lows[::-1])[::-1]
        # Rounding may join a few values across the edge of a bin. Exact ranks must stay exact.
        misplaced = np.count_nonzero(np.append(lows[1:], np.inf)[own] <= targets)
        if misplaced <= 1e-3 * len(own) * (array.size > 50_000):
            return _described(array, made=["fill_codes", "pairs", _whole(lows)])
    elif array.dtype == targets.dtype:
        scale = float(own[targets.argmax()] * targets.max())
        if np.allclose(np.where(targets > 0, own * targets, own + scale), scale, 1e-6, 0):
            return _described(array, made=["fill_reciprocals", "pairs", scale])
    return _whole(array)


def stored_solver(problem: Problem, coordinates: Floats) -> Message:
    """All that the kernels need to measure and to relax a map of this problem."""
    relaxation, pairs = Relaxation(problem, coordinates), problem.pairs
    objective, (descent, units) = relaxation.stress_objective, relaxation.gauge
    targets = pairs.converted(pairs.values, 1 / pairs.unit)
    if isinstance(model := objective.model, Monotone):
        # A tie is on a riser of the curve only if the two are rounded alike.
        spans = (model.spans / pairs.unit).astype(targets.dtype).astype(float) * pairs.unit
        objective = objective._replace(model=model._replace(spans=spans))

    def stored(value: Any) -> Any:
        if isinstance(value, tuple):
            return [stored(field) for field in value]
        if not isinstance(value, np.ndarray):
            return value
        if value.shape != targets.shape:
            return _whole(value)
        if value.dtype == targets.dtype and np.array_equal(value, targets):
            return "targets"
        paired = value is objective.weights or value is getattr(objective.model, "codes", None)
        return _of_pairs(value, targets) if paired else _whole(value)

    return {
        "rows": problem.rows,
        "dimensions": problem.k,
        "unit": pairs.unit,
        "margin": (len(targets) - pairs.count) // 2,
        "observed": pairs.observed,
        "extent": pairs.extent,
        "targets": _targets(problem, targets),
        "weightsAt": objective._fields.index("weights"),
        "objective": stored(objective),
        "descent": stored(descent),
        "units": stored(units),
        "constraints": stored(relaxation.constraints),
        "curve": _whole(relaxation.curve_array),
    }
