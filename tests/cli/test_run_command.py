import shlex
import socket
import subprocess
from pathlib import Path

import pytest

import eloworld
from eloworld.scenario.loading import PRESETS
from tests.support.logs import stored_log, wait_for
from tests.support.terminal import assert_refused, json_rows, printed

FRAGILE_PLUGIN = """
import os
import eloworld

@eloworld.register_strategy("fragile")
class Fragile(eloworld.Strategy):
    def seek(self, me, field):
        if os.path.exists("broken"):
            raise ValueError("out of order")
        return super().seek(me, field)
"""


def test_a_run_shows_its_drawn_seed_a_summary_and_hints_that_work(cli, location):
    result = cli("run", "--until", 30, "--db", location)
    [run] = eloworld.list_runs(db=location)
    leader = eloworld.standings(db=location)[0]
    for fact in (f"seed {run.seed}", f"{run.totals.games:,} games", leader["name"], "riser"):
        assert fact in printed(result)
    hints = result.stderr.split("Try next:\n")[1].splitlines()
    assert len(hints) == 4
    for program, *arguments in map(shlex.split, hints):
        assert program == "eloworld"
        assert printed(cli(*arguments))


def test_hints_are_quoted_and_begin_with_the_users_command(cli, monkeypatch):
    monkeypatch.setenv("ELOWORLD_COMMAND", "my scripts/eloworld")
    result = cli("run", "duel", "--until", 1, "--db", "my runs.db")
    assert "'my scripts/eloworld' standings 1 --db 'my runs.db'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("clasic", "classic"),
        ("missing.toml", "missing.toml"),
        ("--set world.widht=3", "width"),
        ("--set world.width=wide", "world.width"),
        ("--set world.width=-3", "world.width"),
        ("--set rating.scale=nan", "rating.scale"),
        ("--set timing.step=0", "timing.step"),
        ("--set world.width", "KEY=VALUE"),
        ("--set cohorts.low.strategy=nobody", "nobody"),
        ("--until nan", "until"),
        ("--until -1", "until"),
        ("--agents 0", "agents"),
        ("--agents 100000000", "agents"),
        ("--seed -1", "seed"),
        ("--name 12", "digits"),
        ("--plugin missing.py", "missing.py"),
        ("--speed 5", "--watch"),
        ("--watch --speed 0", "--speed"),
        ("--watch --speed nan", "--speed"),
        ("--db no/such/folder.db", "folder"),
        ("--db mysql://localhost/x", "mysql"),
    ],
)
def test_bad_input_is_refused_before_a_database_is_made(cli, arguments, cause, tmp_path):
    assert_refused(cli("run", *arguments.split()), cause)
    assert not list(tmp_path.iterdir())


def test_an_unreachable_server_is_named_without_its_password(cli):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        result = cli("run", "--db", f"postgresql://me:sesame@{place}/x")
    assert_refused(result, place)
    assert "sesame" not in result.stderr


def test_a_taken_name_leaves_no_second_run(cli, location):
    printed(cli("run", "duel", "--until", 1, "--name", "a", "--db", location))
    assert_refused(cli("run", "duel", "--name", "a", "--db", location), "already")
    assert len(eloworld.list_runs(db=location)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        "flat --agents 1",
        "flat --agents 3 --set world.width=1 --set world.height=1",
        "--agents 3 --set cohorts.low.skill=0 --set cohorts.high.skill=1",
        "--agents 3 --set cohorts.high.rating=1000000 --set cohorts.low.rating=-1000000",
        "flat --agents 2 --set cohorts.players.lifetime=1",
        "flat --agents 2 --set world.width=1000000 --set world.height=1000000",
    ],
)
def test_extreme_worlds_run_and_read(cli, arguments):
    assert "finished at time 20" in printed(cli("run", "--until", 20, *arguments.split()))
    for command in ("show", "standings --every 10", "career 1", "replay 1"):
        assert printed(cli(*command.split()))


