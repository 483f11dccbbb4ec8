"""A seed gives the log, and the log gives the figures, that they gave in the first release."""

from collections import defaultdict
from typing import NamedTuple

import pytest

import eloworld
from tests.released.records import FIRST_SURFACE, FOLDER, assert_as_released, cells, digest
from tests.support.terminal import json_rows, printed

pytestmark = pytest.mark.slow

PLUGIN = ("--plugin", FOLDER / "plugin.py")
EVENTS = ("games", "rating_changes", "rejections", "pickups", "moves")
ORDER = {
    "games": "seq",
    "rating_changes": "seq, agent_id",
    "rejections": "seq",
    "pickups": "seq",
    "moves": "time, agent_id",
    "agents": "id",
    "run_totals": "run_id",
    "careers": "seq, agent_id",
    "items": "id",
}
# If one of these must change, results have changed: raise RULES_VERSION too.
DIGESTS = {
    ("classic", 1): "e36bc602c756045d",
    ("classic", 2**53 - 1): "38552014efdc5b76",
    ("peck2012", 2): "a7bef047633852bc",
    ("growing", 3): "ac7a83a0031bcc5b",
    ("duel", 4): "caecafeb5243616b",
    ("arena", 5): "5c97e856e3ea5747",
    ("inflation", 6): "a6b080169e38b716",
    ("smurfs", 7): "6878625042874a18",
    ("villages", 8): "7060f493384d11e1",
}


class Case(NamedTuple):
    """Signs show that a run does what its name says. A digest of nothing would pin nothing."""

    preset: str
    signs: list[str]  # each has rows, as "select 1 from ..."
    settings: str = ""  # as for --set, between spaces
    until: int = 100
    agents: int = 12


def played_by(condition):
    return f"agents where wins + draws + losses > 0 and {condition}"


def strategy(name, *signs):
    signs = [played_by(f"strategy = '{name}'"), *signs]
    return Case("classic", signs, f"cohorts.medium.strategy={name}", until=150)


REFUSALS = "rejections where reason = 'differential'"
LIFTS = "rating_changes where reason = 'floor' and time > 0"
SPITE = ["pickups where spiteful", "pickups where not spiteful"]
WITHOUT_K = "rating_changes where reason = 'game' and k is null"
CASES = {
    "classic": Case("classic", [REFUSALS, "games where accept_reason = 'whim'"], until=150),
    "flat": Case("flat", ["rating_changes where grade_before <> grade_after"]),
    "growing": Case("growing", [played_by("joined_at = 100")], until=150),
    "peck2012": Case("peck2012", ["games where started_at = ended_at"], agents=40),
    "duel": Case("duel", SPITE, until=400, agents=2),
    "arena": Case("arena", SPITE, until=200),
    "inflation": Case(
        "inflation",
        [LIFTS, *map(played_by, ["joined_at > 0", "left_at > 0", "skill > initial_skill"])],
        until=250,
    ),
    "farming": Case("farming", [played_by("strategy = 'farmer'")]),
    "smurfs": Case(
        "smurfs",
        [
            played_by("cohort = 'smurfs' and joined_at > 200"),
            played_by("cohort = 'smurfs' and left_at > 0"),
            "games where thrown_by is not null",
        ],
        until=280,
    ),
    "villages": Case("villages", ["games", "agents where games = 0"], until=50, agents=60),
    "climber": Case(
        "flat", [played_by("strategy = 'climber'"), "games where result = 0.5"], agents=7
    ),
    "farmer": strategy("farmer"),
    "peer": strategy("peer"),
    "random": strategy("random", "games where accept_reason = 'open'"),
    "protector": strategy("protector", "rejections where reason = 'protection'"),
    "sandbagger": strategy(
        "sandbagger", "games where thrown_by = 'both'", "games where thrown_by = 'challenger'"
    ),
    "elo": Case(
        "flat",
        ["rating_changes where k = 20", "rating_changes where k = 50"],
        "rating.k=20 rating.provisional_k=50 rating.provisional_games=5 rating.scale=300",
    ),
    "glicko2": Case("classic", [WITHOUT_K], "rating.system=glicko2 cohorts.high.games=40"),
    "weng-lin": Case("classic", [WITHOUT_K], "rating.system=weng-lin"),
    "floor": Case("flat", [LIFTS], "rating.floor=950"),
    "sight": Case("classic", ["games"], "world.sight=6", agents=24),
    "seek and challenge times": Case(
        "classic",
        ["games", REFUSALS],
        "timing.seek=[0.1,0.5] timing.challenge={distribution='exponential',mean=0.4}"
        " timing.step={distribution='normal',mean=1,sd=0.3} memory.rejection_time=4",
        until=150,
    ),
    "item rules": Case(
        "arena",
        ["pickups where own_gain + spite_gain <= time_cost"],
        "cohorts.plain.pickup=all spite.estimate=mean spite.haunt=false",
        agents=6,
    ),
}
PLUGIN_CASE = Case(
    "flat",
    [
        "rejections where reason = 'grudge'",
        "games where accept_reason = 'mood'",
        "games where thrown_by = 'opponent'",
        "rating_changes where k <> round(k)",
    ],
    "cohorts.players.strategy=moody strategies.options.reach=300"
    " rating.system=streak rating.options.decay=0.8",
)


