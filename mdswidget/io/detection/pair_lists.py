"""Lists of pairs: one row for each, with two names and a value."""

import re
from dataclasses import replace
from itertools import chain, combinations
from typing import Any
from unicodedata import normalize

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.data.labels import picked
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.detection.labels import cells_as_labels
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout, ReadOptions

# The two names of a pair are among this many first columns, and show themselves in these rows.
_FIRST_COLUMNS, _FIRST_ROWS = 8, 20_000
# In a list, this share of the rows are different pairs; and numbered objects have this of theirs.
_NEARLY_ALL = 0.8
# A name is suspect if the usual one is mentioned this many times as often.
_RARE = 4
_FILE_NAME = re.compile(r".+\.(f[a-z]*a|fas|fq|fastq|gz|gbk?|msh|sig|txt|pdb|png|jpg|wav)")
_SKETCHES = re.compile(r"\d+/\d+")


def _ends(grid: Grid, layout: Layout, options: ReadOptions) -> tuple[tuple[int, ...], bool] | None:
    """The two columns that could name a pair's objects, and whether their headings say so."""
    columns, rows = layout.columns[:_FIRST_COLUMNS], layout.rows[:_FIRST_ROWS]

    def is_whole(column: int) -> bool:
        return column in layout.text or not (grid.values(column, rows) % 1).any()

    for a, b in combinations(columns, 2) if layout.headed and layout.names else ():
        names = layout.name(a), layout.name(b)
        headed = headings.names_ends(*names) or headings.names_ends(*names[::-1])
        if headed and (a in layout.text) == (b in layout.text) and is_whole(a) and is_whole(b):
            return (a, b), True
    text = [column for column in columns if column in layout.text]
    if len(text) > 1:
        names_in = {column: set(grid.column(column, rows)) for column in text}
        return max(combinations(text, 2), key=lambda e: len(names_in[e[0]] & names_in[e[1]])), False
    ends = tuple([*text, *layout.measured.tolist()][:2])
    bare = len(layout.columns) == 3 and len(layout.rows) != len(layout.measured)
    if bare and (layout.names is not None or options.of_pairs) and all(map(is_whole, ends)):
        return ends, False
    return None


def _listed(first: list[Any], second: list[Any]) -> tuple[list[Any], Ints, Ints]:
    """The objects in order of appearance, and the two of each row."""
    # A lower triangle begins with (second object, first object), and so does its next row.
    lower = len(first) > 1 and first[0] != first[1] and second[0] == second[1] != first[0]
    pairs = zip(second, first, strict=True) if lower else zip(first, second, strict=True)
    # Names that look the same are the same, whichever kind of space or accent was typed.
    looks = {x: normalize("NFKC", str(x)) for x in dict.fromkeys(chain.from_iterable(pairs))}
    labels: dict[str, tuple[int, Any]] = {}
    places = {x: labels.setdefault(look, (len(labels), x))[0] for x, look in looks.items()}
    i, j = (np.fromiter(map(places.__getitem__, end), np.intp, len(end)) for end in (first, second))
    return [label for _, label in labels.values()], i, j


def _tallies(codes: Ints) -> Ints:
    """How often each code occurs. Far quicker than np.unique, which hashes."""
    return np.diff(np.flatnonzero(np.diff(np.sort(codes), prepend=-1, append=-1)))


def _covers_the_pairs(n: int, i: Ints, j: Ints) -> bool:
    covered = len(_tallies((np.minimum(i, j) * n + np.maximum(i, j))[i != j]))
    return covered >= _NEARLY_ALL * pair_count(n)


def _names_make_pairs(
    labels: list[Any], i: Ints, j: Ints, values: Floats, headed: bool, several: bool
) -> bool:
    """Whether two columns list pairs, as against two categories of each row."""
    n, rows, counts = len(labels), len(i), _tallies(i * len(labels) + j)
    in_both = np.count_nonzero(np.bincount(i, minlength=n) * np.bincount(j, minlength=n))
    once = len(counts) >= _NEARLY_ALL * rows
    # Pairs may be repeated, by several judges say, but no object then differs from itself.
    hollow = len(set(np.nan_to_num(values[i == j]))) < 2 and n > 2
    repeated = hollow and (np.ptp(counts) == 0 or _covers_the_pairs(n, i, j))
    if headed or all(_FILE_NAME.fullmatch(str(label)) for label in labels):
        return bool(once or repeated or (hollow and not several))
    if not in_both or rows < n - 1 or (i == j).all():
        return False
    if not several:
        return once or hollow
    return bool((once or repeated) and rows >= n and 2 * in_both >= n - 2)


def _numbers_make_pairs(n: int, i: Ints, j: Ints, values: Floats) -> bool:
    """A grid of (x, y, z) runs through all pairs too, but has values where x = y."""
    whole = np.ptp(_tallies(i * n + j)) == 0 and _covers_the_pairs(n, i, j)
    return bool(n > 3 and whole and not values[i == j].any() and (values >= 0).all())


