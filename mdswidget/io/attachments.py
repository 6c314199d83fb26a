"""Labels, variables, colours and weights that are given beside the data."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.data import Dataset
from mdswidget.data.labels import Labels, distinct, is_name
from mdswidget.data.matching import RowNumbers, index_labels, positions_of, unknown
from mdswidget.data.variables import Variable, default_color
from mdswidget.errors import InputError
from mdswidget.io.files.delimited import without_example
from mdswidget.io.variables import read_columns, variable_of
from mdswidget.io.weights import read_weights


def _new_labels(dataset: Dataset, labels: Any) -> Labels:
    """The `labels` option as a sequence."""
    own = dataset.labels
    listed: Labels
    if is_name(labels):
        raise InputError(f"labels={labels!r} names a column, but the data has none. Pass a list.")
    if isinstance(labels, Mapping):
        places, new = positions_of(own, list(labels)).tolist(), list(labels.values())
        if labels and max(places) < 0:
            raise unknown("object labelled", next(iter(labels)), own)
        listed = [old if place < 0 else new[place] for old, place in zip(own, places, strict=True)]
    elif not np.iterable(labels):
        raise InputError(f"labels must be a column's name or a list, not {labels!r}.")
    elif (index := index_labels(labels)) is not None and (
        not isinstance(index, RowNumbers) or dataset.indexed
    ):
        cells = list(labels)
        listed = [cells[row] for row in dataset.match(index, len(cells), "labels").rows]
    else:
        listed = labels if isinstance(labels, range) else list(labels)
    if len(listed) != len(own):
        raise InputError(f"There are {len(own):,} objects, but {len(listed):,} labels.")
    if isinstance(listed, range):
        return listed
    if not all(isinstance(label, Hashable) for label in listed):
        raise InputError("Each label must be a single name or number, not a list.")
    return [label.item() if isinstance(label, np.generic) else label for label in listed]


def attach(
    dataset: Dataset,
    *,
    labels: Any = None,
    color: Any = None,
    variables: Any = None,
    weights: Any = None,
    feature_weights: Any = None,
) -> Dataset:
    """The data set with these options applied. What has labels may go by the old or the new."""
    unnamed = dataset
    if labels is not None:
        names, notes = distinct(_new_labels(dataset, labels))
        noted = (*map(without_example, dataset.reading_notes), *notes)
        dataset = replace(
            dataset, labels=names, indexed=False, label_column=None, reading_notes=noted
        )

    def by_either[Read](reader: Callable[[Dataset], Read], given: Any) -> Read:
        """A pandas index of numbers belongs to the frame that the objects came in."""
        numbered = isinstance(index_labels(given), RowNumbers) and unnamed.indexed
        keyed = hasattr(given, "columns") and not isinstance(dataset.labels, range)
        first, second = (unnamed, dataset) if numbered and not keyed else (dataset, unnamed)
        try:
            return reader(first)
        except InputError as error:
            if labels is None or (isinstance(second.labels, range) and not second.indexed):
                raise
            try:
                return reader(second)
            except InputError:
                raise error from None

    if variables is not None:
        read = by_either(lambda known: read_columns(variables, known), variables)
        dataset = dataset.with_variables(read)
    if is_name(color) and color not in dataset.variables:
        color = replace(dataset.variable(color), attached=True)
    if color is None:
        color = default_color(dataset.variables) if dataset.color is None else dataset.color
    elif not is_name(color):
        given: Variable = by_either(lambda known: variable_of(color, known, "color"), color)
        color = "color" if given.name is None else given.name
        dataset = dataset.with_variables([replace(given, name=color)])
    if color != dataset.color:
        dataset = replace(dataset, color=color)
    if weights is not None:
        pair_weights = by_either(lambda known: read_weights(weights, known.labels), None)
        dataset = replace(dataset, weights=pair_weights).checked()
    if feature_weights is not None:
        dataset = dataset.remeasured(feature_weights=feature_weights)
    return dataset
