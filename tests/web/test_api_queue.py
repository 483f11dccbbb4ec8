"""Runs in real workers: the queue, stopping, and servers and workers that die."""

import re
import signal
from pathlib import Path

import psutil
import pytest
import sqlalchemy as sa

import eloworld
from eloworld.runs.lifecycle import Plan
from eloworld.runs.plugins import load_plugin_source
from eloworld.store.runs.catalog import find_run
from eloworld.store.schema import leases
from tests.support.logs import stored_log, wait_for
from tests.support.service import client_for, read, refusal, serving, start, wait_for_status

pytestmark = pytest.mark.slow

# Climbers with one oddity each. The dawdler lets a test catch a run midway on any machine.
PLUGIN = """
import os, time
import eloworld

@eloworld.register_strategy("dawdler")
class Dawdler(eloworld.Strategy):
    def seek(self, me, field):
        if os.path.exists("slow"):
            time.sleep(0.04)
        return super().seek(me, field)

@eloworld.register_strategy("killer")
class Killer(eloworld.Strategy):
    def seek(self, me, field):
        with open("deaths", "a") as deaths:
            deaths.write("+")
        os.kill(os.getpid(), 9)
"""
PLUGINS = [("odd.py", PLUGIN.encode())]
# While the file "slow" exists, a run with these takes ten seconds or more.
SLOW = {"cohorts.odd": {"count": 3, "skill": 0.5, "strategy": "dawdler"}}
UNTIL = 200


@pytest.fixture(autouse=True)
def slow(isolated):
    load_plugin_source(*PLUGINS[0])
    Path("slow").touch()
    return Path("slow")


@pytest.fixture
def server(eloworld_process):
    """Starts the real command; gives its process and a client."""
    Path("odd.py").write_text(PLUGIN)

    def launch(location, workers=1):
        process = eloworld_process(
            "serve", "--db", location, "--port", 0, "--workers", workers, "--plugin", "odd.py"
        )
        return process, client_for(re.search(r"http://\S+", process.stderr.readline())[0])

    return launch


def log_made_alone(seed, more=()):
    scenario = eloworld.load_scenario("classic", SLOW | dict(more), until=UNTIL)
    return stored_log("alone.db", eloworld.run(scenario, db="alone.db", seed=seed).id)


def wait_for_progress(client, run):
    return wait_for(lambda: read(client, f"runs/{run}")["time"])


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def usually_on(usual):
    """On the other database, it is an exhaustive test."""
    [other] = {"sqlite", "postgres"} - {usual}
    kinds = [usual, pytest.param(other, marks=pytest.mark.exhaustive)]
    return pytest.mark.parametrize("location", kinds, indirect=True)


@usually_on("sqlite")
def test_a_killed_server_goes_on_exactly_and_leaves_the_rest_alone(location, server, slow):
    process, client = server(location)
    cut = start(client, seed=5, until=UNTIL, set=SLOW)
    stopped, waiting = start(client), start(client, until=5)
    client.post(f"/api/runs/{stopped}/stop")
    with eloworld.open_database(location) as database, database.write() as connection:
        foreign = Plan(eloworld.load_scenario()).enqueue(connection, "sweep")
    wait_for_progress(client, cut)
    assert read(client, f"runs/{waiting}")["status"] == "queued"
    [worker] = psutil.Process(process.pid).children()

    process.kill()
    process.wait()
    wait_for(lambda: has_ended(worker))
    left = eloworld.list_runs(db=location)[0]
    assert left.status == "interrupted"
    assert 0 < left.time < UNTIL

    slow.unlink()
    _, client = server(location)
    wait_for_status(client, waiting, "finished")
    statuses = {run["id"]: run["status"] for run in read(client, "runs")["items"]}
    assert statuses == {cut: "finished", stopped: "stopped", waiting: "finished", foreign: "queued"}
    assert stored_log(location, cut) == log_made_alone(5)


@usually_on("postgres")
def test_a_sweep_on_two_workers_survives_a_stop_and_every_kind_of_death(location, server, slow):
    def counts(wanted):
        return wait_for(lambda: read(client, "sweeps/1")["counts"] == wanted)

    def stored():
        return [run.status for run in eloworld.list_runs(db=location)]

    process, client = server(location, workers=2)
    start(client, "sweeps", seeds=3, until=UNTIL, set=SLOW)
    counts({"running": 2, "queued": 1})
    client.post("/api/sweeps/1/stop")
    counts({"stopped": 3})
    client.post("/api/sweeps/1/resume")
    counts({"running": 2, "queued": 1})

    def holders():
        with eloworld.open_database(location) as database, database.read() as connection:
            return dict(connection.execute(sa.select(leases.c.run_id, leases.c.pid)).all())

    before = holders()
    psutil.Process(before[1]).kill()
    wait_for(lambda: holders().get(1, before[1]) != before[1])
    assert holders()[2] == before[2]

    wait_for_progress(client, 2)
    children = psutil.Process(process.pid).children()
    process.kill()
    process.wait()
    wait_for(lambda: all(map(has_ended, children)))
    assert stored() == ["interrupted", "interrupted", "queued"]

    process, client = server(location, workers=2)
    counts({"running": 2, "queued": 1})
    process.terminate()
    process.wait()
    assert stored() == ["interrupted", "interrupted", "queued"]

    slow.unlink()
    _, client = server(location, workers=2)
    counts({"finished": 3})
    for seed in (1, 2, 3):
        assert stored_log(location, seed) == log_made_alone(seed)


