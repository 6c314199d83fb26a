"""Write docs/reference.md from the docstrings and the table of options: make reference"""

import inspect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from griffe import Docstring, DocstringSectionKind
from traitlets import TraitType

import mdswidget as mds
from mdswidget.model import Model
from mdswidget.options import OPTIONS

TARGET = Path(__file__).with_name("reference.md")
_FUNCTIONS = ("explore", "load", "fit", "assess", "scree", "neighbors", "compare")
# What the panels, the overlays and the frame loop call, and users need not.
_FOR_PARTS = ("acting", "reporting", "watch", "tell", "brushed_pairs", "measures")
_OPENING = """# Reference

Generated from the docstrings by `make reference`. In a notebook, <kbd>Shift</kbd>+<kbd>Tab</kbd>
shows the same, with the meaning of each parameter. Bad input raises `InputError`, a `ValueError`
that names the cause and the way out."""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _meaning(documented: Any) -> str:
    """The first paragraph of a docstring, and what it says of a table that is returned."""
    sections = Docstring(inspect.getdoc(documented) or "").parse("numpy", warnings=False)
    summary = sections[0].value.split("\n\n")[0] if sections else ""
    returns = [
        f"Returns a table. {item.description}"
        for section in sections
        if section.kind is DocstringSectionKind.returns
        for item in section.value
        if item.annotation == "DataFrame"
    ]
    return _cell(" ".join([summary, *returns]))


def _call(name: str, function: Any) -> str:
    """The signature without types, and with "…" for the shared options."""
    signature = inspect.signature(function)
    takes_options = {"kind", "metric"} <= signature.parameters.keys()
    own = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
        and not (takes_options and parameter.name in OPTIONS and parameter.kind > 2)
    ]
    text = str(inspect.Signature(own))
    return f"`{name}{text[:-1]}, …)`" if takes_options else f"`{name}{text}`"


def _members(*classes: type) -> Iterator[tuple[str, str]]:
    """Those that are documented and that these classes define: values first, and then methods."""
    members = {name: member for owner in classes for name, member in vars(owner).items()}
    public = {
        name: member
        for name, member in members.items()
        if name[0] != "_" and name not in _FOR_PARTS
    }
    for name, member in public.items():
        if isinstance(member, TraitType) and name not in OPTIONS:
            yield f"`{name}` (trait)", _cell(member.help)
        elif isinstance(member, property | cached_property) and member.__doc__:
            yield f"`{name}`", _meaning(member)
    for name, member in public.items():
        if inspect.isfunction(member) and inspect.getdoc(member):
            yield _call(name, member), _meaning(member)


def _table(title: str, remark: str, rows: Any) -> str:
    lines = [f"| {name} | {meaning} |" for name, meaning in rows]
    return "\n".join([f"## {title}\n\n{remark}\n", "| name | meaning |", "|---|---|", *lines])


def reference() -> str:
    def calls(owner: Any, names: Any) -> list[tuple[str, str]]:
        return [(_call(x, getattr(owner, x)), _meaning(getattr(owner, x))) for x in names]

    options = [(f"`{name}={each.default!r}`", _cell(each.help)) for name, each in OPTIONS.items()]
    traits = ", ".join(f"`{name}`" for name in OPTIONS if name in Model.class_trait_names())
    parts = [
        _OPENING,
        _table("Functions", "`…` stands for the options.", calls(mds, (*_FUNCTIONS, "MDS"))),
        _table(
            "Options",
            "They mean the same in every call. A method ignores those that it has no use for, so "
            "one set serves `compare` and the widget's menu.",
            options,
        ),
        _table("Solution", _meaning(mds.Solution), _members(mds.Solution)),
        _table(
            "Explorer",
            f"{_meaning(mds.Explorer)} These options are traits too: {traits}.",
            _members(Model, mds.Explorer),
        ),
        _table("Data sets", _meaning(mds.datasets), calls(mds.datasets, mds.datasets.__all__)),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    TARGET.write_text(reference(), encoding="utf-8")
