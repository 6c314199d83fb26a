"""Files as particular programs and people write them."""

import io
from datetime import time, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import squareform

from mdswidget import InputError
from mdswidget.io import files, read
from mdswidget.io.files import lines
from tests.io import layouts


def read_text(text, **options):
    return read(io.BytesIO(text.encode()), **options)


TRIANGLE_OF_ABC = {
    "R's print": "  A B\nB 3\nC 4 5\n",
    "R's write.table": '"A" "B" "C"\n"A" 0 3 4\n"B" 3 0 5\n"C" 4 5 0\n',
    "no diagonal, NA above": ",A,B\nB,3,NA\nC,4,5\n",
    "no diagonal, upper": ",B,C\nA,3,4\nB,,5\n",
    "names underneath": "B,3\nC,4,5\n,A,B\n",
    "crossed-out diagonal": ",A,B,C\nA,x,3,4\nB,3,x,5\nC,4,5,x\n",
    "abbreviated header": ",Al,Be,Ce\nA,0,3,4\nB,3,0,5\nC,4,5,0\n",
    "numbered rows and columns": ",,1,2,3\n1,A,0\n2,B,3,0\n3,C,4,5,0\n",
    "labels on the right": "0,,,A\n3,0,,B\n4,5,0,C\n",
    "trailing delimiters": ",A,B,C,\nA,0,3,4,\nB,3,0,5,\nC,4,5,0,\n",
    "empty rows and columns": ",,A,,B,C\n\nA,,0,,3,4\n,,,,,\nB,,3,,0,5\nC,,4,,5,0\n",
    "Markdown": "| |A|B|C|\n|---|---|---|---|\n|A|0|3|4|\n|B|3|0|5|\n|C|4|5|0|\n",
    "a year for a title": "2024\n\tA\tB\tC\nA\t0\t3\t4\nB\t3\t0\t5\nC\t4\t5\t0\n",
    "NEXUS": "#NEXUS\nBEGIN DISTANCES;\nMATRIX\nA 0\nB 3 0\nC 4 5 0\n;\nEND;\n",
    "MEGA with remarks": "#mega\nTitle: t\nThree taxa\nby p-distance\n#A\n#B\n#C\n3\n4 5\n",
    "MEGA in one line": "#mega\n!Title t; !Format DataFormat=UpperRight;\n#A #B #C\n3 4\n5\n",
    "Orange": "3 labelled\nA\nB\t3\nC\t4\t5\n",
    "R's melt": ",Var1,Var2,value\n1,A,A,0\n2,B,A,3\n3,A,B,3\n4,C,A,4\n5,C,B,5\n",
    "value first": "d,a,b\n3,A,B\n4,A,C\n5,B,C\n",
    "quoted title over two lines": '"Depots\nin March",,,\n,A,B,C\nA,0,3,4\nB,3,0,5\nC,4,5,0\n',
}


@pytest.mark.parametrize("name", TRIANGLE_OF_ABC)
def test_ways_to_write_one_triangle(name):
    dataset = read_text(TRIANGLE_OF_ABC[name])
    assert (dataset.labels, dataset.notes) == (("A", "B", "C"), ())
    assert list(dataset.dissimilarities) == [3, 4, 5]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("  1 2 3\n2 3\n3 4 5\n4 6 7 8\n", "1234"),
        (
            "         Oslo La Paz Bonn\nLa Paz 3\nBonn 4 5\nRome 6 7 8\n",
            ["Oslo", "La Paz", "Bonn", "Rome"],
        ),
        (
            "4\nABCDEFGHIJ0 3 4 6\nHomo sap  3 0 5 7\nC         4 5 0 8\nD         6 7 8 0\n",
            ["ABCDEFGHIJ", "Homo sap", "C", "D"],
        ),
        ("from,to,d\n1,2,3\n1,3,4\n1,4,6\n2,3,5\n2,4,7\n3,4,8\n", "1234"),
        ("- 3 4 6\n3 - 5 7\n4 5 - 8\n6 7 8 -\n", range(4)),
        ("3,4,6,5,7,8\n", range(4)),
    ],
)
def test_awkward_labels(text, labels):
    dataset = read_text(text)
    assert list(dataset.labels) == list(labels)
    assert list(dataset.dissimilarities) == [3, 4, 6, 5, 7, 8]


