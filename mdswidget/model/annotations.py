"""What users know besides the data: outside variables, and maps that were made elsewhere."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from mdswidget.api import coordinates_of
from mdswidget.arrays import Floats
from mdswidget.data.features.scaling import dense
from mdswidget.diagnostics.variables import one_variable
from mdswidget.errors import InputError, name_some
from mdswidget.fitting import METHODS
from mdswidget.io import read_variables
from mdswidget.model.traits import Traits

if TYPE_CHECKING:
    import pandas as pd


class Annotated(Traits):
    """These are not traits, since tables and arrays do not compare as one value."""

    _maps: Mapping[str, Floats] = MappingProxyType({})
    _variables: pd.DataFrame | None = None

    @property
    def maps(self) -> Mapping[str, Floats]:
        """Outside maps of the same objects, by name, to compare with the methods' own."""
        return self._maps

    @maps.setter
    def maps(self, given: Mapping[Any, Any] | None) -> None:
        if not isinstance(given, Mapping | None):
            raise InputError('maps is a dict of coordinates by name, such as {"UMAP": xy}.')
        with self.acting():
            read = {
                str(name): coordinates_of(xy, self.live.problem.dataset, f"coordinates of {name!r}")
                for name, xy in (given or {}).items()
            }
            if taken := [name for name in read if name in METHODS]:
                raise InputError(f"{name_some(taken)} names a method. Rename the map.")
            self._maps = MappingProxyType(read)

    @property
    def variables(self) -> pd.DataFrame | None:
        """Outside variables, with a row for each object. None stands for the data's features."""
        return self._variables

    @variables.setter
    def variables(self, given: Any) -> None:
        with self.acting():
            dataset = self.live.problem.dataset
            self._variables = None if given is None else read_variables(given, dataset)

    @property
    def variable_names(self) -> list[Any]:
        """Those of the `variables` that hold numbers."""
        if self._variables is not None:
            return list(self._variables.select_dtypes("number").columns)
        return list(self.live.problem.dataset.feature_names or ())

    def variable(self, name: Any) -> Floats:
        """The values of one of the `variable_names`."""
        if self._variables is not None:
            return self._variables[name].to_numpy()
        dataset = self.live.problem.dataset
        if isinstance(name, str):
            return one_variable(name, dataset).to_numpy()
        return dense(dataset.features[:, [self.variable_names.index(name)]])[:, 0]
