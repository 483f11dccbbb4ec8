from pathlib import Path

import pandas as pd
import pytest

import eloworld
from eloworld import InputError, query
from eloworld.store.sql.user_sql import READ_ONLY, run_query
from tests.support.logs import stored_log

WRITES = [
    "delete from moves",
    "/* quietly */ update agents set rating = 1",
    "drop view games",
    "create table mine (a int)",
    "create temp table mine (a int)",
    "select * into mine from agents",
    "with gone as (delete from moves returning *) select * from gone",
    "with one as (select 1) delete from moves",
    "select 1; delete from moves",
    "select 1; commit; delete from moves",
    "explain analyze delete from moves",
    "explain select 1; commit; delete from moves",
    "select setval('runs_id_seq', 99)",
    "select set_config('transaction_read_only', 'off', false)",
    "pragma query_only = off",
    "pragma journal_mode = delete",
    "attach 'other.db' as other",
    "vacuum into 'other.db'",
    "commit",
    "",
]
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"


def test_nothing_can_be_written(database):
    eloworld.run(db=database, seed=1, until=10)
    before = stored_log(database, 1)
    for sql in WRITES:
        with pytest.raises(InputError):
            query(sql, db=database)
    assert stored_log(database, 1) == before
    assert not Path("other.db").exists()
    assert eloworld.run(db=database, until=1).id == 2


@pytest.mark.parametrize(
    "sql",
    [
        "-- first\n/* then */ delete from games",
        "select 1; select 2",
        "select 1; delete from moves",
        "explain select 1; select 2",
        "with one as (select 1) delete from moves",
        "-- nothing else",
    ],
)
def test_both_databases_refuse_in_the_same_words(sql, database):
    with pytest.raises(InputError, match=f"^{READ_ONLY}$"):
        query(sql, db=database)


def test_writes_that_only_postgres_knows_get_those_words_too(postgres_url):
    with eloworld.open_database(postgres_url, create=True) as database:
        for sql in (
            "select * into mine from agents",
            "with gone as (delete from moves returning *) select * from gone",
            "/* a /* b */ */ explain analyze delete from moves",
            "lock table moves",
        ):
            with pytest.raises(InputError, match=f"^{READ_ONLY}$"):
                query(sql, db=database)


def test_comments_may_stand_anywhere(cli, database):
    assert query("-- why\n /* so */ explain select 1", db=database)
    assert query("select ';' as a; -- delete", db=database) == [{"a": ";"}]
    sql = "-- a=b\nselect 1 as n"
    assert cli("sql", sql, "--format", "csv", "--db", database.location).stdout == "n\n1\n"
    assert "No such option" in cli("sql", "--formt", "csv", sql).stderr


def test_values_read_the_same_on_both_databases(database):
    eloworld.run(db=database, seed=1, until=1)
    sql = "select sum(id) as n, avg(id) as n, 1 = 1 as yes, '50% :x ?' as text from agents;"
    (row,) = query(sql, db=database)
    assert repr(row) == repr({"n": 2850, "n_2": 38.0, "yes": 1, "text": "50% :x ?"})


def test_pandas_takes_the_rows(sqlite):
    eloworld.run(db=sqlite, until=1)
    frame = pd.DataFrame(query("select cohort, rating from agents", db=sqlite))
    assert frame.groupby("cohort").size().to_dict() == {"high": 25, "low": 25, "medium": 25}


def test_rows_stream(database):
    rows = run_query(database, ENDLESS.format("i"))
    assert next(iter(rows)) == (1,)
    rows.close()


def test_a_time_limit(database):
    with pytest.raises(InputError, match="time limit"):
        run_query(database, ENDLESS.format("count(*)"), seconds=0.1).dicts()


def test_a_mistake_is_told_in_the_databases_words(database):
    with pytest.raises(InputError, match=r"the query failed: .*elo"):
        query("select elo from agents", db=database)
    with pytest.raises(InputError, match=r"the query failed: .*syntax error"):
        query("selct 1", db=database)
