import json
import signal
from pathlib import Path

import psutil
import pytest

import eloworld
from eloworld.store import schema
from eloworld.store.runs.deletion import delete_run
from tests.support.logs import wait_for
from tests.support.sweeps import (
    assert_whole,
    first_saved_lease,
    run_jobs_inline,
    slow_sweep,
    write_plugin,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("few_samples")]

SMALL = "classic", "--agents", 9, "--until", 20
GRID = "sweep", *SMALL, "--vary", "rating.k=16,32", "--vary", "timing.game=[1,2],0"


def column(database, sql):
    return [next(iter(row.values())) for row in eloworld.query(sql, db=database)]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_sweep_is_its_grid_and_repeating_it_adds_only_what_is_missing(cli, sqlite):
    first = cli(*GRID, "--seeds", 1, "--jobs", 2, "--name", "k")
    assert (first.returncode, first.stdout) == (0, "sweep 1 (k): 4 runs finished\n")
    assert "4 settings × 1 seed = 4 runs" in first.stderr
    games = "select value from run_settings where key = 'timing.game' order by run_id"
    assert column(sqlite, games) == ["[1,2]", "0"] * 2

    delete_run(sqlite, 2)
    with sqlite.write() as connection:  # as if killed between its last game and its metrics
        connection.execute(schema.metrics.delete().where(schema.metrics.c.run_id == 3))
    more = cli(*GRID, "--seeds", 2, "--jobs", 1)
    assert "k already has 2 of these runs" in more.stderr
    assert column(sqlite, "select id from runs order by id") == [1, *range(3, 10)]
    assert column(sqlite, "select seed from runs order by id") == [1] * 4 + [2] * 4
    assert_whole(sqlite, 8)

    other = cli("sweep", *SMALL, "--name", "k", "--jobs", 1)
    assert other.returncode == 2 and "exists with different settings" in other.stderr
    assert column(sqlite, "select name from sweeps") == ["k"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary", "world.width=9,-1"], "(in the setting world.width=-1)"),
        (["--vary", "rating.kk=1,2"], "did you mean 'k'"),
        (["--vary", "cohorts.low.strategy=peer,nobody"], "no strategy 'nobody'"),
        (["--vary", "rating.k=8,8"], "listed twice"),
        (["--vary", "until=5,9", "--until", 7], "both varied and fixed"),
        (["--vary", "seed=1,2"], "use --seeds"),
        (["--seeds", 0], "at least 1"),
        (["--seeds", 10**12], "the limit is 100,000"),
        ([f"--vary=k{n}=1,2" for n in range(50)], "the limit is 10,000"),
        (["--jobs", 0], "jobs: must be from 1"),
        (["--name", "12"], "all digits"),
        (["--plugin", "absent.py"], "cannot read the plugin"),
        (["--scheduler", "no://such", "--db", "postgresql:///unused"], "unknown address scheme"),
        (["--scheduler", "never-contacted"], "cannot share a SQLite file"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_stored(cli, options, message):
    result = cli("sweep", "classic", *options)
    assert result.returncode == 2 and message in result.stderr
    assert not Path("eloworld.db").exists()


def test_a_failing_run_is_named_stops_no_other_and_is_tried_again(cli, sqlite, monkeypatch):
    run_jobs_inline(monkeypatch)
    varied = "--vary", "cohorts.low.strategy=faulty,slow"
    command = "sweep", *SMALL, *varied, "--seeds", 1, "--jobs", 1, "--plugin", write_plugin()
    result = cli(*command)
    assert result.returncode == 1
    assert "run 1 (cohorts.low.strategy=faulty seed=1) did not finish" in result.stderr
    assert "out of ideas" in result.stderr
    assert column(sqlite, "select status from runs order by id") == ["failed", "finished"]
    Path("mended").touch()
    with open("mine.py", "a") as plugin:
        plugin.write("# edited\n")
    again = cli(*command)
    assert again.returncode == 0 and "plugins have changed" in again.stderr
    assert_whole(sqlite, 2)


def test_a_run_that_kills_every_worker_is_given_up(cli, sqlite, monkeypatch):
    monkeypatch.setattr("eloworld.runs.supervisor.MAX_TRIES", 1)
    varied = "--vary", "cohorts.low.strategy=fatal,peer"
    result = cli("sweep", *SMALL, *varied, "--seeds", 1, "--jobs", 1, "--plugin", write_plugin())
    assert result.returncode == 1 and "exited with 7" in result.stderr
    assert [run.status for run in eloworld.list_runs(db=sqlite)] == ["failed", "finished"]


@pytest.mark.parametrize("seeds", [1, pytest.param(2, marks=pytest.mark.exhaustive)])
def test_racing_commands_share_one_sweep(seeds, eloworld_process, location):
    command = *GRID, "--seeds", seeds, "--jobs", 1, "--db", location
    racers = [eloworld_process(*command) for _ in "ab"]
    for racer in racers:
        assert racer.communicate()[0] == f"sweep 1 (classic-sweep-1): {4 * seeds} runs finished\n"
    with eloworld.open_database(location) as database:
        assert_whole(database, 4 * seeds)


def test_a_sweep_survives_ctrl_c_its_own_death_and_its_workers(eloworld_process, sqlite):
    command = *slow_sweep(sqlite.path, seeds=2), "--jobs", 1

    def start():
        sweep = eloworld_process(*command)
        wait_for(lambda: eloworld.query("select 1 from runs where status = 'running'", db=sqlite))
        return sweep, psutil.Process(first_saved_lease(sqlite)["pid"])

    def statuses():
        return [run.status for run in eloworld.list_runs(db=sqlite)]

    sweep, worker = start()
    sweep.send_signal(signal.SIGINT)
    assert "to resume, repeat the same sweep command" in sweep.communicate()[1]
    assert sweep.returncode == 130 and is_gone(worker)
    assert statuses() == ["interrupted", "queued"]

    sweep, worker = start()
    sweep.kill()
    wait_for(lambda: is_gone(worker))
    assert statuses() == ["interrupted", "queued"]

    sweep, worker = start()
    worker.terminate()
    wait_for(lambda: eloworld.query("select 1 from leases where run_id = 2", db=sqlite))
    worker.kill()
    Path("brake").unlink()
    assert sweep.wait() == 0
    assert_whole(sqlite, 2)


def test_reproduce_judges_a_claim_and_leaves_no_database(cli):
    result = cli("reproduce", "--claim", "protect", "--seeds", 2, "--jobs", 1, "--format", "json")
    rows = json.loads(result.stdout)
    assert [row["condition"] for row in rows] == ["classic", "peck2012"]
    for row in rows:
        # A higher rating has the narrower differential, so its challenges are always in reach.
        assert row["control_value"] == 0
        assert row["low"] < row["difference"] == row["value"] < row["high"]
        assert row["verdict"] == ("holds" if row["low"] > 5 else "unclear")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--seeds", 1], "from 2"), (["--seeds", 10**9], "1,000"), (["--claim", "center"], "centre")],
)
def test_reproduce_refuses_bad_options(cli, options, message):
    result = cli("reproduce", *options)
    assert result.returncode == 2 and message in result.stderr
