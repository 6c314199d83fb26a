"""Wording that captions share."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.fitting import Method


def axis_titles(method: Method, plane: Floats, shares: Floats | None) -> list[str] | None:
    """Across and up, with the `shares` of variance if any; None if the view is oblique."""
    if not np.isin(np.abs(plane).round(9), (0, 1)).all():
        return None
    name = "PC" if method.needs_features else "Axis " if method.uses_graph else "PCoA "
    return [
        f"Dimension {axis + 1}" if shares is None else f"{name}{axis + 1} ({shares[axis]:.1%})"
        for axis in np.abs(plane).argmax(axis=0).tolist()
    ]


def name_of(point: int, dataset: Dataset) -> str:
    numbered = dataset.labels == range(dataset.n)
    return f"row {point}" if numbered else str(dataset.labels[point])


def length_text(value: float, unit: str = "") -> str:
    number = f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"
    return f"{number} {unit}".strip()
