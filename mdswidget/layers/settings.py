"""The kinds of setting that a layer can declare. Their values are plain JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from mdswidget.data import Dataset
from mdswidget.errors import InputError, name_some


@dataclass(frozen=True)
class Count:
    """A whole number from 1, set by a slider."""

    label: str
    default: int | Callable[[Dataset], int]
    most: Callable[[Dataset], int]

    def resolve(self, value: Any, dataset: Dataset) -> int:
        """The value in use: the one that was set, as far as these data allow, or the default."""
        if value is None:
            value = self.default(dataset) if callable(self.default) else self.default
        return max(1, min(value, self.most(dataset)))

    def checked(self, name: str, value: Any, dataset: Dataset) -> int:
        most = self.most(dataset)
        if isinstance(value, bool) or not isinstance(value, Integral) or not 0 < int(value) <= most:
            raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")
        return int(value)


@dataclass(frozen=True)
class Choice:
    """One of some values, the first by default, set by a menu if it has a `label`."""

    label: str | None
    options: Callable[[Dataset], Mapping[Any, str]]
    """Gives the text of each value."""

    def resolve(self, value: Any, dataset: Dataset) -> Any:
        options = self.options(dataset)
        return value if value is not None and value in options else next(iter(options), None)

    def checked(self, name: str, value: Any, dataset: Dataset) -> Any:
        options = self.options(dataset)
        if not isinstance(value, str | int | None) or value not in options:
            listed = name_some([repr(option) for option in options], 12)
            raise InputError(f"{name} cannot be {value!r} here. The choices are {listed}.")
        return value


type Setting = Count | Choice
