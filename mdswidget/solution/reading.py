"""The questions that users ask of a solution, each answered with a labelled table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics import shortcuts, structure, variables
from mdswidget.diagnostics.groups import Groups, Permanova
from mdswidget.diagnostics.landscape import Landscape
from mdswidget.diagnostics.springs import Springs
from mdswidget.diagnostics.stability import Stability
from mdswidget.diagnostics.tables import by_end, table
from mdswidget.diagnostics.vectors import Vectors
from mdswidget.diagnostics.worst import WorstPairs
from mdswidget.errors import check_choice
from mdswidget.fitting.settings import whole_number
from mdswidget.solution.oriented import Oriented

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Oriented):
    """A map and its figures. It never changes, and each figure is computed when first read."""

    def _links(self, ends: Ints, **columns: Any) -> pd.DataFrame:
        return table(by_end(self.problem.dataset.labels, ends) | columns)

    def worst_points(self, count: int = 10) -> pd.DataFrame:
        """The points with the largest `share` of raw stress."""
        rows = structure.least(-self.point_stress, whole_number("count", count, 1, inf))
        labels = self.problem.dataset.labels
        return table({"share": self.point_stress[rows]}, [labels[row] for row in rows])

    def worst_pairs(self, count: int = 10) -> pd.DataFrame:
        """The pairs with the largest `share` of raw stress."""
        return WorstPairs(self.measures, count).run().to_frame()

    def spanning_tree(self) -> pd.DataFrame:
        """The minimum spanning tree of the original dissimilarities."""
        ends, lengths = structure.spanning_tree(self.problem)
        return self._links(ends, dissimilarity=lengths)

    def similar_pairs(self, count: int = 10) -> pd.DataFrame:
        """The most similar pairs in the original dissimilarities."""
        ends, lengths = structure.similar_pairs(self.problem, count)
        return self._links(ends, dissimilarity=lengths)

    @cached_property
    def _hierarchies(self) -> dict[str, structure.Hierarchy]:
        return {name: structure.Hierarchy(self.problem, name) for name in structure.LINKAGES}

    def clusters(self, k: int, linkage: str = "average") -> Ints:
        """Each object's cluster, from 1 to k, in the hierarchy of the original dissimilarities."""
        check_choice("linkage", linkage, structure.LINKAGES)
        return self._hierarchies[linkage].clusters(k).codes + 1

    def shortcuts(self) -> pd.DataFrame:
        """Isomap's edges that seem to leap between folds. Fit again with these as `cut_edges`."""
        ends, lengths, detours = shortcuts.shortcuts(self.problem)
        return self._links(ends, length=lengths, detour=detours)

    def path(self, first: Any, second: Any) -> pd.DataFrame:
        """The objects along Isomap's shortest path between two, with the `length` so far."""
        dataset = self.problem.dataset
        ends = dataset.index_of(first), dataset.index_of(second)
        rows, reach = shortcuts.shortest_path(self.problem, *ends)
        return table({"length": reach}, [dataset.labels[row] for row in rows])

    def groups(self, by: Any = None) -> pd.DataFrame:
        """Each group's centroid, hull area and 95% ellipse. By default, those of the colours."""
        return Groups.of(by, self.problem.dataset).to_frame(self.coordinates)

    def permanova(
        self, by: Any = None, permutations: int = 999, n_jobs: int | None = None
    ) -> pd.Series:
        """Whether groups differ in the original dissimilarities: `F`, `r2` and `p`."""
        groups = Groups.of(by, self.problem.dataset)
        return Permanova(self.problem, groups, permutations, n_jobs).run().to_series()

    def vectors(
        self, table: Any = None, permutations: int = 999, n_jobs: int | None = None
    ) -> pd.DataFrame:
        """Each variable's direction on the map, `r2` and `p`. By default, the data's features."""
        return Vectors(self.problem, self.coordinates, table, permutations, n_jobs).run().to_frame()

    def species(self, table: Any = None) -> pd.DataFrame:
        """Each column's place as the average of the sites, weighted by its abundance."""
        places = variables.weighted_averages(self.problem.dataset, self.coordinates, table)
        return places.to_frame("species")

    def loadings(self) -> pd.DataFrame:
        """For PCA: the weight of each feature, after `scale`, in each axis."""
        return variables.loadings(self.problem, self.coordinates).to_frame("feature")

    def stability(
        self, replicates: int = 50, n_jobs: int | None = None, random_state: int | None = None
    ) -> pd.DataFrame:
        """Each point's `spread` and 95% ellipse, over refits that lack a fifth of the objects."""
        study = Stability(self.problem, self.coordinates, replicates, n_jobs, random_state)
        return study.run().to_frame()

    def springs(self, label: Any) -> pd.DataFrame:
        """The `force` of each of an object's pairs on it. `attrs` holds their net `pull`."""
        point = self.problem.dataset.index_of(label)
        return Springs(self.problem, self.coordinates, self.stress, self.curve, point).to_frame()

    def landscape(self, label: Any, positions: Any) -> Floats:
        """The stress with this object at each of `positions`, and the others held still."""
        landscape = Landscape(self.problem, self.coordinates, self.stress, self.curve)
        return landscape.at(self.problem.dataset.index_of(label), positions)

    def plot(self, kind: str = "map", *, ax: Any = None, **options: Any) -> Figure:
        """A matplotlib figure of the "map", "shepard", "scree" or "spectrum", in `ax` if given.

        docs/figures.md lists the options of each.
        """
        from mdswidget.figures import draw

        return draw(self, kind, ax, options)