FEATURES = {
    "integer ids": ("id,a,b\n17,1,2\n4,4,0\n99,2,7\n", ["17", "4", "99"], None),
    "R's row names": ('"a" "b"\n"1" 1 2\n"2" 4 0\n"3" 2 7\n', "123", None),
    "pandas' index": (",0,1\n0,1,2\n1,4,0\n2,2,7\n", "012", None),
    "savetxt": ("# a b\n1e0 2e0\n4e0 0e0\n2e0 7e0\n", range(3), None),
    "groups over names": (",Plants,Plants\nsite,a,b\nx,1,2\ny,4,0\nz,2,7\n", "xyz", None),
    "Orange": ("n\ta\tb\ns\tc\tc\nmeta\t\t\nx\t1\t2\ny\t4\t0\nz\t2\t7\n", "xyz", None),
    "ARFF": ("@relation r\n@attribute c {p,q}\n@data\n1,2,p\n4,0,q\n2,7,p\n", range(3), None),
    "QIIME 2": (
        "#SampleID\ta\tb\n#q2:types\tnumeric\tnumeric\nx\t1\t2\ny\t4\t0\nz\t2\t7\n",
        "xyz",
        None,
    ),
    "mothur": (
        "label\tGroup\tnumOtus\ta\tb\n0.03\tx\t2\t1\t2\n0.03\ty\t2\t4\t0\n0.03\tz\t2\t2\t7\n",
        "xyz",
        None,
    ),
    "a state, not a deviation": ("state,a,b\nND,1,2\nNE,4,0\nSD,2,7\n", ["ND", "NE", "SD"], None),
    "numbered names": (
        "name a b\nSite 1 1 2\nSite 2 4 0\nSite 3 2 7\n",
        ["Site 1", "Site 2", "Site 3"],
        None,
    ),
    "units": ("name,a,b\n,(kg),(m)\nx,1,2\ny,4,0\nz,2,7\n", "xyz", None),
    "dressed numbers": ("name,a,b\nx,TRUE,$2.00\ny,400%,0\nz,2**,+7\n", "xyz", None),
    "years": ("Country,2019,2020\nx,1,2\ny,4,0\nz,2,7\n", "xyz", "columns' names"),
    "totals": (
        "site,a,b\nx,1,2\ny,4,0\nz,2,7\nTotal,7,9\n",
        "xyz",
        "row Total",
    ),
    "a column of totals": (
        "site,a,b,Total\nx,1,2,3\ny,4,0,4\nz,2,7,9\n",
        "xyz",
        "column Total",
    ),
    "a heading inside": ("name,a,b\nx,1,2\ny,4,0\nSouth,,\nz,2,7\n", "xyz", "line 4 (South)"),
}


@pytest.mark.parametrize("name", FEATURES)
def test_ways_to_write_one_table(name):
    text, labels, note = FEATURES[name]
    dataset = read_text(text)
    assert list(dataset.labels) == list(labels)
    assert_array_equal(dataset.features, [[1, 2], [4, 0], [2, 7]])
    assert [note in found for found in dataset.notes] == ([True] if note else [])


def test_a_column_that_counts_the_rows_is_no_feature():
    dataset = read_text("tree,a,b\n1,1.5,2\n2,2,3\n3,5,1\n4,1,1\n5,2,8\n")
    assert (dataset.labels, dataset.feature_names) == (tuple("12345"), ["a", "b"])
    assert "identify the rows" in dataset.notes[0]


def test_numbers_with_units_are_never_taken_for_categories_in_silence():
    with pytest.raises(InputError, match="3 km"):
        read_text(",A,B,C\nA,0,3 km,4 km\nB,3 km,0,5 km\nC,4 km,5 km,0\n")


