"""One checked and labelled set of objects, with the dissimilarities between them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdswidget.arrays import Floats, Ints
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.metrics import Metric, properties_of
from mdswidget.data.features.notes import notes_on
from mdswidget.data.features.scaling import Scale, canonical_scale, dense, scale_title
from mdswidget.data.features.weights import read_feature_weights
from mdswidget.data.labels import Labels, distinct, picked
from mdswidget.data.matching import Match, index_labels, match, plain_text, positions_of, unknown
from mdswidget.data.pairs import Pairs, among, check_connected
from mdswidget.data.variables import Variable, Variables
from mdswidget.errors import InputError, counted, name_some

FEATURES_ONLY = (
    "metric, scale and feature_weights apply to features, but this is a matrix of pairs. Leave "
    "them out, or pass kind='features' if each row describes an object."
)
_UNCHANGED: Any = object()


def _indices(rows: ArrayLike) -> Ints:
    return np.asarray(rows, dtype=np.intp)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `read` understood. It never changes, and threads may share it."""

    source: Pairs | FeatureTable
    labels: Labels
    weights: Floats | None = None
    variables: Variables = field(default_factory=dict)
    """By name: the data's own columns that are not features, and those that were attached."""
    color: Any = None
    """The name of the variable that colours the points, unless another is asked for."""
    reading_notes: tuple[str, ...] = ()
    """Those notes that hold under any metric and scale."""
    read_as: str = ""
    """What the data's own rows and columns were taken for, in one line."""
    indexed: bool = False
    """Whether the labels are a pandas frame's index of whole numbers, even 0, 1, 2, ..."""
    label_column: Any = None
    """The name of the column that gave the labels, which `variable` then answers to."""

    def __repr__(self) -> str:
        return f"<Dataset: {self.description}>"

    @property
    def n(self) -> int:
        return len(self.labels)

    @property
    def _table(self) -> FeatureTable | None:
        return self.source if isinstance(self.source, FeatureTable) else None

    @property
    def kind(self) -> str:
        if isinstance(self.source, FeatureTable):
            return "features"
        return "distances" if self.source.ceiling is None else "similarities"

    @property
    def description(self) -> str:
        if (table := self._table) is None:
            return f"{self.n:,} objects, given as {self.kind}"
        features = counted(table.width, "feature")
        scale = f", {scale_title(table.scale)} scale" if table.scale else ""
        weighted = "weighted " * (table.feature_weights is not None)
        return (
            f"{self.n:,} objects, {features}{scale}, {weighted}{properties_of(table.metric).title}"
        )

    @property
    def reading(self) -> str:
        """What was read and what was attached, in one line."""
        attached = [name for name, variable in self.variables.items() if variable.attached]
        more = f"; {counted(len(attached), 'variable')} attached: {name_some(attached)}"
        return (self.read_as or self.description) + more * bool(attached)

    @property
    def features(self) -> Any:
        """The numeric columns after `scale` and `feature_weights`, dense or sparse; or None."""
        return self._table.features if self._table else None

    @property
    def unweighted_features(self) -> Any:
        """The numeric columns after `scale` alone."""
        return self._table.scaled if self._table else None

    @property
    def feature_weights(self) -> tuple[float, ...] | None:
        """One for each of `feature_names`, or None if all count alike."""
        return self._table.feature_weights if self._table else None

    @property
    def feature_names(self) -> Labels | None:
        return self._table.names if self._table else None

    @property
    def metric(self) -> Metric | None:
        return self._table.metric if self._table else None

    @property
    def scale(self) -> Scale:
        return self._table.scale if self._table else None

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that suit this table under its present scale."""
        return self._table.metrics if self._table else ()

    @property
    def scales(self) -> tuple[Scale, ...]:
        """The scales that suit this table under its present metric."""
        return self._table.scales if self._table else ()

    @property
    def euclidean(self) -> bool:
        """Whether the dissimilarities are the Euclidean distances of `features`."""
        return self._table is not None and self.metric == "euclidean" and not self._table.gaps

    @property
    def dissimilarities(self) -> Floats:
        """Condensed, with NaN for a missing pair. For features, formed when first read."""
        return self.source.condensed

    @property
    def complete(self) -> bool:
        return self.source.complete

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.reading_notes, *(notes_on(self._table) if self._table else ())]
        attached = (each for each in self.variables.values() if each.attached or each.note)
        notes += dict.fromkeys(note for each in attached for note in each.notes)
        if not self.complete:
            missing = np.count_nonzero(np.isnan(self.dissimilarities))
            notes.append(
                f"{missing:,} of the {len(self.dissimilarities):,} pairs "
                f"{'is missing, and does' if missing == 1 else 'are missing, and do'} not count "
                "towards stress. If a blank means identical, write 0."
            )
        return tuple(notes)

    @cached_property
    def _positions(self) -> dict[Any, int]:
        spelt = {plain_text(label): row for row, label in enumerate(self.labels)}
        return spelt | {label: row for row, label in enumerate(self.labels)}

    def index_of(self, label: Any) -> int:
        """The row of the object with this label."""
        try:
            if isinstance(label, bool | np.bool_):
                return self._positions[str(label)]
            if isinstance(self.labels, range) and isinstance(label, int | np.integer):
                return self.labels.index(int(label))
            return self._positions[label if label in self._positions else plain_text(label)]
        except KeyError, TypeError, ValueError:
            raise unknown("object labelled", label, self.labels) from None

    def rows_of(self, given: Any, what: str = "the mask") -> Ints:
        """The rows of one label, of several, or of a mask with a truth value for each object."""
        if isinstance(given, str) or not isinstance(given, Iterable):
            given = [] if given is None else [given]
        listed = list(given)
        if listed and all(isinstance(item, bool | np.bool_) for item in listed):
            rows = self.match(index_labels(given), len(listed), what).rows
            return np.flatnonzero(np.array(listed)[rows])
        return np.array(list(dict.fromkeys(map(self.index_of, listed))), np.intp)

    def pairs_of(self, given: Any, what: str) -> frozenset[tuple[int, int]]:
        """Pairs of labels, or a table whose first two columns hold them, as rows i < j."""
        if hasattr(given, "iloc") and given.ndim == 2:
            given = given.iloc[:, :2].itertuples(index=False)
        if isinstance(given, str) or not isinstance(given, Iterable):
            given = [] if given is None else [given]
        pairs = set()
        for pair in given:
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise InputError(f"{what} is a list of pairs of labels, and {pair!r} is no pair.")
            first, second = sorted(map(self.index_of, pair))
            if first == second:
                raise InputError(f"A pair joins two objects, not {self.labels[first]!r} to itself.")
            pairs.add((first, second))
        return frozenset(pairs)

    def match(self, offered: Labels | None, count: int, what: str) -> Match:
        """Line up `what`, which has `count` rows with these labels or none, with the objects."""
        return match(self.labels, offered, count, what, self.indexed)

    def variable(self, name: Any) -> Variable:
        """A variable by its name, or else a feature as it came, before any scale."""
        names = list(self.variables)
        if (place := positions_of([name], names)[0]) >= 0:
            return self.variables[names[place]]
        if name is not None and name == self.label_column:
            return Variable.of(name, np.array([str(label) for label in self.labels], object))
        features = self._table.all_names if self._table else ()
        if self._table is None or (place := positions_of([name], features)[0]) < 0:
            raise unknown("column", name, [*names, *features])
        return Variable.of(features[place], dense(self._table.raw[:, [place]])[:, 0])

    @cached_property
    def offered_variables(self) -> list[Any]:
        """The names for a menu: all but those of the data's own columns that are free text."""
        return [
            name
            for name, variable in self.variables.items()
            if variable.attached or name == self.color or not variable.is_free_text
        ]

    def with_variables(self, variables: Iterable[Variable]) -> Dataset:
        """With these too, each in place of any that has its name."""
        return replace(self, variables={**self.variables, **{new.name: new for new in variables}})

    def without_attached_variables(self) -> Dataset:
        own = {name: each for name, each in self.variables.items() if not each.attached}
        return replace(self, variables=own, color=self.color if self.color in own else None)

    def made_from(self, variable: Variable) -> bool:
        """Whether this is a column that the dissimilarities came from, even in other units."""
        return self._table is not None and self._table.includes(variable)

    def between(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """A block of the square matrix, on the calling thread, without forming all pairs."""
        return self.source.between(_indices(rows), _indices(columns))

    def paired(self, i: ArrayLike, j: ArrayLike) -> Floats:
        """The dissimilarities of the pairs (i[k], j[k]), without forming all pairs."""
        return self.source.paired(_indices(i), _indices(j))

    def subset(self, rows: ArrayLike) -> Dataset:
        """Some of the objects, with the dissimilarities that they have here."""
        chosen = np.flatnonzero(rows) if np.asarray(rows).dtype == bool else _indices(rows)
        if len(chosen) < 2:
            raise InputError(f"A map needs at least 2 objects, and {len(chosen)} were chosen.")
        return replace(
            self,
            source=self.source.subset(chosen),
            labels=distinct(picked(self.labels, chosen))[0],
            weights=None if self.weights is None else among(self.weights, self.n, chosen),
            variables={name: each.take(chosen) for name, each in self.variables.items()},
        ).checked()

    def remeasured(
        self, metric: Any = _UNCHANGED, scale: Any = _UNCHANGED, feature_weights: Any = _UNCHANGED
    ) -> Dataset:
        """The same table, measured another way. What is left out stays as it is."""
        own = self.metric, self.scale, self.feature_weights
        metric = own[0] if metric is _UNCHANGED or metric is None else metric
        scale = own[1] if scale is _UNCHANGED else canonical_scale(scale)
        if self._table is None:
            if (
                metric is None
                and scale is None
                and (feature_weights is None or feature_weights is _UNCHANGED)
            ):
                return self
            raise InputError(FEATURES_ONLY)
        weights = own[2]
        if feature_weights is not _UNCHANGED:
            weights = read_feature_weights(feature_weights, self._table.names)
        if (metric, scale, weights) == own:
            return self
        source = FeatureTable(self._table.table(self.labels), metric, scale, weights)
        return replace(self, source=source).checked()

    def checked(self) -> Dataset:
        """This data set, if the observed pairs tie all its objects together."""
        if not self.complete:
            known = ~np.isnan(self.dissimilarities)
            check_connected(known & (self.weights is None or self.weights > 0), self.labels)
        elif self.weights is not None and not self.weights.all():
            check_connected(self.weights > 0, self.labels)
        if self._table:
            self._table.check_varied()
        return self
