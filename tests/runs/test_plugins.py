import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

import pytest

import eloworld
from eloworld.errors import PluginError
from eloworld.model.registry import RATING_SYSTEMS, STRATEGIES
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from tests.support.logs import stored_log

PAGE = Path(__file__).parents[2] / "docs" / "extending.md"
OWN = ("--set", "cohorts.players.strategy=grudge", "--set", "rating.system=streak")


@pytest.fixture
def example():
    """The file that the docs tell users to write."""
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    Path("mine.py").write_text("\n".join(blocks))
    return "mine.py"


def forget_plugins():
    STRATEGIES.plugins.clear()
    RATING_SYSTEMS.plugins.clear()


@pytest.mark.slow
def test_the_docs_example_runs_resumes_and_verifies(example, cli):
    start = ("run", "flat", "--seed", 1, *OWN, "--plugin", example)
    assert cli(*start, "--until", 100).returncode == cli(*start, "--until", 40).returncode == 0
    forget_plugins()
    for command in (("resume", "--until", 100), ("verify",)):
        refused = cli(*command)
        assert (refused.returncode, "--plugin FILE" in refused.stderr) == (2, True)
    assert eloworld.list_runs()[1].until == 40
    assert cli("resume", "--until", 100, "--plugin", example).returncode == 0
    assert cli("verify", "--plugin", example).returncode == 0
    log = stored_log(None, 1)
    assert stored_log(None, 2) == log
    assert "grudge" in {rejection["reason"] for rejection in log["rejections"]}
    assert {change["k"] for change in log["rating_changes"]} == {None}


def test_an_installed_package_is_found_by_its_entry_point(example, eloworld_process):
    Path("mine-1.0.dist-info").mkdir()
    Path("mine-1.0.dist-info/METADATA").write_text("Name: mine\nVersion: 1.0\n")
    Path("mine-1.0.dist-info/entry_points.txt").write_text(
        "[eloworld.plugins]\nmine = mine\nbroken = no_such_module\n"
    )
    env = {**os.environ, "PYTHONPATH": os.getcwd()}
    process = eloworld_process("run", "flat", "--until", 10, *OWN, env=env)
    assert "the installed plugin 'broken' did not load" in process.communicate()[1]
    assert process.returncode == 0


@pytest.mark.parametrize("name", ["trap", "trap.py", "trap:Trap"])
def test_a_scenario_never_causes_an_import(name, monkeypatch):
    Path("trap.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(os.getcwd())
    for key in ("cohorts.low.strategy", "rating.system"):
        with pytest.raises(eloworld.InputError, match=f"{key}: no "):
            eloworld.run(eloworld.load_scenario("classic", {key: name}))
    assert "trap" not in sys.modules
    assert not Path("eloworld.db").exists()


@pytest.mark.slow
def test_an_error_in_a_plugin_stops_the_run_resumable(sqlite):
    @eloworld.register_strategy("shaky")
    class Shaky(eloworld.Strategy):
        def seek(self, me, field):
            return 1 / 0 if field.time > 150 else super().seek(me, field)

    scenario = eloworld.load_scenario("classic", {"cohorts.low.strategy": "shaky"}, until=200)
    with pytest.raises(
        PluginError, match=r"strategy 'shaky' failed: ZeroDivisionError.*test_plugins"
    ):
        start_run(sqlite, Plan(scenario, 1), options=Options(batch_rows=1000, spare_core=False))
    (failed,) = eloworld.list_runs(db=sqlite)
    assert (failed.status, "shaky" in failed.error) == ("failed", True)
    assert 0 < failed.time <= 150
    del Shaky.seek
    assert eloworld.resume(db=sqlite).error is None
    eloworld.run(scenario, db=sqlite, seed=1)
    assert stored_log(sqlite, 1) == stored_log(sqlite, 2)


@pytest.mark.parametrize(
    ("method", "body", "message"),
    [
        ("seek", lambda self, me, field: me, "an agent returned by field"),
        ("seek", lambda self, me, field: me.memory.update({1: 2}), "dicts with string keys"),
        ("seek", lambda self, me, field: me.memory.update(seen=Counter()), "plain lists and dicts"),
        ("seek", lambda self, me, field: setattr(me, "rating", 1), "it changed me.rating"),
        ("seek", lambda self, me, field: setattr(me, "games", 99), "it changed me.games"),
        ("throws", lambda self, me, other: setattr(me, "grade_k", 0), "it changed me.grade_k"),
        (
            "seek",
            lambda self, me, field: setattr(field.closest(me, 1000, 9999), "wins", 9),
            "another agent's wins",
        ),
        ("seek", lambda self, me, field: setattr(me, "whim", None), "me.whim must be a finite"),
        ("throws", lambda self, me, other: setattr(other, "whim", 2), "me.whim, me.differential"),
        ("seek", lambda self, me, field: sys.exit(), "SystemExit"),
        ("answer", lambda *_: True, r"must return \(accepts, reason\)"),
        ("update", lambda *_: 1000, r"must return \(rating, state\)"),
        ("update", lambda *_: (float("nan"), None), "must be a finite number"),
        ("update", lambda *_: (1000, {1, 2}), "may contain only"),
    ],
)
def test_an_impossible_answer_names_the_plugin(method, body, message, sqlite):
    if method == "update":
        eloworld.register_rating_system("odd")(
            type("Odd", (eloworld.RatingSystem,), {method: body})
        )
    else:
        eloworld.register_strategy("odd")(type("Odd", (eloworld.Strategy,), {method: body}))
    key = "rating.system" if method == "update" else "cohorts.low.strategy"
    with pytest.raises(PluginError, match=f"'odd' failed.*{message}"):
        eloworld.run(eloworld.load_scenario("classic", {key: "odd"}, until=40), db=sqlite, seed=1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("import eloworld\neloworld.register_strategy('peer')(eloworld.Strategy)", "is built in"),
        ("import eloworld\neloworld.register_strategy('mine')(int)", "must subclass Strategy"),
    ],
)
def test_a_plugin_that_does_not_load(source, message, cli):
    Path("mine.py").write_text(source)
    result = cli("run", "--plugin", "mine.py")
    assert (result.returncode, message in result.stderr) == (2, True)


