"""Overlays that draw the data on the map: its graph, structure, groups and variables."""

from mdswidget.widget.overlays.meaning import graph, misfit, structure, variables
from mdswidget.widget.overlays.meaning.nearest import Nearest
from mdswidget.widget.overlays.overlay import Overlay

MEANING: dict[str, type[Overlay]] = {
    "shares": misfit.Shares,
    "residuals": misfit.Residuals,
    "moved": misfit.Moved,
    "nearest": Nearest,
    "tree": structure.Tree,
    "similar": structure.Similar,
    "clusters": structure.Clusters,
    "hulls": structure.Hulls,
    "ellipses": structure.Ellipses,
    "vectors": variables.Arrows,
    "species": variables.Species,
    "loadings": variables.Loadings,
    "promax": variables.Promax,
    "graph": graph.Edges,
    "path": graph.ShortestPath,
    "shortcuts": graph.ShortCuts,
    "original": graph.Original,
}
