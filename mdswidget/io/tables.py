"""Tables that accompany the data: variables, weights and new objects."""

from dataclasses import replace
from typing import Any

from mdswidget.data.table import Table
from mdswidget.io.containers import grid_of
from mdswidget.io.detection import detect_variables
from mdswidget.io.detection.labels import cells_as_labels
from mdswidget.io.layout import extract


def read_table(data: Any, as_variables: bool = True, **file_options: Any) -> Table:
    """A frame, an array or a file with every row and column, for a table about the objects.

    `values` has the columns of numbers, `text` the others, and `variables` all of them in order;
    or, unless `as_variables`, just those of text.
    """
    grid = grid_of(data, **file_options)
    layout, key = detect_variables(grid, file_options.get("header"))
    columns = {layout.name(column): column for column in layout.columns}
    if as_variables:
        layout = replace(layout, variables=tuple(columns.values()))
    return replace(
        extract(grid, layout),
        spelling=lambda name: cells_as_labels(grid, layout, columns[name]),
        key=None if key is None else layout.name(key),
    )
