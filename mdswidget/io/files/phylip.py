"""PHYLIP, mothur and Orange matrices: a count, then for each object its name and distances."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from fastnumbers import try_array

from mdswidget.arrays import Floats
from mdswidget.errors import InputError
from mdswidget.io.cells import plain_number
from mdswidget.io.grid import Grid
from mdswidget.io.triangles import from_triangle

Line = tuple[int, str]
Naming = Callable[[str, int], tuple[str, list[str]]]

# Orange adds a word to the count.
_COUNT = re.compile(r"[1-9]\d{0,8}(\s+labell?ed)?")
# How many values row i of n has, and where among them its diagonal is.
_LAYOUTS: list[tuple[Callable[[int, int], int], int | None]] = [
    (lambda i, n: n, None),
    (lambda i, n: i, None),
    (lambda i, n: n - 1 - i, None),
    (lambda i, n: i + 1, -1),
    (lambda i, n: n - i, 0),
]


def _first_word(line: str, count: int) -> tuple[str, list[str]]:
    name, *values = line.split()
    return name, values


def _up_to_a_tab(line: str, count: int) -> tuple[str, list[str]]:
    name, _, values = line.strip().partition("\t")
    return name.strip(), values.split()


def _ten_characters(line: str, count: int) -> tuple[str, list[str]]:
    return line[:10].strip(), line[10:].split()


def _all_but_the_values(line: str, count: int) -> tuple[str, list[str]]:
    name, *values = line.strip().rsplit(None, count)
    if plain_number(name.split()[-1]) is not None and "." in name.split()[-1]:
        raise ValueError("too many values")
    return name, values


def values_in(cells: list[str]) -> Floats:
    """Raises ValueError on text."""

    def missing(cell: str) -> float:
        if (number := plain_number(cell.replace(",", "."))) is None:
            raise ValueError(f"{cell[:40]!r} is not a number")
        return number

    return try_array(cells, on_fail=missing)


def _records(
    lines: list[Line], counts: Iterator[int], naming: Naming
) -> Iterator[tuple[str, Floats]]:
    """Each name with its values, which may run on over several lines."""
    remaining = iter(lines)
    for count in counts:
        number, line = next(remaining, (0, ""))
        if not number:
            raise ValueError("the file ends too soon")
        name, cells = naming(line, count)
        while len(cells) < count and (more := next(remaining, None)):
            cells += more[1].split()
        if len(cells) != count or not name:
            raise ValueError(f"the row of {name[:40]} on line {number} should have {count} values")
        if " " in name and None not in map(plain_number, name.split()):
            raise ValueError(f"line {number} has no name")
        yield name, values_in(cells)
    for number, line in remaining:
        if sum(plain_number(cell) is not None for cell in line.split()) * 2 > len(line.split()):
            raise ValueError(f"more numbers follow on line {number}; keep one matrix in a file")


def _filled(text: list[str]) -> list[Line]:
    numbered = enumerate(text, 1)
    return [(i, line) for i, line in numbered if line.strip() and not line.startswith("# ")]


def begins(text: list[str]) -> bool:
    lines = _filled(text)
    return len(lines) > 1 and _COUNT.fullmatch(lines[0][1].strip()) is not None


def read_phylip(text: list[str]) -> Grid | None:
    """For lines that begin with a count. None if they turn out to be in another format."""
    (_, heading), *lines = _filled(text)
    n = int(heading.split()[0])
    furthest, fault = -1, ""
    for naming in (_first_word, _up_to_a_tab, _ten_characters, _all_but_the_values):
        for count, diagonal in _LAYOUTS:
            records: list[tuple[str, Floats]] = []
            try:
                for record in _records(lines, (count(i, n) for i in range(n)), naming):
                    if diagonal is not None and record[1][diagonal] not in (0, 1, 100):
                        raise ValueError(f"the diagonal of {record[0]} is not zero")
                    records.append(record)
            except ValueError as error:
                if len(records) > furthest:
                    furthest, fault = len(records), str(error)
                continue
            names, rows = [name for name, _ in records], [row for _, row in records]
            is_square = count(0, n) == count(1, n)
            square = np.array(rows) if is_square else from_triangle(rows, diagonal is not None)
            return Grid(square, labels=names, shape="matrix")
    # A triangle of whole numbers begins with a lone number too, and so may a title.
    first = lines[0][1]
    numbered = plain_number(first.split()[0]) is not None and furthest < 3
    is_header = len(first.split()) > 2 and not any(map(plain_number, first.split()))
    if numbered or is_header or not furthest or re.search("[,;]", first):
        return None
    raise InputError(
        f"The file begins like a PHYLIP matrix of {n:,} objects, but after {furthest:,} of them "
        f"{fault}. Check that it is complete."
    )
