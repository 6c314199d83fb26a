"""The scikit-learn estimator."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from mdswidget.api import prepare, solve
from mdswidget.arrays import Floats
from mdswidget.compute import serial_blas
from mdswidget.errors import InputError
from mdswidget.fitting.placement import Placer
from mdswidget.io.newcomers import read_newcomers
from mdswidget.options import OPTIONS, described
from mdswidget.tasks import finish


class MDS(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Multidimensional scaling as a transformer, which can place new objects on its map.

    X is whatever `fit` takes, and each of its rows gives one row of the result.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    embedding_ : ndarray of shape (n, n_components)
        The coordinates of the fitted objects.
    stress_ : float
        Kruskal's formula 1.
    solution_ : Solution
        The map with every other figure.
    """

    __doc__ = (__doc__ or "").replace("{options}", described(list(OPTIONS.values())))

    def __init__(
        self,
        n_components: int = 2,
        *,
        method: str = "metric",
        kind: str = "auto",
        metric: Any = None,
        scale: Any = None,
        feature_weights: Any = None,
        columns: Any = None,
        transpose: bool | None = None,
        labels: Any = None,
        variables: Any = None,
        color: Any = None,
        weights: Any = None,
        symmetrize: str | None = None,
        sheet: str | int | None = None,
        header: int | None = None,
        delimiter: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        ties: str = "primary",
        landmarks: int | None = None,
        random_state: Any = 0,
        n_neighbors: int | None = None,
        radius: float | None = None,
        cut_edges: Any = None,
        perplexity: float | None = None,
        cailliez: bool = False,
        init: Any = None,
        n_init: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.kind = kind
        self.metric = metric
        self.scale = scale
        self.feature_weights = feature_weights
        self.columns = columns
        self.transpose = transpose
        self.labels = labels
        self.variables = variables
        self.color = color
        self.weights = weights
        self.symmetrize = symmetrize
        self.sheet = sheet
        self.header = header
        self.delimiter = delimiter
        self.decimal = decimal
        self.encoding = encoding
        self.ties = ties
        self.landmarks = landmarks
        self.random_state = random_state
        self.n_neighbors = n_neighbors
        self.radius = radius
        self.cut_edges = cut_edges
        self.perplexity = perplexity
        self.cailliez = cailliez
        self.init = init
        self.n_init = n_init

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        pairwise = self.metric == "precomputed" or self.kind in ("distances", "similarities")
        tags.input_tags.pairwise = pairwise
        tags.input_tags.positive_only = pairwise and self.kind != "similarities"
        tags.input_tags.sparse = not pairwise
        tags.input_tags.allow_nan = self.method != "pca"
        return tags

    def _validate(self, X: Any, fitting: bool) -> None:
        """Note or compare the columns, and refuse bad arrays in scikit-learn's own words."""
        plain = issparse(X) or (hasattr(X, "__array__") and not hasattr(X, "columns"))
        condensed = fitting and getattr(X, "ndim", 2) == 1
        try:
            if plain and not condensed:
                least = 2 if fitting else 1
                rules = {"accept_sparse": True, "ensure_all_finite": False, "dtype": "numeric"}
                validate_data(self, X, reset=fitting, ensure_min_samples=least, **rules)
            else:
                validate_data(self, X, reset=fitting, skip_check_array=True)
        except ValueError as error:
            raise InputError(str(error)) from None

    def fit(self, X: Any, y: Any = None) -> MDS:
        self._validate(X, fitting=True)
        self.solution_ = solve(prepare(X, keep_rows=True, **self.get_params(deep=False)))
        self.embedding_ = np.array(self.solution_.coordinates)
        self._n_features_out = self.embedding_.shape[1]
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        return self.fit(X).embedding_.copy()

    @property
    def stress_(self) -> float:
        check_is_fitted(self)
        return self.solution_.stress

    def transform(self, X: Any) -> Floats:
        """Place new objects on the fitted map, which stays as it is.

        X has their features or, if pairs were fitted, a row of pairs with the fitted objects for
        each. t-SNE has no such rule, and puts each among its three nearest.
        """
        check_is_fitted(self)
        self._validate(X, fitting=False)
        problem = self.solution_.problem
        new = read_newcomers(X, problem.dataset.source, problem.dataset.labels)
        positions = np.arange(new.n)
        with serial_blas():
            placer = Placer(problem, self.solution_.coordinates[problem.rows])
            return finish(
                placer.place_all(new.n, lambda rows: new.between(positions[rows], problem.rows))
            )
