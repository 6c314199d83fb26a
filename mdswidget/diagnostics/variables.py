"""What else is known of the objects, and where it lies on their map."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.scaling import dense, stored
from mdswidget.data.variables import Variable
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.errors import InputError, name_some
from mdswidget.fitting import Problem
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.io.variables import read_columns, read_variables, variable_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class NamedPositions:
    """A position, or a direction, for each of some names."""

    names: list[Any]
    positions: Floats
    notes: tuple[str, ...] = ()

    def to_frame(self, kind: str) -> pd.DataFrame:
        return table(by_axis(self.positions), self.names, kind, notes=self.notes)


def _own_table(dataset: Dataset, what: str) -> tuple[Any, list[Any]]:
    """The features as they came, before any scale."""
    if not isinstance(dataset.source, FeatureTable):
        raise InputError(f"The data are {dataset.kind}, with no columns. Pass a table of {what}.")
    return dataset.source.raw, list(dataset.source.all_names)


def title_of(variable: Variable, quoted: bool = True) -> str:
    if variable.name is None:
        return "the given variable"
    return repr(variable.name) if quoted else str(variable.name)


def is_name(given: Any, dataset: Dataset) -> bool:
    features = dataset.source.all_names if isinstance(dataset.source, FeatureTable) else ()
    return isinstance(given, str) and (given in dataset.variables or given in features)


def default_variables(dataset: Dataset) -> list[Variable]:
    """Those that give the arrows unless others are asked for; none where the features do."""
    usable = [each for each in dataset.variables.values() if not each.is_free_text]
    return usable if dataset.features is None or any(each.is_numeric for each in usable) else []


def variables_of(given: Any, dataset: Dataset) -> list[Variable]:
    """From a name, a list of names or a table.

    None stands for the data's variables, or its features if no variable is numeric.
    """
    if given is None:
        if own := default_variables(dataset):
            return own
        values, names = _own_table(dataset, "variables")
        return list(map(Variable, names, dense(values).T, strict=True))
    listed = list(given) if isinstance(given, list | tuple) else [given]
    if listed and all(isinstance(each, Variable) or is_name(each, dataset) for each in listed):
        return [variable_of(each, dataset) for each in listed]
    # Text that is neither a file nor a value for each object was meant for names.
    is_file = isinstance(given, str) and (Path(given).suffix or os.path.exists(given))
    if 0 < len(listed) != dataset.n and not is_file and all(isinstance(x, str) for x in listed):
        return [dataset.variable(each) for each in listed]
    return read_columns(given, dataset)


def standardised(values: Floats) -> Floats:
    """Centred columns of unit length; a constant one is zero."""
    centred = values - values[:1]
    centred = centred - centred.mean(axis=0)
    centred /= np.where(centred.any(axis=0), np.abs(centred).max(axis=0), 1)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)


def centred_map(coordinates: Floats) -> Floats:
    """In a unit that keeps its squares safe."""
    centred = coordinates - coordinates.mean(axis=0)
    return centred / power_of_two_above(np.abs(centred).max())


def directions(coordinates: Floats, values: Floats) -> Floats:
    """For each column, the unit direction in which it grows fastest, by least squares."""
    slopes = np.linalg.lstsq(centred_map(coordinates), standardised(values), rcond=1e-10)[0].T
    lengths = np.linalg.norm(slopes, axis=1, keepdims=True)
    return slopes / np.where(lengths > 1e-12, lengths, np.nan)


def weighted_averages(dataset: Dataset, coordinates: Floats, given: Any = None) -> NamedPositions:
    """Each species at the mean of the sites, weighted by its abundance; NaN if it never occurs."""
    notes = ()
    if given is None:
        amounts, names = _own_table(dataset, "abundances")
    else:
        frame = read_variables(given, dataset).select_dtypes("number")
        amounts, names = frame.to_numpy(float), list(frame.columns)
        notes = frame.attrs["notes"]
    if not names:
        raise InputError("The table of abundances has no columns of numbers.")
    if isinstance(amounts, np.ndarray):
        amounts = np.where(np.isnan(amounts), 0.0, amounts)
    if not ((stored(amounts) >= 0) & (stored(amounts) < np.inf)).all():
        bad = np.flatnonzero((dense(amounts.min(0)) < 0) | np.isinf(dense(amounts.max(0))))
        raise InputError(
            f"Weighted averages need amounts from 0 up, unlike {name_some([names[i] for i in bad])}"
            ". For other variables use `vectors`."
        )
    totals = np.asarray(amounts.sum(axis=0)).reshape(-1, 1)
    return NamedPositions(
        names, amounts.T @ coordinates / np.where(totals > 0, totals, np.nan), notes
    )


def component_weights(features: Any, scores: Floats) -> Floats:
    """The weights of the features that give these principal components, however turned."""
    if isinstance(features, np.ndarray):
        features = features - features.mean(axis=0)
    return np.asarray(features.T @ np.linalg.pinv(scores - scores.mean(axis=0), 1e-10).T)


def loadings(problem: Problem, coordinates: Floats) -> NamedPositions:
    dataset = problem.dataset
    if problem.method.iterative or not problem.by_components:
        raise InputError(
            'Loadings belong to method="pca", whose axes are sums of the features. For any other '
            "map, `vectors()` shows how the features lie."
        )
    rows = slice(None) if problem.components_of_all else problem.rows
    weights = component_weights(dataset.features[rows], coordinates[rows])
    return NamedPositions(list(dataset.feature_names or ()), weights)
