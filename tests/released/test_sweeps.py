"""Repeating the command of a sweep that a release stored goes on with that sweep.

A command finds its sweep by a digest of all its resolved settings, defaults included. So these
fail if a new scenario key gets into that digest. Do not renew them: users' databases hold them.
"""

import json
from pathlib import Path

import pytest

import eloworld
from scripts.freeze_databases import SWEEPS as STORED_SWEEPS
from tests.released.records import SECOND_SURFACE, assert_as_released
from tests.store.databases import RELEASED, restore
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import printed

pytestmark = pytest.mark.usefixtures("few_samples")

FROZEN_SWEEP = "sweep duel --vary rating.k=8,32 --until 10 --jobs 1"
ROSTER = "name,rating,skill,whim,games\nAnn,2105,0.8,0.5,340\nZoë,1890,,,75\nNewcomer,,,,\n"
SCENARIO_FILE = """
timing.game = { distribution = "exponential", mean = 1.5 }
rating = { system = "glicko2", floor = 400, options = { decay = 0.8 } }

[cohorts.club]
roster = "club.csv"
"""
SWEEPS = {
    **{preset: f"{preset} --agents 6" for preset in SECOND_SURFACE["presets"]},
    "a grid": "classic --agents 6 --vary rating.k=8,16.5 --vary timing.game=[1,2],0",
    "cohorts": (
        "classic --agents 6 --set cohorts.low=false --set cohorts.late={count=2,joins_at=1}"
        " --set cohorts.high.learning={rate=0.01} --set cohorts.high.lifetime=[5,9]"
        " --vary cohorts.medium.arrivals=none,{every=100,count=5}"
    ),
    "items": (
        "duel --set items.ammo=false --set resources.luck={weight=0.1}"
        " --set items.clover={resource='luck',respawn=9,cells=[[1,2]]}"
        " --vary spite.estimate=max,mean"
    ),
    "a roster": "flat --set cohorts.players.roster=club.csv --vary game.dice=slides,logistic",
    "a file": "club.toml",
    "a queue's keys": (
        "queue --agents 6 --set queue.patience=[5,9] --set cohorts.players.quitting.per_loss=0.1"
        " --set cohorts.players.breaks={after_games=3,length=5} --vary queue.wave=none,0.5"
    ),
    "changes": (
        "seasons --agents 6 --set changes.k={at=1,set.rating.advantage=30}"
        " --vary changes.season.reset.keep=0,0.5"
    ),
}


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("naming", [(), ("--name", "duel-sweep-1")], ids=["unnamed", "named"])
def test_a_stored_sweep_is_continued_and_takes_more_seeds(naming, location, cli):
    def sweep(seeds):
        return printed(cli(*FROZEN_SWEEP.split(), "--seeds", seeds, *naming, "--db", location))

    def runs():
        query = """
            select id, sweep_id, seed, status, value from runs
            left join run_settings on run_id = id where id > 2 order by id"""
        return [tuple(row.values()) for row in eloworld.query(query, db=location)]

    restore(RELEASED / "0001", location)
    stored = [(3, 1, 1, "finished", "8"), (4, 1, 1, "finished", "32")]
    assert runs() == stored
    assert sweep(seeds=1) == "sweep 1 (duel-sweep-1): 2 runs finished\n"
    assert runs() == stored
    assert sweep(seeds=2) == "sweep 1 (duel-sweep-1): 4 runs finished\n"
    assert runs() == [*stored, (5, 1, 2, "finished", "8"), (6, 1, 2, "finished", "32")]
    assert eloworld.query("select id from sweeps", db=location) == [{"id": 1}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "seeds", "sweep_id"), [("duels", 2, 1), ("futures", 2, 2), ("unfinished", 3, 3)]
)
def test_a_sweep_of_the_second_release_goes_on(name, seeds, sweep_id, location, cli):
    restore(RELEASED / "d5362d7", location)
    output = printed(cli(*STORED_SWEEPS[name].split(), "--seeds", seeds, "--db", location))
    assert output == f"sweep {sweep_id} ({name}): {2 * seeds} runs finished\n"
    assert {row["n"] for row in eloworld.compare(name, metric="games", db=location)} == {seeds}


@pytest.mark.slow
@pytest.mark.parametrize("name", SWEEPS)
def test_a_command_stores_the_definition_that_it_did(name, cli, sqlite):
    Path("club.csv").write_text(ROSTER, encoding="utf-8")
    Path("club.toml").write_text(SCENARIO_FILE, encoding="utf-8")
    printed(cli("sweep", *SWEEPS[name].split(), "--seeds", 1, "--until", 2))
    [sweep] = eloworld.query("select definition from sweeps")
    assert_as_released("sweeps", name, json.loads(sweep["definition"]))
