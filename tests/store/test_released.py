"""Databases that users stored open whole, and their runs go on.

`0001` is by the release aaee181, and `d5362d7` by that release. `0002` has the same schema as
d5362d7, but is from before it.
"""

import json
from collections import Counter

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.store.opening import connect
from tests.released.records import SECOND_SURFACE, assert_as_released, cells, digest
from tests.store.databases import RELEASED, restore
from tests.store.killing import kill_after

pytestmark = pytest.mark.slow

each_stored = pytest.mark.parametrize("stored", sorted(path.name for path in RELEASED.iterdir()))


@each_stored
def test_it_is_upgraded_with_every_cell_as_it_was(stored, location):
    restore(RELEASED / stored, location)
    with eloworld.open_database(location) as database:
        found = {}
        for name, columns in SECOND_SURFACE["sql"].items():
            rows = eloworld.query(f"select {', '.join(columns)} from {name}", db=database)
            found[name] = f"{len(rows)} rows, {digest(sorted(cells(rows, columns), key=repr))}"
    assert_upgraded(location, RELEASED / stored)
    assert_as_released("stored", f"{stored} {'postgres' if '://' in location else 'sqlite'}", found)


@each_stored
@pytest.mark.parametrize(
    "stretch", [100, pytest.param(None, marks=pytest.mark.exhaustive, id="to the end")]
)
def test_once_upgraded_its_runs_go_on_and_verify(stored, stretch, location):
    """A run with time left goes on for the stretch, and one that had ended is extended."""
    restore(RELEASED / stored, location)
    with eloworld.open_database(location) as database:
        runs = eloworld.list_runs(db=database)
        assert runs[1].status in ("interrupted", "stopped")
        assert eloworld.standings(runs[1], at=runs[1].time - 1)
        for run in runs:
            if run.origin == "run":
                until = max(run.until, run.time + 100) if stretch is None else run.time + stretch
                resumed = eloworld.resume(run, db=database, until=until)
                assert (resumed.status, resumed.time) == ("finished", until)
                assert resumed.totals.games > run.totals.games
            assert eloworld.verify(run, db=database) == []


@pytest.mark.parametrize("stored", ["0001", "d5362d7"])
def test_a_run_stored_before_idle_times_were_saved_takes_a_decay(stored, location):
    restore(RELEASED / stored, location)
    with eloworld.open_database(location) as database:
        run = eloworld.list_runs(db=database)[1]
        decay = {"settings": {"reset": {"keep": 0.5, "idle_for": 2}}, "until": run.time + 5}
        fork, resumed = eloworld.fork(run, at=run.time, **decay), eloworld.resume(run, **decay)
        query = "select agent_id from rating_changes where reason = 'reset' and run_id = {}"
        covered, due = (eloworld.query(query.format(r.id), db=database) for r in (resumed, fork))
        assert covered == due
        assert 0 < len(due) < len(eloworld.standings(run))


def test_the_second_releases_database_has_a_run_of_every_kind(location):
    restore(RELEASED / "d5362d7", location)
    for rows in (
        "runs where origin = 'import' and epoch is not null",
        "runs where parent_id is not null and sweep_id is null",
        "runs where parent_id is not null and sweep_id is not null",
        "runs where sweep_id is not null and status <> 'finished'",
        "runs where name = 'killed' and time > 0 and status <> 'finished'",
        "setting_changes where key = 'rating.system'",
        "setting_changes where key = 'queue.window'",
        "rating_changes where reason = 'reset'",
        "agents where left_reason = 'quit'",
        "waits where left_at is null",
        "pickups",
        "metrics",
    ):
        assert eloworld.query(f"select 1 from {rows} limit 1", db=location), rows


def test_an_upgrade_that_is_killed_changes_nothing_and_can_be_repeated(location):
    folder = RELEASED / "0001"
    restore(folder, location)
    before = contents(location)
    kill_after("view waits as", "db", "upgrade", "--db", location)  # the last change of 0002
    assert contents(location) == before
    eloworld.open_database(location).close()
    assert_upgraded(location, folder)


def assert_upgraded(location, folder):
    [status] = eloworld.database_status(location)
    assert status["revision"] == status["latest"]
    if (file := folder / "counts.json").exists():  # as the release that wrote it counted
        counts = json.loads(file.read_text())
        assert {n: len(eloworld.query(f"select * from {n}", db=location)) for n in counts} == counts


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
