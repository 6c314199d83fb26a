"""Write a matrix of distances or a table of features in every layout that people use."""

import csv
import io
from dataclasses import dataclass

SHAPES = ("square", "lower", "upper", "lower strict", "upper strict")
TITLES = (
    [],
    [["Distances between depots"]],
    [["Table 2: distances in km, revised 2024"], []],
    [["Survey"], ["Year", "2024"], []],
    [["# written by a tool, version 1.2"], ["# seed 42"]],
)
FOOTNOTES = ([], [["Source: our own survey"]], [[], ["* measured in 2019, by road"]])


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    decimal: str = "."
    encoding: str = "utf-8"
    newline: str = "\n"
    title: int = 0
    footnote: int = 0
    # Spreadsheets fill every row up to the longest.
    padded: bool = False
    margin: int = 0

    def rows(self, rows):
        rows = [*TITLES[self.title], *rows, *FOOTNOTES[self.footnote]]
        if self.delimiter == " ":
            return [[cell for cell in row if cell != ""] for row in rows]
        width = max(map(len, rows)) if self.padded else 0
        return [[""] * self.margin + row + [""] * (width - len(row)) for row in rows]

    def encode(self, rows):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        for row in self.rows(rows):
            if (
                len(row) == 1
                and row[0]
                and self.delimiter == " "
                and any(row in prose for prose in TITLES + FOOTNOTES)
            ):
                text.write(row[0] + self.newline)
            else:
                writer.writerow(
                    [c if isinstance(c, str) else repr(c).replace(".", self.decimal) for c in row]
                )
        return text.getvalue().encode(self.encoding)


def shown(shape, i, j):
    if shape == "square" or i == j:
        return not shape.endswith("strict")
    return (j < i) == shape.startswith("lower")


def matrix_rows(square, labels, shape="square", side=True, top=True, corner=""):
    rows = [[corner] * side + list(labels)] if top else []
    for i, label in enumerate(labels):
        cells = [value if shown(shape, i, j) else "" for j, value in enumerate(square[i])]
        while cells and cells[-1] == "":
            cells.pop()
        rows.append([label] * side + cells)
    return rows


def atlas_rows(square, labels, shape="lower"):
    return [
        [
            label if i == j else square[i][j] if shown(shape, i, j) else ""
            for j in range(len(labels))
        ]
        for i, label in enumerate(labels)
    ]


def pair_rows(square, labels, shape="upper strict", top=True):
    n = len(labels)
    pairs = [(i, j) for i in range(n) for j in range(n) if shown(shape, i, j)]
    return [["from", "to", "km"]] * top + [[labels[i], labels[j], square[i][j]] for i, j in pairs]


def feature_rows(values, labels, side=True, top=True, corner="name"):
    names = [f"size {letter}" for letter in "abcdefghijklmnop"[: len(values[0])]]
    rows = [[label] * side + list(row) for label, row in zip(labels, values, strict=True)]
    return [[corner] * side + names] * top + rows


def phylip(square, labels, shape="square", strict=True, per_line=100):
    lines = [f"{len(labels):5}"]
    for i, label in enumerate(labels):
        cells = [repr(value) for j, value in enumerate(square[i]) if shown(shape, i, j)]
        parts = [" ".join(cells[k : k + per_line]) for k in range(0, len(cells), per_line)]
        lines.append((f"{label:10}" if strict else f"{label}\t") + "\n ".join(parts))
    return "\n".join(lines).encode()


def mega(square, labels, shape="lower strict"):
    layout = "LowerLeft" if shape.startswith("lower") else "UpperRight"
    lines = ["#mega", "!Title: Depots;", f"!Format DataType=Distance DataFormat={layout};"]
    lines += ["!Description", "  No. of Taxa : 6", "  d : Estimate", ";", ""]
    lines += [f"[{i + 1:2}] #{label}" for i, label in enumerate(labels)]
    lines.append("[ " + " ".join(str(i + 1) for i in range(len(labels))) + " ]")
    for i, row in enumerate(square):
        lines.append(
            f"[{i + 1:2}] " + " ".join(repr(v) for j, v in enumerate(row) if shown(shape, i, j))
        )
    return "\n".join(lines).encode()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    contents = io.BytesIO()
    book.save(contents)
    return contents.getvalue()