def test_a_world_that_nobody_has_entered_yet(cli):
    assert "0 agents" in printed(cli("run", "flat", "--set", "cohorts.players.joins_at=5000"))
    for command in ("show", "show --format csv", "standings --every 500", "replay --speed 500"):
        assert printed(cli(*command.split()))


def test_derived_and_clipped_skills_are_announced(cli):
    Path("club.csv").write_text("name,rating,skill\nA,1500,\nB,2900,\nC,100,\nD,3000,0.5\n")
    result = cli("run", "flat", "--until", 1, "--set", "cohorts.players.roster=club.csv")
    assert "3 of 4 skills are derived from ratings" in result.stderr
    assert "2 of them fell outside" in result.stderr


def test_a_failed_run_names_its_cause_and_the_command_that_finishes_it(cli):
    Path("my plugin.py").write_text(FRAGILE_PLUGIN)
    Path("broken").touch()
    strategy = "cohorts.low.strategy=fragile"
    failed = cli("run", "--until", 5, "--plugin", "my plugin.py", "--set", strategy, "--db", "a.db")
    assert failed.returncode == 1
    assert "out of order" in failed.stderr
    assert "out of order" in printed(cli("show", "--db", "a.db"))
    command = shlex.split(failed.stderr.split("Resume with: ")[1])
    assert command == ["eloworld", "resume", "1", "--plugin", "my plugin.py", "--db", "a.db"]
    Path("broken").unlink()
    assert "finished at time 5" in printed(cli(*command[1:]))


def test_resume_extends_a_finished_run_only_when_told_to(cli):
    printed(cli("run", "duel", "--until", 10))
    assert "eloworld resume 1 --until 20" in cli("resume").stderr
    assert_refused(cli("resume", "--until", 5), "must not be before 10")
    assert "finished at time 20" in printed(cli("resume", "--until", 20, "--watch"))


def test_watching_does_not_change_the_log(cli, location):
    arguments = ("run", "arena", "--seed", 3, "--until", 40, "--db", location)
    assert "┌" not in printed(cli(*arguments))
    assert "Time 40 of 40" in printed(cli(*arguments, "--watch"))
    assert stored_log(location, 1) == stored_log(location, 2)


def test_stop_waits_for_another_processs_run(cli, eloworld_process):
    process = eloworld_process("run", "--until", 1e8, "--watch", stdout=subprocess.DEVNULL)
    assert process.stderr.readline().startswith("Run 1")
    assert "Run 1 stopped at time" in cli("stop", 1).stderr
    assert eloworld.list_runs()[0].status == "stopped"
    assert "eloworld resume 1" in process.communicate()[1]
    assert process.returncode == 0
    assert "is not running" in cli("stop", 1).stderr


def test_a_watched_run_stops_when_its_pipe_closes(eloworld_process):
    process = eloworld_process("run", "--until", 1e8, "--watch")
    assert process.stdout.readline().startswith("Time")
    process.stdout.close()
    wait_for(lambda: process.poll() is not None)
    assert process.stderr.read().splitlines()[-1].endswith("Resume with: eloworld resume 1")
    assert eloworld.list_runs()[0].status == "stopped"


def test_a_printed_preset_runs_as_a_file(cli):
    assert [row["name"] for row in json_rows(cli, "scenarios")] == list(PRESETS)
    Path("mine.toml").write_text(printed(cli("scenarios", "duel")))
    for scenario in ("duel", "mine.toml"):
        printed(cli("run", scenario, "--seed", 1, "--until", 20))
    assert stored_log(None, 1) == stored_log(None, 2)


def test_items_are_ranked_and_those_worth_timing_marked(cli):
    rows = json_rows(cli, "items")
    for row in rows:
        assert row["spite_value"] == max(row["gain_fresh"], row["gain_hurt"], row["gain_equipped"])
    assert [row["item"] for row in rows if row["worth_timing"]] == ["weapon", "armor"]
    assert rows[-1]["item"] == "ammo"
    assert json_rows(cli, "items", "--set", "resources.ammo.weight=0.5")[0]["item"] == "ammo"
    assert json_rows(cli, "items", "classic") == []
