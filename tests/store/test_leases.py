"""A live run is never taken for dead, whatever its host is called and the clock says."""

import socket
import subprocess
import sys
import time

import psutil
import pytest

import eloworld
from eloworld.errors import RunHeldError
from eloworld.runs.lifecycle import Plan
from eloworld.store.runs import deletion, lease
from tests.store.namespaces import unshare

HOLDER = """
import sys, eloworld
def hold(_):
    print("holding", flush=True)
    sys.stdin.read()
    sys.exit()
eloworld.run(db=sys.argv[1], on_progress=hold)
"""


@pytest.fixture
def hold():
    """Starts a run in another process, which then holds it and does nothing."""
    started = []

    def start(database, *prefix):
        command = [*prefix, sys.executable, "-c", HOLDER, database.location]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.communicate()


def assert_held(database):
    assert eloworld.list_runs(db=database)[0].status == "running"
    with pytest.raises(RunHeldError, match="being written"):
        deletion.delete_run(database, 1)


@pytest.mark.slow
def test_a_container_with_the_same_host_name_keeps_its_run(database, hold):
    hold(database, *unshare("--map-root-user", "--pid", "--fork", "--mount-proc"))
    assert eloworld.query("select host, pid from leases", db=database) == [
        {"host": socket.gethostname(), "pid": 1}
    ]
    assert_held(database)


@pytest.mark.slow
def test_a_death_is_noticed_at_once_under_a_new_host_name(sqlite, hold, monkeypatch):
    holder = hold(sqlite)
    monkeypatch.setattr(socket, "gethostname", lambda: "renamed.local")
    assert_held(sqlite)
    holder.kill()
    holder.wait()
    assert eloworld.list_runs(db=sqlite)[0].status == "interrupted"


@pytest.mark.slow
@pytest.mark.skipif(not psutil.LINUX, reason="only Linux moves a process's start with the clock")
def test_a_small_step_of_the_clock_does_not_make_it_another_process(sqlite, hold, monkeypatch):
    hold(sqlite)
    booted = psutil.boot_time()
    monkeypatch.setattr(psutil._pslinux, "boot_time", lambda: booted + 10)
    assert_held(sqlite)


@pytest.mark.parametrize("step", [3600, -3600])
def test_after_a_large_step_delete_listens_for_a_commit(database, step, monkeypatch):
    with database.write() as connection:
        held = lease.acquire(connection, Plan(eloworld.load_scenario()).enqueue(connection))
    now = lease.shared_time
    monkeypatch.setattr(lease, "shared_time", lambda connection: now(connection) + step)

    def commit(_):
        with database.write() as connection:
            held.renew(connection)

    monkeypatch.setattr(time, "sleep", commit)
    with pytest.raises(RunHeldError, match="being written"):
        deletion.delete_run(database, 1)
    step *= 2
    monkeypatch.setattr(time, "sleep", lambda _: None)
    deletion.delete_run(database, 1)
    assert eloworld.list_runs(db=database) == []
