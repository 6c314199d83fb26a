"""Finding objects by their text, and keeping a selection as a variable."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mdswidget.arrays import Bools, Ints
from mdswidget.data import Dataset
from mdswidget.data.matching import plain_text
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError

REST = "other"


def _folded(texts: Iterable[Any]) -> list[str]:
    return [str(plain_text(text)).casefold() for text in texts]


def _containing(texts: list[str], wanted: str) -> Bools:
    return np.fromiter((wanted in text for text in texts), bool, len(texts))


def search(dataset: Dataset, text: Any) -> Ints:
    """The rows whose label or text contains this, in any case. A label that is this comes first."""
    if not (wanted := _folded([text])[0].strip()):
        return np.zeros(0, int)
    labels = _folded(dataset.labels)
    exact = np.fromiter((label == wanted for label in labels), bool, dataset.n)
    if wanted.isdigit() and exact.any():
        # Whoever asks for object 7 does not want 17 and 70.
        return np.flatnonzero(exact)
    found = _containing(labels, wanted)
    for variable in dataset.variables.values():
        if variable.levels is not None:
            found |= np.append(_containing(_folded(variable.levels), wanted), False)[
                variable.values
            ]
    return np.concatenate([np.flatnonzero(exact), np.flatnonzero(found & ~exact)])


def named_selection(dataset: Dataset, rows: Ints, name: Any, variable: Any = None) -> Variable:
    """A variable in which these rows have the category `name`, beside any earlier selections."""
    within = name if variable is None else variable
    for text in (name, within):
        if not isinstance(text, str) or text.strip() in ("", REST):
            raise InputError(f"A selection's name is some text other than {REST!r}, not {text!r}.")
    if not len(rows):
        raise InputError("Nothing is selected. Select some points, and then name them.")
    earlier = dataset.variables.get(within)
    if within in (dataset.feature_names or ()) or (earlier and not earlier.from_map):
        raise InputError(f"The data have a column {within!r} already. Choose another name.")
    cells = earlier.cells if earlier else np.full(dataset.n, REST, object)
    cells[cells == name] = REST
    cells[rows] = name
    levels = [level for level in (earlier and earlier.levels) or () if level != REST]
    return Variable.of(within, cells, [*levels, name, REST], attached=True, from_map=True)
