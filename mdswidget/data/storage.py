"""A data set as plain JSON and plain arrays, for saving without pickle."""

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import frozen, pair_count
from mdswidget.compute import require_memory
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import is_sparse
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Labels, Table
from mdswidget.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from mdswidget.data.dataset import Dataset

Facts = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
_SPARSE_PARTS = ("data", "indices", "indptr")


def _plain(label: Any) -> Any:
    """A label as JSON. One of a type that is not listed here is kept as its text."""
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, tuple):
        return {"tuple": [_plain(part) for part in label]}
    if isinstance(label, float):
        return {"float": repr(label)}
    if isinstance(label, datetime.date):
        return {"datetime" if isinstance(label, datetime.datetime) else "date": label.isoformat()}
    return label if label is None or isinstance(label, str | int) else str(label)


def _restored(saved: Any) -> Any:
    if not isinstance(saved, dict):
        return saved
    ((kind, value),) = saved.items()
    if kind == "tuple":
        return tuple(map(_restored, value))
    moment = datetime.datetime if kind == "datetime" else datetime.date
    return float(value) if kind == "float" else moment.fromisoformat(value)


def _save_labels(labels: Labels | None) -> Any:
    if isinstance(labels, range):
        return {"range": [labels.start, labels.stop, labels.step]}
    return None if labels is None else [_plain(label) for label in labels]


def _load_labels(saved: Any) -> Any:
    if isinstance(saved, dict):
        return range(*saved["range"])
    return None if saved is None else tuple(map(_restored, saved))


def _save_columns(columns: Mapping[Any, NDArray[Any]], key: str, arrays: Arrays) -> list[Facts]:
    """Text goes as codes into a list of its distinct values."""
    saved = []
    for number, (name, column) in enumerate(columns.items()):
        levels = None
        if column.dtype == object:
            codes = {level: code for code, level in enumerate(dict.fromkeys(column))}
            levels, column = list(codes), np.array([codes[cell] for cell in column], np.int32)
        arrays[f"{key}_{number}"] = column
        saved.append({"name": _plain(name), "levels": levels})
    return saved


def _load_columns(saved: list[Facts], key: str, arrays: Arrays) -> dict[Any, NDArray[Any]]:
    columns = {}
    for number, about in enumerate(saved):
        column = np.array(arrays[f"{key}_{number}"])
        if about["levels"] is not None:
            column = np.array(about["levels"], object)[column]
        columns[_restored(about["name"])] = frozen(column)
    return columns


def _save_table(table: Table, key: str, arrays: Arrays) -> Facts:
    if sparse := is_sparse(table.values):
        arrays |= {f"{key}_{part}": getattr(table.values, part) for part in _SPARSE_PARTS}
    else:
        arrays[key] = frozen(table.values)
    return {
        "sparse_shape": list(map(int, table.values.shape)) if sparse else None,
        "names": _save_labels(table.names),
        "text": _save_columns(table.text, f"{key}_text", arrays),
        "levels": [[_plain(name), levels] for name, levels in table.levels.items()],
    }


def _load_table(saved: Facts, key: str, arrays: Arrays) -> Table:
    if saved["sparse_shape"]:
        from scipy.sparse import csr_array

        # No bytes vouch for the width, and each column will have its statistics.
        require_memory(64.0 * max(saved["sparse_shape"]), "The table", "")
        parts = tuple(arrays[f"{key}_{part}"] for part in _SPARSE_PARTS)
        values = csr_array(parts, shape=tuple(saved["sparse_shape"]))
        values.check_format(full_check=True)
    else:
        values = arrays[key]
    return Table(
        own_copy(values, sparse=is_sparse(values)),
        _load_labels(saved["names"]),
        text=_load_columns(saved["text"], f"{key}_text", arrays),
        levels={_restored(name): levels for name, levels in saved["levels"]},
    )


def save_variables(frame: pd.DataFrame, arrays: Arrays) -> list[Facts]:
    """A frame from `read_variables`, whose columns are numbers or categories."""
    saved = []
    for number, (name, column) in enumerate(frame.items()):
        about = {"name": _plain(name), "levels": None}
        if column.dtype == "category":
            about |= {"levels": list(map(_plain, column.cat.categories))}
            about["ordered"], column = column.cat.ordered, column.cat.codes
        arrays[f"variable_{number}"] = column.to_numpy()
        saved.append(about)
    return saved


def load_variables(saved: list[Facts], arrays: Arrays, labels: Labels) -> pd.DataFrame:
    import pandas as pd

    columns: dict[int, Any] = {}
    for number, about in enumerate(saved):
        columns[number] = cells = arrays[f"variable_{number}"]
        if about["levels"] is not None:
            levels = pd.Index(list(map(_restored, about["levels"])))
            columns[number] = pd.Categorical.from_codes(cells, levels, about["ordered"])
    frame = pd.DataFrame(columns, pd.Index(labels, tupleize_cols=False))
    frame.columns = pd.Index([_restored(about["name"]) for about in saved], tupleize_cols=False)
    return frame


def to_arrays(dataset: Dataset) -> tuple[Facts, Arrays]:
    arrays: Arrays = {} if dataset.weights is None else {"weights": dataset.weights}
    facts = {
        "labels": _save_labels(dataset.labels),
        "colors": _save_columns(dataset.colors, "color", arrays),
        "color": dataset.color,
        "notes": list(dataset.reading_notes),
    }
    source = dataset.source
    if isinstance(source, Pairs) or callable(source.metric):
        arrays["dissimilarities"] = source.condensed
        return facts | {"ceiling": source.ceiling if isinstance(source, Pairs) else None}, arrays
    facts |= {"metric": source.metric, "scale": source.scale}
    facts["table"] = _save_table(source.basis, "table", arrays)
    if source.raw is not source.basis.values:
        facts["subset"] = _save_table(source.table(dataset.labels), "subset", arrays)
    return facts, arrays


def _fields(facts: Facts, arrays: Arrays) -> Facts:
    labels = _load_labels(facts["labels"])

    def condensed(key: str) -> NDArray[Any]:
        return frozen(np.array(arrays[key], np.float64).reshape(pair_count(len(labels))))

    source: FeatureTable | Pairs
    if "table" in facts:
        table = _load_table(facts["table"], "table", arrays)
        source = FeatureTable(table, facts["metric"], facts["scale"])
        if "subset" in facts:
            source = source.with_rows(_load_table(facts["subset"], "subset", arrays))
    else:
        pairs = condensed("dissimilarities")
        source = Pairs(len(labels), pairs, not np.isnan(pairs).any(), facts["ceiling"])
    colors = _load_columns(facts["colors"], "color", arrays)
    if any(len(part) != len(labels) for part in (source, *colors.values())):
        raise ValueError("its parts differ in length")
    return {
        "source": source,
        "labels": labels,
        "weights": condensed("weights") if "weights" in arrays else None,
        "colors": colors,
        "color": facts["color"],
        "reading_notes": tuple(facts["notes"]),
    }


def fields_from_arrays(facts: Facts, arrays: Arrays) -> Facts:
    """The arguments for `Dataset`."""
    try:
        return _fields(facts, arrays)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The saved data is damaged ({error!r}). Save it again.") from None
