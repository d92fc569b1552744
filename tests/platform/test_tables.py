import csv
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.platform import tables
from gazemark.platform.errors import InputError
from gazemark.platform.tables import read_table

CLEAN = "time,clip_left,name\n0.5,1200.25,a b\n1.25,,c\n"
SPELLINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": "time;clip_left;name\n0,5;1200,25;a b\n1,25;;c\n",
    "quoted decimal commas": 'time,clip_left,name\n"0,5","1200,25","a b"\n"1,25",,c',
    "tabs, Windows line ends and a mark": "\ufeff" + CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "case and spaces": " TIME , Clip Left ,Name\n0.5, 1200.25, a b \n1.25, NaN, c\n",
    "a title and blank rows": "Export, day 2\n\ntime,clip_left,name\n\n0.5,1200.25,a b\n,,\n  \n1.25,N/A,c\n\n",
    "trailing separators": "time,clip_left,name\n0.5,1200.25,a b,\n1.25,,c,\n",
    "a comment, a rule and the header again": CLEAN.replace("\n1", "\n# note\n--,--,--\ntime,clip_left,name\n1"),
    "thousands commas": 'time,clip_left,name\n0.5,"1,200.25",a b\n1.25,,c\n',
    "thousands points": "time;clip_left;name\n0,5;1.200,25;a b\n1,25;;c\n",
    "thousands spaces": "time;clip_left;name\n0,5;1\u00a0200,25;a b\n1,25;;c\n",
}


def saved(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("required", [("time", "name"), ()])
@pytest.mark.parametrize("content", [*SPELLINGS.values(), gzip.compress(CLEAN.encode())], ids=[*SPELLINGS, "gzip"])
def test_every_spelling_reads_as_the_clean_file(tmp_path, content, required):
    table = read_table(saved(tmp_path, content), required)
    assert table.numbers("time").tolist() == [0.5, 1.25]
    np.testing.assert_array_equal(table.numbers("clip_left"), [1200.25, np.nan])
    assert table.texts("name") == ["a b", "c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("time,y\n1,2\n", "no column x. Its columns are time, y"),
        ("title\ntime,x\n\n1,2\n2,abc\n", 'line 5: x "abc" is not a number'),
        ('time,x,note\n1,2,"two\nlines"\n2,abc,\n', 'line 4: x "abc"'),
        ("time,x\n1,inf\n", "not a finite number"),
        ("time,x\n1,\n", "line 2: x is empty"),
        ("time,x\n0,5,2,5\n", "line 2: has more cells than the header"),
        ("time;x\n1;1,234\n", '"1,234" is ambiguous'),
        ("time;x\n0,5;1.234\n", '"1.234" is ambiguous'),
        ("time,x,X\n1,2,3\n", "2 different columns named x"),
        ('time,x\n1,"2\n3,4\n', "never closed"),
        pytest.param(gzip.compress(CLEAN.encode())[:-12], "cut short", id="a gzip that is cut short"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_table_names_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read_table(saved(tmp_path, content), ("time", "x")).numbers("x", complete=True)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_table(tmp_path / "gone.csv")


def test_three_decimals_are_settled_by_another_column(tmp_path):
    assert read_table(saved(tmp_path, "time;x\n0,5;1,234\n")).numbers("x").tolist() == [1.234]


@pytest.mark.parametrize("mark", ",. '")
def test_two_marks_in_a_number_are_thousands(tmp_path, mark):
    table = read_table(saved(tmp_path, f"y;x\n0,5;2{mark}619{mark}771\n1;1{mark}500\n"))
    assert table.numbers("x").tolist() == [2_619_771, 1500]


def test_a_header_alone_is_a_table_of_no_rows(tmp_path):
    assert read_table(saved(tmp_path, "time,x"), ["x"]).numbers("x").tolist() == []


def test_too_many_rows_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 1 rows"):
        read_table(saved(tmp_path, CLEAN), max_rows=1)


def test_blocks_are_joined_without_losing_rows_or_lines(tmp_path, monkeypatch):
    whole = tables.text_blocks
    monkeypatch.setattr(tables, "text_blocks", lambda path: whole(path, 7))
    rows = "".join(f'{index},"a\nb"\n' for index in range(20))
    table = read_table(saved(tmp_path, f"A long title\nand another\nx,note\n{rows}"), ["x"])
    assert table.integers("x") == list(range(20))
    assert "line 42:" in str(table.error(19, ""))


@given(
    st.lists(st.tuples(st.floats(-1e12, 1e12), st.text('ab,;"\t é', min_size=1).map("<{}>".format)), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_comes_back_exactly(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("x", "note"), *rows])
    table = read_table(path, ("x", "note"))
    assert list(zip(table.numbers("x").tolist(), table.texts("note"), strict=True)) == rows
