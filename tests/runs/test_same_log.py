"""A seed gives one log, however and wherever it is run."""

import os

import pytest

import eloworld
from eloworld.runs import committer
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from tests.support.logs import stored_log
from tests.support.simulating import CROWDED_TICKS


@pytest.mark.parametrize("preset", ["arena", "smurfs", "inflation"])
def test_on_either_database_and_in_any_batches(preset, sqlite, postgres_url):
    scenario = eloworld.load_scenario(preset, until=230, agents=20)
    small_batches = Options(batch_rows=1, spare_core=False)
    start_run(sqlite, Plan(scenario, 1), options=small_batches)
    eloworld.run(scenario, db=postgres_url, seed=1)
    assert stored_log(sqlite, 1) == stored_log(postgres_url, 1)


@pytest.mark.slow
def test_through_the_writer_process(database, monkeypatch):
    submit, parcels = committer.Committer.submit, []

    def submit_then_wait_for_the_process(self, batch, final_status=None):
        parcels.append(self._packed.count)
        submit(self, batch, final_status)
        self.expect_long_run(0)
        self._worker_ready.result()
        self.finish()

    scenario = eloworld.load_scenario("inflation", until=150)
    eloworld.run(scenario, db=database, seed=1)
    monkeypatch.setattr(committer, "usable_cores", lambda: 2)
    monkeypatch.setattr(committer.Committer, "submit", submit_then_wait_for_the_process)
    assert (
        start_run(database, Plan(scenario, 1), options=Options(batch_rows=2000)).status
        == "finished"
    )
    assert sum(map(bool, parcels)) > 1
    assert stored_log(database, 2) == stored_log(database, 1)


def test_under_any_hash_seed(eloworld_process):
    command = (
        "run arena --seed 1 --until 60 --set world.sight=3 --set cohorts.plain.strategy=random"
    )
    processes = [
        eloworld_process(
            *command.split(), "--db", f"{n}.db", env={**os.environ, "PYTHONHASHSEED": n}
        )
        for n in "12"
    ]
    assert [process.wait() for process in processes] == [0, 0]
    assert stored_log("1.db", 1) == stored_log("2.db", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "unit"), [({}, 0.2), (CROWDED_TICKS, 1e-7)], ids=["classic", "crowded ticks"]
)
def test_400_and_600_make_1000(settings, unit, database):
    scenario = eloworld.load_scenario("growing", settings, agents=30)
    whole = eloworld.run(scenario, db=database, seed=1, until=1000 * unit)
    first = eloworld.run(scenario, db=database, seed=1, until=400 * unit)
    extended = eloworld.resume(first, db=database, until=1000 * unit)
    assert (extended.status, extended.config) == ("finished", whole.config)
    assert stored_log(database, extended.id) == stored_log(database, whole.id)
    assert eloworld.query("select count(*) as n from snapshots", db=database) == [{"n": 2}]
    with pytest.raises(eloworld.InputError, match="already reached"):
        eloworld.resume(first, db=database, until=500 * unit)
