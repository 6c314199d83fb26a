"""MEGA's distance files: commands, a #name for each object, then one triangle."""

import re

import numpy as np

from mdswidget.arrays import pair_count
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError
from mdswidget.io.cells import text_column
from mdswidget.io.files.phylip import values_in
from mdswidget.io.grid import Grid
from mdswidget.io.triangles import from_triangle

_COMMENT = re.compile(r"\[[^\[\]]*\]")
# A title may hold a semicolon, so it runs to the end of its line, or to the next command.
_COMMAND = re.compile(
    r"!?\btitle\b.*?(;(?=\s*!)|$)|(?<![^\s;])![^;!]*;", re.IGNORECASE | re.MULTILINE
)
_NAME = re.compile(r"#(.+?)(?:[ _]?\{([^{}]*)\})?[ \t]*(?:$|(?=[ \t]#))", re.MULTILINE)


def begins(lines: list[str]) -> bool:
    return next((line.strip().lower() for line in lines if line.strip()), "") == "#mega"


def read_mega(lines: list[str]) -> Grid:
    text = "\n".join(lines).lstrip()[len("#mega") :]
    text = _COMMENT.sub(" ", _COMMENT.sub(" ", text))
    commands = " ".join(found[0] for found in _COMMAND.finditer(text)).lower()
    text = _COMMAND.sub("", text)
    # Older files have lines of remarks between the title and the first name.
    text = (
        text[found.start() :] if (found := re.search(r"^[ \t]*#\S", text, re.MULTILINE)) else text
    )
    if re.search(r"datatype\s*=\s*(?!dist|\s)", commands):
        raise InputError(
            "The MEGA file holds sequences. Compute their distances, and export those."
        )
    named = _NAME.findall(text)
    try:
        values = values_in(_NAME.sub("", text).split())
    except ValueError as error:
        raise InputError(f"In the MEGA file's matrix, {error}. Correct it.") from None
    n = len(named)
    if n < 2 or len(values) != pair_count(n):
        raise InputError(
            f"The MEGA file names {n:,} objects, which have {pair_count(n):,} pairs, but it holds "
            f"{len(values):,} distances. Check that it is complete."
        )
    if layout := re.search(r"dataformat\s*=\s*(upper|lower)", commands):
        upper = layout[1] == "upper"
    else:
        upper = n > 2 and len(_NAME.sub("", text).strip().partition("\n")[0].split()) == n - 1
    lengths = np.arange(n)[::-1] if upper else np.arange(n)
    square = from_triangle(np.split(values, np.cumsum(lengths)[:-1]), has_diagonal=False)
    groups = Variable.of("group", text_column([group for _, group in named]))
    labels, variables = [name.strip() for name, _ in named], (groups,) * bool(groups.levels)
    return Grid(square, labels=labels, variables=variables, shape="matrix", title="distances")
