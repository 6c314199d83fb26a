"""Sentences, tables and menus that may hold users' text, which is shown as it was typed."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np
from ipywidgets import HTML, Dropdown, VBox, Widget

from mdswidget.widget.layout import styled

_MOST_CHARACTERS = 200
_MOST_IN_MENU = 1_000


def p_text(p: float) -> str:
    return "–" if np.isnan(p) else f"{p:.3f}"


def _cell(value: Any) -> str:
    if isinstance(value, bytes):
        picture = f'<img alt="" src="data:image/png;base64,{b64encode(value).decode()}">'
        return f"<td>{picture if value else ''}</td>"
    if isinstance(value, Real) and not isinstance(value, bool):
        whole = isinstance(value, Integral) or 1000 <= abs(float(value)) < 1e15
        text = "–" if np.isnan(float(value)) else f"{value:{'.0f' if whole else '.3g'}}"
        return f"<td>{text}</td>"
    whole_text = "–" if value is None else str(value)
    text = escape(whole_text[:_MOST_CHARACTERS] + "…" * (len(whole_text) > _MOST_CHARACTERS))
    return f'<td title="{text}">{text}</td>'


class Words(HTML):
    """Unlike a `Label`, it never typesets what lies between dollar signs."""

    def __init__(self, *sentences: str) -> None:
        super().__init__()
        styled(self, "words").add_class("mathjax_ignore").say(*sentences)

    def say(self, *sentences: str) -> None:
        self.value = escape(" ".join(filter(None, sentences)))


class Table(HTML):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "table").add_class("mathjax_ignore")

    def show(self, headings: Sequence[Any], rows: Iterable[Iterable[Any]]) -> None:
        """With no rows, nothing is shown. Numbers get three digits, and bytes are a PNG picture."""
        head = "".join(f"<th>{escape(str(heading))}</th>" for heading in headings)
        body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
        self.value = body and f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


class Menu(Dropdown):
    """A choice of one name, or of none. Its `value` is a tuple of the chosen names."""

    options: tuple[tuple[str, tuple[Any, ...]], ...]

    def offer(self, none: str, names: Iterable[Any], chosen: Any = None) -> None:
        """`none` is the text of the first entry."""
        listed = list(names)[:_MOST_IN_MENU]
        options = ((none, ()), *((str(name), (name,)) for name in listed))
        if tuple(self.options) != options:
            self.options = options
        self.value = (chosen,) if chosen in listed else ()


def column(title: str | Words, *children: Widget) -> VBox:
    heading = Words(title) if isinstance(title, str) else title
    return styled(VBox([styled(heading, "column-title"), *children]), "column")
