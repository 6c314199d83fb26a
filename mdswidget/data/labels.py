"""The names of the objects: where they come from, and how two lists of them are matched."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.table import Labels, Table, picked
from mdswidget.errors import InputError, name_some

# Headings that say that a column names the rows. The blank ones are R's, pandas' and polars'.
_NAMING = re.compile(
    r"(?i:|unnamed: 0|\.\.\.1|(.*[\W_])?(id|name)s?|labels?|index|rows?|rownames?|row\.names"
    r"|(sample|site|plot|subject|specimen|station|object|item|case|obs|otu)s?[\W_]?(id|no|nr|number)?"
    r"|no|nr|#)\.?|.*[a-z](ID|Id)"
)


def names_rows(heading: Any) -> bool:
    return isinstance(heading, str) and _NAMING.fullmatch(heading.strip()) is not None


def _loose(label: Any) -> str:
    """What survives R's check.names, a change of case, and a trip through a number."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().strip()
    text = re.sub(r"^x?0*(?=\d)", "", re.sub(r"(?<=\d)\.0$", "", text))
    return re.sub(r"[\W_]+", "", text) or text


def positions_of(wanted: Labels, offered: Labels) -> Ints:
    """Where each wanted label is among those offered, or -1. Spelling is relaxed only as needed."""
    found = np.full(len(wanted), -1)
    keys: tuple[Callable[[Any], Any], ...] = (lambda label: label, str, _loose)
    for key in keys:
        taken, places = set(found.tolist()), {}
        for place, label in enumerate(offered):
            if place not in taken:
                places[key(label)] = -1 if key(label) in places else place
        for position in np.flatnonzero(found < 0).tolist():
            found[position] = places.pop(key(wanted[position]), -1)
        if found.min(initial=0) >= 0:
            break
    return found


def align(wanted: Labels, offered: Labels, what: str) -> Ints:
    """Like `positions_of`, but every label must be there."""
    found = positions_of(wanted, offered)
    if (found < 0).any():
        absent = picked(wanted, found < 0)
        raise InputError(
            f"In {what} there is no single entry for {name_some(absent)}; the labels there are "
            f"{name_some(offered)}. Use the objects' labels, or a plain array in their order."
        )
    return found


def by_label_or_position(labels: Labels, offered: Labels | None, count: int, what: str) -> Ints:
    """The rows of something that describes the objects, in the objects' order."""
    if offered is not None:
        found = positions_of(labels, offered)
        if found.min() >= 0:
            return found
        # Names cannot contradict objects that have none.
        if not (isinstance(labels, range) and count == len(labels) and found.max() < 0):
            return align(labels, offered, what)
    if count != len(labels):
        raise InputError(f"There are {len(labels):,} objects, but {count:,} entries in {what}.")
    return np.arange(count)


def unknown(what: str, name: Any, choices: Labels) -> InputError:
    spelt = {str(choice).casefold(): choice for choice in choices[:20_000]}
    near = get_close_matches(str(name).casefold(), spelt, n=1)
    hint = f"Did you mean {spelt[near[0]]!r}?" if near else f"There are {name_some(choices)}."
    return InputError(f"There is no {what} {name!r}. {hint if len(choices) else ''}".strip())


def column_named(table: Table, name: Any, option: str) -> Any:
    if not table.has(name):
        raise unknown(f"column for {option}=", name, [*table.text, *(table.names or ())])
    return name


def is_name(option: Any) -> bool:
    """Whether an option names a column, as against holding one."""
    return isinstance(option, str | int | np.integer) and not isinstance(option, bool)


def _is_unique(cells: list[Any]) -> bool:
    return len(set(cells)) == len(cells) and None not in cells


def _is_identifier(table: Table, name: Any) -> bool:
    """Whether a numeric first column names the rows: by its heading, or by repeating the header."""
    n, width = table.values.shape
    before_matrix = width == n + 1 and table.headed
    if width + len(table.text) < 2 or not (names_rows(name) or before_matrix):
        return False
    cells = table.as_labels(name)
    if before_matrix and (positions_of(cells, table.column_names[1:]) >= 0).all():
        return True
    whole = table.spelling is not None or all(isinstance(cell, int) for cell in cells)
    return names_rows(name) and whole and (_is_unique(cells) or name.lower().endswith("id"))


def _naming_column(table: Table) -> Any:
    """The text column that repeats the header, or else the first whose cells all differ."""
    if table.names is not None and abs(len(table) - len(table.names)) < 3:
        for name, column in table.text.items():
            cells = column.tolist()
            if cells == list(table.names) or (positions_of(cells, table.names) >= 0).mean() >= 0.5:
                return name
    return next((name for name, cells in table.text.items() if _is_unique(cells.tolist())), None)


def find_labels(table: Table) -> Table:
    """Take the labels out of the columns, unless the table came with its own."""
    if table.of_pairs or not len(table):
        return table
    text = _naming_column(table) if table.labels is None else None
    named = table.labels is not None or text is not None
    if table.names and _is_identifier(table, first := table.names[0]):
        table = table.without(first) if named else table.labelled_by(first)
    elif table.has(counter := table.counter) and not named:
        return table.labelled_by(counter).noting(
            f"The first column ({counter}) counts the rows, so it gave the labels and is not a "
            "feature. Move it further right if it is one."
        )
    if text is not None:
        return table.labelled_by(text)
    return table if table.labels is not None else _with_repeating_names(table)


def _with_repeating_names(table: Table) -> Table:
    """A column of names with a repeat or a gap is still better than no labels."""
    for name, cells in table.text.items():
        if len(set(cells)) > max(4, 0.9 * len(cells)) or (
            names_rows(name) and len(set(cells)) > 0.6 * len(cells)
        ):
            named = table.labelled_by(name)
            return replace(
                named,
                labels=[f"row {i + 1}" if cell is None else cell for i, cell in enumerate(cells)],
            )
    return table


def given_labels(own: Labels, labels: Any) -> Labels:
    """The `labels` option as a sequence."""
    if isinstance(labels, Mapping):
        return [labels.get(label, label) for label in own]
    try:
        listed = labels if isinstance(labels, range) else list(labels)
    except TypeError:
        raise InputError(f"labels must be a column's name or a list, not {labels!r}.") from None
    if len(listed) != len(own):
        raise InputError(f"There are {len(own):,} objects, but {len(listed):,} labels.")
    if not all(isinstance(label, Hashable) for label in listed):
        raise InputError("Each label must be a single name or number, not a list.")
    if isinstance(listed, range):
        return listed
    return [label.item() if isinstance(label, np.generic) else label for label in listed]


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


def relabelled(table: Table, labels: Any) -> Table:
    """Apply `labels` if it names a column, and otherwise look for one."""
    if not is_name(labels):
        return find_labels(table)
    named = table.labelled_by(column_named(table, labels, "labels"))
    return replace(find_labels(named), labels=named.labels)
