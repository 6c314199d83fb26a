"""The one form that arrays, frames and files all take once they are read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from mdswidget.data.labels import Labels
from mdswidget.data.variables import Variable

Columns = dict[Any, NDArray[Any]]


@dataclass(frozen=True)
class Table:
    """Numbers by row and column, and what came with them."""

    values: Any
    """Of any real type, dense or sparse, and perhaps the caller's own memory. NaN is missing."""
    names: Labels | None = None
    labels: Labels | None = None
    text: Columns = field(default_factory=dict)
    """The categories that Gower's metric compares: object arrays of str, with None for a gap."""
    levels: dict[Any, list[str]] = field(default_factory=dict)
    """The levels, lowest first, of those text columns that have an order."""
    variables: tuple[Variable, ...] = ()
    headed: bool = True
    """False if the names were made up, for a file with no header."""
    spelling: Callable[[Any], list[Any]] | None = None
    """In a table of variables, a column's cells as labels: 001 and 1 are not the same."""
    key: Any = None
    """In a table of variables, the name of the column that seems to label the rows."""

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def column_names(self) -> Labels:
        return range(self.values.shape[1]) if self.names is None else self.names

    @property
    def row_labels(self) -> Labels:
        return range(len(self)) if self.labels is None else self.labels

    def as_labels(self, name: Any) -> list[Any]:
        assert self.spelling is not None
        return self.spelling(name)

    def labelled_by(self, name: Any) -> Self:
        """With this column taken out, to be the labels."""
        kept = [place for place, other in enumerate(self.column_names) if other != name]
        return replace(
            self,
            values=self.values[:, kept],
            names=[self.column_names[place] for place in kept],
            labels=self.as_labels(name),
            text={other: cells for other, cells in self.text.items() if other != name},
            variables=tuple(variable for variable in self.variables if variable.name != name),
        )
