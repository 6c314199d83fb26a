"""Wording that captions share."""

from mdswidget.data import Dataset


def name_of(point: int, dataset: Dataset) -> str:
    numbered = dataset.labels == range(dataset.n)
    return f"row {point}" if numbered else str(dataset.labels[point])


def length_text(value: float, unit: str = "") -> str:
    number = f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"
    return f"{number} {unit}".strip()
