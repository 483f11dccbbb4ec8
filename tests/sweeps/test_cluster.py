"""Sweeps on a real Dask scheduler and workers, each in its own process, on loopback."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import eloworld
from tests.support.logs import wait_for
from tests.support.sweeps import (
    assert_cells_reach_workers,
    assert_whole,
    first_saved_lease,
    slow_sweep,
)

PRIVATE = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path, request):
    """The scheduler's address and process. The workers' folder lacks the sweep's plugin."""
    folder, started = tmp_path / "cluster", []
    folder.mkdir()
    contact = folder / "scheduler.json"

    def start(role, *options):
        program = sys.executable, "-m", f"distributed.cli.dask_{role}"
        command = *program, *PRIVATE, "--scheduler-file", contact, *options
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(getattr(request, "param", 2)):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        yield json.loads(contact.read_text())["address"], started[0]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_survives_the_death_of_the_sweep_and_of_a_worker(
    cluster, postgres_url, eloworld_process
):
    address, _ = cluster
    command = *slow_sweep(postgres_url, seeds=2), "--scheduler", address
    with eloworld.open_database(postgres_url, create=True) as database:
        sweep = eloworld_process(*command)
        first_saved_lease(database)
        sweep.kill()
        wait_for(lambda: not eloworld.query("select 1 from leases", db=database))
        assert "finished" not in [run.status for run in eloworld.list_runs(db=database)]

        sweep = eloworld_process(*command)
        psutil.Process(first_saved_lease(database)["pid"]).kill()
        Path("brake").unlink()
        assert sweep.communicate()[0] == "sweep 1 (flat-sweep-1): 2 runs finished\n"
        assert_whole(database, 2)


@pytest.mark.slow
def test_a_scripts_own_classes_reach_the_workers_and_replace_earlier_ones(cluster, postgres_url):
    assert_cells_reach_workers("first", "second", db=postgres_url, scheduler=cluster[0])


@pytest.mark.parametrize(
    "cluster",
    [1, pytest.param(2, marks=pytest.mark.exhaustive)],
    indirect=True,
    ids=["one worker", "two workers"],
)
def test_a_sweep_whose_scheduler_dies_says_so(cluster, postgres_url, eloworld_process):
    address, scheduler = cluster
    with eloworld.open_database(postgres_url, create=True) as database:
        sweep = eloworld_process(*slow_sweep(postgres_url, seeds=1), "--scheduler", address)
        wait_for(lambda: eloworld.query("select 1 from leases", db=database))
        scheduler.kill()
        errors = sweep.communicate(timeout=120)[1]
    assert sweep.returncode == 1 and "Traceback" not in errors, errors
    assert "lost the scheduler" in errors
