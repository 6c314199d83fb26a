"""What is known of the objects besides their dissimilarities: a number or a category for each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import Bools, Ints, frozen
from mdswidget.data.labels import Labels

if TYPE_CHECKING:
    import pandas as pd

FEW_LEVELS = 12
_NUMBER, _FRACTION = re.compile(r"-?\d*[.,]?\d+([eE][-+]?\d+)?"), re.compile(r"-?\d*[.,]\d+")


def _natural(level: str) -> tuple[Any, ...]:
    """Sorts 1, 2, 10 and plot2, plot10 as people do."""
    if re.fullmatch(r"-?\d{1,99}(\.\d+)?", level):
        return 0, float(level), level
    parts = re.split(r"(\d{1,99})", level.casefold())
    return 1, [int(part) if place % 2 else part for place, part in enumerate(parts)], level


@dataclass(frozen=True, eq=False)
class Variable:
    name: Any
    values: NDArray[Any]
    """Numbers as float64, NaN where missing; or categories as places in `levels`, -1 if missing."""
    levels: tuple[str, ...] | None = None
    """The categories in their own order, or None for numbers."""
    ordered: bool = False
    attached: bool = False
    """Whether it was given beside the data, and is not one of the data's own columns."""
    from_map: bool = False
    """Whether it was made by selecting on a map of these data, so that no test of it is valid."""
    note: str = ""
    """How it was matched to the objects, if that was not by label."""

    @classmethod
    def of(
        cls, name: Any, cells: NDArray[Any], levels: Sequence[str] | None = None, **more: Any
    ) -> Self:
        """From numbers, or from an object array of str with None for the missing.

        Categories that occur keep the order of `levels`, or else are sorted.
        """
        if cells.dtype.kind in "biuf":
            return cls(name, frozen(cells.astype(np.float64)), **more)
        listed = cells.tolist()
        present = set(listed) - {None}
        order = sorted(present, key=_natural) if levels is None else dict.fromkeys(levels)
        codes = {level: code for code, level in enumerate(x for x in order if x in present)}
        values = np.array([codes.get(cell, -1) for cell in listed], np.int32)
        return cls(name, frozen(values), tuple(codes), **more)

    @property
    def is_numeric(self) -> bool:
        return self.levels is None

    @property
    def missing(self) -> Bools:
        return np.isnan(self.values) if self.levels is None else self.values < 0

    @cached_property
    def is_free_text(self) -> bool:
        """Names or remarks, too nearly all different to group the objects."""
        if self.levels is None:
            return False
        count, filled = len(self.levels), np.count_nonzero(self.values >= 0)
        return bool(count >= filled or count > max(FEW_LEVELS, filled / 2))

    @cached_property
    def word_among_numbers(self) -> str | None:
        """A cell such as <0.1 or n.a, if it seems to have made categories of a measurement."""
        levels = self.levels or ()
        # Numbers sort first, so the middle level spares a look at every name.
        if len(levels) < 5 or self.ordered or not _NUMBER.fullmatch(levels[len(levels) // 2]):
            return None
        words = [level for level in levels if not _NUMBER.fullmatch(level)]
        measured = len(levels) > FEW_LEVELS or any(map(_FRACTION.fullmatch, levels))
        return words[0] if measured and 0 < len(words) < 0.3 * len(levels) else None

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Its `note`, and any doubt about its categories."""
        notes, spelt = [self.note], dict[str, str]()
        if word := self.word_among_numbers:
            notes.append(
                f"{self.name!r} is taken as categories, since {word!r} is no number. If it is a "
                "measurement, correct that, or leave the cell empty."
            )
        for level in () if self.is_free_text else self.levels or ():
            # Short ones, such as the genotypes AA and Aa, may well differ by case alone.
            other = spelt.setdefault(level.casefold().strip(". "), level)
            if other != level and len(level) > 2:
                notes.append(
                    f"In {self.name!r}, {other!r} and {level!r} are different groups. If they are "
                    "one, spell them alike."
                )
                break
        return tuple(filter(None, notes))

    @property
    def cells(self) -> NDArray[Any]:
        """The numbers; or each object's category in an object array, with None for the missing."""
        if self.levels is None:
            return self.values
        return np.array([*self.levels, None], object)[self.values]

    def take(self, rows: Ints) -> Self:
        return replace(self, values=frozen(self.values[rows]))

    def to_column(self) -> Any:
        """For a pandas frame: float64, or a categorical."""
        if self.levels is None:
            return self.values.copy()
        import pandas as pd

        return pd.Categorical.from_codes(self.values, pd.Index(self.levels), self.ordered)


type Variables = Mapping[Any, Variable]


def to_frame(variables: Iterable[Variable], labels: Labels) -> pd.DataFrame:
    """A row for each object, and a column for each variable."""
    import pandas as pd

    listed = list(variables)
    columns = dict(enumerate(variable.to_column() for variable in listed))
    frame = pd.DataFrame(columns, pd.Index(labels, tupleize_cols=False))
    frame.columns = pd.Index([variable.name for variable in listed], tupleize_cols=False)
    return frame


def default_color(variables: Variables) -> Any:
    """The name of the first of the data's own columns that has a few categories; or None."""
    for name, variable in variables.items():
        few = 1 < len(variable.levels or ()) <= FEW_LEVELS and not variable.is_free_text
        if few and not variable.attached:
            return name
    return None
