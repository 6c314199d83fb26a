"""Lists of pairs: one row for each, with two names and a value."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.compute import require_memory
from mdswidget.data.labels import names_rows
from mdswidget.data.table import Table, picked
from mdswidget.errors import InputError, name_some
from mdswidget.io.cells import similarity_word, text_column

_END_HEADINGS = re.compile(
    r"from\w* to\w*|source target|origin\w* dest\w*"
    r"|(i?id|sample|item|node|object|site|city|stimulus)[_.]?[1a] \1[_.]?[2b]",
    re.IGNORECASE,
)


def _count_distinct(codes: Ints) -> int:
    # Far quicker than np.unique, which hashes.
    return int(np.count_nonzero(np.diff(np.sort(codes), prepend=-1)))


@dataclass(frozen=True)
class _Listing:
    """The objects in order of appearance, and the two of each row."""

    labels: list[Any]
    i: Ints
    j: Ints

    @cached_property
    def distinct_rows(self) -> int:
        return _count_distinct(self.i * len(self.labels) + self.j)

    @property
    def share_of_all_pairs(self) -> float:
        low, high = np.minimum(self.i, self.j), np.maximum(self.i, self.j)
        n = len(self.labels)
        return _count_distinct((low * n + high)[low < high]) / max(1, pair_count(n))


def _listing(table: Table, ends: list[Any]) -> _Listing:
    first, second = (table.as_labels(name) for name in ends)
    if any(name in table.text for name in ends):
        first, second = (text_column(end).tolist() for end in (first, second))
    # A lower triangle begins with (second object, first object), and so does its next row.
    lower = len(first) > 1 and first[0] != first[1] and second[0] == second[1] != first[0]
    pairs = zip(second, first, strict=True) if lower else zip(first, second, strict=True)
    # Names that look the same are the same, whichever kind of space or accent was typed.
    labels: list[Any] = []
    places: dict[Any, int] = {}
    numbers = {}
    for label in dict.fromkeys(label for pair in pairs for label in pair):
        look = normalize("NFKC", label) if isinstance(label, str) else label
        numbers[label] = places.setdefault(look, len(labels))
        if numbers[label] == len(labels):
            labels.append(label)
    return _Listing(labels, *(np.array([numbers[x] for x in end]) for end in (first, second)))


def _ends(table: Table, declared: bool) -> list[Any] | None:
    """The two columns that could name a pair's objects."""
    names = list(table.column_names)
    if len(table.text) >= 2:
        return list(table.text)[:2]
    if len(names) + len(table.text) != 3 or (table.names is None and not declared):
        return None
    ends = [*table.text, *names][:2]
    if len(table) == len(names) and not _headed_as_ends(ends):
        return None
    numeric = (table.column(name) for name in ends if name not in table.text)
    return ends if all((column == np.round(column)).all() for column in numeric) else None


def _headed_as_ends(ends: list[Any]) -> bool:
    return any(_END_HEADINGS.fullmatch(f"{a} {b}") for a, b in (ends, ends[::-1]))


def _names_recur(listing: _Listing, ends: list[Any], others: list[Any]) -> bool:
    """Whether two columns of text list pairs, as against two categories of each row."""
    rows, n = len(listing.i), len(listing.labels)
    in_both = len(np.intersect1d(listing.i, listing.j))
    if not in_both and len(others) == 1 and listing.distinct_rows == rows > n:
        raise InputError(
            f"The table could be read two ways: as a long table with one {others[0]} for each "
            f"{ends[0]} and {ends[1]}, or with one object in each row and {others[0]} as its only "
            f"feature. For the first, reshape it with frame.pivot(index={ends[0]!r}, columns="
            f"{ends[1]!r}, values={others[0]!r}).fillna(0); for the second, pass kind='features'."
        )
    if not in_both or listing.distinct_rows < 0.8 * rows or rows < n - 1:
        return False
    return len(others) == 1 or (
        rows >= n and 2 * in_both >= n - 2 and (listing.i != listing.j).any()
    )


def _numbers_run_through_pairs(listing: _Listing, values: Floats) -> bool:
    """A grid of (x, y, z) does too, but has values where x = y."""
    whole = listing.distinct_rows == len(values) and listing.share_of_all_pairs >= 0.8
    hollow = not values[listing.i == listing.j].any()
    return bool(len(listing.labels) > 3 and whole and hollow and (values >= 0).all())


def as_square(table: Table, kind: str, value: Any = None) -> Table | None:
    """The matrix that a list of pairs stands for; None if the table is no such list."""
    if kind == "features" or table.of_pairs or not len(table):
        return None
    # A frame may have taken the first name of each pair for its index.
    if len(table.text) == table.values.shape[1] == 1 and len(set(table.row_labels)) < len(table):
        table = replace(table, text={"index": text_column(table.row_labels), **table.text})
    declared = kind != "auto"
    if (ends := _ends(table, declared)) is None:
        return None
    others = [name for name in table.column_names if name not in ends]
    others = others[1:] if len(others) > 1 and names_rows(others[0]) else others
    if not others or len(others) == len(table) > 2:
        return None
    # Most tables with two columns of categories can be told at once.
    if (
        len(others) > 1
        and not declared
        and set(table.column(ends[0])).isdisjoint(table.column(ends[1]))
    ):
        return None
    listing, notes = _listing(table, ends), []
    doubtful = not declared and not _headed_as_ends(ends)
    if doubtful and all(name in table.text for name in ends):
        if not _names_recur(listing, ends, others):
            return None
    elif doubtful:
        if not _numbers_run_through_pairs(listing, table.column(others[0])):
            return None
        notes.append(
            "The first two columns run through the pairs of some objects, so the table was read as "
            "a list of pairs. If its rows are objects instead, pass kind='features'."
        )
    if len(others) > 1 and value is None:
        raise InputError(
            f"The first two columns of names look like pairs of objects, but there are several "
            f"columns of numbers ({name_some(others)}). For a list of pairs keep one of them; for "
            "a table with one object in each row pass kind='features'."
        )
    value = others[0] if value is None else value
    word = similarity_word(str(value))
    return Table(
        _square(listing, table.column(value)),
        listing.labels,
        listing.labels,
        of_pairs=True,
        sign_of_similarity=f"the heading {value!r}" if word else table.sign_of_similarity,
        notes=(*table.notes, *notes, *_notes_on_rare_names(listing)),
    )


def _square(listing: _Listing, values: Floats) -> Floats:
    labels, i, j, n = listing.labels, listing.i, listing.j, len(listing.labels)
    if None in labels:
        row = int(np.argmax((i == labels.index(None)) | (j == labels.index(None))))
        raise InputError(
            f"Pair {row + 1} of the list lacks a name. Fill it in, or remove the row. If the name "
            "is NA, pass the file's path: pandas reads that as no name."
        )
    require_memory(12 * n * n, f"A matrix of the {n:,} objects in the list", "Use fewer objects.")
    square = np.full((n, n), np.nan)
    given = ~np.isnan(values)
    square[i[given], j[given]] = values[given]
    if (clash := given & (square[i, j] != values)).any():
        row = int(clash.argmax())
        raise InputError(
            f"The pair {labels[i[row]]}, {labels[j[row]]} is listed twice, as {values[row]:g} and "
            f"as {square[i[row], j[row]]:g}. Keep one, or average them."
        )
    return square


def _notes_on_rare_names(listing: _Listing) -> list[str]:
    mentions = np.bincount(np.concatenate([listing.i, listing.j]))
    rare = picked(listing.labels, mentions * 4 <= np.median(mentions))
    return [f"Few pairs mention {name_some(rare)}. Check the spelling."] if rare else []
