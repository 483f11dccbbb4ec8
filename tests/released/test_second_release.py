"""Queues, changes, forks and imports give the logs and the figures that they gave in d5362d7."""

import json
from collections import defaultdict
from pathlib import Path
from shlex import quote, split

import pytest

import eloworld
from scripts.record_surface import CLUB, leaves
from tests.released.records import SECOND_SURFACE, assert_as_released, cells, digest, rounded
from tests.released.test_results import CASES as FIRST_CASES
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("sqlite")]

NOT_OF_THE_LOG = {"runs", "sweeps", "run_settings", "metrics"}
RUN_COLUMNS = ["seed", "status", "time", "until", "origin", "parent_id", "forked_at", "epoch"]
FILES = {
    "winners.csv": "winner,loser,draw\nAnn,Bo,\nCy,Ann,yes\nBo,Cy,\nAnn,Cy,\n",
    "votes.jsonl": "".join(
        json.dumps({"model_a": a, "model_b": b, "winner": winner, "tstamp": 1.7e9 + 5000 * n})
        + "\n"
        for n, (a, b, winner) in enumerate(
            [("x", "y", "model_a"), ("y", "z", "tie"), ("z", "x", "model_b"), ("y", "x", "model_a")]
        )
    ),
    "club.pgn": "".join(
        f'[Date "2024.03.{day:02}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n'
        f'[WhiteElo "{1500 + 10 * day}"]\n\n1. e4 e5 {result}\n\n'
        for day, white, black, result in [
            (1, "Ann", "Bo", "1-0"),
            (2, "Bo", "Cy", "1/2-1/2"),
            (9, "Cy", "Ann", "0-1"),
            (12, "Bo", "Ann", "1-0"),
        ]
    ),
}


def run(preset, settings="", until=100, agents=12):
    options = "".join(f" --set {quote(each)}" for each in settings.split())
    return f"run {preset} --seed 1 --until {until} --agents {agents}{options}"


def club(settings=""):
    return f"import {quote(str(CLUB))}" + "".join(f" --set {each}" for each in settings.split())


MATCHED, ABANDONED = (f"waits where outcome = '{each}'" for each in ("matched", "abandoned"))
RESETS = "rating_changes where reason = 'reset'"
WITHOUT_K = "rating_changes where reason = 'game' and k is null"
QUITTERS = "agents where left_reason = 'quit'"
# Each case's commands, then signs that it does what its name says: "select 1 from ..." has rows.
CASES = {
    "queue": ([run("queue", agents=30)], [MATCHED]),
    "churn": ([run("churn", until=150)], [QUITTERS, "agents where left_reason = 'lifetime'"]),
    "a crowded queue": ([run("queue", until=15, agents=600)], [MATCHED]),
    "a crowded plane": ([run("classic", until=8, agents=600)], ["games", "rejections"]),
    "either consent": (
        [run("queue", "queue.consent=either queue.window=5 queue.widen=2 queue.max_window=40")],
        [MATCHED, "waits where left_at is null"],
    ),
    "waves and patience": (
        [
            run(
                "queue",
                "queue.wave=2 queue.patience=[1,4] queue.window=20 memory.opponent_time=9"
                " cohorts.players.quitting.per_abandon=0.2",
            )
        ],
        [MATCHED, ABANDONED, QUITTERS],
    ),
    "breaks": (
        [
            run(
                "queue",
                "cohorts.players.breaks={after_games=[2,4],length=[10,30]}"
                " rating.system=glicko2 rating.period=10",
                until=200,
            )
        ],
        [WITHOUT_K],
    ),
    "sandbaggers in a queue": (
        [run("queue", "cohorts.players.strategy=sandbagger rating.system=weng-lin")],
        ["games where thrown_by is not null", WITHOUT_K],
    ),
    "quitting on the plane": (
        [run("flat", "cohorts.players.quitting.per_loss=0.1 rating.advantage=40", until=200)],
        [QUITTERS],
    ),
    "seasons": ([run("seasons", until=300)], [RESETS]),
    "changes on the plane": (
        [
            run(
                "arena",
                "changes.a={at=20,set={rating.k=9,rating.floor=990,timing.game=3,world.sight=9}}"
                " changes.b={at=40,every=30,reset.keep=0.5}"
                " changes.c={at=60,set.cohorts.late={count=3,skill=0.9}}"
                " changes.d={at=80,seed=7,set={rating.system='glicko2',spite.time_price=0.3}}",
                until=120,
            )
        ],
        [RESETS, WITHOUT_K, "agents where joined_at = 60", "rating_changes where reason = 'floor'"],
    ),
    "changes in a queue": (
        [
            run(
                "churn",
                "changes.a={at=30,set.queue={window=10,widen=1,patience=6}}"
                " changes.b={at=60,reset={toward=1200,keep=0.2}}"
                " changes.b.set.cohorts.smurfs.arrivals.rate=0",
            )
        ],
        [RESETS, ABANDONED],
    ),
    "a change on resuming": (
        [run("flat", until=60), "resume --until 120 --set rating.k=9 --set reset.keep=0.5"],
        [RESETS, "rating_changes where k = 9"],
    ),
    "a fork": (
        [run("inflation"), "fork --at 50 --set rating.system=weng-lin --set reset.keep=0.5"],
        [RESETS, "runs where forked_at = 50"],
    ),
    "a fork of a fork": (
        [run("queue"), "fork --at 30 --set queue.window=10", "fork --at 60 --set rating.k=9"],
        ["runs where parent_id = 2"],
    ),
    "futures": (
        [run("seasons", until=60), "fork --at 30 --vary rating.k=8,64 --seeds 2"],
        ["runs where id = 7"],
    ),
    "import": ([club()], ["games where neutral", "games where result = 0.5"]),
    "import with seasons": (
        [club("rating.advantage=60 changes.season={at=2022-01-01,every=365.25,reset.keep=0.7}")],
        [RESETS],
    ),
    "import by glicko2": ([club("rating.system=glicko2 rating.period=30")], [WITHOUT_K]),
    "import by weng-lin": ([club("rating.system=weng-lin")], [WITHOUT_K]),
    **{name: ([f"import {name}"], ["games where result = 0.5"]) for name in FILES},
}
RATE = "rate --system elo --system glicko2 --system weng-lin"
# A case, a command that reads it, and where the surface has that command's columns.
READINGS = [
    ("churn", "standings --at 70", "standings --at 5"),
    ("churn", "career 1", "career 1"),
    ("churn", RATE, "rate"),
    ("seasons", "standings --every 50", "standings --every 10"),
    ("seasons", "career 1", "career 1"),
    ("seasons", RATE, "rate"),
    ("a fork", "diff 1 2", "diff 1 2"),
    ("futures", "compare 1 --metric mean_rating,games,rating_error", "compare 1"),
    ("import with seasons", "standings --at 2023-01-01", "import: standings --at 2023-01-01"),
    ("import with seasons", "career 1", "import: career 1"),
    ("import with seasons", RATE, "rate"),
    ("import", "rate --vary rating.k=8,32", "import: rate --vary rating.k=8,32"),
]


