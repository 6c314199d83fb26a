"""How the points are shown. None of it changes the map, so none of it is a step of undo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from numbers import Number
from typing import Any, Self

from mdswidget.data import Dataset
from mdswidget.errors import InputError
from mdswidget.io.variables import variable_of
from mdswidget.layers.colors import Palette, ramp_colors
from mdswidget.layers.encoding import encode
from mdswidget.model.images import Images, read_images


@dataclass(frozen=True, eq=False)
class Appearance:
    """Variables are held by their names in the data set."""

    color: Any = None
    shape: Any = None
    size: Any = None
    palette: Palette = None
    hover: tuple[Any, ...] = ()
    images: Images | None = None

    @property
    def variables(self) -> set[Any]:
        """The names of those in use."""
        return {self.color, self.shape, self.size, *self.hover} - {None}

    def changed(self, dataset: Dataset, role: str, given: Any) -> tuple[Self, Dataset]:
        """With one field set as a user gave it, and the data set with any new variable attached."""
        if role == "images":
            given = read_images(given, dataset)
        elif role == "hover":
            listed = [given] if isinstance(given, str | int) else () if given is None else given
            if hasattr(listed, "iloc") or not isinstance(listed, Iterable):
                raise InputError(
                    "hover is a list of variables' names. Attach values as `variables`."
                )
            given = tuple(dict.fromkeys(dataset.variable(name).name for name in listed))
        elif role == "palette":
            if given is not None and self.color is None and not isinstance(given, dict):
                ramp_colors(given)
            encode(dataset, self.color, palette=given)
        elif given is not None:
            if isinstance(given, str | Number | date) or (
                type(given) is tuple and given in list(dataset.variables)
            ):
                variable = dataset.variable(given)
            else:
                variable = variable_of(given, dataset, role)
                variable = replace(variable, name=role) if variable.name is None else variable
                dataset = dataset.with_variables([variable])
            given = variable.name
            if role != "color":
                encode(dataset, self.color, **{role: given})
        return replace(self, **{role: given}).suited_to(dataset), dataset

    def suited_to(self, dataset: Dataset) -> Self:
        """Without whatever no longer suits the variables, such as another variable's palette."""
        suited = self
        for role in ("shape", "size", "palette"):
            try:
                if (given := getattr(self, role)) is not None:
                    encode(dataset, self.color, **{role: given})
            except InputError:
                suited = replace(suited, **dict[str, Any]({role: None}))
        return suited
