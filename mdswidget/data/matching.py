"""Values meet objects here: by label and exactly, or by position where there is no label."""

import datetime
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.labels import Labels, picked
from mdswidget.errors import InputError, name_some

ABSENT, REPEATED = -1, -2


class RowNumbers(list[int]):
    """A pandas index of whole numbers with no name. It may be labels, or a mere count of rows."""


@dataclass(frozen=True, eq=False)
class Match:
    rows: Ints
    """For each object, the row that describes it."""
    by_position: bool = False
    note: str = ""
    """Says that position was used, unless neither side has labels that could disagree."""


def index_labels(given: Any) -> Labels | None:
    """The labels of a pandas frame or Series; None for anything else."""
    if not hasattr(given, "iloc"):
        return None
    index = given.index
    numbered = index.dtype.kind in "iu" and index.name is None
    return RowNumbers(index.tolist()) if numbered else index.tolist()


def plain_text(label: Any) -> Hashable:
    """A label as a file would spell it: 7, 7.0 and "7" are one label, and "007" is another."""
    match label:
        case str():
            return label if label.isascii() else unicodedata.normalize("NFC", label)
        case bool() | np.bool_():
            return str(label)
        case Integral():
            return str(int(label))
        case Real():
            return repr(float(label)).removesuffix(".0")
        case datetime.date():
            return str(label).removesuffix(" 00:00:00")
        case tuple():
            return tuple(map(plain_text, label))
    return str(label)


def positions_of(wanted: Labels, offered: Labels) -> Ints:
    """Where each wanted label is among those offered; or `ABSENT`, or `REPEATED`."""
    places: dict[Hashable, list[int]] = {}
    for place, label in enumerate(offered):
        places.setdefault(plain_text(label), []).append(place)

    def position(label: Any) -> int:
        found = places.get(plain_text(label), ())
        if len(found) > 1:
            # Both 1 and "1" may be there.
            found = [place for place in found if offered[place] == label]
            return found[0] if len(found) == 1 else REPEATED
        return found[0] if found else ABSENT

    return np.fromiter(map(position, wanted), np.intp, len(wanted))


def match(
    labels: Labels, offered: Labels | None, count: int, what: str, indexed: bool = False
) -> Match:
    """The rows of `what` in the order of the objects, or an `InputError`.

    `what` has `count` rows, labelled by `offered`; it may have more than there are objects.
    `labels` that are a `range` are no labels, unless they are a pandas frame's index (`indexed`).
    """
    unlabelled = isinstance(labels, range) and labels == range(len(labels)) and not indexed
    numbered = isinstance(offered, RowNumbers)
    counts_rows = numbered and offered == list(range(count))
    if offered is not None:
        rows, fits = positions_of(labels, offered), count == len(labels)
        if rows.min() >= 0:
            if not (numbered and (unlabelled or counts_rows)):
                return Match(rows)
            if fits and np.array_equal(rows, np.arange(count)):
                return Match(rows, by_position=unlabelled)
            if fits:
                raise _label_or_position(what, unlabelled)
            if indexed:
                return Match(rows)
        # Nothing can contradict objects that have no labels, nor can row numbers contradict names.
        elif not counts_rows and not (
            (numbered and unlabelled)
            or (rows.max() == ABSENT == rows.min() and (numbered or isinstance(labels, range)))
        ):
            raise _unmatched(labels, offered, rows, what)
    if count != len(labels):
        raise InputError(f"There are {len(labels):,} objects, but {count:,} entries in {what}.")
    if isinstance(labels, range) and (offered is None or counts_rows):
        return Match(np.arange(count), by_position=True)
    lack = "They have no labels" if isinstance(labels, range) else "It has none of their labels"
    return Match(
        np.arange(count),
        by_position=True,
        note=f"{what[0].upper()}{what[1:]} was matched to the objects by position. {lack}, so "
        "check the order; or give both the same labels, as in a table passed to `variables`.",
    )


def _label_or_position(what: str, unlabelled: bool) -> InputError:
    if unlabelled:
        cause = f"The objects have no labels, and the index of {what} has their row numbers"
        by_label = ".sort_index()"
    else:
        cause = f"The index of {what} just counts its rows, and the objects have those numbers"
        by_label = ".loc[data.index]"
    return InputError(
        f"{cause} in another order, so it could be matched by position or by that index. Pass "
        f"its .to_numpy() to match by position, or its {by_label} to match by the index."
    )


def _unmatched(labels: Labels, offered: Labels, rows: Ints, what: str) -> InputError:
    if (rows == REPEATED).any():
        repeated = picked(labels, rows == REPEATED)
        return InputError(
            f"In {what} there is more than one entry for {name_some(repeated)}. Keep one for each."
        )
    absent = picked(labels, rows < 0)
    spare = picked(offered, np.setdiff1d(np.arange(len(offered)), rows))
    others = f" Its other labels are {name_some(spare)}." if spare else ""
    return InputError(
        f"In {what} there is no entry for {name_some(absent)}.{others} Labels must match exactly: "
        "correct them, add the rows with empty cells, or pass a plain array in the objects' order."
    )


def unknown(what: str, name: Any, choices: Labels) -> InputError:
    """The error for a name that is not among the choices, suggesting the nearest."""
    spelt = {str(choice).casefold(): choice for choice in choices[:20_000]}
    near = get_close_matches(str(name).casefold(), spelt, n=1)
    hint = f"Did you mean {spelt[near[0]]!r}?" if near else f"There are {name_some(choices)}."
    return InputError(f"There is no {what} {name!r}. {hint if len(choices) else ''}".strip())
