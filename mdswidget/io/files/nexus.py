"""The DISTANCES block of a NEXUS file (Maddison, Swofford and Maddison 1997)."""

import re

import numpy as np

from mdswidget.errors import InputError
from mdswidget.io.files.phylip import values_in
from mdswidget.io.grid import Grid
from mdswidget.io.triangles import from_triangle

_TOKEN = re.compile(r"'(?:[^']|'')*'|[;=\n]|[^\s;=\[\]]+")
_BRACKET_OR_QUOTE = re.compile(r"[\[\]']")


def begins(lines: list[str]) -> bool:
    return next((line.strip().lower() for line in lines if line.strip()), "").startswith("#nexus")


def _without_comments(text: str) -> str:
    """Comments nest. A bracket in a quoted name opens none, nor does an apostrophe in one quote."""
    kept, start, depth, quoted = [], 0, 0, False
    for mark in _BRACKET_OR_QUOTE.finditer(text):
        if mark[0] == "'":
            quoted ^= not depth
        elif not quoted and mark[0] == "[":
            kept += [text[start : mark.start()]] * (not depth)
            depth += 1
        elif not quoted and depth:
            depth, start = depth - 1, mark.end()
    return "".join([*kept, "" if depth else text[start:]])


def _commands(text: str) -> dict[str, list[str]]:
    """The words of each command in the TAXA and DISTANCES blocks, by its name."""
    tokens = _TOKEN.findall(_without_comments(text).lstrip()[len("#nexus") :])
    commands, block, start = {}, "", 0
    for end in [place for place, token in enumerate(tokens) if token == ";"]:
        words, start = tokens[start:end], end + 1
        first = next((place for place, word in enumerate(words) if word != "\n"), 0)
        name, words = "".join(words[first : first + 1]).lower(), words[first + 1 :]
        if name == "begin":
            block = "".join(words).strip().lower()
        elif block in ("taxa", "distances", "st_distances"):
            if name == "matrix" and name in commands:
                raise InputError("The NEXUS file has several DISTANCES blocks. Keep one.")
            commands[name] = words
    return commands


def _name(token: str) -> str:
    return token[1:-1].replace("''", "'") if token[0] == "'" else token


def read_nexus(lines: list[str]) -> Grid:
    commands = _commands("\n".join(lines))
    if "matrix" not in commands:
        raise InputError(
            "The NEXUS file has no complete DISTANCES block. If it holds sequences or trees, "
            "compute their distances, and export those."
        )
    settings = " ".join([*commands.get("dimensions", ()), *commands.get("format", ())]).lower()
    settings = " ".join(settings.split())

    def setting(name: str) -> str | None:
        found = re.search(rf"\b{name} = (\S+)", settings)
        return found and found[1].strip("'\"")

    def is_off(name: str) -> bool:
        return bool(re.search(rf"\bno ?{name}", settings)) or setting(name) == "no"

    taxa = [_name(token) for token in commands.get("taxlabels", ()) if token != "\n"]
    words, half = commands["matrix"], setting("triangle") or "lower"
    by_line = [line.split("\0")[1:] for line in "\0".join(["", *words]).split("\0\n") if line]
    if "interleave" in settings and not is_off("interleave"):
        joined: dict[str, list[str]] = {}
        for name, *values in by_line:
            joined.setdefault(name, [name]).extend(values)
        by_line = list(joined.values())
    count = setting("ntax") or ""
    n = int(count) if count.isdigit() else len(taxa) or len(by_line)
    words = [word for line in by_line for word in line]
    diagonal, named = not is_off("diagonal"), not is_off("labels")
    expected = n * (named + diagonal) + n * (n - 1) // (1 if half == "both" else 2)
    if n < 2 or len(words) != expected:
        raise InputError(
            f"The NEXUS matrix of {n:,} objects (triangle={half}) should have {expected:,} names "
            f"and values, but it has {len(words):,}. Check that it is complete, and its FORMAT."
        )
    others = {"both": np.full(n, n - 1), "upper": np.arange(n)[::-1]}.get(half, np.arange(n))
    ends, missing = np.cumsum(others + diagonal + named).tolist(), setting("missing")
    records = [words[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    try:
        rows = [values_in(["?" if x.lower() == missing else x for x in r[named:]]) for r in records]
    except ValueError as error:
        raise InputError(f"In the NEXUS file's matrix, {error}. Correct it.") from None
    if half != "both":
        square = from_triangle(rows, diagonal)
    else:
        square = np.array(rows if diagonal else [np.insert(r, i, 0) for i, r in enumerate(rows)])
    labels = [_name(record[0]) for record in records] if named else taxa
    return Grid(square, labels=labels if len(labels) == n else None, shape="matrix")
