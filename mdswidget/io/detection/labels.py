"""Which column names the objects, and which other columns of numbers measure nothing."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.errors import InputError, name_some
from mdswidget.io import headings
from mdswidget.io.files.lines import LineGrid
from mdswidget.io.grid import Grid
from mdswidget.io.layout import Layout

# Dates, times and the likes of "1:" are labels only for want of names.
_POOR_LABEL = re.compile(
    r"\d{1,4}[-/. 年]+(\d\d?|[^\W\d]{3,9})[-/. 月]+\d{1,4}(T.*|日|\b.*)|[A-Z][a-z]+ \d\d?, \d{4}"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]\d\d(\d\d)?"
    r"|\d\d?:\d\d.*|\d{4}-\d\d|\[?\d+,?[:.)\]]"
)
# Headings such as x, t and V1, and names of quantities, say that even 1, 2, 3 is a measurement.
_QUANTITY = re.compile(
    r"[a-z]|(x|v|f|feature|var|dim|pc)[ _]?\d+|.*(age|size|height|weight|length|width|mass|count"
    r"|score|dose|price|rank|time|depth|dist|cases|amount|value|population|\().*",
    re.IGNORECASE,
)
# A column of names may repeat some, if this share of them differ; fewer if its heading says so.
_NEARLY_ALL, _MOST = 0.9, 0.6
# No column rises by chance for this many rows: by ones; with gaps, as the first; or as any other.
_ROWS_TO_COUNT, _FIRST_TO_RISE, _ANY_TO_RISE = 5, 8, 12
# Serial numbers, gaps and all, lie this close on average.
_MEAN_STEP = 4
# Measurements would repeat a value this often by chance, so numbers that never do are serial.
_REPEATS_EXPECTED = 6
# A sorted column is a measurement if another follows its order this closely.
_FOLLOWS = 0.9
_DIGITS_OF_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
_FEW_CLASSES, _MOST_CLASSES = 12, 50
_WORDS_OF_PROSE = 7
# In a wider table, such as one of words, only the columns at either end can be identifiers.
_MOST_COLUMNS_ASKED = 200


def _is_whole(values: Floats) -> bool:
    return bool(np.array_equal(values, np.round(values), equal_nan=True) and (values > 0).any())


def _all_differ(values: Floats) -> bool:
    return bool((np.diff(np.sort(values)) > 0).all())


def cells_as_labels(grid: Grid, layout: Layout, column: int) -> list[Any]:
    """A file's cells as they are spelt, and a frame's numbers as numbers."""
    if isinstance(grid, LineGrid) or column in grid.worded(layout.rows[:0]):
        return grid.column(column, layout.rows)
    cells = grid.values(column, layout.rows).tolist()
    return [int(cell) if cell.is_integer() else cell for cell in cells]


def labelled_by(grid: Grid, layout: Layout, column: int) -> Layout:
    labels = cells_as_labels(grid, layout, column)
    if "" in labels:
        labels = [f"row {row + 1}" if cell == "" else cell for row, cell in enumerate(labels)]
    return replace(layout.without(column), labels=labels, label_column=column)


def _is_identifier(grid: Grid, layout: Layout, column: int) -> bool:
    """Whether a column of numbers names or numbers things, by its heading or by its values."""
    name, is_first = layout.name(column) if layout.headed else None, column == layout.columns[0]
    named = headings.names_rows(name) or headings.names_units(name)
    if not named and (grid.numbers[layout.rows[0], column] % 1 or not (layout.headed or is_first)):
        return False
    values = grid.values(column, layout.rows)
    if not _is_whole(values):
        return (headings.names_ids(name) or headings.names_nothing(name)) and _all_differ(values)
    steps = np.diff(values)
    close = np.ptp(values) <= _MEAN_STEP * len(steps)
    if named:
        serial = name != "NO" and close and _all_differ(values)
        return not headings.may_name_amounts(name) or bool(serial or (steps > 0).all())
    if not _may_be_serial(grid, layout, column):
        return False
    if (steps == 1).all() or not layout.headed:
        return bool((steps == 1).all())
    if (steps > 0).all():
        leads = is_first and layout.labels is None and not layout.text
        long = len(values) >= (_FIRST_TO_RISE if leads else _ANY_TO_RISE)
        return bool(long and close and np.ptp(steps) and not _is_followed(grid, layout, column))
    # From 1 up and shuffled, they may be ranks.
    crowded = len(steps) ** 2 >= 2 * _REPEATS_EXPECTED * np.ptp(values)
    crowded |= len(values) >= _FIRST_TO_RISE and np.ptp(values) == len(steps)
    return bool(crowded and values.min() > 1 and _all_differ(values))


def _may_be_serial(grid: Grid, layout: Layout, column: int) -> bool:
    name = layout.name(column) if layout.headed else ""
    if not isinstance(name, str) or _QUANTITY.fullmatch(name):
        return False
    if len(layout.rows) < _ROWS_TO_COUNT or headings.names_site_variables(name):
        return False
    return grid.cell(layout.rows[0], column).isdigit()


def _is_followed(grid: Grid, layout: Layout, column: int) -> bool:
    """Whether another column rises or falls with the rows too, as it would with a measurement."""
    rows = layout.rows[:: 1 + len(layout.rows) // 200]
    others = grid.block(rows, layout.without(column).measured[:_MOST_COLUMNS_ASKED])
    others = others[:, np.isfinite(others).all(0)]
    ranks = (others[:, None] > others).sum(1) - (others[:, None] < others).sum(1)
    order = np.arange(len(rows)) - (len(rows) - 1) / 2
    lengths = np.linalg.norm(ranks, axis=0) * np.linalg.norm(order)
    return bool((np.abs(order @ ranks) > _FOLLOWS * lengths).any()) and len(rows) >= _FIRST_TO_RISE


def ask_if_identifier(grid: Grid, layout: Layout) -> None:
    """Whole numbers that rise in wide steps may number the rows, or be what they were sorted by."""
    if layout.labels is not None or not layout.headed or len(layout.measured) < 2:
        return
    first = layout.columns[0]
    if layout.names is None or first in layout.text or not _may_be_serial(grid, layout, first):
        return
    values = grid.values(first, layout.rows)
    # A few rows may rise by chance, but seldom in a narrow range such as 211 to 220.
    telling = len(values) >= _FIRST_TO_RISE or values[0] > 5 * np.ptp(values)
    rises = telling and _is_whole(values) and (np.diff(values) > 0).all()
    if rises and first in layout.measured and not _is_followed(grid, layout, first):
        name = layout.name(first)
        raise InputError(
            f"The numbers in {name} rise from row to row ({values[0]:.0f}, {values[1]:.0f}, "
            f"{values[2]:.0f}, ...), so they could identify the rows or be a measurement. Pass "
            f"labels={name!r} for the first, or kind='features' for the second."
        )


def _is_class(grid: Grid, layout: Layout, column: int) -> bool:
    """Whether a column of numbers codes classes or dates, by its heading or by its values."""
    name, (first, *_, last) = layout.name(column) if layout.headed else None, layout.measured
    certain = headings.names_classes(name) or headings.names_dates(name)
    if grid.numbers[layout.rows[0], column] > 19e6:
        certain |= all(map(_DIGITS_OF_DATE.fullmatch, grid.column(column, layout.rows[:50])))
    likely = headings.may_name_classes(name) and (name != "y" or "x" not in (layout.names or ()))
    if not (certain or likely or (column in (first, last) and len(layout.measured) > 2)):
        return False
    values = grid.values(column, layout.rows)
    if certain or not _is_whole(values[:1000] + 1):
        return certain and (_is_whole(values) or str(name).lower() == "target")
    count = len(levels := np.unique(values[~np.isnan(values)]))
    if not (
        1 < count <= min(_FEW_CLASSES, len(values) / 2)
        and -1 <= levels[0] < levels[-1] <= 2 * count
    ):
        return False
    if likely or _QUANTITY.fullmatch(str(name or "")):
        return likely
    # Small codes in sorted runs, beside columns that all have fractions.
    others = grid.block(layout.rows[:100], layout.without(column).measured)
    in_runs = np.count_nonzero(np.diff(values)) + 1 == count <= len(values) / 5
    return bool(in_runs and _is_whole(values) and (others % 1 > 0).any(0).all())


def label_column(
    grid: Grid, layout: Layout, numbers: bool = True, alone: bool = False
) -> int | None:
    """The column that a matrix's header repeats; or else the best whose cells differ."""
    rows, columns, names = layout.rows, layout.columns, layout.names
    first, width = columns[0], len(layout.measured)
    if names is not None and layout.headed and abs(len(rows) - width) < 6:
        for column in dict.fromkeys([*layout.variables[:3], first]):
            header = [names[other] for other in layout.measured if other != column]
            found = np.mean(headings.columns_of(grid.column(column, rows), header) >= 0)
            beside = width > len(rows) and _all_differ(grid.values(column, rows))
            if found >= 0.5 and (column in layout.text or beside):
                return column
    best, rank = None, (0, False)
    for column in layout.variables:
        sample = grid.column(column, rows[:1000])
        named = layout.headed and headings.names_rows(layout.name(column))
        wordy = np.median([cell.count(" ") for cell in sample]) >= _WORDS_OF_PROSE
        if not named and (wordy or headings.names_prose(layout.name(column))):
            continue
        enough = _MOST if named else max(_NEARLY_ALL, 4 / len(sample))
        if len(set(sample)) < len(sample) and len(set(sample)) <= enough * len(sample):
            continue
        cells = set(grid.column(column, rows))
        unique = len(cells) == len(rows) and "" not in cells
        if unique or len(cells) > enough * len(rows):
            poor = all(map(_POOR_LABEL.fullmatch, sample[:20]))
            if (score := (1 if poor or not unique else 3, unique)) > rank:
                best, rank = column, score
            if rank[0] == 3:
                return best
    if not numbers or (len(columns) < 2 and not alone):
        return best
    inner = grid.block(rows, layout.measured[1:]).diagonal() if width == len(rows) + 1 else ()
    # Before a matrix, whose diagonal is level, whole numbers are labels whatever their heading.
    before_matrix = len(inner) > 2 and len(set(np.nan_to_num(inner))) == 1
    for column in _asked(layout):
        named = column == first and before_matrix and isinstance(grid, LineGrid)
        if named or _is_identifier(grid, layout, column):
            values = grid.values(column, rows)
            if _all_differ(values) and (not named or _is_whole(values)):
                return column
    return best


