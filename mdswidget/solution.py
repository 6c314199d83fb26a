"""The result that users hold: a map, its figures, and the questions that can be asked of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, wraps
from inspect import signature
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mdswidget.arrays import Floats, Ints, frozen
from mdswidget.compute import serial_blas
from mdswidget.data.variables import to_frame
from mdswidget.diagnostics import orientation, shortcuts, structure, variables
from mdswidget.diagnostics.contrast import contrasting
from mdswidget.diagnostics.dispersion import dispersion
from mdswidget.diagnostics.groups import Groups, found_in_data
from mdswidget.diagnostics.headline import Headline, headline
from mdswidget.diagnostics.landscape import Landscape
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.notes import notes_on
from mdswidget.diagnostics.pair_tables import WorstPairs, all_pairs
from mdswidget.diagnostics.permanova import permanova, permanova_pairs, permanova_terms
from mdswidget.diagnostics.springs import Springs
from mdswidget.diagnostics.stability import Stability
from mdswidget.diagnostics.summary import methods_text, summary
from mdswidget.diagnostics.tables import by_axis, by_end, table
from mdswidget.diagnostics.vectors import Vectors
from mdswidget.errors import check_choice, whole_number
from mdswidget.fitting import Curve, Problem, Report
from mdswidget.tasks import Task

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _checks_spelling[**Options, Result](
    method: Callable[Options, Result],
) -> Callable[Options, Result]:
    """A misspelt option is an `InputError`, as it is in `fit`."""

    @wraps(method)
    def call(*arguments: Options.args, **options: Options.kwargs) -> Result:
        for name in options:
            check_choice("option", name, list(signature(method).parameters)[1:])
        return method(*arguments, **options)

    return call


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A map and its figures, as `fit` and `assess` return them.

    It never changes, and each figure is computed when first read. Wherever a method takes a
    variable, give the name of one of `variables` or of a feature, or a value for each object.
    A Series, dict or frame is matched by label, and an array by position.

    Attributes
    ----------
    coordinates : ndarray of shape (n, k)
        A row for each object, in the order of the input.
    name : str or None
        The name of a map that was made elsewhere.
    found : int or None
        For one of `minima`, how many starts came to it.
    alignment : Alignment or None
        After `align`: the `residuals`, the `disparity` and the `scale` of the match.
    oblique_axes : ndarray of shape (k, k) or None
        After ``rotate("promax")``: the direction of each axis on the map, one to a row.
    pinned : tuple of int
        The rows of the objects that were held in place by hand.
    moved : bool
        Whether points were moved by hand since the fit.
    """

    problem: Problem
    coordinates: Floats
    report: Report | None = None
    _: KW_ONLY
    name: str | None = None
    pinned: tuple[int, ...] = ()
    moved: bool = False
    found: int | None = None
    oblique_axes: Floats | None = None
    alignment: orientation.Alignment | None = None

    def __post_init__(self) -> None:
        coordinates = frozen(np.array(self.coordinates, float, order="C"))
        object.__setattr__(self, "coordinates", coordinates)

    def __repr__(self) -> str:
        (n, k), lead = self.coordinates.shape, self.headline
        facts = [self.name or self.method, f"{n:,} × {k}", str(lead).lower(), *lead.conditions]
        return f"<Solution: {', '.join(facts)}>"

    @cached_property
    def measures(self) -> Measures:
        """The map and its figures, in the form that diagnostics and figures take."""
        return Measures(
            self.problem,
            self.coordinates,
            self.report,
            self.name,
            self.pinned,
            self.moved,
            self.oblique_axes,
            self.alignment,
        )

    # What was mapped

    @property
    def method(self) -> str:
        """The method's name, as `fit` takes it."""
        return self.problem.settings.method

    @property
    def labels(self) -> list[Any]:
        """The objects' labels, in the order of the input."""
        return list(self.problem.dataset.labels)

    @property
    def dissimilarities(self) -> Floats:
        """The fitted pairs in `pdist` order: path lengths for Isomap, the landmarks' if any."""
        return self.problem.pairs.dissimilarities

    @property
    def variables(self) -> pd.DataFrame:
        """What else is known of the objects: the data's other columns, and those attached."""
        return to_frame(self.problem.dataset.variables.values(), self.problem.dataset.labels)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences on whatever was assumed, converted or looks wrong."""
        return notes_on(self.measures)

    def to_frame(self) -> pd.DataFrame:
        """The coordinates by label, in the columns `dim1`, `dim2`, and so on."""
        return table(by_axis(self.coordinates), self.problem.dataset.labels)

    def pairs(self) -> pd.DataFrame:
        """Every pair that the figures cover, in `pdist` order.

        Returns
        -------
        DataFrame
            `first`, `second`, `dissimilarity`, `distance` on the map, `disparity` (the fitted
            distance), `residual` (distance − disparity), and `weight` if there are weights.
        """
        return all_pairs(self.measures)

    # How well it fits

    @cached_property
    def headline(self) -> Headline:
        """The figure by which this map is judged, with its verdict and what shapes it."""
        return headline(self.measures)

    @property
    def stress(self) -> float:
        """Kruskal's stress, formula 1, from 0 to 1. With landmarks it is an estimate."""
        return self.measures.score.stress

    @property
    def stress_error(self) -> float | None:
        """The margin of an estimated `stress`, three standard errors; None if it is exact."""
        return self.measures.stress_error

    @property
    def stress2(self) -> float:
        """Kruskal's stress, formula 2."""
        return self.measures.score.stress2

    @property
    def raw_stress(self) -> float:
        """The weighted sum of squared residuals, in the map's units squared."""
        return self.measures.score.raw

    @property
    def quality(self) -> str:
        """Kruskal's word for the stress, from "perfect" to "worse than poor".

        It is "degenerate" or "unreliable" where the stress does not describe the map. `notes`
        then says why, except for maps that keep neighbours and not distances, as t-SNE's do:
        judge those by `trustworthiness`.
        """
        return self.measures.quality

    @property
    def curve(self) -> Curve:
        """The line or steps of the Shepard diagram, as its corners `x` and `y`."""
        return self.measures.score.curve

    @property
    def spearman(self) -> float:
        """The rank correlation of dissimilarity and distance."""
        return self.measures.spearman

    @property
    def point_stress(self) -> Floats:
        """Each object's share of raw stress. The shares add up to 1."""
        return frozen(self.measures.point_stress)

    @property
    def trustworthiness(self) -> float:
        """Whether each point's 5 nearest on the map are near it in the data.

        It is 1 if all are, and about 0.5 for a random map (Venna and Kaski).
        """
        return self.measures.trustworthiness

    @property
    def point_trustworthiness(self) -> Floats:
        """Each object's trustworthiness, whose mean is `trustworthiness`; NaN if left out."""
        return frozen(self.measures.point_trustworthiness)

    @property
    def eigenvalues(self) -> Floats | None:
        """Those of the map's principal axes, under the classical methods; otherwise None."""
        values = self.report.eigenvalues if self.report else None
        return None if values is None else frozen(values)

    @property
    def spectrum(self) -> Floats:
        """All the classical eigenvalues of `dissimilarities`, largest first, negative ones too."""
        return frozen(self.measures.spectrum)

    @property
    def variance_shares(self) -> Floats | None:
        """Each axis's eigenvalue over the sum of the positive ones, under the classical methods.

        It is None under other methods, and once the map is turned or dragged off those axes.
        It is None too for over 5,000 objects whose dissimilarities are not Euclidean.
        """
        shares = self.measures.variance_shares
        return None if shares is None else frozen(shares)

    @property
    def kl_divergence(self) -> float | None:
        """The Kullback–Leibler divergence that t-SNE minimises; otherwise None."""
        return self.report.divergence if self.report else None

    @cached_property
    def minima(self) -> tuple[Self, ...]:
        """The distinct local minima of stress among the starts, best first, aligned to this map.

        Each says how many starts `found` it.
        """
        search = Task(self.measures.finding_minima).run()
        if search is None:
            return (replace(self, found=1),)
        report = self.report and replace(self.report, local_minima=None)
        return tuple(
            type(self)(self.problem, coordinates, report, found=found)
            for coordinates, found in search.laid_on(self.coordinates)
        )

    @serial_blas()
    def summary(self) -> str:
        """A report: what was read, how well the map fits, the notes, and `methods_text`."""
        return summary(self.measures, self.notes)

    @serial_blas()
    def methods_text(self, *tests: pd.Series | pd.DataFrame) -> str:
        """A paragraph for the methods section of a paper.

        It gives the transformation, the dissimilarity, the method and its starts, the fit,
        whatever was left out or placed by hand, and the versions of the software.

        Parameters
        ----------
        *tests : Series or DataFrame
            Results of `permanova`, `permanova_terms`, `permanova_pairs`, `dispersion` or
            `vectors`. Each adds a sentence, with its number of permutations.
        """
        return methods_text(self.measures, tests)

    def worst_points(self, count: int = 10) -> pd.DataFrame:
        """The `count` objects with the largest `share` of raw stress, by label."""
        rows = structure.least(-self.point_stress, whole_number("count", count, 1, inf))
        labels = self.problem.dataset.labels
        return table({"share": self.point_stress[rows]}, [labels[row] for row in rows])

    def worst_pairs(self, count: int = 10) -> pd.DataFrame:
        """The `count` rows of `pairs` with the largest `share` of raw stress."""
        return Task(WorstPairs(self.measures, count).work).run().to_frame()

    def stability(
        self, replicates: int = 50, n_jobs: int | None = None, random_state: int | None = None
    ) -> pd.DataFrame:
        """How far each point moves over refits that each lack a fifth of the objects.

        Parameters
        ----------
        replicates : int
            The number of refits, from 2 to 10,000.
        n_jobs : int, optional
            The number of joblib workers; -1 for all. It does not change the result.
        random_state : int, optional
            The seed that picks the objects; by default that of the fit.

        Returns
        -------
        DataFrame
            By label: `spread`, the jackknife standard error of the position in the map's units,
            and the half-axes `major` and `minor` and the `angle` of its 95% ellipse.
        """
        refits = Stability(self.problem, self.coordinates, replicates, n_jobs, random_state)
        return Task(refits.work).run().to_frame()

    def springs(self, label: Any) -> pd.DataFrame:
        """The pull of each other object on the one with this label.

        Returns
        -------
        DataFrame
            By label: `dissimilarity`, `distance`, `slack` (the distance at which the pair does
            not pull) and `force`, positive for a pull. ``attrs["pull"]`` is their net pull.
        """
        point = self.problem.dataset.index_of(label)
        return Springs(self.problem, self.coordinates, self.stress, self.curve, point).to_frame()

    def landscape(self, label: Any, positions: Any) -> Floats:
        """The stress with one object elsewhere and the others held still.

        Parameters
        ----------
        label
            The object to move.
        positions : array of shape (..., k)
            The places to try.

        Returns
        -------
        ndarray of shape (...)
        """
        landscape = Landscape(self.problem, self.coordinates, self.stress, self.curve)
        return landscape.at(self.problem.dataset.index_of(label), positions)

    # Turning it, which changes no distance

    def rotate(self, how: Any) -> Self:
        """The same map, turned.

        Parameters
        ----------
        how : float, {"principal", "varimax", "promax"} or variable
            Degrees anticlockwise, the axes to turn to, or a numeric variable that is to grow to
            the right. Promax gives the varimax map, with `oblique_axes`.
        """
        coordinates, axes = orientation.rotated(self.problem.dataset, self.coordinates, how)
        oblique = None if axes is None else frozen(axes)
        return replace(self, coordinates=coordinates, oblique_axes=oblique, alignment=None)

    def flip(self, axis: int | str = "x") -> Self:
        """The mirror image of the map.

        Parameters
        ----------
        axis : {"x", "y", "z"} or int
            "x" swaps left and right, and "y" top and bottom. Dimensions count from 1.
        """
        coordinates = orientation.flipped(self.coordinates, axis)
        return replace(self, coordinates=coordinates, oblique_axes=None, alignment=None)

    def align(self, target: Any, scale: bool = False) -> Self:
        """The map shifted, turned and if need be mirrored onto another (Procrustes).

        Parameters
        ----------
        target : Solution, DataFrame, dict, array or path
            Coordinates of some or all of the objects. Columns named latitude and longitude put
            north up and east to the right.
        scale : bool
            Whether to resize the map to the target's units too.

        Returns
        -------
        Solution
            Its `alignment` says how well the two match.
        """
        if isinstance(target, Solution):
            target = target.to_frame()
        dataset = self.problem.dataset
        coordinates, match = orientation.aligned(dataset, self.coordinates, target, scale)
        return replace(self, coordinates=coordinates, oblique_axes=None, alignment=match)

    @property
    def oblique_coordinates(self) -> Floats | None:
        """After ``rotate("promax")``: each object's position along the oblique axes."""
        axes = self.oblique_axes
        return None if axes is None else self.coordinates @ np.linalg.inv(axes)

    # Structure in the dissimilarities

    def _links(self, ends: Ints, lengths: Floats) -> pd.DataFrame:
        return table(by_end(self.problem.dataset.labels, ends) | {"dissimilarity": lengths})

    def spanning_tree(self) -> pd.DataFrame:
        """The minimum spanning tree of the data: `first`, `second` and `dissimilarity`."""
        return self._links(*structure.spanning_tree(self.problem))

    def similar_pairs(self, count: int = 10) -> pd.DataFrame:
        """The `count` most similar pairs in the data: `first`, `second` and `dissimilarity`."""
        return self._links(*structure.similar_pairs(self.problem, count))

    def clusters(self, k: int, linkage: str = "average") -> Ints:
        """Hierarchical clusters of the dissimilarities, not of the map.

        Parameters
        ----------
        k : int
            The number of clusters.
        linkage : {"average", "complete", "single", "ward"}
            Average linkage splits off outliers first. Ward's gives compact clusters.

        Returns
        -------
        ndarray of shape (n,)
            Each object's cluster, numbered from 1 in the order of their first members. They differ
            by construction, so `permanova` gives them no p.
        """
        return found_in_data(self.measures.hierarchy(linkage).clusters(k).codes + 1)

    def shortcuts(self) -> pd.DataFrame:
        """Isomap's edges that seem to leap between folds. Fit again with these as `cut_edges`.

        Returns
        -------
        DataFrame
            `first`, `second`, the edge's `length`, and the `detour` that it spares. Where
            they may be too many to stand out, ``attrs["notes"]`` says so.
        """
        ends, lengths, detours = shortcuts.shortcuts(self.problem)
        caveat = shortcuts.caveat(self.measures.residual_variance)
        columns = by_end(self.problem.dataset.labels, ends) | {"length": lengths, "detour": detours}
        return table(columns, notes=(caveat,) if caveat else ())

    def path(self, first: Any, second: Any) -> pd.DataFrame:
        """The objects on Isomap's shortest path between two labels, with the `length` so far."""
        dataset = self.problem.dataset
        ends = dataset.index_of(first), dataset.index_of(second)
        rows, reach = shortcuts.shortest_path(self.problem, *ends)
        return table({"length": reach}, [dataset.labels[row] for row in rows])

    # Variables on the map

    def vectors(
        self,
        table: Any = None,
        permutations: int = 999,
        n_jobs: int | None = None,
        *,
        blocks: Any = None,
    ) -> pd.DataFrame:
        """Variables regressed on the map: the arrows of a biplot, as from vegan's `envfit`.

        Parameters
        ----------
        table : variable, list of names, DataFrame or path, optional
            By default `variables`, or the features if no variable is numeric.
        permutations : int
            The number of shuffles behind `p`, up to 1,000,000.
        n_jobs : int, optional
            The number of threads; by default one for each core. It does not change the result.
        blocks : variable, optional
            Objects are shuffled only within these, such as subjects or sites.

        Returns
        -------
        DataFrame
            By variable: its unit direction (`dim1`, `dim2`, …), `r2` and `p`. A category has no
            direction, and its `r2` is the share of the map's variance between its groups. A
            column that made the map has no `p`.
        """
        test = Vectors(self.problem, self.coordinates, table, permutations, n_jobs, blocks)
        if self.pinned or self.moved:
            test.notes.append("Points were placed by hand, so p does not test the data alone.")
        return Task(test.work).run().to_frame()

    def species(self, table: Any = None) -> pd.DataFrame:
        """Each species' place on the map: the mean of the sites, weighted by its abundance.

        Parameters
        ----------
        table : DataFrame, array or path, optional
            Abundances, with a row for each object; by default the features before `scale`.
        """
        places = variables.weighted_averages(self.problem.dataset, self.coordinates, table)
        return places.to_frame("species")

    def loadings(self) -> pd.DataFrame:
        """For PCA: the weight of each feature, after `scale`, in each axis."""
        return variables.loadings(self.problem, self.coordinates).to_frame("feature")

    # Groups

    def groups(self, by: Any = None) -> pd.DataFrame:
        """Where each group lies on the map.

        Parameters
        ----------
        by : variable, optional
            By default the colour. Objects with no value are left out.

        Returns
        -------
        DataFrame
            By group: `count`, the centroid (`dim1`, `dim2`, …), `hull_area`, and the half-axes
            `major` and `minor` and the `angle` of the ellipse that holds 95% of it.
        """
        return Groups.of(by, self.problem.dataset).to_frame(self.coordinates)

    def permanova(
        self,
        by: Any = None,
        permutations: int = 999,
        n_jobs: int | None = None,
        *,
        blocks: Any = None,
    ) -> pd.Series:
        """Test one variable against the dissimilarities (PERMANOVA). The map has no part in it.

        Parameters
        ----------
        by : variable, optional
            By default the colour. Categories, and whole numbers with at most ten values, are
            groups; other numbers are a regression. Objects with no value are left out.
        permutations : int
            The number of shuffles behind `p`, up to 1,000,000.
        n_jobs : int, optional
            The number of threads; by default one for each core. It does not change the result.
        blocks : variable, optional
            Objects are shuffled only within these, such as subjects or sites.

        Returns
        -------
        Series
            The pseudo-`F`, the share of variation explained (`r2`), `p` and `df`. Where the test
            is not valid `p` is NaN, and ``attrs["notes"]`` says why.
        """
        return Task(lambda: permanova(self.problem, by, blocks, permutations, n_jobs)).run()

    def permanova_terms(
        self,
        formula: str,
        order: str = "sequential",
        *,
        blocks: Any = None,
        permutations: int = 999,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """PERMANOVA of several variables and their interactions, as vegan's `adonis2` does it.

        Parameters
        ----------
        formula : str
            Names of `variables` in R's notation, such as ``"Management * A1"``. Numbers are
            numbers unless in ``C()``. Arithmetic in ``I()``, `poly`, `log`, `sqrt` and the like
            are understood; no other code is run. Put a name with spaces in backticks.
        order : {"sequential", "marginal"}
            Test each term after those before it, or after all the others. A marginal table has
            no row for a term that is part of an interaction.
        blocks, permutations, n_jobs
            As for `permanova`.

        Returns
        -------
        DataFrame
            By term, then `Residual` and `Total`: `df`, `sum_of_squares`, `r2`, `F` and `p`.
        """
        given = self.problem, formula, order, blocks, permutations, n_jobs
        return Task(lambda: permanova_terms(*given)).run()

    def permanova_pairs(
        self,
        by: Any = None,
        *,
        blocks: Any = None,
        permutations: int | None = None,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """PERMANOVA of each pair of up to 100 groups, with Holm's correction.

        Parameters
        ----------
        by, blocks, n_jobs
            As for `permanova`.
        permutations : int, optional
            For each pair. By default 999 for up to 7 groups, 9,999 for up to 22 and then 99,999,
            so that the correction leaves a difference room to show.

        Returns
        -------
        DataFrame
            A row for each pair of groups: `first`, `second`, `F`, `r2`, `p` and `p_adjusted`.
        """
        return Task(lambda: permanova_pairs(self.problem, by, blocks, permutations, n_jobs)).run()

    def dispersion(
        self,
        by: Any = None,
        center: str = "median",
        *,
        blocks: Any = None,
        permutations: int = 999,
        n_jobs: int | None = None,
    ) -> pd.Series:
        """Test whether groups differ in spread (PERMDISP), as vegan's `betadisper` does it.

        Where they do, a difference that PERMANOVA finds may be one of spread alone.

        Parameters
        ----------
        by, blocks, permutations, n_jobs
            As for `permanova`.
        center : {"median", "centroid"}
            Each group's spatial median, or its mean.

        Returns
        -------
        Series
            `F` and `p`. In `attrs` are each object's distance to its group's centre
            (`distances`), their `means` by group, and `p_size_adjusted`, which allows for small
            groups looking tighter.
        """
        given = self.problem, by, center, blocks, permutations, n_jobs
        return Task(lambda: dispersion(*given)).run()

    def contrast(self, labels: Any) -> pd.DataFrame:
        """The features and variables that most set some objects apart from the rest.

        Parameters
        ----------
        labels : list or mask
            The objects' labels, or a truth value for each object.

        Returns
        -------
        DataFrame
            By name, best first. `selected` and `rest` are the two means, before any `scale`, or
            for a category the shares of its most telling `level`. `effect` runs from −1 to 1: the
            chance that a selected object has the higher value, less the chance of the lower.
        """
        dataset = self.problem.dataset
        return Task(lambda: contrasting(dataset, dataset.rows_of(labels))).run()

    # Figures

    @_checks_spelling
    def plot(
        self,
        kind: str = "map",
        *,
        ax: Axes | None = None,
        color: Any = None,
        shape: Any = None,
        size: Any = None,
        palette: Any = None,
        labels: Any = None,
        legend: bool | None = None,
        dimensions: tuple[int, int] | None = None,
        hulls: Any = None,
        ellipses: Any = None,
        ellipse_kind: str | None = None,
        path_by: Any = None,
        order_by: Any = None,
        clusters: int | None = None,
        linkage: str | None = None,
        tree: bool | None = None,
        similar: int | None = None,
        graph: bool | None = None,
        path: tuple[Any, Any] | None = None,
        vectors: Any = None,
        species: Any = None,
        loadings: bool | None = None,
        stability: bool | int | None = None,
        residuals: bool | None = None,
        overlays: Any = None,
        density: bool | None = None,
        table: pd.DataFrame | None = None,
        max_components: int | None = None,
        chance: bool | int | None = None,
        formula: int | None = None,
    ) -> Figure:
        """A matplotlib figure for print.

        Parameters
        ----------
        kind : {"map", "shepard", "scree", "spectrum"}
            The options from `color` to `overlays` are those of the map.
        ax : Axes, optional
            Where to draw; by default in a new figure.
        color, shape, size : variable
            ``color=False`` gives one colour, and ``size="stress"`` each point's share of stress.
            There are 8 shapes.
        palette : str, list or dict
            A matplotlib colormap's name, a list of colours, or colours by category. The default
            suits colour-blind readers.
        labels : bool or list
            The objects to name; by default all, if there are at most 90.
        legend : bool
            False for no legend or colour bar.
        dimensions : (int, int)
            The axes to show, from 1.
        hulls, ellipses : bool or variable
            Outline the groups of a variable, or with True those of the colours.
        ellipse_kind : {"data", "mean"}
            95% ellipses of each group's objects, or of its mean from the standard errors.
        path_by, order_by : variable
            Join each subject's objects by arrows, in the order of a variable or else of the rows.
        clusters : int
            Outline this many `clusters`.
        linkage : str
            As for `clusters`.
        tree : bool
            Draw the minimum spanning tree.
        similar : int
            Join this many of the most similar pairs.
        graph : bool
            Draw Isomap's graph, with its suspected short cuts.
        path : (label, label)
            Draw Isomap's shortest path between two objects.
        vectors : bool, variable, list or table
            Draw the longest 20 of `vectors` as arrows: a biplot.
        species : bool or table
            Mark the places that `species` gives.
        loadings : bool
            Draw PCA's loadings.
        stability : bool or int
            Draw each point's 95% ellipse, from 50 or this many refits.
        residuals : bool
            After `align`, draw arrows to the known places.
        overlays : list or dict
            Any of the explorer's overlays by name, or their settings by name.
        density : bool
            For "shepard": a density in place of dots; by default where the pairs are many.
        table : DataFrame
            For "scree": a result of `mdswidget.scree`, to draw in place of a new one.
        max_components, chance
            For "scree": as for `mdswidget.scree`.
        formula : {1, 2}
            For "scree": which of Kruskal's formulas to draw.

        Returns
        -------
        Figure
        """
        options = {name: x for name, x in locals().items() if name not in ("self", "kind", "ax")}
        from mdswidget.figures import draw

        return draw(self.measures, kind, ax, options)
