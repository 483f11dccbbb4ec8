"""What the tests of local and cluster sweeps share."""

from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path

import eloworld
from eloworld.runs.plugins import load_plugins
from tests.support.logs import stored_log, wait_for

# Climbers all, but for what files beside the plugin make them do.
PLUGIN = """
import os, time
import eloworld

@eloworld.register_strategy("slow")
class Slow(eloworld.Strategy):
    def seek(self, me, field):
        if os.path.exists({folder!r} + "/brake"):
            time.sleep(0.0003)
        return super().seek(me, field)

@eloworld.register_strategy("faulty")
class Faulty(eloworld.Strategy):
    def seek(self, me, field):
        if not os.path.exists({folder!r} + "/mended"):
            raise ValueError("out of ideas")
        return super().seek(me, field)

@eloworld.register_strategy("fatal")
class Fatal(eloworld.Strategy):
    def seek(self, me, field):
        os._exit(7)
"""


class InlinePool:
    """Runs jobs in this process, which spares a worker's start."""

    def submit(self, job, task):
        future = Future()
        try:
            future.set_result(job(task))
        except Exception as error:
            future.set_exception(error)
        return future

    def describe(self):
        return "1 job"


def run_jobs_inline(monkeypatch):
    pool = nullcontext(InlinePool())
    monkeypatch.setattr("eloworld.runs.pools.open_pool", lambda *_: pool)


def write_plugin():
    Path("mine.py").write_text(PLUGIN.format(folder=str(Path.cwd())))
    return "mine.py"


def slow_sweep(db, seeds):
    """The arguments of a sweep whose runs crawl until the file `brake` is removed."""
    Path("brake").touch()
    world = "flat", "--agents", 10, "--until", 2000, "--set", "cohorts.players.strategy=slow"
    return "sweep", *world, "--seeds", seeds, "--plugin", write_plugin(), "--db", db


def first_saved_lease(database):
    """Waits until a running run has a snapshot; gives its `run_id` and its writer's `pid`."""
    sql = "select run_id, pid from leases join runs on id = run_id where time > 0 order by id"
    return wait_for(lambda: eloworld.query(sql, db=database))[0]


def assert_whole(database, runs):
    """So many finished runs, each with its metrics once, and each equal to itself made alone."""
    swept = eloworld.list_runs(db=database)
    assert [run.status for run in swept] == ["finished"] * runs
    finals = "select run_id from metrics join runs on id = run_id and runs.time = metrics.time"
    rows = eloworld.query(
        f"{finals} where metrics.name = 'agents' and cohort is null and grade is null order by 1",
        db=database,
    )
    assert [row["run_id"] for row in rows] == [run.id for run in swept]
    if Path("mine.py").exists():
        load_plugins(["mine.py"])
    with eloworld.open_database("alone.db", create=True) as alone:
        for run in swept:
            again = eloworld.run(run.settings, db=alone, seed=run.seed)
            assert stored_log(database, run.id) == stored_log(alone, again.id)
