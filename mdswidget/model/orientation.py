"""Laying one map over another."""

from mdswidget.arrays import Floats
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.variables import centred_map
from mdswidget.fitting import Problem
from mdswidget.geometry.rotation import onto


def carried(points: Floats, before: Floats, after: Floats, shift: bool = True) -> Floats:
    """Points, or with no `shift` directions, under the rigid motion from one map to the other."""
    matrix, _ = onto(centred_map(before), centred_map(after))
    if not shift:
        return points @ matrix
    return (points - before.mean(axis=0)) @ matrix + after.mean(axis=0)


def at_data_scale(problem: Problem, coordinates: Floats) -> Floats:
    """An outside map, resized until its distances are in the units of the dissimilarities."""
    line = Measures(problem.changed(method="metric"), coordinates).score.curve
    return coordinates * (line.x[-1] / line.y[-1])
