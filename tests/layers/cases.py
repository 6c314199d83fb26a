"""Maps among which every overlay applies, each in a state in which it has something to draw."""

import numpy as np

import mdswidget as mds
from mdswidget.layers.overlays import LAYERS

# These have a caption and buttons, and no marks until their exercise is under way.
EXERCISES = {"half_steps", "place_it_yourself"}
METHODS = {"isomap": {"n_neighbors": 14}, "pca": {}, "nonmetric": {}}


def prepared(method):
    """An explorer of a Swiss roll, and the overlays that apply to it and to no earlier one."""
    roll = mds.datasets.swiss_roll(600 if method == "isomap" else 40)
    roll[["x", "y", "z"]] += 20
    w = mds.explore(roll, method, panel=None, **METHODS[method])
    w.align(roll[["x", "y"]])
    if method == "nonmetric":
        w.leave_out(pairs=[(0, 1)])
        w.overlay_set.changed_minimum(np.roll(w.solution.coordinates, 1, axis=0))
    w.selected = [0, 5] if method == "isomap" else [3]
    graph = {name for name, layer in LAYERS.items() if layer.group == "Graph"}
    later = {"leave_out", "moved", *EXERCISES}
    own = {"isomap": graph, "nonmetric": later, "pca": LAYERS.keys() - graph - later}[method]
    w.overlays = []
    return w, sorted(own)
