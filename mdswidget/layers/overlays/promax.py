"""Oblique axes, drawn over the undistorted map."""

from mdswidget.arrays import Floats
from mdswidget.diagnostics import orientation
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.variables import centred_map
from mdswidget.fitting import Problem
from mdswidget.geometry.rotation import onto
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.layer import Unmet, layer
from mdswidget.layers.marks import arrows
from mdswidget.layers.placing import rays

_HINT = "Promax axes need not be at right angles, so they are drawn over the undistorted map."


def _two_dimensions(problem: Problem) -> Unmet | None:
    remedy = Action(
        "Use 2 dimensions", "Fit in a plane", lambda model: model.live.change(n_components=2)
    )
    return None if problem.k > 1 else Unmet("It needs at least two dimensions.", remedy)


@layer("Promax axes", "Variables", _HINT, needs=[_two_dimensions])
def promax(measures: Measures, plane: Floats) -> Drawing:
    coordinates = measures.coordinates
    turned, axes = orientation.rotated(measures.problem.dataset, coordinates, "promax")
    assert axes is not None
    steps = axes @ onto(centred_map(turned), centred_map(coordinates))[0]
    names = [f"Promax {number + 1}" for number in range(len(axes))]
    return Drawing(
        _HINT, [arrows(rays(coordinates, steps, plane), color="ink", weight=1.25, texts=names)]
    )
