import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eloworld import InputError
from eloworld.files.tables import DELIMITERS, find_table


def table(*blocks):
    return find_table(Path("t.csv"), lambda: blocks, lambda titles: "name" in titles)


def test_rows_keep_the_line_that_they_start_on():
    found = table('Title\n\nname;note\nAda;"two\n', 'lines" \n;\n\ufeffNAME;note;\nBo\n')
    assert (found.delimiter, found.header_line) == (";", 3)
    assert list(found.rows()) == [(4, ["Ada", "two lines"]), (8, ["Bo"])]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('name,rating,club\nAda,2105,"North\nBo,1890,South\nCy,1500,East\n', 2),
        ('name,rating,club\nAda,2105,"North\nBo,1890,"South"\nCy,1500,East\n', 2),
        ('name,club,rating\nAda,North,2105\nBo,"South,1890', 3),
        ('name,rating,"club\nAda,2105,North\n', 1),
        ('"Title\nname,rating\nAda,2105\n', 1),
    ],
)
def test_an_unclosed_quote_is_named_by_its_line(text, line):
    with pytest.raises(InputError, match=f"line {line}: a double quote is not closed"):
        list(table(text).rows())


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('name,club\nAda,"North\n', "line 2: a double quote is not closed"),
        ('name,club\nAda,"\nBo,"\n', "line 2: double quotes make one row of 2 lines"),
    ],
)
def test_doubtful_quotes_get_a_warning(text, warning, caplog):
    assert [cells[0] for _, cells in table(text).rows()] == ["Ada"]
    assert warning in caplog.text


CELLS = st.text('ab"\n,;\t|', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS).map(list), max_size=5), st.sampled_from(DELIMITERS))
def test_what_a_csv_writer_wrote_is_read_back(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([["name", "x"], *rows])
    assert [cells for _, cells in table(file.getvalue()).raw_rows() if cells] == rows
