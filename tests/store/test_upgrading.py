"""An upgrade harms no older writer, says what it does, and works wherever SQLite does."""

import _sqlite3
import ctypes
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest
import sqlalchemy as sa

import eloworld
from eloworld.errors import StorageError, collecting_warnings
from eloworld.store import exclusion, opening
from eloworld.store.runs.processes import process_space, start_of
from tests.store.databases import RELEASED, restore
from tests.store.test_released import contents
from tests.store.test_version_table import execute

pytestmark = pytest.mark.slow

each_release = pytest.mark.parametrize("release", ["0001", "d5362d7"])
DEFENSIVE = 1010  # SQLITE_DBCONFIG_DEFENSIVE


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(exclusion, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(exclusion, "WAIT_SECONDS", 1.5)


@pytest.fixture
def writer():
    """A process that stands in for the older release's."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def lease(release, pid, silence=0, is_here=True):
    """The statement with which that release takes run 1."""
    host, space = (socket.gethostname(), process_space()) if is_here else ("far", "far/away")
    token, started = f"{space} ab12", start_of(pid)
    if release == "0001":
        token, started = "ab12", psutil.Process(pid).create_time()
    return (
        "insert into leases (run_id, token, host, pid, process_started, heartbeat, stop_requested)"
        f" values (1, '{token}', '{host}', {pid}, {started}, {time.time() - silence}, false)"
    )


def state(location):
    return eloworld.database_status(location)[0]["state"]


@each_release
def test_it_waits_for_a_writer_to_end_and_then_says_so_once(release, location, writer, cli):
    restore(RELEASED / release, location)
    for silence, is_here in ((0, False), (600, True), (0, True)):
        execute(location, "delete from leases", lease(release, writer.pid, silence, is_here))
        for command in (["runs"], ["db", "upgrade"]):
            refused = cli(*command, "--db", location)
            assert refused.returncode == 1
            assert f"an older release is writing run 1 (process {writer.pid}" in refused.stderr
    assert state(location) == "needs upgrade"
    writer.kill()
    writer.wait()
    assert "Older releases of Eloworld can no longer open" in cli("runs", "--db", location).stderr
    assert "Upgraded" not in cli("runs", "--db", location).stderr


@each_release
def test_an_older_writer_that_wakes_or_comes_late_is_shut_out(release, location):
    restore(RELEASED / release, location)
    execute(location, "delete from leases", lease(release, os.getpid(), 600, is_here=False))
    [(token,)] = [row[1:2] for row in contents(location)["leases"][1]]
    assert not eloworld.query("select 1 from leases where token = :t", {"t": token}, db=location)
    with pytest.raises(StorageError, match="upgraded by a newer Eloworld"):
        execute(location, "delete from leases", lease(release, os.getpid()))


def test_an_older_sweep_is_safe_between_its_runs(location, impatient):
    restore(RELEASED / "d5362d7", location)
    execute(location, "update runs set status = 'queued' where id = 1")
    older = f"{location}?application_name=eloworld" if "://" in location else location
    with opening.connect(older) as sweeping:
        opening.revision(sweeping)
        with pytest.raises(eloworld.RunHeldError, match="it has queued runs"):
            eloworld.list_runs(db=location)
    assert state(location) == "needs upgrade"


def test_an_abandoned_sweep_stops_none_of_several_who_open_it(location):
    restore(RELEASED / "d5362d7", location)
    execute(location, "update runs set status = 'queued' where id = 1")
    with ThreadPoolExecutor(3) as threads:
        assert all(threads.map(lambda _: eloworld.list_runs(db=location), range(3)))


def test_a_run_that_was_upgraded_under_its_writer_is_repaired(location):
    restore(RELEASED / "d5362d7", location)
    before = contents(location)["agents"][1]
    execute(location, "update agents set left_reason = null where left_reason = 'lifetime'")
    assert contents(location)["agents"][1] != before
    eloworld.open_database(location).close()
    width = len(next(iter(before)))
    assert {row[:width] for row in contents(location)["agents"][1]} == set(map(tuple, before))


def test_a_lock_is_waited_for_aloud_and_not_for_ever(location, impatient):
    restore(RELEASED / "0001", location)
    with opening.connect(location) as other, other.write() as connection:
        connection.execute(sa.text("select count(*) from games"))
        with (
            collecting_warnings() as warnings,
            pytest.raises(eloworld.InputError, match=r"held a lock for 1\.5 seconds"),
        ):
            eloworld.open_database(location)
    assert [each[:25] for each in warnings] == ["waiting up to 1.5 seconds"]
    assert state(location) == "needs upgrade"
    assert eloworld.list_runs(db=location)


@contextmanager
def defensive_mode():
    """For every new connection, as in builds that have it on. Python 3.11 has no call for it."""
    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    if not hasattr(library, "sqlite3_auto_extension"):
        pytest.skip("this Python hides SQLite's functions")
    library.sqlite3_db_config.argtypes = ctypes.c_void_p, ctypes.c_int

    @ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 3)
    def defend(handle, *_):
        return library.sqlite3_db_config(handle, DEFENSIVE, 1, None)

    library.sqlite3_auto_extension(defend)
    try:
        with (
            closing(sqlite3.connect(":memory:")) as probe,
            pytest.raises(sqlite3.OperationalError, match="may not be modified"),
        ):
            probe.executescript("pragma writable_schema = on; delete from sqlite_master")
        yield
    finally:
        library.sqlite3_cancel_auto_extension(defend)


def test_defensive_mode_gives_the_same_database_and_keeps_what_users_added():
    def upgraded(name):
        restore(RELEASED / "0001", name)
        execute(
            name,
            "create table notes (run_id references runs on delete cascade)",
            "insert into notes values (1)",
            "create index mine on Agents (rating)",
            "create trigger noted after insert on Runs begin insert into notes values (1); end",
            "create view best as select max(rating) from agents",
            "update sqlite_sequence set seq = 99",
        )
        with eloworld.open_database(name) as database, database.read() as connection:
            assert connection.scalar(sa.text("pragma integrity_check")) == "ok"
            assert connection.scalar(sa.text("pragma foreign_keys"))
        with closing(sqlite3.connect(name)) as connection:
            return sorted(re.sub(r"\s+", " ", line) for line in connection.iterdump())

    with defensive_mode():
        defended = upgraded("defended.db")
        assert eloworld.run(until=1).status == "finished"
    assert defended == upgraded("plain.db")
