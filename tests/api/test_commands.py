"""Each command has a function, which gives the rows that the command prints."""

import shlex
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import typer

import eloworld as ew
from eloworld.cli.app import app
from tests.released.worlds import shorten_worlds
from tests.support.logs import stored_log
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("few_samples", "plain_figures")]

CLUB = Path(__file__).parents[2] / "docs" / "examples" / "club_games.csv"
SMALL = {"agents": 8, "until": 80}
K = {"rating.k": 9}
FOR_A_SCREEN = {"replay", "serve"}
READERS = {
    "runs": lambda: [run.as_record() for run in ew.list_runs()],
    "show 1": lambda: ew.show(1),
    "standings 1 --at 20": lambda: ew.standings(1, at=20),
    "career 2 --run 1 --from 5": lambda: ew.career(2, 1, start=5),
    "career 2 --run 1 --story": lambda: ew.career(2, 1, story=True),
    "diff 1 2": lambda: ew.diff(1, 2),
    "sql 'select name from agents where id = 3'": lambda: ew.query(
        "select name from agents where id = :id", {"id": 3}
    ),
    "schema games": lambda: ew.schema("games"),
    "metrics 1 --metric outcomes --to 30": lambda: ew.metrics(1, metric="outcomes", end=30),
    "metrics 1 --per-agent": lambda: ew.metrics(1, per_agent=True),
    "compare k --metric rating_sd --baseline rating.k=32": lambda: ew.compare(
        "k", metric=["rating_sd"], baseline={"rating.k": 32}
    ),
    "rate 1 --system elo --vary rating.k=8,16": lambda: ew.rate(
        1, system="elo", vary={"rating.k": [8, 16]}
    ),
    "leaderboard 1 --from 5": lambda: ew.leaderboard(1, start=5),
    "reproduce --claim one-group --seeds 2": lambda: ew.reproduce("one-group", seeds=2),
    "metrics --sweep k --metric games": lambda: ew.metrics(sweep="k", metric="games"),
    "whatif league --set rating.k=9 --seeds 2": lambda: ew.whatif("league", K, seeds=2),
    "scenarios": ew.scenarios,
    "items duel": lambda: ew.items("duel"),
    "db status": ew.database_status,
}
# Each is given the database in which to do as the command does.
WRITERS = {
    "run flat --seed 3 --agents 8 --until 80 --set rating.k=9": lambda db: ew.run(
        "flat", seed=3, settings=K, db=db, **SMALL
    ),
    "resume 1 --until 90 --set rating.k=9": lambda db: ew.resume(1, until=90, settings=K, db=db),
    "fork 1 --at 9 --set rating.k=9": lambda db: ew.fork(1, at=9, settings=K, db=db),
    "fork 1 --at 9 --vary rating.k=9 --seeds 2": lambda db: ew.futures(
        1, {"rating.k": [9]}, at=9, seeds=2, db=db
    ),
    "sweep flat --vary rating.k=8,9 --seeds 1 --agents 8 --until 80": lambda db: ew.sweep(
        "flat", {"rating.k": [8, 9]}, seeds=1, db=db, **SMALL
    ),
    f"import '{CLUB}' --set rating.k=9": lambda db: ew.import_games(CLUB, settings=K, db=db),
    "copy 1 --name again --to a.db": lambda db: ew.copy(1, to=db, name="again", db=db),
    "stop 1": lambda db: ew.stop(1, db=db),
    "delete 1 --yes": lambda db: ew.delete(1, db=db),
    "db upgrade": lambda db: ew.open_database(db).close(),
}
FILE_MAKERS = {
    "export --sweep k --format jsonl --out a/x": lambda: ew.export(
        sweep="k", format="jsonl", out="b/x"
    ),
    "report --sweep k --metric rating_sd --out a/x.html": lambda: ew.report(
        sweep="k", metric="rating_sd", out="b/x.html"
    ),
    "calibrate 1 --out a/x.toml": lambda: ew.calibrate(1, out="b/x.toml"),
}


@pytest.fixture
def lab(sqlite, monkeypatch):
    run_jobs_inline(monkeypatch)
    ew.sweep("flat", {"rating.k": [16, 32]}, seeds=2, name="k", **SMALL)
    shorten_worlds(monkeypatch, crowds=5, duels=5)


def test_no_command_lacks_a_function():
    def names(group):
        for name, each in group.commands.items():
            yield from (f"{name} {n}" for n in names(each)) if name == "db" else [name]

    lines = [line.split() for line in (*READERS, *WRITERS, *FILE_MAKERS, "verify")]
    paired = {" ".join(words[: 1 + (words[0] == "db")]) for words in lines}
    assert set(names(typer.main.get_command(app))) == paired | FOR_A_SCREEN


def test_functions_give_the_commands_rows_which_go_into_data_frames(lab, cli):
    for command, function in READERS.items():
        rows = function()
        assert rows and rows == json_rows(cli, *shlex.split(command)), command
        assert pd.DataFrame(rows).shape == pl.DataFrame(rows).shape == (len(rows), len(rows[0]))


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command.split()[0])
def test_functions_store_what_the_commands_do(command, cli, monkeypatch, empty_sqlite):
    def stored(path):
        with ew.open_database(path) as db:
            return [(r.name, r.status, stored_log(db, r.id)) for r in ew.list_runs(db=db)]

    run_jobs_inline(monkeypatch)
    for path in ("a.db", "b.db"):
        Path(path).write_bytes(empty_sqlite.read_bytes())
        ew.run("flat", seed=1, db=path, **SMALL)
    printed(cli(*shlex.split(command), "--db", "a.db"))
    WRITERS[command]("b.db")
    assert stored("a.db") == stored("b.db")


def test_functions_write_the_commands_files(lab, cli):
    def files(folder):
        found = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder): path.read_bytes() for path in found}

    Path("a").mkdir(), Path("b").mkdir()
    for command, function in FILE_MAKERS.items():
        printed(cli(*shlex.split(command)))
        function()
    assert len(files("a")) > 10 and files("a") == files("b")


def test_verify_gives_the_commands_findings(sqlite, cli):
    run = ew.run("flat", seed=1, **SMALL)
    assert ew.verify(run) == []
    with sqlite.write() as connection:
        connection.exec_driver_sql("update agents set rating = rating + 1 where id = 2")
    found = [f"  {row['check']}: {row['problem']}" for row in ew.verify(run)]
    assert found and found == cli("verify").stdout.splitlines()[1:]
