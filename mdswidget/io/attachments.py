"""Labels, weights and colours that are given beside the data."""

from dataclasses import replace
from typing import Any

from mdswidget.data.dataset import Dataset
from mdswidget.data.labels import distinct, given_labels, is_name, unknown
from mdswidget.errors import InputError
from mdswidget.io.colors import given_color
from mdswidget.io.weights import read_weights


def with_options(dataset: Dataset, labels: Any, weights: Any, color: Any) -> Dataset:
    """Weights and colours that carry labels may go by the old labels or by the new."""
    known = [dataset.labels]
    if is_name(labels):
        raise InputError(f"labels={labels!r} names a column, but the data has none. Pass a list.")
    if labels is not None:
        names, notes = distinct(given_labels(dataset.labels, labels))
        dataset = replace(dataset, labels=names, reading_notes=(*dataset.reading_notes, *notes))
        known.insert(0, names)

    def by_either(reader: Any, option: Any) -> Any:
        try:
            return reader(option, known[0])
        except InputError:
            if len(known) == 1 or isinstance(known[1], range):
                raise
            return reader(option, known[1])

    if is_name(color):
        if color not in dataset.colors:
            raise unknown("column for color=", color, list(dataset.colors))
        dataset = dataset if color == dataset.color else replace(dataset, color=color)
    elif color is not None:
        name, values = by_either(given_color, color)
        dataset = replace(dataset, colors={**dataset.colors, name: values}, color=name)
    if weights is not None:
        dataset = replace(dataset, weights=by_either(read_weights, weights)).checked()
    return dataset