def test_rate_scores_a_plugin_beside_the_others(example, cli):
    eloworld.run("flat", seed=1, until=30)
    result = cli("rate", 1, "--system", "elo", "streak", "--plugin", example, "--format", "json")
    assert [row["system"] for row in json.loads(result.stdout)] == ["elo", "streak"]


def rated_by(update, sqlite):
    eloworld.register_rating_system("odd")(
        type("Odd", (eloworld.RatingSystem,), {"update": update})
    )
    scenario = eloworld.load_scenario("classic", {"rating.system": "odd"}, agents=12, until=60)
    assert eloworld.run(scenario, db=sqlite, seed=1).totals.games


def test_a_rating_system_may_read_a_players_record(sqlite, cli):
    def update(self, player, opponent, points, expected):
        k = 10 + player.wins - opponent.losses + player.draws + len(player.cohort + player.grade)
        return player.rating + k * (points - expected), None

    rated_by(update, sqlite)
    assert "obey the rules and match seed 1" in cli("verify").stdout
    assert cli("rate", "--system", "odd").returncode == 0


def test_one_that_reads_what_the_log_lacks_is_named_and_not_called_damaged(sqlite, cli):
    rated_by(lambda self, player, *_: (player.rating + player.x, None), sqlite)
    result = cli("verify")
    assert (result.returncode, "obey" in result.stdout) == (0, False)
    assert "the audit was skipped" in result.stderr and "'x'" in result.stderr


@pytest.mark.parametrize("on_the_class", [False, True])
def test_state_on_self_is_named(on_the_class, cli):
    @eloworld.register_strategy("counter")
    class Counting(eloworld.Strategy):
        turns = []  # noqa: RUF012

        def seek(self, me, field):
            self.turns = self.turns if on_the_class else [*self.turns]
            self.turns.append(me.id)

    result = cli("run", "--until", 3, "--set", "cohorts.low.strategy=counter")
    assert result.returncode == 0
    assert "strategy 'counter' keeps state in self.turns" in result.stderr


def test_a_strategy_may_set_its_own_whim_and_differential(sqlite):
    @eloworld.register_strategy("moody")
    class Moody(eloworld.Strategy):
        def seek(self, me, field):
            me.whim, me.differential = field.random(), me.differential * 0.9
            return super().seek(me, field)

    world = {"settings": {"cohorts.low.strategy": "moody"}, "agents": 12, "seed": 1, "db": sqlite}
    eloworld.run(until=80, **world)
    resumed = eloworld.resume(eloworld.run(until=40, **world), until=80)
    assert stored_log(sqlite, 1) == stored_log(sqlite, 2)
    assert eloworld.verify(resumed) == []
