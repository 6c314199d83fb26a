"""Tables of features that could well be read another way. Each check raises its question."""

import re
from collections import Counter
from itertools import permutations
from typing import Any

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.data.features.metrics import canonical, properties_of
from mdswidget.data.features.scaling import canonical_scale, steps_of
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.cells import CODES_FOR_MISSING, as_missing, stands_for_missing
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout, ReadOptions

_SAMPLE_ROWS = 2000
_OF_ANY_COLUMNS = ("gower", "greatcircle")
_OF_COMMUNITIES = {"total", "hellinger", "wisconsin", "clr"}
# A table of species has at least this many columns and this share of zeros.
_FEWEST_SPECIES, _ZEROS = 6, 0.25
# Where this share of the columns are counts, one with fractions is something else.
_COUNTS = 0.75
# Shares of a sample sum to the same total, but for this much rounding.
_ROUNDING = 0.01


def _most(test: headings.Test, names: Any) -> bool:
    return bool(len(names) and np.mean([bool(test(str(name))) for name in names[:50]]) > 0.7)


def _have_one_sum(values: Any, axis: int) -> bool:
    sums = np.nansum(values, axis)
    return bool(len(sums) > 2 and sums.min() > 0 and np.ptp(sums) <= _ROUNDING * sums.max())


def ask_which_way(grid: Grid, layout: Layout) -> None:
    """Tables of taxa, genes and words usually have a column for each sample."""
    if layout.labels is None or not layout.headed or layout.names is None:
        return
    values = grid.block(layout.rows, layout.measured)
    if min(values.shape) < 2 or not isinstance(values, np.ndarray):
        return
    corner = grid.title if layout.label_column is None else layout.name(layout.label_column)
    names, sample = [layout.name(column) for column in layout.measured[:50]], values[:_SAMPLE_ROWS]
    amounts = not (sample < 0).any()
    counts = amounts and not (sample % 1 > 0).any() and np.mean(sample == 0) >= _ZEROS / 2
    alike = len({"".join(filter(str.isalpha, str(name))) for name in names}) * 2 <= len(names)
    if _most(headings.is_sample, names) and not _most(headings.is_sample, layout.labels):
        cause = "The columns are named like samples"
    elif (amounts and _most(headings.is_taxon, layout.labels)) or (
        counts and _most(headings.is_latin_name, layout.labels)
    ):
        cause = "The rows are named like taxa or genes"
    elif (headings.names_taxa(corner) and (counts or alike or "OTU" in corner)) or (
        headings.may_name_taxa(corner) and (counts or alike)
    ):
        cause = f"The rows are headed {corner!r}"
    elif amounts and len(values) > 2 and _have_one_sum(values, 0) and not _have_one_sum(sample, 1):
        total = np.nansum(values[:, 0])
        if values.shape[1] < 6 and not (
            counts or np.isclose(total, [1, 100, 1e6], _ROUNDING).any()
        ):
            return
        cause = f"Each column sums to {total:.4g}"
    else:
        return
    raise InputError(
        f"{cause}, so the objects could be the {values.shape[1]:,} columns ({name_some(names, 2)}) "
        f"or the {len(values):,} rows ({name_some(layout.labels, 2)}). Pass transpose=True to map "
        "the columns, or transpose=False to map the rows."
    )


def _spelt_columns(layout: Layout, columns: list[int]) -> str:
    """The `columns` option that measures these."""
    within = [column for column in layout.measured.tolist() if columns[0] <= column <= columns[-1]]
    if within == columns and len(columns) > 3:
        return f"columns=slice({layout.name(columns[0])!r}, {layout.name(columns[-1])!r})"
    return f"columns={[layout.name(column) for column in columns]!r}"


def _site_columns(layout: Layout, values: Floats, of_amounts: bool) -> tuple[Bools, Bools]:
    """Which measured columns are positions, and which seem to be no species, those included."""
    columns, zeros, fractional = layout.measured, (values == 0).mean(0), (values % 1 > 0).any(0)
    # A species is absent from many sites, so only the fuller columns of a wide table are asked.
    asked = np.flatnonzero((zeros < 0.5) | (len(columns) < 200))[:2000]
    placed, odd = np.zeros((2, len(columns)), bool)
    placed[asked] = [headings.names_positions(layout.name(c)) for c in columns[asked]]
    odd[asked] = [headings.names_site_variables(layout.name(c)) for c in columns[asked]]
    placed &= placed.sum() > 1
    if of_amounts and 1 - fractional.mean() >= _COUNTS:
        odd |= fractional & (zeros == 0)
    # Species stand side by side, with no column of text between them.
    runs = np.searchsorted(layout.variables, columns)
    if of_amounts and np.bincount(runs).max() >= _FEWEST_SPECIES:
        odd |= runs != np.bincount(runs).argmax()
    return placed, odd | placed


def _species_block(layout: Layout, values: Floats, odd: Bools) -> Ints:
    """The longest run of columns without an odd one, less any unlike it that adjoin odd ones."""
    kept = np.flatnonzero(~odd)
    run = max(np.split(kept, np.flatnonzero(np.diff(kept) > 1) + 1), key=len)
    if len(run) * 2 <= len(kept):
        return kept
    names, zeros = (
        [str(layout.name(c)) for c in layout.measured[run]],
        (values[:, run] == 0).mean(0),
    )
    alike = (zeros > 0) | (np.median(zeros) < _ZEROS)
    for style in (len, lambda name: name[:2], lambda name: bool(re.search(r"[ ._]", name))):
        usual, count = Counter(map(style, names)).most_common(1)[0]
        if count > _COUNTS * len(run) >= _FEWEST_SPECIES:
            alike &= [style(name) == usual for name in names]
    first, last = alike.argmax() * (run[0] > 0), alike[::-1].argmax() * (run[-1] < len(odd) - 1)
    return run[first : len(run) - last]