def test_a_hole_in_a_triangle_is_a_missing_pair():
    dataset = read_text("A\nB,3\nC,,5\nD,6,7,8\n")
    assert_array_equal(dataset.dissimilarities, [3, np.nan, 6, 5, 7, 8])


@pytest.mark.parametrize(
    ("delimiter", "cell", "options", "value"),
    [
        (",", '"1,234"', {}, 1234),
        (",", '"1,234"', {"decimal": ","}, 1.234),
        (";", "1 234", {}, 1234),
        (";", "1.234,5", {}, 1234.5),
        (";", "1.234", {"decimal": ","}, 1234),
        ("\t", "1'234.5", {}, 1234.5),
    ],
)
def test_thousands(delimiter, cell, options, value):
    text = "|A|B|C\nA|0\nB|@|0\nC|987|500|0\n".replace("|", delimiter).replace("@", cell)
    assert list(read_text(text, **options).dissimilarities) == [value, 987, 500]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (";A;B;C\nA;0\nB;1.234;0\nC;987;500;0\n", r"1\.234 or 1234.*decimal="),
        (",3,7,9\n3,,5,6\n7,5,,2\n9,6,2,\n", "could be labels, or the distances"),
        ("A,2\nB,3,1\nC,4,5,7\n", "3 objects with a diagonal.*4 objects with no diagonal"),
        ("3\n4\n5\n", "kind='distances' or kind='features'"),
        ("site,species,n\ns,a,1\ns,b,2\nt,a,3\nt,b,1\nu,a,5\nu,b,0\n", "pivot.*kind='features'"),
        ("Age,—\nPay,.52**,—\nJoy,.31,.10,—\n", "distances or similarities"),
        ("a,b,similarity\nx,y,0.9\nx,z,0.2\ny,z,0.3\n", "distances or similarities"),
    ],
)
def test_a_file_with_two_readings_is_refused_with_both(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("name,a,b\nx,1,2\ny,4,1O\nz,2,7\n", "'1O' on line 3, column b"),
        ("from,to,km\nA,B,about 3\nA,C,4\nB,C,5\n", "'about 3' on line 2"),
        ("name,a,b\nx,1,2\ny,4,0,9\nz,2,7\n", "line 3"),
        ('name,a,b\n"x,1,2\ny,4,0\nz,2,7\n', "never closed"),
        ("name,a,b\nx,1 km,2\ny,3 km,4\nz,1 km,1\n", "units"),
        ("n,a,b\nx,1,2\ny,3,4\nz,1,1\n\nn,c,d\nx,5,6\ny,7,8\nz,2,2\n", "second table"),
        (",A,B,C,D\nA,0,3,4,1\nB,3,0,5,2\nC,4,5,0,2\n", "no match for D"),
        (",A,B,C,D\nA,0\nB,3,0\nC,4,5,0\n", "no match for D"),
        ("0,3,4,1\n3,0,5,2\n4,5,0,2\n", "symmetric like a matrix"),
        (",A,B,C,D\nA\nB,3\nC\nD,4,5,\n", "observed for C"),
        ("4\nA\nB 3\nC 4 5\n", "PHYLIP matrix of 4"),
        ("#mega\n#A\n#B\n#C\n3\n4\n", "3 pairs, but it holds 2"),
        ("from,to,km\nA,B,3\nA,C,4\nB,C,5\nA,B,6\n", "A, B is listed twice"),
        ("from,to,km\nA,B,3\nA,C,4\nB,C,5\nB,A,6\n", "not symmetric"),
        ("A,B,TBD\nA,C,4\nB,C,5\nA,D,4\nB,D,3\nC,D,1\n", "'TBD' on line 1"),
        ("from,to,km\nA,B,TBD\nA,C,4\nB,C,5\n", "'TBD' on line 2"),
        ("from,to,km\nA,B,#DIV/0!\nA,C,4\nB,C,5\n", "on line 2"),
        ("5\tlabelled\nA\nB\t3\nC\t4\t5\nD\t5\t4\nE\t2\t3\t4\t5\n", "D on line 5"),
        ("A,0\nB,3,0\nC,4,5,0\nD,5,4,0\nE,2,3,4,5,0\n", "line 4"),
        ('{"a": [1, 2]}', "JSON"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


def test_a_misspelt_name_in_a_list_of_pairs_is_pointed_out():
    rows = layouts.pair_rows((1 - np.eye(7)).tolist(), list("ABCDEFG"))
    rows[1][1] = "Bee"
    assert "Few pairs mention Bee" in read(rows).notes[0]


def test_several_sheets_need_a_choice():
    first, second = ([[0, a, 4], [a, 0, 5], [4, 5, 0]] for a in (3, 2))
    contents = layouts.workbook(Road=first, Air=second)
    with pytest.raises(InputError, match=r"'Road' and 'Air'.*sheet="):
        read(io.BytesIO(contents))
    with pytest.raises(InputError, match="Did you mean 'Air'"):
        read(io.BytesIO(contents), sheet="air")
    for sheet in ("Air", 1):
        assert list(read(io.BytesIO(contents), sheet=sheet).dissimilarities) == [2, 4, 5]


@pytest.mark.parametrize(
    ("delimiter", "decimal"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")]
)
@pytest.mark.parametrize("wide", [0, 50])
def test_a_long_file_is_read_like_a_short_one(monkeypatch, delimiter, decimal, wide):
    monkeypatch.setattr(lines, "_WIDE", wide)
    values = np.random.default_rng(0).random((1500, 3))
    values[[200, 700], [0, 2]] = np.nan
    rows = [[f"é {i}", *row, "NA" if i % 7 else "oak"] for i, row in enumerate(values.tolist())]
    rows[200][1], rows[700][3], rows[900][0], rows[901][0] = "NA", "?", "NA", "001"
    values[1100, 1], rows[1100][2] = 0.45, "45%"
    rows[1200:1200] = [[], ["# a remark"]] if delimiter != " " else [[]]
    contents = layouts.Dialect(delimiter, decimal, title=1, footnote=2).encode(
        [["name", "a", "b", "c", "tree"], *rows]
    )
    short = read(io.BytesIO(contents))
    monkeypatch.setattr(lines, "_LONG_FILE", 1)
    monkeypatch.setattr(lines, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(lines, "_BLOCK_LINES", 100)
    long = read(io.BytesIO(contents))
    assert_array_equal(long.features, values)
    assert (long.labels, long.notes, long.reading) == (short.labels, short.notes, short.reading)
    assert long.labels[899:902] == ("é 899", "NA", "001")
    assert_array_equal(long.variables["tree"].missing, np.arange(1500) % 7 > 0)


@pytest.mark.parametrize(
    ("row", "message"),
    [("x,1,2O", "'2O' on line 502"), ("x,1,2,3", "line 502"), ("x,NA,NA", "every value")],
)
def test_a_fault_deep_in_a_long_file_is_found(monkeypatch, row, message):
    monkeypatch.setattr(lines, "_LONG_FILE", 1)
    rows = [f"r{i},{i % 13}.5,{i % 7}" for i in range(1000)]
    with pytest.raises(InputError, match=message):
        read_text("\n".join(["name,a,b", *rows[:500], row, *rows[500:]]))


def test_r_prints_a_wide_matrix_in_blocks():
    blocks = [
        ["         Ash  Box  Elm", "Box     3.00", "Elm     4.00 5.00", "Red Fir 5.00 4.00 3.00"],
        ["Oak     6.00 7.00 4.00", "        Red Fir", "Box", "Elm", "Red Fir", "Oak        3.50"],
    ]
    dataset = read_text("\n".join([*blocks[0], *blocks[1]]))
    assert dataset.labels == ("Ash", "Box", "Elm", "Red Fir", "Oak")
    assert list(dataset.dissimilarities) == [3, 4, 5, 6, 5, 4, 7, 3, 4, 3.5]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Wrocław", "Poznań", "Gdańsk"]),
        ("cp1251", ["Москва", "Казань", "Самара", "Новосибирск"]),
        ("cp1252", ["Zürich", "São Paulo", "Genève", "Málaga"]),
        ("cp932", ["東京", "大阪", "さいたま", "よこはま"]),
    ],
)
def test_a_guessed_code_page_is_shown_and_can_be_named(encoding, names):
    rows = layouts.matrix_rows((1 - np.eye(4)).tolist(), names)
    contents = layouts.Dialect(";", ",", encoding).encode(rows)
    guessed, named = read(io.BytesIO(contents)), read(io.BytesIO(contents), encoding=encoding)
    assert list(guessed.labels) == list(named.labels) == names
    assert names[0] in guessed.notes[0]
    assert "encoding=" in guessed.notes[0]
    assert named.notes == ()


def test_the_delimiter_and_the_header_can_be_named():
    assert read_text("n:a:b\nx:1:2\ny:4:0\nz:2:7\n", delimiter=":").feature_names == ["a", "b"]
    assert read_text("Survey\nn,5,3\nx,1,2\ny,4,0\nz,2,7\n", header=2).feature_names == ["5", "3"]
    assert read_text("x,2019,2020\ny,4,0\nz,2,7\nw,1,1\n", header=0).n == 4
    assert read_text("n,a,b\nx,y,z\np,1,2\nq,4,0\nr,2,7\n", header=2).feature_names == ["y", "z"]
    with pytest.raises(InputError, match="header=9 names an empty line"):
        read_text("n,a,b\nx,1,2\ny,4,0\n", header=9)
    with pytest.raises(InputError, match="delimiter can apply only to a file"):
        read(np.eye(3), delimiter=",")
    with pytest.raises(InputError, match="Check encoding"):
        read(io.BytesIO("é,1\nb,2\n".encode("cp1252")), encoding="utf-8")


@pytest.mark.parametrize("words", ["<1,<1,<1", "NA,NA,NA", "TBD,TBD,TBD", "some,few,many", "?,x,2"])
def test_a_row_of_words_is_refused_wherever_it_stands(words):
    rows = ["Bog,0,5,2", "Carr,3,1,0", "Mere,1,1,6", "Moor,2,2,2"]
    for place in range(5):
        text = "\n".join(["site,sedge,rush,moss", *rows[:place], f"Fen,{words}", *rows[place:]])
        with pytest.raises(InputError, match=f"on line {place + 2},|Row Fen"):
            read_text(text)


@pytest.mark.parametrize(
    "cell",
    [
        lambda hours: timedelta(hours=hours),
        lambda hours: time(int(hours), int(hours % 1 * 60)),
        lambda hours: f"{int(hours)}:{hours % 1 * 60:02.0f}",
    ],
)
def test_times_are_hours(cell):
    square = [[cell(hours) for hours in row] for row in squareform([1.5, 2.25, 3]).tolist()]
    sources = [io.BytesIO(layouts.workbook(Times=layouts.matrix_rows(square, "ABC")))]
    sources += [pd.DataFrame(square, list("ABC"), list("ABC"))]
    for dataset in map(read, sources):
        assert list(dataset.dissimilarities) == [1.5, 2.25, 3]
        assert ["hours" in note for note in dataset.notes] == [True]


def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_filled_in():
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append([0, 3])
    book.active["XFD1048576"] = "x"
    book.save(file)
    with pytest.raises(InputError, match="XFD1048576"):
        read(io.BytesIO(file.getvalue()))


def test_paths(tmp_path, monkeypatch):
    path = tmp_path / "any.name"
    with pytest.raises(InputError, match="no file"):
        read(path)
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)
    path.write_text("0,3,4\n3,0,5\n4,5,0\n")
    assert list(read(str(path)).dissimilarities) == [3, 4, 5]
    monkeypatch.setattr(files, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="Files can have up to"):
        read(path)