def simulate(cli, case, *options):
    settings = [part for each in case.settings.split() for part in ("--set", each)]
    size = ("--until", case.until, "--agents", case.agents)
    printed(cli("run", case.preset, "--seed", 1, *size, *settings, *options))


def released_cells(name, run_id=1):
    columns = [column for column in FIRST_SURFACE["sql"][name] if column != "run_id"]
    query = f"select {', '.join(columns)} from {name} where run_id = {run_id}"
    return cells(eloworld.query(f"{query} order by {ORDER[name]}"), columns)


def log_digests():
    return {name: digest(released_cells(name)) for name in ORDER}


def missing_signs(case):
    return [sign for sign in case.signs if not eloworld.query(f"select 1 from {sign} limit 1")]


@pytest.mark.parametrize(("preset", "seed"), DIGESTS)
def test_pinned_logs(preset, seed, sqlite):
    eloworld.run(eloworld.load_scenario(preset, agents=12), seed=seed, until=250)
    assert digest([row for name in EVENTS for row in released_cells(name)]) == DIGESTS[preset, seed]


def test_every_released_preset_has_a_case():
    assert set(FIRST_SURFACE["presets"]) <= CASES.keys()


@pytest.mark.parametrize("name", CASES)
def test_every_table_of_the_log(name, cli, sqlite):
    simulate(cli, CASES[name])
    assert missing_signs(CASES[name]) == []
    assert_as_released("logs", name, log_digests())


@pytest.mark.parametrize("name", ["sight", "seek and challenge times"])
def test_settings_that_leave_no_sign_do_change_the_games(name, cli):
    case = CASES[name]
    simulate(cli, case)
    settings = case.settings.split()
    for run_id, left_out in enumerate(settings, 2):
        simulate(cli, case._replace(settings=" ".join(s for s in settings if s != left_out)))
        assert released_cells("games", run_id) != released_cells("games"), left_out


@pytest.mark.parametrize("first_stop", [PLUGIN_CASE.until, 40], ids=["whole", "resumed"])
def test_a_plugins_log(first_stop, cli):
    simulate(cli, PLUGIN_CASE._replace(until=first_stop), *PLUGIN)
    if first_stop < PLUGIN_CASE.until:
        printed(cli("resume", "--until", PLUGIN_CASE.until, *PLUGIN))
    assert missing_signs(PLUGIN_CASE) == []
    assert_as_released("logs", "plugin", log_digests())


def test_the_metrics(cli):
    """A digest for each metric, so that a failure names it."""
    digests, measured = {}, set()
    for name in ("classic", "arena", "inflation"):
        simulate(cli, CASES[name])
        by_metric = defaultdict(list)
        for row in json_rows(cli, "metrics", "--metric", "all", "--by-grade", "--over-time"):
            by_metric[row["name"].partition(":")[0]].append(row)
        for metric in FIRST_SURFACE["metrics"]["all"]:
            rows = cells(by_metric[metric], FIRST_SURFACE["json"]["metrics --by-grade --over-time"])
            digests[f"{name} {metric}"] = digest(sorted(rows, key=repr))
            if any(row["value"] for row in by_metric[metric]):
                measured.add(metric)
    assert measured == set(FIRST_SURFACE["metrics"]["all"])
    assert_as_released("readings", "metrics", digests)


@pytest.mark.parametrize("name", ["classic", "arena", "inflation"])
def test_the_reading_commands(name, cli):
    simulate(cli, CASES[name])
    systems = ("--system", "elo", "--system", "glicko2", "--system", "weng-lin")
    digests = {}
    for command, options in {
        "rate": systems,
        "standings": (),
        "standings --every 10": (),
        "career 1": (),
        "metrics --per-agent": (),
    }.items():
        rows = json_rows(cli, *command.split(), *options)
        assert rows, command
        digests[command] = digest(cells(rows, FIRST_SURFACE["json"][command]))
    assert_as_released("readings", name, digests)
