"""Plugins' changes and pairings in stored runs: forks, workers, careers and failures."""

from pathlib import Path

import pytest
import sqlalchemy as sa

import eloworld
from eloworld import InputError, PluginError
from eloworld.runs.verification.verify import verify_run
from tests.support.logs import stored_log

CLUB = Path(__file__).parents[2] / "docs" / "examples" / "club_games.csv"
PURGE = {"changes.purge": {"at": 10, "every": 10, "call": "purge"}}


def purge(world):
    weakest, *_, best = sorted(world.agents, key=lambda agent: agent.rating)
    world.memory["tax"] = world.memory.get("tax", 0) + 10 * world.random()
    world.set_rating(best, best.rating - world.memory["tax"])
    world.set_strategy(weakest, "sandbagger")
    world.retire(weakest)


@pytest.fixture(autouse=True)
def registered(isolated):
    eloworld.register_change("purge")(purge)


def test_a_resume_and_a_fork_give_the_same_log(database):
    whole = eloworld.run("queue", db=database, seed=1, until=45, settings=PURGE)
    part = eloworld.run("queue", db=database, seed=1, until=20, settings=PURGE)
    resumed, fork = eloworld.resume(part, until=45), eloworld.fork(whole, at=25)
    for run in (resumed, fork):
        assert stored_log(database, run.id) == stored_log(database, whole.id)
        assert verify_run(database, run.id).discrepancies == {}


def test_acts_show_in_careers_under_the_changes_name(cli):
    eloworld.run("flat", seed=1, until=15, settings=PURGE)
    acts = eloworld.query("select * from careers where event = 'purge' order by seq")
    assert [act["detail"] for act in acts] == [None, "strategy sandbagger", "retired"]
    [taxed] = eloworld.query("select * from rating_changes where reason = 'purge'")
    assert taxed["rating_after"] == acts[0]["rating_after"] < acts[0]["rating_before"]
    assert "was adjusted by purge" in cli("career", taxed["agent_id"]).stdout
    for flags in ([], ["--story"]):
        told = cli("career", acts[1]["agent_id"], *flags).stdout
        assert "was given the strategy sandbagger by purge" in told
        assert "was retired by purge" in told
    assert "call purge" in cli("show").stdout


@pytest.mark.parametrize("change", ["rating_before = 1", "reason = 'other'", "agent_id = 999"])
def test_the_audit_finds_a_changed_act(change, sqlite):
    eloworld.run("flat", db=sqlite, seed=1, until=15, settings=PURGE)
    with sqlite.write() as connection:
        connection.execute(sa.text(f"update adjustments set {change} where act is null"))
    assert set(verify_run(sqlite, 1).discrepancies) == {"audit", "re-simulation"}


@pytest.mark.slow
def test_both_kinds_reach_a_sweeps_workers(sqlite):
    turn = 3
    eloworld.register_pairing("few")(lambda players: [(players[0], players[turn])])
    keys = PURGE | {"schedule.pairing": "few"}
    eloworld.sweep("league", db=sqlite, seeds=2, until=25, settings=keys, jobs=2)
    alone = eloworld.run("league", db=sqlite, seed=1, until=25, settings=keys)
    assert stored_log(sqlite, 1) == stored_log(sqlite, alone.id)


def test_a_failed_run_goes_on_once_the_plugin_is_mended(sqlite, caplog):
    whole = eloworld.run("flat", db=sqlite, seed=1, until=35, settings=PURGE)
    part = eloworld.run("flat", db=sqlite, seed=1, until=15, settings=PURGE)
    eloworld.register_change("purge")(lambda world: (purge(world), 1 / 0))
    with pytest.raises(PluginError, match="ZeroDivisionError"):
        eloworld.resume(part, until=35)
    assert "the change 'purge' has changed" in caplog.text
    eloworld.register_change("purge")(purge)
    assert stored_log(sqlite, eloworld.resume(part).id) == stored_log(sqlite, whole.id)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"changes.x": {"at": 900, "call": "purg"}}, "changes.x.call: no change 'purg'; did you"),
        ({"schedule.pairing": "swis"}, "schedule.pairing: no pairing 'swis'; did you"),
        ({"changes.x": {"at": 9, "set": {"schedule.pairing": "swis"}}}, "changes.x: schedule"),
    ],
)
def test_an_unknown_plugin_is_refused_before_anything_is_stored(keys, named, sqlite):
    with pytest.raises(InputError, match=named):
        eloworld.run("league", db=sqlite, settings=keys)
    assert eloworld.list_runs(db=sqlite) == []


def test_imported_games_take_a_narrow_reset_but_no_call(sqlite):
    decay = {"at": 30, "every": 30, "reset": {"toward": 1000, "above": 1000, "idle_for": 10}}
    run = eloworld.import_games(CLUB, db=sqlite, settings={"changes.decay": decay})
    query = """
        select r.rating_before, r.time - (
            select max(time) from seats s where s.agent_id = r.agent_id and s.seq < r.seq) as idle
        from rating_changes r where reason = 'reset'"""
    resets = eloworld.query(query, db=sqlite)
    assert min(row["rating_before"] for row in resets) > 1000
    assert min(row["idle"] for row in resets) >= 10
    assert verify_run(sqlite, run.id).discrepancies == {}
    with pytest.raises(InputError, match=r"changes\.purge\.call"):
        eloworld.import_games(CLUB, db=sqlite, settings=PURGE)
    assert len(eloworld.list_runs(db=sqlite)) == 1