def as_pair_list(
    grid: Grid, layout: Layout, options: ReadOptions, chosen: list[int] | None, weights: int | None
) -> Layout | None:
    """None if the table is no list of pairs. `chosen` are the columns that the user named."""
    if (found := _ends(grid, layout, options)) is None:
        return None
    ends, headed = found
    others = [
        column
        for column in layout.measured.tolist()
        if column not in (*ends, weights)
        and (column in chosen if chosen is not None else not _counts_rows(layout.name(column)))
    ]
    if not others or (len(others) == len(layout.rows) > 2 and not layout.text >= set(ends)):
        return None
    worded, rows = layout.text >= set(ends), layout.rows
    if not (options.of_pairs or headed):
        first, second = (grid.column(end, rows[:_FIRST_ROWS]) for end in ends)
        # Programs compare each query with each reference, and write no header.
        crossed = (
            2 * max(len({*first}), len({*second}))
            <= len({*zip(first, second, strict=True)})
            == len(first)
        )
        headed = (
            crossed and worded and not layout.headed and (len(others) > 1 or chosen is not None)
        )
        files = all(map(_FILE_NAME.fullmatch, {*first, *second}))
        if not (headed or files) and {*first}.isdisjoint(second):
            return None
    labels, i, j = _listed(*(cells_as_labels(grid, layout, end) for end in ends))
    values = grid.values(others[0], rows)
    if options.of_pairs:
        if len(others) == len(rows):
            return None
    elif worded or headed:
        several = len(layout.measured) - len({*ends} - layout.text) > 1 and len(others) > 1
        if not _names_make_pairs(labels, i, j, values, headed, several):
            return None
    elif _numbers_make_pairs(len(labels), i, j, values):
        layout = layout.noting(
            "The first two columns run through the pairs of some objects, so the table was read as "
            "a list of pairs. If its rows are objects instead, pass kind='features'."
        )
    else:
        return None
    value = _value_column(grid, layout, ends, others)
    unused = [column for column in layout.columns if column not in (*ends, value, weights)]
    title = f"{layout.title}\n{layout.name(value)}"
    layout = layout.skipping("not the pairs' value", *unused).without(*ends)
    layout = replace(layout, shape="list of pairs", measured=np.array([value]), title=title)
    layout = replace(layout, labels=labels, pairs=(i, j), weights=weights)
    return _checked(grid, layout, i, j, options.symmetrize)


def _counts_rows(name: Any) -> bool:
    return headings.names_rows(name) or headings.names_units(name)


def _value_column(grid: Grid, layout: Layout, ends: tuple[int, ...], others: list[int]) -> int:
    last = layout.columns[-1]
    # Mash writes a distance, its p-value and the shared hashes, as 456/1000.
    mash = len(layout.columns) == 5 and _SKETCHES.fullmatch(grid.cell(layout.rows[0], last))
    if len(others) == 1 or mash:
        return others[0]
    names = [layout.name(column) for column in others]

    def likeness(column: int) -> tuple[bool, bool]:
        """A judge's number, unlike a value, comes in long runs."""
        changes = int(np.count_nonzero(np.diff(grid.values(column, layout.rows))))
        is_named = headings.speaks_of_distances(str(layout.name(column)))
        return is_named, changes * 3 > len(layout.rows)

    likely = layout.name(max(others, key=likeness))
    raise InputError(
        f"{layout.name(ends[0])} and {layout.name(ends[1])} look like the two objects of a pair, "
        f"but there are several columns of numbers ({name_some(names)}). For a list of pairs, pick "
        f"its values, as in columns=[{likely!r}]; for a table with one object in each row, pass "
        "kind='features'."
    )


def _checked(grid: Grid, layout: Layout, i: Ints, j: Ints, symmetrize: str | None) -> Layout:
    """Refuse a pair with no name or with two values, and point out a name that is seldom used."""
    labels = list(layout.labels or ())
    if "" in labels:
        row = layout.rows[np.argmax((i == labels.index("")) | (j == labels.index("")))]
        raise InputError(
            f"The pair on {grid.place(row)} lacks a name. Fill it in, or remove the row. If the "
            "name is NA, pass the file's path: pandas reads that as no name."
        )
    codes, values = i * len(labels) + j, grid.values(layout.measured[0], layout.rows)
    order = np.argsort(codes, kind="stable")
    order = order[~np.isnan(values[order])]
    clashes = np.flatnonzero((np.diff(codes[order]) == 0) & (np.diff(values[order]) != 0))
    if len(clashes):
        one, other = order[clashes[0] : clashes[0] + 2]
        if symmetrize not in ("mean", "min", "max"):
            raise InputError(
                f"The table is a list of pairs with repeats: {labels[i[one]]}, {labels[j[one]]} is "
                f"listed twice, as {values[one]:g} and as {values[other]:g}. Keep one value for "
                "each pair, or pass symmetrize='mean' to average them; or if each row describes "
                "an object, pass kind='features'."
            )
        note = f"Pairs that are listed more than once were settled by symmetrize={symmetrize!r}."
        layout = replace(layout, repeats=symmetrize).noting(note)
    mentions = np.bincount(np.concatenate([i, j]))
    rare = picked(labels, mentions * _RARE <= np.median(mentions))
    return layout.noting(
        *[f"Few pairs mention {name_some(rare)}. Check the spelling."] * bool(rare)
    )
