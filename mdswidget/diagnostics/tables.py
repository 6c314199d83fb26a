"""Labelled tables for users. pandas is imported only when one is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mdswidget.arrays import Floats, Ints

if TYPE_CHECKING:
    import pandas as pd


def table(
    columns: Mapping[str, Any], index: Any = None, name: str | None = None, **attrs: Any
) -> pd.DataFrame:
    import pandas as pd

    from mdswidget.diagnostics.noted import NotedFrame

    kind = NotedFrame if attrs.get("notes") else pd.DataFrame
    labels = None if index is None else pd.Index(index, name=name, tupleize_cols=False)
    frame = kind(dict(columns), labels, copy=True)
    frame.attrs.update(attrs)
    return frame


def series(figures: Mapping[str, Any], name: str, **attrs: Any) -> pd.Series:
    import pandas as pd

    from mdswidget.diagnostics.noted import NotedSeries

    kind = NotedSeries if attrs.get("notes") else pd.Series
    result = kind(list(figures.values()), list(figures), float, name)
    result.attrs.update(attrs)
    return result


def by_axis(positions: Floats) -> dict[str, Floats]:
    return {f"dim{axis + 1}": column for axis, column in enumerate(positions.T)}


def by_end(labels: Sequence[Any], ends: Ints) -> dict[str, list[Any]]:
    first, second = ([labels[i] for i in end] for end in ends.T.tolist())
    return {"first": first, "second": second}
