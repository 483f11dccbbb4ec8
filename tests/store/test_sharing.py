"""Several writers and readers on one database."""

import threading
from pathlib import Path

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.errors import RunHeldError
from eloworld.runs.lifecycle import Plan
from eloworld.store import database as connections
from eloworld.store import schema
from eloworld.store.opening import connect
from eloworld.store.runs import deletion, lease
from eloworld.store.writer import store_batch
from tests.support.logs import stored_log


def count(connection, table="games"):
    return connection.exec_driver_sql(f"select count(*) from {table}").scalar()


def test_processes_create_and_write_one_database_at_once(location, eloworld_process):
    processes = [
        eloworld_process("run", "--seed", 1, "--until", 60, "--db", location) for _ in "123"
    ]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert stored_log(location, 1) == stored_log(location, 2) == stored_log(location, 3)


def test_a_long_reader_holds_up_nobody_and_sees_one_moment(database):
    eloworld.run(db=database, seed=1, until=30)
    with database.read() as reader:
        before = count(reader)
        eloworld.run(db=database, seed=2, until=30)
        deletion.delete_run(database, 1)
        assert count(reader) == before > 0


def test_a_writer_waits_for_another(sqlite):
    with connect(sqlite.location) as other, other.write():
        waiting = threading.Thread(target=eloworld.run, kwargs={"db": sqlite, "until": 5})
        waiting.start()
        waiting.join(0.3)
        assert waiting.is_alive()
    waiting.join()
    assert eloworld.list_runs(db=sqlite)[0].status == "finished"


@pytest.mark.slow
def test_the_write_ahead_log_shrinks_after_a_long_reader(monkeypatch):
    monkeypatch.setattr(connections, "WAL_BYTES", 400_000)
    with eloworld.open_database("a.db", create=True) as database:
        with database.read() as reader:
            count(reader)
            eloworld.run(db=database, until=400)
        swollen = Path("a.db-wal").stat().st_size
        eloworld.run(db=database, until=1)
        assert Path("a.db-wal").stat().st_size <= 400_000 < swollen / 3


@pytest.mark.slow
def test_others_write_between_the_steps_of_a_deletion(database, monkeypatch):
    eloworld.run("arena", db=database, seed=1, until=60)
    kept = stored_log(database, eloworld.run("arena", db=database, seed=2, until=60).id)
    delete_chunk, between = deletion._delete_chunk, []

    def then_write(*arguments):
        if more := delete_chunk(*arguments):
            between.append(eloworld.run(db=database, until=0.01).id)
            with pytest.raises(eloworld.InputError, match="delete it again"):
                eloworld.resume(1, db=database, until=99)
        return more

    monkeypatch.setattr(deletion, "CHUNK_ROWS", 100)
    monkeypatch.setattr(deletion, "_delete_chunk", then_write)
    deletion.delete_run(database, 1)
    assert len(between) > 3
    assert stored_log(database, 2) == kept
    with database.read() as connection:
        tables = [table for table in schema.metadata.tables.values() if "run_id" in table.c]
        assert not any(count(connection, f"{table.name} where run_id = 1") for table in tables)


def test_ids_are_never_reused(database):
    deletion.delete_run(database, eloworld.run(db=database, until=1).id)
    assert eloworld.run(db=database, until=1).id == 2


def test_a_stale_owner_that_wakes_up_cannot_commit(database):
    plan = Plan(eloworld.load_scenario(until=30), 1)
    with database.write() as connection:
        stale = lease.acquire(connection, plan.enqueue(connection))
        stale = lease.Lease(stale.run_id, "from another machine")
        connection.execute(schema.leases.update(), {"host": "elsewhere", "token": stale.token})
    with pytest.raises(RunHeldError, match="on elsewhere"):
        eloworld.resume(db=database)
    with database.write() as connection:
        connection.execute(sa.text("update leases set heartbeat = heartbeat - 61"))
    assert eloworld.list_runs(db=database)[0].status == "interrupted"
    eloworld.resume(db=database)
    log = stored_log(database, 1)
    plan.simulation.advance(10)
    with pytest.raises(RunHeldError, match="taken over"), database.write() as connection:
        store_batch(connection, stale, plan.simulation.take_batch())
    assert stored_log(database, 1) == log
