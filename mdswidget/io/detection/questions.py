"""Tables of features that could well be read another way. Each check raises its question."""

from itertools import permutations
from typing import Any

import numpy as np

from mdswidget.data.features.metrics import canonical, properties_of
from mdswidget.data.features.scaling import canonical_scale, dense, steps_of
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout, ReadOptions

_SAMPLE_ROWS = 2000
_OF_COMMUNITIES = {"total", "hellinger", "wisconsin", "clr"}
# A table of species has at least this many columns and this share of zeros.
_FEWEST_SPECIES, _ZEROS = 5, 0.25
# Where this share of the columns are counts, one with fractions is something else.
_COUNTS = 0.75
# Shares of a sample sum to the same total, but for this much rounding.
_ROUNDING = 0.01


def _most(test: headings.Test, names: Any) -> bool:
    return bool(len(names) and np.mean([test(name) for name in names[:50]]) > 0.7)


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
    elif amounts and _most(headings.is_taxon, layout.labels):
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


def ask_which_columns(grid: Grid, layout: Layout, options: ReadOptions) -> Layout:
    """Among the amounts of species, a position or a depth would be counted as one more."""
    columns = layout.measured
    metric = canonical(options.metric or "euclidean")
    if layout.names is None or not layout.headed or len(columns) < 3 or metric == "greatcircle":
        return layout
    properties = properties_of(metric)
    of_amounts = properties.needs_amounts or properties.binary
    of_amounts |= not _OF_COMMUNITIES.isdisjoint(steps_of(canonical_scale(options.scale)))
    values = dense(grid.block(layout.rows[: max(20, 200_000 // len(columns))], columns))
    zeros = (values == 0).mean(0)
    # A species is absent somewhere, so only the fuller columns of a wide table need be asked.
    asked = np.flatnonzero((zeros < 0.5) | (len(columns) < 200))[:2000]
    placed, named = np.zeros((2, len(columns)), bool)
    placed[asked] = [headings.names_positions(layout.name(c)) for c in columns[asked]]
    named[asked] = [headings.names_site_variables(layout.name(c)) for c in columns[asked]]
    placed &= placed.sum() > 1
    odd = placed | named
    fractional = (values % 1 > 0).any(0)
    if of_amounts and 1 - fractional.mean() >= _COUNTS:
        odd |= fractional & (zeros == 0)
    # Species stand side by side, with no column of text between them.
    runs = np.searchsorted(layout.variables, columns)
    odd |= (runs != np.bincount(runs).argmax()) & of_amounts & (np.bincount(runs).max() > 4)
    rest = values[:, ~odd]
    if not odd.any() or rest.shape[1] < 2:
        return layout
    if of_amounts:
        doubtful = placed.any() or (rest == 0).mean() > _ZEROS / 5 or not fractional[~odd].any()
    else:
        doubtful = rest.shape[1] >= _FEWEST_SPECIES and (rest == 0).mean() >= _ZEROS
        doubtful &= not (rest < 0).any() and np.mean((rest > 1).any(0) | fractional[~odd]) > 0.5
        doubtful &= metric != "gower" and options.scale not in ("standard", "range")
    if not doubtful and not (placed.any() and metric != "gower"):
        return layout
    kept = np.flatnonzero(~(odd if doubtful else placed))
    # What lies beyond such columns, away from the species, describes the sites too.
    species = max(np.split(kept, np.flatnonzero(np.diff(kept) > 1) + 1), key=len)
    kept = species if doubtful and len(species) * 2 > len(kept) else kept
    others = name_some([layout.name(column) for column in np.delete(columns, kept)], 12)
    without = _spelt_columns(layout, columns[kept].tolist())
    if options.keep_rows or not doubtful:
        note = f"Measured with the other features: {others}. To leave them out, pass {without}."
        return layout.noting(note)
    raise InputError(
        f"Some columns seem to describe the sites, and would be counted as species: {others}. To "
        f"keep them as variables, pass {without}; to measure every column, pass "
        f"{_spelt_columns(layout, columns.tolist())}."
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
