"""A data set as plain JSON and plain arrays, for saving without pickle."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdswidget.arrays import frozen, pair_count
from mdswidget.compute import require_memory
from mdswidget.data.dataset import Dataset
from mdswidget.data.features.feature_table import FeatureTable, own_copy
from mdswidget.data.features.scaling import is_sparse
from mdswidget.data.features.weights import read_feature_weights
from mdswidget.data.pairs import Pairs
from mdswidget.data.table import Labels, Table
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError

Facts = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
_NO_CATEGORY = "(missing)"
_ABOUT_VARIABLE = {"ordered": bool, "attached": bool, "from_map": bool, "note": str}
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


def _save_variable(variable: Variable) -> tuple[Facts, NDArray[Any]]:
    about = {key: getattr(variable, key) for key in _ABOUT_VARIABLE}
    levels, values = variable.levels, variable.values
    if levels is not None and variable.missing.any():
        levels, values = (*levels, _NO_CATEGORY), np.where(values < 0, len(levels), values)
    return about | {"name": _plain(variable.name), "levels": levels and list(levels)}, values


def _load_variable(about: Facts, values: NDArray[Any], n: int, **more: Any) -> Variable:
    if values.shape != (n,):
        raise ValueError("its parts differ in length")
    more |= {key: kind(about[key]) for key, kind in _ABOUT_VARIABLE.items() if key in about}
    if about["levels"] is None:
        return Variable.of(_restored(about["name"]), values.astype(np.float64), **more)
    levels = [str(_restored(level)) for level in about["levels"]]
    cells = np.array([*(None if x == _NO_CATEGORY else x for x in levels), None], object)[values]
    # Without "ordered", the levels are merely in the order in which they first occur.
    return Variable.of(
        _restored(about["name"]), cells, levels if "ordered" in about else None, **more
    )


def outside_variables(saved: list[Facts], arrays: Arrays, n: int) -> list[Variable]:
    """Those that a file of format 1 may keep beside its data, under "variables"."""
    return [
        _load_variable(about, arrays[f"variable_{number}"], n, attached=True)
        for number, about in enumerate(saved)
    ]


def to_arrays(dataset: Dataset, shown: Iterable[Any] = ()) -> tuple[Facts, Arrays]:
    """Plain JSON and plain arrays. Columns of free text are left out, unless they are `shown`."""
    kept = {*dataset.offered_variables, *shown}
    variables = [_save_variable(each) for name, each in dataset.variables.items() if name in kept]
    arrays: Arrays = {f"color_{number}": values for number, (_, values) in enumerate(variables)}
    if dataset.weights is not None:
        arrays["weights"] = dataset.weights
    facts = {
        "labels": _save_labels(dataset.labels),
        "colors": [about for about, _ in variables],
        "color": _plain(dataset.color),
        "notes": list(dataset.reading_notes),
        "reading": dataset.read_as,
        "indexed": dataset.indexed,
        "label_column": _plain(dataset.label_column),
    }
    source = dataset.source
    if isinstance(source, Pairs) or callable(source.metric):
        arrays["dissimilarities"] = source.condensed
        return facts | {"ceiling": source.ceiling if isinstance(source, Pairs) else None}, arrays

    def save(table: Table, key: str) -> Facts:
        # Gower's metric measures every column of text.
        text = {k: v for k, v in table.text.items() if k in kept or source.metric == "gower"}
        levels = {name: levels for name, levels in table.levels.items() if name in text}
        return _save_table(replace(table, text=text, levels=levels), key, arrays)

    facts |= {"metric": source.metric, "scale": source.scale, "table": save(source.basis, "table")}
    if source.feature_weights is not None:
        arrays["feature_weights"] = np.array(source.feature_weights)
    if source.raw is not source.basis.values:
        facts["subset"] = save(source.table(dataset.labels), "subset")
    return facts, arrays


def _dataset(facts: Facts, arrays: Arrays) -> Dataset:
    labels = _load_labels(facts["labels"])

    def condensed(key: str) -> NDArray[Any]:
        return frozen(np.array(arrays[key], np.float64).reshape(pair_count(len(labels))))

    source: FeatureTable | Pairs
    if "table" in facts:
        table = _load_table(facts["table"], "table", arrays)
        weights = read_feature_weights(arrays.get("feature_weights"), table.column_names)
        source = FeatureTable(table, facts["metric"], facts["scale"], weights)
        if "subset" in facts:
            source = source.with_rows(_load_table(facts["subset"], "subset", arrays))
    else:
        pairs = condensed("dissimilarities")
        source = Pairs(len(labels), pairs, not np.isnan(pairs).any(), facts["ceiling"])
    if len(source) != len(labels):
        raise ValueError("its parts differ in length")
    variables = [
        _load_variable(about, arrays[f"color_{number}"], len(labels))
        for number, about in enumerate(facts["colors"])
    ]
    dataset = Dataset(
        source,
        labels,
        condensed("weights") if "weights" in arrays else None,
        {variable.name: variable for variable in variables},
        _restored(facts["color"]),
        tuple(map(str, facts["notes"])),
        str(facts.get("reading", "")),
        bool(facts.get("indexed")),
        _restored(facts.get("label_column")),
    )
    if dataset.color not in (None, *dataset.variables):
        raise ValueError("it is coloured by a column that it does not have")
    return dataset


def from_arrays(facts: Facts, arrays: Arrays) -> Dataset:
    try:
        return _dataset(facts, arrays)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The saved data is damaged ({error!r}). Save it again.") from None