@usually_on("postgres")
def test_a_live_change_gives_the_log_of_a_scheduled_one(database, slow):
    keys = {"rating.k": 9, "cohorts.late": {"count": 2, "skill": 0.9}}
    with serving(database, workers=1, plugins=PLUGINS) as client:
        run = start(client, seed=5, until=UNTIL, set=SLOW)
        wait_for_progress(client, run)
        assert client.post(f"/api/runs/{run}/change", json={"set": {"k": 9}}).status_code == 422
        assert read(client, f"runs/{run}")["status"] == "running"
        at = client.post(f"/api/runs/{run}/change", json={"set": keys}).json()["changed_at"]
        slow.unlink()
        assert wait_for_status(client, run, "finished")["totals"]["joined"] == 80
    assert 0 < at < UNTIL
    assert stored_log(database, run) == log_made_alone(5, {"changes.x": {"at": at, "set": keys}})


def test_ctrl_c_leaves_runs_interrupted_and_no_process(server):
    process, client = server("test.db")
    run = start(client, until=100_000, set=SLOW)
    wait_for_status(client, run, "running")
    [worker] = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert has_ended(worker)
    assert eloworld.query("select status from runs", db="test.db") == [{"status": "interrupted"}]


def test_a_run_is_stopped_and_resumed(database, slow):
    with serving(database, workers=1, plugins=PLUGINS) as client:
        run = start(client, seed=5, until=100_000, set=SLOW)
        wait_for_status(client, run, "running")
        assert refusal(client.post(f"/api/runs/{run}/resume"))[0] == 409
        assert client.post(f"/api/runs/{run}/stop").status_code == 202
        reached = wait_for_status(client, run, "stopped")["time"]
        slow.unlink()
        assert (
            client.post(f"/api/runs/{run}/resume", json={"until": reached + 5}).status_code == 202
        )
        assert wait_for_status(client, run, "finished")["time"] == pytest.approx(reached + 5)
        assert client.post(f"/api/runs/{run}/resume").json()["status"] == "finished"


def test_runs_of_the_command_line_appear_live_and_are_not_seized(sqlite, eloworld_process):
    Path("odd.py").write_text(PLUGIN)
    settings = "--set", "cohorts.low.strategy=dawdler", "--plugin", "odd.py"
    with serving(sqlite, workers=1, plugins=PLUGINS) as client:
        process = eloworld_process("run", *settings)
        wait_for(lambda: read(client, "runs", status="running")["items"])
        process.kill()
        process.wait()
        # The only worker takes runs oldest first, so it has passed the other over.
        wait_for_status(client, start(client, until=1), "finished")
        assert read(client, "runs/1")["status"] == "interrupted"


def test_a_run_that_kills_its_workers_fails_and_frees_the_queue(sqlite):
    with serving(sqlite, workers=1, plugins=PLUGINS) as client:
        deadly, next_one = (
            start(client, set={"cohorts.low.strategy": "killer"}),
            start(client, until=1),
        )
        wait_for_status(client, next_one, "finished")
    run = find_run(sqlite, deadly)
    assert (run.status, Path("deaths").read_text()) == ("failed", "+++")
    assert "gave up after 3 tries" in run.error
    assert "killed by signal 9" in run.error


def test_a_run_whose_plugin_the_workers_lack_fails_with_the_cause(sqlite):
    with serving(sqlite, workers=1) as client:
        run = wait_for_status(client, start(client, set=SLOW), "failed")
    assert "no strategy 'dawdler'" in run["error"]


def test_the_file_is_whole_without_its_log_when_a_command_ends(server, eloworld_process):
    process, client = server("lab.db")
    wait_for_status(client, start(client, until=5), "finished")
    process.terminate()
    process.wait()
    assert not Path("lab.db-wal").exists()
    asking = "whatif", 1, "--set", "reset.keep=0.5", "--seeds", 2, "--db", "lab.db"
    (process := eloworld_process(*asking)).communicate()
    assert process.returncode == 0 and not Path("lab.db-wal").exists()


def test_the_real_command_names_options_as_each_caller_would(server):
    _, client = server("lab.db")
    games = "date,first,second,result\n01/02/2020,Ann,Bo,1\n02/03/2020,Bo,Cy,0\n"
    for front, remedy in (("api", "date_format=%d/%m/%Y"), ("app", "“Day first”")):
        answer = client.post("/api/imports", content=games, headers={"x-eloworld-front": front})
        assert remedy in refusal(answer)[1]
