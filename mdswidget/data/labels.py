"""The names of the objects."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.errors import name_some

type Labels = Sequence[Any]


def picked(labels: Labels, which: NDArray[Any]) -> list[Any]:
    """The labels at these positions, or where this mask is true."""
    positions = np.flatnonzero(which) if which.dtype == bool else which
    return [labels[position] for position in positions.tolist()]


def is_name(option: Any) -> bool:
    """Whether an option names a column, as against holding one."""
    return isinstance(option, str | int | np.integer) and not isinstance(option, bool)


def distinct(labels: Labels) -> tuple[Labels, list[str]]:
    """Labels that each mean one object, as pins and selections need; and a note if any changed."""
    if isinstance(labels, range):
        return labels, []
    taken = set(labels)
    if len(taken) == len(labels):
        return tuple(labels), []
    seen: Counter[Any] = Counter()
    renamed = []
    for label in labels:
        seen[label] += 1
        name = label
        while seen[label] > 1 and (name := f"{label} ({seen[label]})") in taken:
            seen[label] += 1
        taken.add(name)
        renamed.append(name)
    repeated = [label for label, count in seen.items() if count > 1]
    return tuple(renamed), [
        f"Some labels repeat ({name_some(repeated)}), so the later ones are numbered, as in "
        f"'{repeated[0]} (2)'. Check that they are different objects, or pass unique labels."
    ]
