"""One checked and labelled set of objects, with the dissimilarities between them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdswidget.arrays import Floats, Ints, frozen
from mdswidget.data.features.checks import notes_on
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.metrics import Metric, traits_of
from mdswidget.data.labels import distinct, unknown
from mdswidget.data.pairs import Pairs, among, check_connected
from mdswidget.data.table import Labels, picked
from mdswidget.errors import InputError

if TYPE_CHECKING:
    from mdswidget.io.newcomers import Newcomers

FEATURES_ONLY = (
    "metric and scale apply to features, but this is a matrix of pairs. Leave them out, or pass "
    "kind='features' if each row describes an object."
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
    # Values are float64 with NaN for the missing; categories are object arrays of str.
    colors: dict[str, NDArray[Any]] = field(default_factory=dict)
    color: str | None = None
    # Those notes that hold under any metric and scale.
    reading_notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Dataset: {self.description}>"

    @property
    def n(self) -> int:
        return len(self.labels)

    @property
    def _space(self) -> FeatureTable | None:
        return self.source if isinstance(self.source, FeatureTable) else None

    @property
    def kind(self) -> str:
        if isinstance(self.source, FeatureTable):
            return "features"
        return "distances" if self.source.ceiling is None else "similarities"

    @property
    def description(self) -> str:
        if (space := self._space) is None:
            return f"{self.n:,} objects, given as {self.kind}"
        features = f"{space.width:,} feature{'' if space.width == 1 else 's'}"
        scale = f", {space.scale} scale" if space.scale else ""
        return f"{self.n:,} objects, {features}{scale}, {traits_of(space.metric).title}"

    @property
    def features(self) -> Any:
        """The numeric columns after `scale`, dense or sparse; None if pairs were given."""
        return self._space.features if self._space else None

    @property
    def feature_names(self) -> Labels | None:
        return self._space.names if self._space else None

    @property
    def metric(self) -> Metric | None:
        return self._space.metric if self._space else None

    @property
    def scale(self) -> str | None:
        return self._space.scale if self._space else None

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that suit this table under its present scale."""
        return self._space.metrics if self._space else ()

    @property
    def scales(self) -> tuple[str | None, ...]:
        """The scales that suit this table under its present metric."""
        return self._space.scales if self._space else ()

    @property
    def euclidean(self) -> bool:
        """Whether the dissimilarities are the Euclidean distances of `features`."""
        return self._space is not None and self.metric == "euclidean" and not self._space.gaps

    @property
    def dissimilarities(self) -> Floats:
        """Condensed, with NaN for a missing pair. For features, formed when first read."""
        return self.source.condensed

    @property
    def complete(self) -> bool:
        return self.source.complete

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.reading_notes, *(notes_on(self._space) if self._space else ())]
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
        return {label: position for position, label in enumerate(self.labels)}

    def index_of(self, label: Any) -> int:
        try:
            if isinstance(self.labels, range) and isinstance(label, int | np.integer):
                return self.labels.index(int(label))
            return self._positions[label]
        except KeyError, TypeError, ValueError:
            raise unknown("object labelled", label, self.labels) from None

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
            colors={name: frozen(column[chosen]) for name, column in self.colors.items()},
        ).checked()

    def remeasured(self, metric: Any = _UNCHANGED, scale: Any = _UNCHANGED) -> Dataset:
        """The same table under another metric or scale. What is left out stays as it is."""
        metric = self.metric if metric is _UNCHANGED or metric is None else metric
        scale = self.scale if scale is _UNCHANGED else scale
        if metric == self.metric and scale == self.scale:
            return self
        if self._space is None:
            raise InputError(FEATURES_ONLY)
        space = FeatureTable(self._space.table(self.labels), metric, scale)
        return replace(self, source=space).checked()

    def checked(self) -> Dataset:
        """This data set, if the observed pairs tie all its objects together."""
        if not self.complete:
            known = ~np.isnan(self.dissimilarities)
            check_connected(known & (self.weights is None or self.weights > 0), self.labels)
        elif self.weights is not None and not self.weights.all():
            check_connected(self.weights > 0, self.labels)
        if self._space:
            self._space.check_varied()
        return self

    def to_new(self, data: Any) -> Newcomers:
        """New objects, measured against these: their features, or an m × n block of pairs."""
        from mdswidget.io.newcomers import read_newcomers

        return read_newcomers(data, self.source, self.labels)

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """Plain JSON and plain arrays, from which `from_arrays` makes the same data set."""
        from mdswidget.data.storage import to_arrays

        return to_arrays(self)

    @classmethod
    def from_arrays(cls, facts: dict[str, Any], arrays: Any) -> Dataset:
        from mdswidget.data.storage import fields_from_arrays

        return cls(**fields_from_arrays(facts, arrays))
