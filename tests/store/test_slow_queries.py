"""Queries that once hung: their plans, and their ends."""

import signal
import sqlite3
from bisect import bisect_left
from contextlib import closing
from itertools import product

import pytest

import eloworld
from eloworld.store.opening import open_database
from eloworld.store.runs import statistics
from eloworld.store.sql.offsets import with_offsets_both_ways
from tests.support.sweeps import run_jobs_inline

JOIN = """
    select count(*) as n, sum(a.points * b.rating_after) as total
    from rating_changes a join rating_changes b
        on b.run_id = a.run_id and b.agent_id = a.agent_id and {}
    where a.run_id = 1"""
TWO_LATER = [
    "b.game_number = a.game_number + 2",
    "a.game_number = b.game_number-2",
    "2 + a.game_number = b.game_number",
    "B.GAME_NUMBER - a.game_number /* on */ = 2",
]


@pytest.mark.parametrize("condition", TWO_LATER)
def test_a_game_is_joined_to_a_later_one_by_its_number(condition, sqlite):
    eloworld.run("flat", db=sqlite, seed=1, until=60)
    query = JOIN.format(condition)
    plan = eloworld.query(f"explain query plan {query}", db=sqlite)
    [search] = (row["detail"] for row in plan if "AUTOMATIC" in row["detail"])
    assert "game_number=?" in search
    with closing(sqlite3.connect(sqlite.location)) as plain:
        count, total = plain.execute(query).fetchone()
    assert eloworld.query(query, db=sqlite) == [{"n": count, "total": pytest.approx(total)}]
    assert count > 100


@pytest.mark.parametrize(
    "condition",
    [
        "b.seq = a.seq + 2 * 3",
        "b.seq = a.seq + 2.5",
        "b.seq + a.seq = 9",
        "b.seq = a.seq",
        "b.seq = 1 + 2",
        "b.time = a.time + 2",
        "not b.seq = a.seq + 2",
        "a.reason = ' and b.seq = a.seq + 2 and '",
    ],
)
def test_any_other_condition_is_left_alone(condition):
    assert with_offsets_both_ways(JOIN.format(condition)) == JOIN.format(condition)


def test_a_slow_query_says_so_and_ctrl_c_ends_it(database, eloworld_process):
    endless = "with recursive n(i) as (select 1 union all select 1 from n) select count(*) from n"
    process = eloworld_process("sql", endless, "--db", database.location)
    assert "still working" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def test_postgres_knows_how_long_a_new_run_is(postgres_url):
    eloworld.run("flat", db=postgres_url, seed=1, until=60)
    with open_database(postgres_url) as database, database.write() as connection:
        connection.exec_driver_sql("analyze")
    eloworld.run("flat", db=postgres_url, seed=2, until=20)
    [games] = eloworld.query("select count(*) as n from games where run_id = 2", db=postgres_url)
    [plan] = eloworld.query(
        "explain (format json) select * from game_log where run_id = 2", db=postgres_url
    )
    assert plan["QUERY PLAN"][0]["Plan"]["Plan Rows"] == pytest.approx(games["n"], rel=0.3)


@pytest.mark.parametrize(("short", "counts"), [(20_000, 1), (0, 3)])
def test_short_runs_of_a_sweep_are_counted_together(postgres_url, monkeypatch, short, counts):
    run_jobs_inline(monkeypatch)
    monkeypatch.setattr(statistics, "SHORT_RUN_EVENTS", short)
    counted = []
    monkeypatch.setattr("eloworld.runs.lifecycle.count_runs_anew", counted.append)
    eloworld.sweep("duel", seeds=3, until=5, metric="games", db=postgres_url)
    assert len(counted) == counts


@pytest.mark.parametrize("tops", [[], [1200], [1190, 1200, 1210.5]])
def test_a_grade_holds_its_top(database, tops):
    keys = {"k": 20, "differential": 100}
    grades = {f"g{n}": keys | {"up_to": top} for n, top in enumerate(tops)} | {"top": keys}
    settings = {"grades": dict.fromkeys("ABCDEF", False) | grades, "cohorts.players.rating": 1200}
    eloworld.run("flat", db=database, seed=1, until=10, settings=settings)
    rows = eloworld.query("select * from rating_changes", db=database)
    assert 1200 in {row["rating_before"] for row in rows}
    for row, when in product(rows, ("before", "after")):
        assert row[f"grade_{when}"] == list(grades)[bisect_left(tops, row[f"rating_{when}"])]


def test_a_run_outlives_a_failure_to_tell_the_planner(postgres_url, monkeypatch):
    monkeypatch.setattr(statistics, "DETAIL", "'too much'")
    assert eloworld.run("flat", db=postgres_url, seed=1, until=5).status == "finished"
