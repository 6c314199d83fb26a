"""What each row and column of a grid is for, and the table that this makes of it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import require_memory
from mdswidget.data.labels import Labels, picked
from mdswidget.data.table import Table
from mdswidget.data.variables import Variable
from mdswidget.errors import name_some
from mdswidget.io.grid import Grid, TransposedGrid
from mdswidget.io.triangles import from_triangle

_NO_CATEGORY = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "?", "."})


class ReadOptions(NamedTuple):
    """The options that bear on a layout. `labels`, `color` and `weights` are names of columns."""

    kind: str = "auto"
    metric: Any = None
    scale: Any = None
    symmetrize: str | None = None
    columns: Any = None
    transpose: bool | None = None
    header: int | None = None
    keep_rows: bool = False
    labels: Any = None
    color: Any = None
    weights: Any = None

    @property
    def of_pairs(self) -> bool:
        """Whether the user has said that the numbers belong to pairs."""
        said = self.symmetrize is not None or self.weights is not None
        return said or self.kind in ("distances", "similarities")

    @property
    def asks(self) -> bool:
        """Whether a doubt about a table of features may be raised as a question."""
        return self.kind == "auto" and not self.keep_rows


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """Rows and columns are positions in the grid, or in its transpose if `transposed`."""

    shape: str
    """"table", "vector", "matrix", "lower triangle", "upper triangle" or "list of pairs"."""
    rows: Ints
    measured: Ints
    """The columns of features or of dissimilarities."""
    names: Labels | None = None
    """A heading for each column of the grid."""
    labels: Labels | None = None
    """One for each object."""
    headed: bool = True
    label_column: int | None = None
    variables: tuple[int, ...] = ()
    text: frozenset[int] = frozenset()
    """The columns that hold categories and not numbers."""
    compared: tuple[int, ...] = ()
    """The variables that are features too under Gower's metric."""
    transposed: bool = False
    spans: tuple[Ints, Ints] | None = None
    """In a triangle, where among the measured columns each row begins and ends."""
    has_diagonal: bool = True
    pairs: tuple[Ints, Ints] | None = None
    """In a list of pairs, the two objects of each row."""
    repeats: str | None = None
    """How a pair that is listed more than once is settled: "mean", "min" or "max"."""
    weights: int | None = None
    skipped: tuple[str, ...] = ()
    """Each row or column that is left out, with the reason."""
    title: str = ""
    """Words that may tell distances from similarities."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        size = f"{self.shape} of {len(self.rows):,} rows × {len(self.measured):,} columns"
        return f"<Layout: {'; '.join([size, *self.account()])}>"

    def account(self, *more_variables: Any) -> list[str]:
        """What became of the rows and columns that are not measured, in phrases."""
        phrases = ["objects from the columns"] * self.transposed
        if self.pairs is not None:
            phrases.append(f"values from {self.name(self.measured[0])}")
        if self.weights is not None:
            phrases.append(f"weights from {self.name(self.weights)}")
        if self.label_column is not None:
            phrases.append(f"labels from {self.name(self.label_column) or 'the first column'}")
        if names := [*map(self.name, self.variables), *more_variables]:
            phrases.append(f"{len(names):,} variable{'s' * (len(names) > 1)}: {name_some(names)}")
        return phrases + [f"skipped {name_some(self.skipped)}"] * bool(self.skipped)

    def name(self, column: int) -> Any:
        return int(column) if self.names is None else self.names[column]

    @property
    def columns(self) -> list[int]:
        """Those that have no other role yet than feature or variable, from left to right."""
        return sorted([*self.measured.tolist(), *self.variables])

    def without(self, *columns: int) -> Self:
        return replace(
            self,
            measured=self.measured[~np.isin(self.measured, columns)],
            variables=tuple(column for column in self.variables if column not in columns),
        )

    def with_variables(self, *columns: int) -> Self:
        variables = tuple(sorted({*self.variables, *columns}))
        return replace(self.without(*columns), variables=variables)

    def skipping(self, reason: str, *columns: int) -> Self:
        skipped = (f"{self.name(column) or 'the first column'} ({reason})" for column in columns)
        return replace(self.without(*columns), skipped=(*self.skipped, *skipped))

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))


def extract(grid: Grid, layout: Layout) -> Table:
    """The table that the layout describes. Nothing is guessed here."""
    given = grid.variables if layout.transposed == grid.transposed else ()
    grid = TransposedGrid(grid) if layout.transposed else grid
    values = grid.block(layout.rows, layout.measured)
    names, labels = layout.names, layout.labels
    if layout.pairs is not None:
        values = _from_pairs(
            len(labels or ()), layout.pairs, values[:, 0].astype(float), layout.repeats
        )
    elif layout.spans is not None:
        rows = [row[first:last] for row, first, last in zip(values, *layout.spans, strict=True)]
        values = from_triangle(rows, layout.has_diagonal)
    elif layout.shape == "vector":
        return Table(values.ravel())
    if layout.shape != "table":
        names = labels
    elif names is not None or len(layout.measured) < grid.numbers.shape[1]:
        names = picked(names or range(grid.numbers.shape[1]), layout.measured)
    variables = {column: _variable(grid, layout, column) for column in layout.variables}
    compared = [variables[column] for column in layout.compared]
    text = {each.name: each.cells for each in compared}
    levels = {each.name: list(each.levels or ()) for each in compared if each.ordered}
    if given:
        given = tuple(each.take(layout.rows) for each in given)
    return Table(values, names, labels, text, levels, (*variables.values(), *given), layout.headed)


def _variable(grid: Grid, layout: Layout, column: int) -> Variable:
    name, rows = layout.name(column), layout.rows
    if column in grid.categories:
        return replace(grid.categories[column].take(rows), name=name)
    if column not in layout.text:
        return Variable.of(name, grid.values(column, rows))
    cells = grid.column(column, rows)
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    each = np.array([None if cell in _NO_CATEGORY else cell for cell in codes], object)
    return Variable.of(name, each).take(np.fromiter(map(codes.get, cells), np.intp, len(cells)))


def _from_pairs(n: int, pairs: tuple[Ints, Ints], values: Floats, repeats: str | None) -> Floats:
    given = ~np.isnan(values)
    require_memory(28 * n * n, f"A matrix of the {n:,} objects in the list", "Use fewer objects.")
    (i, j), values = (end[given] for end in pairs), values[given]
    square = np.full((n, n), np.nan)
    if repeats is None:
        square[i, j] = values
        return square
    places = np.minimum(i, j), np.maximum(i, j)
    if repeats == "mean":
        square[places], counts = 0, np.zeros((n, n))
        np.add.at(square, places, values)
        np.add.at(counts, places, 1)
        return square / np.maximum(counts, 1)
    (np.fmin if repeats == "min" else np.fmax).at(square, places, values)
    return square
