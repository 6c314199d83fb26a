"""Columns that describe the sites, in a table of species that they were joined to."""

import re
from collections import Counter

import numpy as np

from mdswidget.arrays import Bools, Floats, Ints
from mdswidget.data.features.metrics import canonical, properties_of
from mdswidget.data.features.scaling import canonical_scale, steps_of
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout, ReadOptions

_OF_ANY_COLUMNS = ("gower", "greatcircle")
_OF_COMMUNITIES = {"total", "hellinger", "wisconsin", "clr"}
# A table of species has at least this many columns and this share of zeros.
_FEWEST_SPECIES, _ZEROS = 6, 0.25
# Where this share of the columns are counts, one with fractions is something else.
_COUNTS = 0.75
# Standard deviations over means: no species is as steady as the first, and few as the second.
_STEADY, _EVEN = 0.2, 0.6
# Few species outweigh the next by this factor.
_OUT_OF_SCALE = 2.5


def _spelt_columns(layout: Layout, columns: list[int]) -> str:
    """The `columns` option that measures these."""
    within = [column for column in layout.measured.tolist() if columns[0] <= column <= columns[-1]]
    if within == columns and len(columns) > 3:
        return f"columns=slice({layout.name(columns[0])!r}, {layout.name(columns[-1])!r})"
    return f"columns={[layout.name(column) for column in columns]!r}"


def _unlike_species(layout: Layout, values: Floats, zeros: Floats, fractional: Bools) -> Bools:
    """The columns at either end that their values set apart, whatever language heads them.

    They are never zero, in a table with many zeros, and are too steady or too large for a species.
    """
    full = zeros == 0
    outer = np.logical_and.accumulate(full) | np.logical_and.accumulate(full[::-1])[::-1]
    if outer.all() or len(values) < 4 or zeros[~outer].mean() < _ZEROS:
        return np.zeros_like(outer)
    table = np.ma.masked_invalid(values)
    means, spreads, totals = table.mean(0), table.std(0), table.sum(1)
    # Shares of one whole all belong to it.
    if totals.std() < 0.01 * totals.mean():
        return np.zeros_like(outer)
    steady = (spreads < _STEADY * abs(means)) & (spreads**2 < _STEADY * abs(means))
    large = (spreads < _EVEN * means) & (means > _OUT_OF_SCALE * means[~outer].max())
    found = outer & np.ma.filled(steady | large | (fractional & ~fractional[~outer].any()), False)
    stems = {headings.stem(layout.name(c)) for c in layout.measured[~outer][:200].tolist()}
    for place in np.flatnonzero(found).tolist():
        name = str(layout.name(layout.measured[place]))
        found[place] = not (
            headings.stem(name) in stems or headings.is_taxon(name) or headings.is_latin_name(name)
        )
    return found


def _site_columns(layout: Layout, values: Floats, of_amounts: bool) -> tuple[Bools, Bools]:
    """Which measured columns are positions, and which seem to be no species, those included."""
    columns, zeros, fractional = layout.measured, (values == 0).mean(0), (values % 1 > 0).any(0)
    # A species is absent from many sites, so only the fuller columns of a wide table are asked.
    asked = np.flatnonzero((zeros < 0.5) | (len(columns) < 200))[:2000]
    placed, odd = np.zeros((2, len(columns)), bool)
    placed[asked] = [headings.names_positions(layout.name(c)) for c in columns[asked]]
    odd[asked] = [headings.names_site_variables(layout.name(c)) for c in columns[asked]]
    placed &= placed.sum() > 1
    odd |= _unlike_species(layout, values, zeros, fractional)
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
    length = np.median([len(name) for name in names])
    for styles in (
        [abs(len(name) - length) <= 1 for name in names],
        [name[:2] for name in names],
        [bool(re.search(r"[ ._]", name)) for name in names],
    ):
        usual, count = Counter[object](styles).most_common(1)[0]
        if count > _COUNTS * len(run) >= _FEWEST_SPECIES:
            alike &= [style == usual for style in styles]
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
