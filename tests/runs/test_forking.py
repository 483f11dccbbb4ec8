"""A scheduled change, `resume --set` and `fork` are one mechanism."""

import json
import signal
from pathlib import Path

import pytest

import eloworld
from eloworld import EloworldError, load_scenario, query
from eloworld.model.registry import RATING_SYSTEMS
from eloworld.runs import forking
from eloworld.runs.plugins import load_plugins
from eloworld.runs.verification.verify import verify_run
from eloworld.scenario.loading import PRESETS
from eloworld.store.runs.deletion import delete_run
from tests.support.logs import stored_log, wait_for
from tests.support.sweeps import run_jobs_inline, write_plugin
from tests.support.terminal import assert_refused, json_rows, printed

SYSTEMS = list(RATING_SYSTEMS.built_in)
EDITS = {"rating.scale": 300, "timing.game": [0.5, 1], "cohorts.late": {"count": 2, "skill": 0.9}}
RESET = {"toward": 1200, "keep": 0.5}
TIMES = {"games": "ended_at", "waits": "left_at", "agents": None, "run_totals": None}


def before(log, time):
    columns = {name: TIMES.get(name, "time") for name in log}
    return {
        name: [row for row in rows if row[columns[name]] is not None and row[columns[name]] < time]
        for name, rows in log.items()
        if columns[name]
    }


def assert_one_mechanism(preset, system, database):
    # The next system, so that each is changed from and changed to.
    edits = EDITS | {"rating.system": SYSTEMS[(SYSTEMS.index(system) + 1) % len(SYSTEMS)]}
    agents = 25 if preset == "squads" else 8
    plain = load_scenario(preset, {"rating.system": system}, agents=agents, until=40)
    parent = eloworld.run(plain, db=database, seed=3)
    scheduled = load_scenario(plain, {"changes.at_17": {"at": 17, "set": edits, "reset": RESET}})
    settings = edits | {"reset": RESET}
    runs = [
        eloworld.run(scheduled, db=database, seed=3),
        eloworld.resume(
            eloworld.run(plain, db=database, seed=3, until=17), until=40, settings=settings
        ),
        eloworld.fork(parent, at=17, settings=settings),
    ]
    unchanged, logs = (
        stored_log(database, parent.id),
        [stored_log(database, run.id) for run in runs],
    )
    assert logs[0] == logs[1] == logs[2] != unchanged
    assert before(logs[0], 17) == before(unchanged, 17)
    assert {run.config for run in runs} == {scheduled.to_json()}
    delete_run(database, parent.id)
    assert stored_log(database, runs[2].id) == logs[0]
    assert verify_run(database, runs[2].id).discrepancies == {}