def _asked(layout: Layout) -> list[int]:
    columns = layout.measured.tolist()
    return columns if len(columns) <= _MOST_COLUMNS_ASKED else [*columns[:10], *columns[-10:]]


def with_labels(
    grid: Grid, layout: Layout, numbers: bool, chosen: list[int] | None = None
) -> Layout:
    """`numbers` says whether a column of numbers may give the labels. None of `chosen` does."""
    offered = layout.without(*chosen) if chosen else layout
    if (
        not offered.columns
        or (column := label_column(grid, offered, numbers, bool(chosen))) is None
    ):
        return layout
    name, labelled = layout.name(column), labelled_by(grid, layout, column)
    if column in layout.text or chosen or len(layout.rows) == len(labelled.measured):
        return labelled
    counts = headings.names_units(name) and (np.diff(grid.values(column, layout.rows)) == 1).all()
    if column == layout.columns[0] and layout.headed and (headings.names_rows(name) or counts):
        return labelled
    return labelled.noting(
        f"The numbers in {name} identify the rows, so they gave the labels and are not a feature. "
        "If they are one, name it with the other features in columns."
    )


def without_codes(grid: Grid, layout: Layout) -> Layout:
    """The layout with its identifiers, classes and dates as variables."""
    if len(layout.measured) + len(layout.text) < 2:
        return layout
    asked, survey = _asked(layout), "ResponseId" in (layout.names or ())
    codes = [column for column in asked if _is_identifier(grid, layout, column)]
    if len(layout.measured) > 1:
        codes += [c for c in asked if c not in codes and _is_class(grid, layout, c)]
    codes += [c for c in asked if survey and headings.is_survey_record(layout.name(c))]
    if not codes or (len(codes) == len(layout.measured) and len(layout.text) < 2):
        return layout
    first = layout.columns[0]
    if first in codes and headings.names_nothing(layout.name(first)):
        layout, codes = layout.skipping("row numbers", first), codes[1:]
    categories = {
        column
        for column in codes
        if not headings.names_classes(layout.name(column))
        or len(np.unique(grid.values(column, layout.rows))) <= _MOST_CLASSES
    }
    layout = replace(layout.with_variables(*codes), text=layout.text | categories)
    plain = codes == [first] and layout.headed and headings.names_rows(layout.name(first))
    if not codes or plain:
        return layout
    return layout.noting(
        f"Kept as variables and not measured, since they identify, date or classify the rows: "
        f"{name_some([layout.name(column) for column in sorted(codes)], 12)}. To measure any, name "
        "it with the other features in columns."
    )
