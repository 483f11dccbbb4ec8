"""What makes SQL easier to start: `schema`, suggestions, standard deviations and parameters."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from eloworld.cli.commands.reading import commands
from eloworld.errors import InputError, NotFoundError
from eloworld.store.export import PUBLIC
from eloworld.store.opening import open_database
from eloworld.store.sql.help import describe_schema
from eloworld.store.sql.user_sql import run_query

NUMBERS = """with t(i, x) as (values
    (1, null), (2, 1e9 + 0.25), (3, 1e9 + 1), (4, null), (5, 2.0), (6, 2.0), (7, 2.0), (8, -7.5))"""


@pytest.fixture(scope="module")
def on_sqlite(tmp_path_factory):
    with open_database(tmp_path_factory.mktemp("sql") / "empty.db", create=True) as database:
        yield database


@pytest.fixture(scope="module")
def on_postgres(new_postgres_url):
    with open_database(new_postgres_url(), create=True) as database:
        yield database


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def empty(request):
    return request.getfixturevalue(request.param)


def rows(database, sql, params=None):
    return list(run_query(database, sql, params=params))


def test_every_public_column_has_a_meaning(empty):
    tables = describe_schema().dicts()
    assert [table["name"] for table in tables] == [table.name for table in PUBLIC]
    for table in tables:
        meanings = dict(describe_schema(table["name"]))
        assert table["meaning"].startswith("One row ") and all(meanings.values())
        assert "stored in 32 bits" not in meanings.values()
        stored = run_query(empty, f"select * from {table['name']}")
        assert list(stored) == []
        assert stored.columns == list(meanings) == table["columns"].split(", ")


def test_the_command_needs_no_database():
    result = CliRunner().invoke(commands, ["schema", "WAITS", "--format", "json"])
    assert json.loads(result.stdout) == describe_schema("waits").dicts()
    assert "rating_changes" in CliRunner().invoke(commands, ["schema"]).stdout
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "hint"), [("wait_log", "did you mean 'waits'"), ("whim", "is a column of agents")]
)
def test_a_name_that_is_not_a_public_table(name, hint):
    with pytest.raises(NotFoundError, match=hint):
        describe_schema(name)


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("select ratng from agents", "did you mean 'rating'?"),
        ("select a.Cohrt from agents a", "did you mean 'cohort'?"),
        ("select * from agent", "did you mean 'agents'?"),
        ("select * from public.game", "did you mean 'games'?"),
        ("select whim from games", "'whim' is a column of agents"),
        ("select g.whim from games g, agents a", "; 'whim' is a column of agents"),
        ("select zzz from games", "eloworld schema games"),
        ("select * from zzz", "choose from runs, agents"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(empty, sql, hint):
    with pytest.raises(InputError, match=re.escape(hint)):
        rows(empty, sql)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("i = 0", (None, None)),
        ("i = 1", (None, None)),
        ("i <= 2", (None, 0)),
        ("i <= 4", (0.75 / 2**0.5, 0.375)),
        ("x = 2", (0, 0)),
    ],
)
def test_standard_deviations(empty, where, expected):
    sql = f"{NUMBERS} select stddev_samp(x), STDDEV_POP (x) from t where {where}"
    assert rows(empty, sql) == [pytest.approx(expected)]


def test_every_kind_of_window_gives_what_postgres_does(on_sqlite, on_postgres):
    """Those that begin empty would crash Python's sqlite3, if they were run as they are written."""
    frames = (
        "unbounded preceding and current row",
        "2 preceding and current row",
        "1 preceding and unbounded following",
        "unbounded preceding and 1 preceding",
        "(1 + 2) PRECEDING /* ) current */ AND 1 preceding",
        "2 preceding and 1 preceding exclude ties",
        "1 following and 2 following",
        "9 following and unbounded following",
        "1 preceding and 1 following exclude current row",
    )
    columns = ", ".join(
        f"{call} over (partition by i = 8 order by i {unit} between {frame})"
        for call, unit, frame in product(
            ("stddev_samp(x)", '"stddev_pop"(i)', "stddev(x) filter (where i > 2 and ')' <> '')"),
            ("rows", "range", "groups"),
            frames,
        )
    )
    sql = f"{NUMBERS} select {columns} from t order by i"
    assert rows(on_sqlite, sql) == list(map(pytest.approx, rows(on_postgres, sql)))


def test_parameters_are_bound_and_other_colons_are_left_alone(empty):
    sql = """select :n * :n, :text, :half, :yes, :none is null, :nan, :text is null, 7 % :n,
        '50% :x ?' as ":y" /* :z */ from (select 1) as one where 2-:n < :big limit :n -- :w"""
    text = "'; drop table runs; -- %s $1 :n"
    params = {"n": np.int64(300), "text": text, "half": 0.5, "yes": True, "none": None}
    params |= {"nan": np.nan, "big": 2**40, "unused": 1}
    assert rows(empty, sql, params) == [(90_000, text, 0.5, 1, 1, None, 0, 7, "50% :x ?")]
    assert rows(empty, "explain select :n", params)
    assert rows(empty, "select '50% :x ?'") == [("50% :x ?",)]


def test_postgres_keeps_its_casts_and_quoting(on_postgres):
    sql = r"select '1'::int, $q$:x '$q$, E'\':x', (array[1, 2])[1:2] /* /* :x */ :x */"
    assert rows(on_postgres, sql) == [(1, ":x '", "':x", [1, 2])]
    assert rows(on_postgres, f"{sql}, :a::int", {"a": "5"}) == [(1, ":x '", "':x", [1, 2], 5)]


@pytest.mark.parametrize(
    ("sql", "params", "message"),
    [
        ("select :runs", {"run": 1}, "no value for :runs; did you mean 'run'"),
        ("select :a", {"a": [1]}, "must be a number, text or None"),
        ("select :a", {"a": 2**63}, "64 bits"),
        ("select :a", {"a": "\0"}, "NUL"),
        ("select :a", [1], "must map names to values"),
        ("delete from runs where id = :a", {"a": 1}, "read-only"),
        ("select :a; select 2", {"a": 1}, "only a single"),
    ],
)
def test_bad_parameters_and_writes_are_refused(empty, sql, params, message):
    with pytest.raises(InputError, match=message):
        rows(empty, sql, params)