def every_combination():
    """Outside the exhaustive tests, a preset has one system on each database.

    A case changes from one system to the next, so those two cases meet all three.
    """
    for number, preset in enumerate(PRESETS):
        for turn, kind in enumerate(("postgres", "sqlite"), number):
            for system in SYSTEMS:
                marks = () if system == SYSTEMS[turn % len(SYSTEMS)] else pytest.mark.exhaustive
                yield pytest.param(preset, system, kind, marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize("preset, system, location", [*every_combination()], indirect=["location"])
def test_every_preset_and_rating_system_on_either_database(preset, system, database):
    assert_one_mechanism(preset, system, database)


def test_a_fork_records_its_origin_and_its_change(sqlite):
    parent = eloworld.run(load_scenario("flat", agents=8), db=sqlite, seed=1, until=20)
    fork = eloworld.fork(parent, at=10, settings={"rating.k": 16, "reset.keep": 0.5}, until=30)
    assert (fork.parent_id, fork.forked_at, fork.seed, fork.time) == (1, 10, 1, 30)
    assert query("select run_id, time, name, key, old, new from setting_changes", db=sqlite) == [
        {"run_id": 2, "time": 10, "name": "at_10", "key": "rating.k", "old": None, "new": "16"}
    ]
    assert [row["time"] for row in eloworld.career(1, fork) if row["event"] == "reset"] == [10]


@pytest.mark.slow
@pytest.mark.parametrize("at", [0, 250, 260, 300])
def test_a_fork_without_a_change_is_its_parent_with_its_later_changes(at, sqlite):
    scenario = load_scenario("seasons", {"changes.season.every": 20}, agents=6, until=300)
    parent = eloworld.run(scenario, db=sqlite, seed=1)
    fork = eloworld.fork(parent, at=at)
    assert stored_log(sqlite, fork.id) == stored_log(sqlite, parent.id)
    assert eloworld.standings(fork, at=255) == eloworld.standings(parent, at=255)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--at", 31], "at: run 1 covers the times from 0 to 30, not 31"),
        (["--at", -1], "covers the times from 0 to 30"),
        (["--at", 5, "--set", "world.width=9"], "changes.at_5: world.width: cannot change"),
        (
            ["--at", 5, "--set", "rating.system=nope"],
            "changes.at_5: rating.system: no rating system",
        ),
        (["--at", 5, "--vary", "rating.k=8,-1"], "changes.at_5: rating.k: must be greater"),
        (
            ["--at", 20, "--set", "changes.season.reset.keep=1"],
            "changes.season: this would alter the past",
        ),
        (["--at", 20, "--until", 10], "until: must not be before 20"),
        (["--at", 30, "--seeds", 2], "give the futures a later --until"),
        (["--at", 5, "--name", "seasons-1"], "already a run named"),
        (["--at", 5, "--jobs", 2], "add --seeds"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(arguments, cause, cli, monkeypatch):
    eloworld.run(load_scenario("seasons", {"changes.season.at": 10}, agents=6, until=30))
    monkeypatch.setattr(forking, "Resimulation", None)
    assert_refused(cli("fork", *arguments), cause)
    assert len(eloworld.list_runs()) == 1


def test_a_past_that_cannot_be_rebuilt_stores_nothing(cli, monkeypatch):
    @eloworld.register_strategy("mine")
    class Mine(eloworld.Strategy):
        pass

    run = eloworld.run(
        load_scenario("classic", {"cohorts.low.strategy": "mine"}, agents=9), until=30
    )
    Mine.seek = lambda self, me, field: None
    run_jobs_inline(monkeypatch)
    for futures in ([], ["--seeds", 2]):
        result = cli("fork", "--at", 20, "--set", "rating.k=9", *futures)
        assert (result.returncode, "cannot be rebuilt exactly" in result.stderr) == (1, True)
    monkeypatch.setattr(forking, "RULES_VERSION", 2)
    with pytest.raises(EloworldError, match="it followed version 1 of the rules"):
        eloworld.fork(run, at=20)
    assert (len(eloworld.list_runs()), query("select id from sweeps")) == (1, [])


@pytest.mark.slow
def test_a_change_at_the_end_waits_for_the_run_to_be_extended(cli):
    eloworld.run(load_scenario("flat", agents=6), until=10)
    assert "takes effect when the run is extended" in cli("resume", "--set", "rating.k=7").stderr
    assert query("select * from setting_changes") == []
    eloworld.resume(until=60)
    assert query("select distinct k from rating_changes where time >= 10") == [{"k": 7}]


@pytest.mark.slow
@pytest.mark.usefixtures("few_samples")
def test_futures_share_one_past_and_their_seeds(location, database, cli, monkeypatch):
    run_jobs_inline(monkeypatch)
    monkeypatch.setenv("ELOWORLD_DB", location)
    pasts, rebuild = [], forking.Resimulation
    monkeypatch.setattr(forking, "Resimulation", lambda *given: pasts.append(1) or rebuild(*given))
    eloworld.run(load_scenario("flat", {"rating.k": 16}, agents=8), seed=7, until=40)
    command = "fork", 1, "--at", 20, "--vary", "rating.k=16,64", "--seeds"
    assert "6 runs finished" in printed(cli(*command, 2))
    assert "6 runs finished" in printed(cli(*command, 2))
    assert len(pasts) == 1
    parent, *futures = eloworld.list_runs()
    assert {(run.seed, run.parent_id, run.forked_at) for run in futures} == {(7, 1, 20)}
    labels = query("select value from run_settings order by run_id")
    assert [row["value"] for row in labels] == ["unchanged", "16", "64"] * 2
    logs = [stored_log(database, run.id) for run in futures]
    assert logs[0] == logs[1] != logs[2]  # K was 16 already
    assert logs[0] != logs[3]
    assert all(before(log, 20) == before(stored_log(database, parent.id), 20) for log in logs)
    assert cli("verify").returncode == 0
    assert "sweep 1 (flat-sweep-1): 9 runs finished" in printed(cli(*command, 3))


@pytest.mark.slow
def test_a_killed_fork_resumes_exactly(location, eloworld_process):
    changes = {"changes.season": {"at": 5, "every": 40}, "until": 20}
    eloworld.run(load_scenario("seasons", changes, agents=12), db=location, seed=1)
    Path("brake").touch()  # a fork that crawls leaves little to verify
    crawling = "--set", "cohorts.slow={count=2,strategy='slow'}", "--plugin", write_plugin()
    process = eloworld_process("fork", "--at", 10, *crawling, "--until", 1e6, "--db", location)
    wait_for(lambda: query("select 1 from runs where id = 2 and time > 10", db=location))
    process.send_signal(signal.SIGKILL)
    process.wait()
    fork = wait_for(
        lambda: [r for r in eloworld.list_runs(db=location) if r.status == "interrupted"]
    )[0]
    Path("brake").unlink()
    load_plugins(["mine.py"])
    eloworld.resume(fork, until=fork.time + 50)
    with eloworld.open_database(location) as database:
        assert verify_run(database, fork.id).discrepancies == {}


@pytest.mark.slow
def test_diff_says_what_differs_and_who_gained(cli):
    parent = eloworld.run(load_scenario("classic", agents=9), seed=1, until=60)
    fork = eloworld.fork(parent, at=30, settings={"rating.k": 5})
    [found] = json_rows(cli, "diff", 1, 2)
    first_game = query(
        "select min(ended_at) as time from games where run_id = 2 and ended_at >= 30"
    )
    assert found["parted_at"] == first_game[0]["time"] > 30
    assert [row["key"] for row in found["settings"]] == ["changes.at_30"]
    one, other = (
        {r["name"]: r["rating"] for r in eloworld.standings(run)} for run in (parent, fork)
    )
    assert {a["name"]: a["difference"] for a in found["agents"]} == {
        n: other[n] - one[n] for n in one
    }
    low = [a["difference"] for a in found["agents"] if a["cohort"] == "low"]
    assert found["cohorts"][0]["difference"] == pytest.approx(sum(low) / 3)
    hint = cli("diff", 1, 2).stderr
    assert "one sample" in hint and "fork 1 --at 30 --set rating.k=5 --seeds 20" in hint
    assert json_rows(cli, "diff", 1, 1)[0]["parted_at"] is None


def test_diff_does_not_take_strangers_for_the_same_player(cli):
    for seed in (1, 2):
        eloworld.run(load_scenario("flat", agents=4), seed=seed, until=5 * seed)
    [found] = json_rows(cli, "diff", 1, 2)
    assert (found["time"], found["parted_at"], found["agents"]) == (5, 0, [])
    assert [row["key"] for row in found["settings"]] == ["seed", "until"]


def test_rate_follows_the_rules_of_the_time(cli):
    changes = {
        "changes.k": {"at": 30, "set": {"rating.k": 70}},
        "changes.season": {"at": 20, "every": 25},
    }
    scenario = load_scenario("seasons", changes | {"changes.season.reset.toward": "mean"}, agents=9)
    eloworld.run(scenario, seed=1, until=90)
    [logged] = query(
        "select avg((points - expected) * (points - expected)) as brier from rating_changes"
    )
    [again] = json_rows(cli, "rate", "--system", "elo")
    [fixed] = json_rows(cli, "rate", "--system", "elo", "--set", "rating.k=24")
    assert again["brier_score"] == pytest.approx(logged["brier"]) != fixed["brier_score"]


@pytest.mark.slow
def test_a_story_is_short_and_true(cli):
    scenario = load_scenario(
        "classic", {"changes.season": {"at": 100, "every": 100, "reset": {"keep": 0.9}}}
    )
    eloworld.run(load_scenario(scenario, agents=12), seed=1, until=1200)
    [agent] = query("select id from agents order by rating - initial_rating desc limit 1")
    text = printed(cli("career", agent["id"], "--story"))
    assert 15 < len(text.splitlines()) <= 32
    story = json_rows(cli, "career", agent["id"], "--story")
    kinds = {line["kind"]: line for line in story}
    assert {"arrival", "climb", "peak", "upset", "streak", "reset", "end"} <= set(kinds)
    assert [line["time"] for line in story] == sorted(line["time"] for line in story)
    changes = query(f"select * from rating_changes where agent_id = {agent['id']} order by seq")
    assert kinds["peak"]["time"] == max(changes, key=lambda c: c["rating_after"])["time"]
    upsets = sorted((c["expected"], c["time"]) for c in changes if c["points"] == 1)[:3]
    told = {line["time"] for line in story if line["kind"] == "upset"}
    assert told == {time for expected, time in upsets if expected < 0.495}
    wins = max(
        map(len, "".join("w" if c["points"] == 1 else " " for c in changes if c["k"]).split())
    )
    assert f"longest run of wins: {wins}" in text and "(reset 11 of 11)" in text
    for line in text.splitlines()[-3:]:
        assert (
            cli(
                "replay", agent["id"], "--from", line.split()[0], "--to", line.split()[0]
            ).returncode
            == 0
        )


def test_a_roster_may_join_by_a_change():
    Path("club.csv").write_text("Player,Rtg\nfirst,1500\nsecond,1600\n")
    run = eloworld.run(load_scenario("flat", agents=2), until=2)
    fork = eloworld.fork(run, at=1, settings={"cohorts.club.roster": "club.csv"})
    Path("club.csv").unlink()
    assert [row["name"] for row in eloworld.standings(fork)][:2] == ["second", "first"]
    assert json.loads(fork.config)["changes"]["at_1"]["set"]["cohorts"]["club"]["count"] == 2


def test_a_game_at_even_odds_is_no_upset():
    run = eloworld.run("squads", seed=1, until=60)
    assert any(0.495 < row["expected"] < 0.5 for row in query("select expected from seats"))
    story = [line for agent in range(300, 310) for line in eloworld.career(agent, run, story=True)]
    assert story and "50%" not in str(story)
