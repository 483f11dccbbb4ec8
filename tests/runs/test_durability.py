"""Real processes, ended in every way, and then resumed."""

import random
import resource
import signal
import time
from contextlib import suppress

import psutil
import pytest

import eloworld
from eloworld.errors import EloworldError
from eloworld.runs import control, driver
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from eloworld.runs.verification.resimulation import resimulate
from scripts.benchmarks.postgres_server import Server
from tests.support.logs import stored_log, wait_for
from tests.support.postgres import skip_or_fail
from tests.support.sweeps import write_plugin

ENDLESS = ("inflation", "--seed", 1, "--until", 1_000_000)


def reach(db):
    with suppress(EloworldError):
        return max((run.time for run in eloworld.list_runs(db=db)), default=0)
    return 0


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def assert_resumes_exactly(db):
    """Resume for a short way, and compare with a run that was never disturbed."""
    run = eloworld.resume(1, db=db, until=reach(db) + 20)
    assert run.status == "finished"
    with eloworld.open_database(db) as database, database.read() as connection:
        resimulate(connection, run)  # raises at the first row that differs


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_run_and_says_how_to_go_on(sent, status, eloworld_process):
    process = eloworld_process("run", *ENDLESS)
    assert "seed 1" in process.stderr.readline()
    process.send_signal(sent)
    assert "eloworld resume 1" in process.stderr.read()
    assert process.wait() == status
    assert eloworld.list_runs()[0].status == "stopped"
    assert_resumes_exactly(None)


def test_kill_9_at_any_moment(location, eloworld_process):
    chance = random.Random(1)
    for command in (("run", *ENDLESS), ("resume",)):
        before = reach(location)
        process = eloworld_process(*command, "--db", location)
        wait_for(lambda before=before: reach(location) > before)
        time.sleep(chance.uniform(0, 0.6))
        ours = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        process.kill()
        wait_for(lambda ours=ours: all(map(has_ended, ours)))
        assert eloworld.list_runs(db=location)[0].status == "interrupted"
        assert eloworld.query("select status from runs", db=location) == [{"status": "interrupted"}]
    assert_resumes_exactly(location)


def test_a_full_disk(eloworld_process):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    process = eloworld_process("run", "--seed", 1, "--until", 1e6, preexec_fn=limit_files)
    _, complaint = process.communicate()
    assert process.returncode == 1
    assert "disk" in complaint
    assert "eloworld resume 1" in complaint
    assert "Traceback" not in complaint
    assert reach(None) > 0
    assert_resumes_exactly(None)


def test_a_postgres_crash(eloworld_process):
    if not Server.is_available():
        skip_or_fail("no Postgres programs with which to start a server that may be crashed")
    with Server() as server:
        process = eloworld_process("run", *ENDLESS, "--db", server.url, "--plugin", write_plugin())
        wait_for(lambda: reach(server.url))
        server.crash()
        _, complaint = process.communicate()
        server.start()
        assert process.returncode == 1
        assert "eloworld resume 1" in complaint
        assert "Traceback" not in complaint
        assert_resumes_exactly(server.url)


def test_a_second_writer_is_told_who_holds_the_run_and_can_stop_it(location, eloworld_process, cli):
    process = eloworld_process("run", *ENDLESS, "--db", location, "--plugin", write_plugin())
    process.stderr.readline()
    for command in (["resume"], ["delete", 1, "--yes"]):
        refused = cli(*command, "--db", location)
        assert refused.returncode == 1
        assert f"being written by process {process.pid} on " in refused.stderr
    assert cli("stop", 1, "--db", location).returncode == 0
    assert process.wait() == 0
    assert eloworld.list_runs(db=location)[0].status == "stopped"


@pytest.mark.parametrize("grace", [60, -1], ids=["saved", "too slow to save"])
def test_a_stop_keeps_the_last_batch_only_if_there_is_time(grace, database, monkeypatch):
    monkeypatch.setattr(control, "GRACE_SECONDS", grace)
    handle, scenario = control.Control(), eloworld.load_scenario(until=80)
    run = start_run(database, Plan(scenario, 1), handle, Options(lambda _: handle.stop()))
    assert (run.status, run.time > 0) == ("stopped", grace > 0)
    eloworld.resume(db=database)
    eloworld.run(scenario, db=database, seed=1)
    assert stored_log(database, 1) == stored_log(database, 2)


def test_ctrl_c_in_python_saves_the_run_and_then_interrupts(sqlite):
    with pytest.raises(KeyboardInterrupt):
        eloworld.run(db=sqlite, on_progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert eloworld.list_runs(db=sqlite)[0].status == "stopped"


def test_a_stop_is_heard_inside_a_slice_and_while_a_crowd_joins(sqlite, monkeypatch):
    handle, seeks = control.Control(), []

    @eloworld.register_strategy("quitter")
    class Quitter(eloworld.Strategy):
        def seek(self, me, field):
            seeks.append(handle.stop())

    monkeypatch.setattr(control, "GRACE_SECONDS", 60)
    plan = Plan(eloworld.load_scenario("flat", {"cohorts.players.strategy": "quitter"}), 1)
    assert start_run(sqlite, plan, handle).totals.turns == len(seeks) < 100
    monkeypatch.setattr(driver, "MOST_AGENTS_SAVED_ON_STOP", 100)
    plan = Plan(eloworld.load_scenario(agents=100_000), 1)
    assert start_run(sqlite, plan, handle).status == "stopped"
    assert len(plan.simulation.world.agents) < 200


def test_a_stop_is_heard_while_postgres_waits_for_a_lock(postgres_url, monkeypatch):
    monkeypatch.setattr(control, "GRACE_SECONDS", 0.5)
    handle, plan = control.Control(), Plan(eloworld.load_scenario(), 1)
    with eloworld.open_database(postgres_url, create=True) as database, database.write() as other:
        other.exec_driver_sql("lock table moves in share mode")
        run = start_run(database, plan, handle, Options(lambda _: handle.stop()))
    assert (run.status, run.time) == ("stopped", 0)
