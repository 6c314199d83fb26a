"""Tables of features that could well be read another way. Each check raises its question."""

from itertools import groupby, permutations
from typing import Any

import numpy as np

from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.cells import CODES_FOR_MISSING, as_missing, stands_for_missing
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout

_SAMPLE_ROWS = 2000
# Counts of taxa have at least this share of zeros.
_ZEROS = 0.125
# The totals of taxa differ this many times as much as those of samples, on a log scale.
_MORE_UNEVEN = 2.5
# Shares of a sample sum to the same total, but for this much rounding.
_ROUNDING = 0.01


def _most(test: headings.Test, names: Any) -> bool:
    return bool(len(names) and np.mean([bool(test(str(name))) for name in names[:50]]) > 0.7)


def _have_one_sum(values: Any, axis: int) -> bool:
    sums = np.nansum(values, axis)
    return bool(len(sums) > 2 and sums.min() > 0 and np.ptp(sums) <= _ROUNDING * sums.max())


def _has_uneven_rows(values: Any) -> bool:
    """Some species are common and most are rare, while samples are of much the same size."""
    across, down = (np.log1p(np.nansum(values, axis)).std() for axis in (1, 0))
    return bool(len(values) > 10 and values.shape[1] > 2 and across > max(1, _MORE_UNEVEN * down))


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
    counts = amounts and not (sample % 1 > 0).any() and np.mean(sample == 0) >= _ZEROS
    alike = len(set(map(headings.stem, names))) * 2 <= len(names)
    of_samples = headings.names_places(corner) or _most(headings.is_sample, layout.labels)
    if not of_samples and (
        _most(headings.is_sample, names) or (counts and _most(headings.may_be_sample, names))
    ):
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
    elif counts and not of_samples and _has_uneven_rows(values):
        cause = "The rows' totals differ far more than the columns', as those of species do"
    else:
        return
    raise InputError(
        f"{cause}, so the objects could be the {values.shape[1]:,} columns ({name_some(names, 2)}) "
        f"or the {len(values):,} rows ({name_some(layout.labels, 2)}). Pass transpose=True to map "
        "the columns, or transpose=False to map the rows."
    )


def ask_if_coded_as_missing(grid: Grid, layout: Layout) -> None:
    """Loggers and surveys write the likes of -999 for no value."""
    values = grid.block(layout.rows, layout.measured)
    if not (isinstance(values, np.ndarray) and values.size):
        return
    for extreme in (np.fmin, np.fmax):
        # A pass over the whole table is far quicker than one for each column.
        if not abs(float(extreme.reduce(values, None))) >= min(CODES_FOR_MISSING):
            continue
        ends = extreme.reduce(values)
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
    # A species may have a count and a weight at each site.
    listed = len(layout.measured) < 4 and all(
        any(test(name(column)) for column in layout.variables)
        for test in (headings.may_name_taxa, headings.names_places)
    )
    if (len(layout.measured) > 1 and not (cards or listed)) or layout.label_column in layout.text:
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
    if (
        len(keys) > 1
        and not cards
        and (len(layout.measured) == 1 or (listed and crossed and len(layout.measured)))
    ):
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
        judges = headings.names_judges(name(judge))
        # With no heading to tell, the rows of one judge stand together.
        judges |= len(layout.columns) == 3 and len(list(groupby(cells[judge]))) == len(
            {*cells[judge]}
        )
        if judges and answers and (not cards or item in cards):
            raise InputError(
                f"This seems to be a long table, such as a card sort, with a row for each "
                f"{name(item)} and {name(judge)}. To map each {name(item)} by how it was grouped, "
                f"pass pandas.crosstab(frame[{name(item)!r}], [frame[{name(judge)!r}], "
                f"frame[{name(answers[0])!r}]]) with metric='braycurtis'. {way_out}"
            )
