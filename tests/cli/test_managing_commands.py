import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import eloworld
from eloworld.store.schema import REVISIONS
from tests.support.terminal import assert_refused, json_rows, printed


def test_delete_removes_one_run(cli, location):
    for _ in range(2):
        eloworld.run("duel", seed=1, until=20, db=location)
    printed(cli("delete", "duel-1", "--yes", "--db", location))
    assert eloworld.query("select distinct run_id from careers", db=location) == [{"run_id": 2}]
    assert_refused(cli("delete", 1, "--yes", "--db", location), "no run '1'")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "status", "left"), [("y\n", 0, 0), ("n\n", 1, 1), ("\n", 1, 1), ("", 2, 1)]
)
def test_delete_asks_first(cli, monkeypatch, answer, status, left):
    eloworld.run("duel", until=1)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert cli("delete", 1).returncode == status
    assert len(json_rows(cli, "runs")) == left


def test_delete_takes_a_sweep_with_its_runs(cli):
    eloworld.run("duel", until=1)
    eloworld.sweep("duel", seeds=2, until=1, name="two", metric="games", jobs=1)
    assert_refused(cli("delete", "--yes"), "a run, or a --sweep")
    assert_refused(cli("delete", 1, "--sweep", "two", "--yes"), "a run, or a --sweep")
    assert "Deleted sweep 1 (two) and its 2 runs" in cli("delete", "--sweep", "two", "-y").stderr
    assert [run["id"] for run in json_rows(cli, "runs")] == [1]


def test_upgrade_creates_the_schema_once(cli, location):
    assert "Created" in cli("db", "upgrade", "--db", location).stderr
    assert "up to date" in cli("db", "upgrade", "--db", location).stderr
    [status] = json_rows(cli, "db", "status", "--db", location)
    assert (status["revision"], status["state"]) == (REVISIONS[-1], "up to date")


def test_status_leaves_an_empty_database_empty(cli, postgres_url):
    for _ in range(2):
        assert json_rows(cli, "db", "status", "--db", postgres_url)[0]["state"] == "empty"


@pytest.mark.parametrize("command", ["db upgrade", "db status", "run", "runs"])
def test_another_programs_file_is_refused_untouched(cli, command):
    with closing(sqlite3.connect("eloworld.db")) as theirs:
        theirs.execute("create table recipes (name)")
    before = Path("eloworld.db").read_bytes()
    assert_refused(cli(*command.split()), "not an Eloworld database")
    assert Path("eloworld.db").read_bytes() == before
