"""Databases stored under each schema revision open whole, and their runs go on."""

import json
from collections import Counter

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.runs.verification.verify import verify_run
from eloworld.store.opening import connect, revision
from eloworld.store.schema import REVISIONS
from tests.store.databases import RELEASED, restore
from tests.store.killing import kill_after


@pytest.mark.slow
@pytest.mark.parametrize("stored_under", REVISIONS)
def test_it_is_upgraded_read_whole_and_resumed(stored_under, location):
    folder = RELEASED / stored_under
    restore(folder, location)
    counts = json.loads((folder / "counts.json").read_text())
    with eloworld.open_database(location) as database:
        assert revision(database) == REVISIONS[-1]
        assert {n: len(eloworld.query(f"select * from {n}", db=database)) for n in counts} == counts
        assert all(counts.values())
        unfinished = eloworld.list_runs(db=database)[1]
        assert unfinished.status == "interrupted"
        assert eloworld.standings(unfinished, db=database, at=unfinished.time - 1)
        later = unfinished.time + 100
        assert eloworld.resume(unfinished, db=database, until=later).time == later
        for run in eloworld.list_runs(db=database):
            if run.name in ("fork", "queue"):
                assert eloworld.resume(run, until=run.until + 20).totals.games > run.totals.games
            assert verify_run(database, run.id).discrepancies == {}


@pytest.mark.slow
def test_an_upgrade_that_is_killed_changes_nothing_and_can_be_repeated(location):
    folder = RELEASED / REVISIONS[0]
    restore(folder, location)
    before = contents(location)
    kill_after("view waits as", "db", "upgrade", "--db", location)  # the last change of 0002
    assert contents(location) == before
    counts = json.loads((folder / "counts.json").read_text())
    with eloworld.open_database(location) as database:
        assert revision(database) == REVISIONS[-1]
        assert {n: len(eloworld.query(f"select * from {n}", db=database)) for n in counts} == counts


def contents(location):
    """Every table and view, with its columns and its rows."""
    with connect(location) as database, database.read() as connection:
        catalog = sa.inspect(connection)
        return {
            name: (
                [(column["name"], column["nullable"]) for column in catalog.get_columns(name)],
                Counter(connection.exec_driver_sql(f"select * from {name}").all()),
            )
            for name in catalog.get_table_names() + catalog.get_view_names()
        }