@pytest.fixture
def make(cli, monkeypatch, sqlite):
    def make(case):
        commands, signs = CASES[case]
        for command in commands:
            printed(cli(*split(command)))
        assert [sign for sign in signs if not eloworld.query(f"select 1 from {sign} limit 1")] == []
        if case.startswith("import"):  # the release threw the scores away, and kept all else
            assert not eloworld.query("select 1 from games where challenger_score is null")
            with sqlite.write() as connection:
                connection.exec_driver_sql(
                    "update game_log set challenger_score = null, opponent_score = null"
                )

    run_jobs_inline(monkeypatch)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    return make


def table_digest(name, columns):
    rows = eloworld.query(f"select {', '.join(columns)} from {name}")
    return digest(sorted(cells(rows, columns), key=repr))


def test_every_preset_of_the_release_has_a_case():
    assert set(SECOND_SURFACE["presets"]) <= {*CASES, *FIRST_CASES}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.usefixtures("few_samples")
def test_every_table_of_the_log(case, make):
    make(case)
    tables = {n: columns for n, columns in SECOND_SURFACE["sql"].items() if n not in NOT_OF_THE_LOG}
    tables["runs"] = ["id", *RUN_COLUMNS]
    found = {name: table_digest(name, columns) for name, columns in tables.items()}
    assert_as_released("second_logs", case, found)


@pytest.mark.parametrize(("case", "command", "columns"), READINGS)
def test_the_reading_commands(case, command, columns, make, cli):
    make(case)
    released = SECOND_SURFACE["json"][columns]
    by_column = defaultdict(list)
    for row in json_rows(cli, *command.split()):
        for path, value in leaves(row):
            by_column[path].append(rounded(value))
    found = {path: digest(by_column[path]) for path in released if path in by_column}
    assert found
    assert_as_released("second_readings", f"{case}: {command}", found)


@pytest.mark.parametrize("case", ["churn", "waves and patience", "seasons", "import with seasons"])
def test_the_metrics(case, make, cli):
    """A digest for each metric, so that a failure names it."""
    make(case)
    by_metric = defaultdict(list)
    for row in json_rows(cli, "metrics", "--metric", "all", "--by-grade", "--over-time"):
        if row["value"] is not None:
            by_metric[row["name"].partition(":")[0]].append(row)
    columns = SECOND_SURFACE["json"]["metrics --by-grade --over-time"]
    found = {name: digest(sorted(cells(by_metric[name], columns), key=repr)) for name in by_metric}
    assert_as_released("second_readings", f"{case}: metrics", found)