def ask_which_columns(grid: Grid, layout: Layout, options: ReadOptions) -> Layout:
    """Among the amounts of species, a position or a depth would be counted as one more."""
    columns, metric = layout.measured, canonical(options.metric or "euclidean")
    if not (layout.names and layout.headed) or len(columns) < 3 or metric in _OF_ANY_COLUMNS:
        return layout
    steps, properties = steps_of(canonical_scale(options.scale)), properties_of(metric)
    of_amounts = properties.needs_amounts or properties.binary or bool(_OF_COMMUNITIES & {*steps})
    values = grid.block(layout.rows[: max(20, 200_000 // len(columns))], columns)
    placed, odd = _site_columns(layout, values, of_amounts)
    if not odd.any() or (rest := values[:, ~odd]).shape[1] < 2:
        return layout
    zeros = rest == 0
    if of_amounts:
        doubtful = placed.any() or zeros.mean() > _ZEROS / 5 or not (rest % 1 > 0).any()
    else:
        graded = ((rest > 0) & (rest != 1)).any(0) & zeros.any(0)
        doubtful = (
            graded.sum() >= max(_FEWEST_SPECIES, 0.6 * len(graded)) and zeros.mean() >= _ZEROS
        )
        doubtful &= not (rest < 0).any() and not {"standard", "range"} & {*steps}
    if not doubtful and not placed.any():
        return layout
    kept = _species_block(layout, values, odd) if doubtful else np.flatnonzero(~placed)
    others = name_some([layout.name(column) for column in np.delete(columns, kept).tolist()], 20)
    without = _spelt_columns(layout, columns[kept].tolist())
    if options.keep_rows or not doubtful:
        note = f"Measured with the other features: {others}. To leave them out, pass {without}."
        return layout.noting(note)
    every = _spelt_columns(layout, columns.tolist())
    raise InputError(
        f"Some columns seem to describe the sites, and would be counted as species: {others}. To "
        f"keep them as variables, name the species, such as {without}, and check that this covers "
        f"them and no more; to measure every column, pass {every}."
    )


def ask_if_coded_as_missing(grid: Grid, layout: Layout) -> None:
    """Loggers and surveys write the likes of -999 for no value."""
    values = grid.block(layout.rows, layout.measured)
    for ends in (np.fmin.reduce(values), np.fmax.reduce(values)) if values.size else ():
        for place in np.flatnonzero(np.isin(np.abs(ends), CODES_FOR_MISSING)).tolist():
            if stands_for_missing(code := ends[place], values[:, place]):
                raise InputError(
                    f"Column {layout.name(layout.measured[place])} has {code:g}, far from its "
                    f"other values. If that means no value, {as_missing(code)}; if it is a "
                    "measurement, pass kind='features'."
                )


def ask_if_long(grid: Grid, layout: Layout) -> None:
    """A long table has a row for each observation, and several for each object."""
    rows, name = layout.rows, layout.name
    cards = [column for column in layout.variables if headings.names_cards(name(column))]
    if (len(layout.measured) > 1 and not cards) or layout.label_column in layout.text:
        return
    cells = {column: grid.column(column, rows[:_SAMPLE_ROWS]) for column in layout.variables[:12]}
    keys = [c for c in cells if c in layout.text and 1 < len(set(cells[c])) < len(cells[c])]
    keys.sort(key=lambda column: not np.isnan(grid.values(column, rows[:1])[0]))
    crossed = [
        (a, b)
        for a, b in permutations(keys, 2)
        if len(set(zip(cells[a], cells[b], strict=True))) == len(cells[a])
    ]
    way_out = "If each row does describe an object, pass kind='features'."
    if len(layout.measured) == 1 and len(keys) > 1 and not cards:
        a, b = sorted(crossed[0] if crossed else keys[:2])
        if headings.may_name_taxa(name(a)) or headings.names_taxa(name(a)):
            a, b = b, a
        value = name(layout.measured[0])
        raise InputError(
            f"This seems to be a long table, with one {value} for each {name(a)} and {name(b)}. "
            f"Reshape it with frame.pivot_table(index={name(a)!r}, columns={name(b)!r}, values="
            f"{value!r}, fill_value=0); or for a list of pairs, pass kind='distances' or "
            f"kind='similarities'. {way_out}"
        )
    for item, judge in crossed:
        answers = [key for key in keys if key != judge and (key, judge) not in crossed]
        if headings.names_judges(name(judge)) and answers and (not cards or item in cards):
            raise InputError(
                f"This seems to be a long table, such as a card sort, with a row for each "
                f"{name(item)} and {name(judge)}. To map each {name(item)} by how it was grouped, "
                f"pass pandas.crosstab(frame[{name(item)!r}], [frame[{name(judge)!r}], "
                f"frame[{name(answers[0])!r}]]) with metric='braycurtis'. {way_out}"
            )
