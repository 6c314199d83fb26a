"""Rows of ipywidgets, styled by js/src/controls.css, and the closing of whole trees of them."""

from collections.abc import Iterable
from typing import Any

from ipywidgets import DOMWidget, HBox, Label, Widget


def styled[Styled: DOMWidget](widget: Styled, *classes: str) -> Styled:
    for name in classes:
        widget.add_class(f"mds-{name}")
    return widget


def row(*children: Widget) -> HBox:
    """Controls side by side, which wrap when there is no room."""
    return styled(HBox(children), "row")


def remark(text: str = "") -> Label:
    """Our own words, which wrap. Not for users' text, in which a label would typeset maths."""
    return styled(Label(text), "remark")


def reveal(widget: DOMWidget, shown: object) -> None:
    widget.layout.display = None if shown else "none"


def close_all(roots: Iterable[Any]) -> None:
    """Close these widgets and all that they hold, since closing a box leaves its children open."""
    for root in roots:
        if isinstance(root, dict):
            close_all(root.values())
        elif isinstance(root, list | tuple):
            close_all(root)
        elif isinstance(root, Widget) and root.comm is not None:
            held = [getattr(root, name) for name in root.keys]
            root.close()
            close_all(held)
