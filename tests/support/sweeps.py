"""What the tests of local and cluster sweeps share."""

import subprocess
import sys
from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path

import eloworld
from eloworld.runs.plugins import load_plugins
from tests.support.logs import stored_log, wait_for

# Climbers all, but for what files beside the plugin make them do.
PLUGIN = """
import os, time
import eloworld.runs.driver

# Any run commits often, so that a test need not wait long for a snapshot or a stop.
eloworld.runs.driver._batch_size = lambda *_: (25_000, 0.2)

@eloworld.register_strategy("slow")
class Slow(eloworld.Strategy):
    def seek(self, me, field):
        if os.path.exists({folder!r} + "/brake"):
            time.sleep(0.003)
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
# As a notebook's cells would be run. It has no `__main__` guard, so no worker may import it.
SCRIPT = """
import threading
import eloworld

@eloworld.register_strategy("unused")
class Unused(eloworld.Strategy):
    lock = threading.Lock()

@eloworld.register_rating_system("steps")
class Steps(eloworld.RatingSystem):
    def update(self, player, opponent, points, expected):
        return player.rating + STEP, None

@eloworld.register_metric("gain")
def gain(run):
    return run.totals.game_points / run.totals.games

for STEP, REASON in enumerate({reasons!r}, 1):
    @eloworld.register_strategy("mine")
    class Mine(eloworld.Strategy):
        def answer(self, me, challenger, field):
            return True, REASON

    vary = {{"cohorts.players.strategy": ["mine"]}}
    world = eloworld.load_scenario("flat", {{"rating.system": "steps"}}, agents=6, until=60)
    eloworld.sweep(world, vary, seeds=1, name=REASON, **{options!r})
    with eloworld.open_database({options!r}.get("db")) as db:
        run = eloworld.list_runs(db=db)[-1]
        sql = "select distinct accept_reason as why from games where run_id = %d" % run.id
        print(eloworld.metrics(run, metric="gain")[0]["value"], eloworld.query(sql, db=db))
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


def assert_cells_reach_workers(*reasons, **options):
    """A script defines its classes anew for each reason to accept, and sweeps them."""
    Path("script.py").write_text(SCRIPT.format(reasons=reasons, options=options))
    result = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    expected = [f"{2.0 * step} {[{'why': why}]}" for step, why in enumerate(reasons, 1)]
    assert result.stdout.splitlines() == expected, result.stderr


def slow_sweep(db, seeds):
    """The arguments of a sweep whose runs crawl until the file `brake` is removed."""
    Path("brake").touch()
    world = "flat", "--agents", 10, "--until", 300, "--set", "cohorts.players.strategy=slow"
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
