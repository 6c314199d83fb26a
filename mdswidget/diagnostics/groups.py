"""Groups of objects, and their outlines on a map."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakValueDictionary

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.data.variables import Variable
from mdswidget.diagnostics import outlines
from mdswidget.diagnostics.tables import by_axis, table
from mdswidget.diagnostics.variables import is_name, title_of
from mdswidget.errors import InputError, check_choice
from mdswidget.geometry.pairs import power_of_two_above
from mdswidget.io.variables import variable_of

if TYPE_CHECKING:
    import pandas as pd

FEW_VALUES = 10
ELLIPSE_KINDS = ("data", "mean")
_FOUND_IN_DATA: WeakValueDictionary[int, Ints] = WeakValueDictionary()


def grouping_variable(by: Any, dataset: Dataset) -> Variable:
    """By its name or its values. None stands for the data's colour."""
    if by is None and (by := dataset.color) is None:
        raise InputError(
            "The data have no groups. Give a variable's name, or a group for each object."
        )
    if isinstance(by, str) and re.search(r"[~+*:]", by) and not is_name(by, dataset):
        raise InputError(f"There is no variable {by!r}. For a formula, use `permanova_terms`.")
    variable = variable_of(by, dataset)
    return replace(variable, from_map=True) if id(by) in _FOUND_IN_DATA else variable


def found_in_data(groups: Ints) -> Ints:
    """The same array, which tests will now know to be circular. Its values alone cannot tell."""
    _FOUND_IN_DATA[id(groups)] = groups
    return groups


def _is_few_and_whole(variable: Variable) -> tuple[bool, bool]:
    values = np.unique(variable.values[~variable.missing])
    return len(values) <= FEW_VALUES, bool((values == np.round(values)).all())


def has_groups(variable: Variable) -> bool:
    """Whether it holds categories, or whole numbers with few values, and not a measurement."""
    return not variable.is_numeric or all(_is_few_and_whole(variable))


def _no_groups(variable: Variable) -> InputError:
    return InputError(
        f"Groups are needed, and {title_of(variable)} has many different numbers. If they name "
        "groups, give them as text. For a trend, use `permanova` or `vectors`."
    )


@dataclass(frozen=True, eq=False)
class Groups:
    names: list[Any]
    codes: Ints
    """Each object's place in `names`, or -1 if it is in no group."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, by: Any, dataset: Dataset) -> Self:
        """From a variable's categories in their own order, or from its numbers."""
        variable = grouping_variable(by, dataset)
        if variable.is_numeric and not any(_is_few_and_whole(variable)):
            raise _no_groups(variable)
        known, codes = ~variable.missing, np.full(dataset.n, -1)
        values, codes[known] = np.unique(variable.values[known], return_inverse=True)
        if variable.levels is None:
            names = [int(value) if value.is_integer() else value for value in values.tolist()]
        else:
            names = [variable.levels[code] for code in values]
        return cls(names, codes, variable.notes)

    @classmethod
    def to_test(cls, variable: Variable, dataset: Dataset) -> Self:
        """Stricter than `of`: many whole numbers are as likely to be ages as classes."""
        if variable.is_numeric and not _is_few_and_whole(variable)[0]:
            raise _no_groups(variable)
        return cls.of(variable, dataset)

    @property
    def members(self) -> list[Ints]:
        order = np.argsort(self.codes, kind="stable")
        firsts = np.searchsorted(self.codes[order], np.arange(len(self.names)))
        return [*np.split(order, firsts)[1:]]

    def centroids(self, coordinates: Floats) -> Floats:
        centroids = [coordinates[rows].mean(axis=0) for rows in self.members]
        return np.reshape(centroids, (-1, coordinates.shape[1]))

    def hulls(self, coordinates: Floats) -> list[Ints]:
        """The row numbers of each group's corners."""
        return [rows[outlines.hull(coordinates[rows])] for rows in self.members]

    def ellipse_axes(self, coordinates: Floats, kind: str = "data") -> tuple[Floats, ...]:
        """Half-axes and angles of 95% ellipses: of the objects, or of the centroid's error."""
        check_choice("ellipse_kind", kind, ELLIPSE_KINDS)
        unit = power_of_two_above(np.abs(coordinates).max())
        flat, covariances = outlines.plane(coordinates) / unit, np.zeros((len(self.names), 2, 2))
        for covariance, rows in zip(covariances, self.members, strict=True):
            covariance[:] = np.cov(flat[rows].T) if len(rows) > 1 else 0
            covariance /= max(1, len(rows)) if kind == "mean" else 1
        major, minor, angle = outlines.ellipse_axes(covariances)
        return major * unit, minor * unit, angle

    def ellipses(self, coordinates: Floats, kind: str = "data") -> Floats:
        """Polygons, groups × corners × 2."""
        major, minor, angle = self.ellipse_axes(coordinates, kind)
        return outlines.ellipses(self.centroids(coordinates), major, minor, angle)

    def to_frame(self, coordinates: Floats) -> pd.DataFrame:
        columns = {
            "count": [len(rows) for rows in self.members],
            **by_axis(self.centroids(coordinates)),
            "hull_area": [outlines.area(coordinates[rows]) for rows in self.hulls(coordinates)],
            **dict(zip(("major", "minor", "angle"), self.ellipse_axes(coordinates), strict=True)),
        }
        return table(columns, self.names, "group", notes=self.notes)
