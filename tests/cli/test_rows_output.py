import csv
import io
import json
import re
import sys
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.table import BLOCK_ROWS, table_lines
from eloworld.store.formats import write_csv


def through_csv(rows):
    file = io.StringIO(newline="")
    write_csv(file, ["a", "b"], rows)
    return list(csv.reader(io.StringIO(file.getvalue(), newline="")))[1:]


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1+1", "@SUM(A1)", "\tx", "\rx", "  =1", "\n=1"])
def test_csv_defuses_formulas(text):
    assert through_csv([(text, 1)]) == [[f"'{text}", "1"]]


def test_csv_leaves_numbers_and_plain_text_alone():
    rows = [(-1.5, -2), ("-100", "a-b"), (None, True), ("x\r=1", 0.1 + 0.2)]
    assert through_csv(rows) == [
        ["-1.5", "-2"],
        ["-100", "a-b"],
        ["", "1"],
        ["x\r=1", "0.30000000000000004"],
    ]


def test_csv_is_the_same_bytes_under_windows_defaults(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))
    print_rows(["name"], [("山田 é",)], Format.csv)
    assert sys.stdout.buffer.getvalue() == "name\n山田 é\n".encode()


def test_json_has_null_for_what_it_cannot_say(capsys):
    print_rows(["a", "b"], [(float("nan"), [float("inf")]), (1.5, "é\x1b")], Format.json)
    assert json.loads(capsys.readouterr().out) == [
        {"a": None, "b": [None]},
        {"a": 1.5, "b": "é\x1b"},
    ]


@pytest.mark.parametrize(
    ("form", "expected"), [("table", "a  b\n-  -\n"), ("csv", "a,b\n"), ("json", "[]\n")]
)
def test_no_rows(form, expected, capsys):
    print_rows(["a", "b"], [], Format(form))
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("form", Format)
def test_rows_are_printed_before_the_last_is_read(form, capsys):
    def rows():
        yield from ((n,) for n in range(BLOCK_ROWS + 1))
        assert str(BLOCK_ROWS - 1) in capsys.readouterr().out
        yield ("last",)

    print_rows(["n"], rows(), form)
    assert "last" in capsys.readouterr().out


def test_a_table_aligns_numbers_and_wide_characters():
    rows = [("山田", 2543.218, 0.5), ("e\u0301", 7.0, None), ("[red]\x1b", -0.004, 1e-9)]
    assert list(table_lines(["name", "rating", "k"], rows)) == [
        "name        rating       k",
        "---------  -------  ------",
        "山田       2543.22  0.5000",
        "e\u0301             7.00",
        "[red]\\x1b   -0.004   1e-09",
    ]


def test_later_rows_are_neither_cut_nor_rounded_to_the_first_rows_shape():
    rows = ((1.0, "a") if n < BLOCK_ROWS else (1.25, "a much longer text") for n in count())
    *_, last = islice(table_lines(["x", "y"], rows), BLOCK_ROWS + 3)
    assert last.split(maxsplit=1) == ["1.25", "a much longer text"]


@given(st.lists(st.text("xyz山 ", max_size=120), min_size=1, max_size=9), st.integers(30, 100))
def test_a_table_fits_the_terminal_and_loses_nothing(cells, room):
    lines = list(table_lines([f"c{n}" for n in range(len(cells))], [cells], room))
    assert max(map(cell_len, lines)) <= room
    assert sorted(re.findall("[xyz山]", "".join(lines))) == sorted("".join(cells).replace(" ", ""))
