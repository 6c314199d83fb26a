"""A table of features with its scale and metric: dissimilarities on demand."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mdswidget.arrays import Floats, Ints, frozen, pair_count
from mdswidget.compute import require_memory
from mdswidget.data.features import checks
from mdswidget.data.features.measure import Measure
from mdswidget.data.features.metrics import METRICS, Metric, canonical, properties_of
from mdswidget.data.features.scaling import (
    SCALES,
    Matrix,
    Scale,
    Transform,
    canonical_scale,
    dense,
    is_sparse,
    scaler,
    steps_of,
    stored,
)
from mdswidget.data.labels import Labels
from mdswidget.data.table import Columns, Table
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError

# A sparse table with no more cells than this is quicker dense.
_SMALL_ENOUGH_TO_FILL = 2_000_000
_OF_SHARES = {"total", "hellinger", "wisconsin", "clr"}
_BLANK_SHARE_OF_SHEETS = 0.25
_ROWS_COMPARED, _FEWEST_TELLING_VALUES = 5_000, 4


def own_copy(values: Any, sparse: bool | None = None) -> Matrix:
    """The numbers in float64, out of the caller's reach."""
    if sparse is None:
        sparse = is_sparse(values) and np.prod(values.shape) > _SMALL_ENOUGH_TO_FILL
    if not sparse:
        require_memory(8.0 * np.prod(values.shape), "The table", "Use fewer rows or columns.")
        return np.array(values.toarray() if is_sparse(values) else values, np.float64, order="C")
    from scipy.sparse import csr_array

    matrix = csr_array(values, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _magnitude(matrix: Matrix) -> float:
    """The largest absolute value; NaN if any is missing."""
    cells = stored(matrix)
    return float(max(cells.max(initial=0), -cells.min(initial=0)))


class FeatureTable:
    """Rows to compare. The statistics of scale and metric stay those of the first table."""

    def __init__(
        self,
        table: Table,
        metric: Any,
        scale: Any,
        feature_weights: tuple[float, ...] | None = None,
    ) -> None:
        """The table's values must come from `own_copy`. With no metric, the table has a say."""
        if metric is None:
            on_globe = scale is None and feature_weights is None and checks.is_of_places(table)
            metric = "greatcircle" if on_globe else "euclidean"
        self.basis, self.metric, self.scale = table, canonical(metric), canonical_scale(scale)
        self.feature_weights = feature_weights
        if feature_weights is not None and self.metric != "euclidean":
            raise InputError(
                "feature_weights apply under the Euclidean metric only, and this is the "
                f"{properties_of(self.metric).title}. Set them to None, or change the metric."
            )
        self.all_names = self.names = table.column_names
        self._columns = None
        if self.metric == "greatcircle" and (places := checks.location_columns(self.names)):
            self._columns, self.names = places, [self.names[i] for i in places]
        if not len(self.names) and self.metric != "gower":
            raise InputError(
                f"The table has no column of numbers for the {properties_of(self.metric).title} "
                "metric. To compare rows by their categories, pass metric='gower'."
            )
        self._levels = {
            name: table.levels.get(name) or sorted(set(column) - {None})
            for name, column in (table.text if self.metric == "gower" else {}).items()
        }
        self.blanks_are_zero = self._lists_only_presences()
        self._take(table)
        self._scalers: list[Transform] = []
        self._apply_scale(table.row_labels)

    def _lists_only_presences(self) -> bool:
        """Whether these are abundances in which, as on a field sheet, absence is left blank."""
        of_abundance = properties_of(self.metric).needs_amounts or _OF_SHARES & {
            *steps_of(self.scale)
        }
        values = self.basis.values
        if not of_abundance or is_sparse(values):
            return False
        return bool(np.isnan(values).mean() >= _BLANK_SHARE_OF_SHEETS and not (values <= 0).any())

    @cached_property
    def _measure(self) -> Measure:
        nominal = [False] * len(self.names) + [n not in self.basis.levels for n in self._levels]
        return Measure(self.metric, self._coded(), self.size, np.array(nominal))

    @cached_property
    def points(self) -> Matrix:
        """The rows as the metric takes them."""
        return self._measure.prepare(self._coded())

    def _take(self, table: Table) -> None:
        self.raw: Matrix = table.values
        self.text: Columns = table.text
        labels, cells = table.row_labels, stored(self.raw)
        self._raw_size = _magnitude(self.raw)
        self.gaps = False
        if not np.isfinite(self._raw_size):
            why = ". Correct it, or mark it as missing with NaN."
            checks.refuse_cells(self.raw, np.isinf(cells), labels, self.all_names, why)
            if is_sparse(self.raw):
                why = ", but a sparse table cannot have missing values. Pass a dense one."
                checks.refuse_cells(self.raw, np.isnan(cells), labels, self.all_names, why)
            if not self._levels:
                why = "every value is missing. Remove such rows."
                checks.refuse_rows(np.isnan(cells).all(1), labels, why)
            self.gaps = bool(np.isnan(self._chosen_columns()).any())

    def _chosen_columns(self) -> Matrix:
        chosen = self.raw if self._columns is None else self.raw[:, self._columns]
        return np.nan_to_num(chosen) if self.blanks_are_zero else chosen

    def _apply_scale(self, labels: Labels) -> None:
        features, steps = self._chosen_columns(), steps_of(self.scale)
        for place, step in enumerate(steps):
            checks.check_for_scale(features, steps[: place + 1], labels, self.names)
            # The first table gives each step its statistics, and later ones go by those.
            if place == len(self._scalers):
                self._scalers.append(scaler(step, features))
            features = self._scalers[place](features)
        self.scaled: Matrix = features
        if self.feature_weights is not None:
            roots = np.sqrt(self.feature_weights)
            features = features.multiply(roots).tocsr() if is_sparse(features) else features * roots
        self.features: Matrix = features if is_sparse(features) else frozen(features)
        # The largest magnitude.
        self.size = self._raw_size
        if features is not self.raw or not np.isfinite(self.size):
            self.size = float(np.nanmax(np.abs(stored(features)), initial=0))
        self.size = self.size or 1.0
        checks.check_for_metric(self.metric, self.scale, features, self.size, labels, self.names)

    def _coded(self) -> Matrix:
        """The features, and for Gower's metric the categories as numbers."""
        columns = [self.features]
        for name, levels in self._levels.items():
            codes = {None: np.nan} | {level: code for code, level in enumerate(levels)}
            columns.append(np.array([codes.get(cell, -1) for cell in self.text[name]], float))
        return np.column_stack(columns) if self._levels else self.features

    def __len__(self) -> int:
        return int(self.raw.shape[0])

    @property
    def width(self) -> int:
        return len(self.names) + len(self._levels)

    @cached_property
    def complete(self) -> bool:
        if callable(self.metric):
            return not np.isnan(self.condensed).any()
        if not self.gaps and not (self._levels and np.isnan(self.points).any()):
            return True
        # Two rows that each have over half the columns share one. That is enough for differences.
        present = ~np.isnan(self.points)
        shared = present.all(0).any() or 2 * present.sum(1).min() > self.width
        if shared and properties_of(self.metric).shift_proof:
            return True
        return not np.isnan(self.condensed).any()

    @cached_property
    def condensed(self) -> Floats:
        require_memory(
            8 * pair_count(len(self)),
            f"The dissimilarities of all pairs of {len(self):,} objects",
            "Use a sample of the rows, or a method that works from landmarks.",
        )
        return frozen(self._measure.condensed(self.points, self.gaps))

    def between(self, rows: Ints, columns: Ints) -> Floats:
        block = self.against(rows, self, columns)
        if not properties_of(self.metric).degree:
            # An object is identical to itself, even by a metric that says otherwise.
            block[rows[:, None] == columns] = 0
        return block

    def against(self, rows: Ints, other: FeatureTable, columns: Ints) -> Floats:
        gaps = self.gaps or other.gaps
        return self._measure.between(self.points[rows], other.points[columns], gaps)

    def paired(self, i: Ints, j: Ints) -> Floats:
        return np.where(i == j, 0.0, self._measure.paired(self.points, i, j, self.gaps))

    def check_varied(self) -> None:
        """Refuse rows that are all at no distance from the first. Most tables pass at once."""
        for first in range(0, len(self), 4096):
            for rows in ([-1], np.arange(first, min(first + 4096, len(self)))):
                if (self.paired(np.zeros(len(rows), int), np.array(rows)) != 0).any():
                    return
        raise InputError(
            f"Every {properties_of(self.metric).title} dissimilarity is zero: the rows are "
            "identical by it, and there is nothing to map. Check the table, or change the metric."
        )

    def includes(self, variable: Variable) -> bool:
        """Whether a column that is measured holds these values, perhaps in other units."""
        if not variable.is_numeric:
            cells = variable.cells.tolist()
            if any(cells == self.text[name].tolist() for name in self._levels):
                return True
        known = np.flatnonzero(~variable.missing)[:_ROWS_COMPARED]
        values, columns = variable.values[known].astype(float), self._chosen_columns()
        distinct = len(np.unique(values))
        # A species may well be found in just one group, so few values need the name as well.
        if distinct < _FEWEST_TELLING_VALUES or not variable.is_numeric:
            named = [place for place, name in enumerate(self.names) if name == variable.name]
            found = dense(columns[known][:, named]).T
            return any(len(set(zip(values, cells, strict=True))) == distinct for cells in found)
        # Three values rule out nearly every column, before any is read whole.
        low, middle, high = np.unique(values, return_index=True)[1][[0, distinct // 2, -1]]
        shares = (values - values[low]) / (values[high] - values[low])
        start, between, end = dense(columns[known[[low, middle, high]]])
        with np.errstate(invalid="ignore", divide="ignore"):
            alike = np.flatnonzero(np.isclose((between - start) / (end - start), shares[middle]))
            whole = (dense(columns[:, alike][known]) - start[alike]) / (end - start)[alike]
        return bool(np.isclose(whole, shares[:, None], atol=1e-6).all(axis=0).any())

    def with_rows(self, table: Table) -> Self:
        """Other rows with the same columns, under the same statistics."""
        other = copy(self)
        other._measure = self._measure
        for cached in ("points", "condensed", "complete", "metrics", "scales", "_sample"):
            vars(other).pop(cached, None)
        other._take(table)
        other._apply_scale(table.row_labels)
        return other

    def subset(self, rows: Ints) -> Self:
        return self.with_rows(self._rows(rows))

    def _rows(self, rows: Ints) -> Table:
        text = {name: column[rows] for name, column in self.text.items()}
        return replace(self.basis, values=self.raw[rows], labels=None, text=text)

    def table(self, labels: Labels) -> Table:
        """These rows as they came, before any scale."""
        return Table(self.raw, self.basis.names, labels, self.text, self.basis.levels)

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that suit the table under its present scale, and the present one."""
        return tuple(
            name
            for name in dict.fromkeys([*METRICS, str(self.metric)])
            if name == self.metric or (name in METRICS and self._suits(name))
        )

    def _suits(self, metric: str) -> bool:
        n, width = self.raw.shape
        cells = stored(self._sample.values)
        sensible = {
            "aitchison": lambda: width > 2 and self.scale is None and not is_sparse(self.raw),
            "correlation": lambda: width > 2,
            "cosine": lambda: width > 1,
            "greatcircle": lambda: checks.location_columns(self.all_names) is not None,
            "hamming": lambda: np.array_equal(cells, np.round(cells), equal_nan=True),
            "jaccard": lambda: is_sparse(self.raw) or (cells == 0).any(),
            "mahalanobis": lambda: 1 < width < min(n - 1, 1000),
        }
        return bool(sensible.get(metric, lambda: True)()) and self._allows(metric, self.scale)

    @cached_property
    def scales(self) -> tuple[Scale, ...]:
        """The scales that suit the table under its present metric, and the present one."""
        # Log-ratios would fill in the zeros of a sparse table.
        offered = [s for s in SCALES if s != "clr" or not is_sparse(self.raw)]
        scales = dict.fromkeys([*offered, self.scale])
        return tuple(s for s in scales if s == self.scale or self._allows(self.metric, s))

    @cached_property
    def _sample(self) -> Table:
        """Of a long table, some rows stand for all, with any that have a negative or no value."""
        rows = np.arange(0, len(self), 1 + len(self) // 5000)
        if len(rows) < len(self):
            negative, empty = (self.raw < 0).sum(1).argmax(), (self.raw != 0).sum(1).argmin()
            rows = np.union1d(rows, [negative, empty])
        return self._rows(rows)

    def _allows(self, metric: Metric, scale: Scale) -> bool:
        try:
            FeatureTable(self._sample, metric, scale, self.feature_weights)
        except InputError:
            return False
        return True
