"""The one form that arrays, frames and files all take, before their meaning is decided."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Labels = Sequence[Any]
Columns = dict[Any, NDArray[Any]]


@dataclass(frozen=True)
class Table:
    """Numbers by row and column, and the text that came with them."""

    # Of any numeric type, dense or sparse, and perhaps the caller's own memory. NaN is missing.
    values: Any
    names: Labels | None = None
    labels: Labels | None = None
    # Object arrays of str, with None for an empty cell.
    text: Columns = field(default_factory=dict)
    # The levels, lowest first, of those text columns that have an order.
    levels: dict[Any, list[str]] = field(default_factory=dict)
    # How a file spelt a column, by name: 001 is a fine label, and 1.0 is not the same.
    spelling: Callable[[Any], list[str]] | None = None
    # False if the names were made up, for a file with no header.
    headed: bool = True
    # A file's first column, if it just counts the rows.
    counter: Any = None
    # The layout itself, a triangle say, shows that the numbers belong to pairs.
    of_pairs: bool = False
    # What in a title or heading suggests that large values mean alike.
    sign_of_similarity: str | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def column_names(self) -> Labels:
        return range(self.values.shape[1]) if self.names is None else self.names

    @property
    def row_labels(self) -> Labels:
        return range(len(self)) if self.labels is None else self.labels

    def has(self, name: Any) -> bool:
        return isinstance(name, Hashable) and (name in self.text or name in self.column_names)

    def column(self, name: Any) -> NDArray[Any]:
        if name in self.text:
            return self.text[name]
        column = self.values[:, [self.column_names.index(name)]]
        return np.ravel(column if isinstance(column, np.ndarray) else column.toarray())

    def as_labels(self, name: Any) -> list[Any]:
        """A column's cells, fit to name objects."""
        if self.spelling and name not in self.text:
            return self.spelling(name)
        cells = self.column(name).tolist()
        return [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]

    def without(self, name: Any) -> Self:
        if name in self.text:
            return replace(self, text={k: v for k, v in self.text.items() if k != name})
        kept = [i for i, other in enumerate(self.column_names) if other != name]
        # A slice spares a large matrix the copy.
        columns = slice(1, None) if name == self.column_names[0] else kept
        names = [self.column_names[i] for i in kept]
        return replace(self, values=self.values[:, columns], names=names)

    def labelled_by(self, name: Any) -> Self:
        return replace(self.without(name), labels=self.as_labels(name))

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))


def picked(labels: Labels, which: NDArray[Any]) -> list[Any]:
    """The labels at these positions, or where this mask is true."""
    positions = np.flatnonzero(which) if which.dtype == bool else which
    return [labels[position] for position in positions.tolist()]
