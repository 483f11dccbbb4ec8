import errno
import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import eloworld
from eloworld.store import export
from eloworld.store.export import PUBLIC
from tests.support.terminal import assert_refused, printed

NAMES = {table.name for table in PUBLIC}  # tests/released holds that none goes missing


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_every_format_holds_the_rows_of_sql(cli, recorded):
    for form in ("csv", "jsonl", "parquet"):
        printed(cli("export", "duel", "--out", form, "--format", form))
        assert set(contents(form)) == {f"{name}.{form}" for name in NAMES}
    for name in NAMES - {"sweeps"}:
        rows = eloworld.query(f"select * from {name} where {'run_' * (name != 'runs')}id = 2")
        written = json_lines(f"jsonl/{name}.jsonl")
        assert len(written) == len(rows)
        assert {tuple(row.items()) for row in written} == {tuple(row.items()) for row in rows}
        assert pq.read_table(f"parquet/{name}.parquet").to_pylist() == written
        assert len(pd.read_csv(f"csv/{name}.csv")) == len(rows)


@pytest.mark.parametrize("run", ["duel", "floored"])
def test_both_databases_give_the_same_files(cli, recorded_sqlite, recorded_postgres, run):
    printed(cli("export", run, "--out", "a", "--db", recorded_sqlite))
    printed(cli("export", run, "--out", "b", "--db", recorded_postgres))
    for folder in "ab":
        Path(folder, "runs.csv").unlink()  # it holds the time of day
    assert contents("a") == contents("b")


def test_parquet_columns_have_types_even_without_values(cli, recorded_sqlite):
    printed(cli("export", "unmoving", "--out", "x", "--format", "parquet", "--db", recorded_sqlite))
    expected = {
        "pickups": {"spiteful": "bool", "item": "string", "seq": "int64"},
        "agents": {"left_at": "double"},
        "games": {"thrown_by": "string", "result": "double", "neutral": "bool"},
        "seats": {"side": "int64", "party": "int64", "rank": "int64"},
        "rating_changes": {"game_number": "int64", "opponent_id": "int64"},
    }
    for name, types in expected.items():
        layout = pq.read_schema(f"x/{name}.parquet")
        assert {column: str(layout.field(column).type) for column in types} == types


def test_a_sweep_is_exported_without_other_runs(cli, location):
    eloworld.run("duel", until=5, db=location)
    grid = ("--vary", "rating.k=8,16", "--seeds", 1, "--until", 20, "--jobs", 1, "--name", "k")
    printed(cli("sweep", "duel", *grid, "--db", location))
    printed(cli("export", "--sweep", "k", "--out", "x", "--format", "jsonl", "--db", location))
    for name in ("agents", "run_settings", "metrics"):
        assert {row["run_id"] for row in json_lines(f"x/{name}.jsonl")} == {2, 3}
    assert [row["name"] for row in json_lines("x/sweeps.jsonl")] == ["k"]
    assert_refused(cli("export", 1, "--sweep", "k", "--out", "y", "--db", location), "not both")


def test_all_files_are_of_one_moment(database, monkeypatch):
    eloworld.run("duel", seed=1, until=20, db=database)
    write = export.WRITERS["jsonl"]

    def write_then_extend(*arguments):
        write(*arguments)
        eloworld.resume(until=60, db=database)

    monkeypatch.setitem(export.WRITERS, "jsonl", write_then_extend)
    export.export(database, [1], Path("x"), "jsonl")
    assert eloworld.list_runs(db=database)[0].time == 60
    assert 0 < max(row["time"] for row in json_lines("x/moves.jsonl")) < 20


def test_an_earlier_export_is_replaced_only_on_request(cli, recorded_sqlite, monkeypatch):
    monkeypatch.setenv("ELOWORLD_DB", recorded_sqlite)
    printed(cli("export", "duel", "--out", "x"))
    first = contents("x")
    assert_refused(cli("export", "unmoving", "--out", "x"), "--force")
    assert contents("x") == first
    printed(cli("export", "unmoving", "--out", "x", "--force"))
    assert pd.read_csv("x/pickups.csv").empty
    assert "earlier export" in cli("export", "duel", "--out", "x", "--format", "jsonl").stderr
    assert_refused(cli("export", "--out", "x/runs.csv"), "is a file")


@pytest.mark.parametrize(
    ("mishap", "status"), [(OSError(errno.ENOSPC, "No space left"), 1), (KeyboardInterrupt(), 130)]
)
def test_an_export_cut_short_changes_nothing(cli, recorded_sqlite, monkeypatch, mishap, status):
    monkeypatch.setenv("ELOWORLD_DB", recorded_sqlite)
    printed(cli("export", "duel", "--out", "old"))
    before, write = contents("old"), export.WRITERS["csv"]

    def write_some(path, table, rows):
        write(path, table, rows)
        if table.name == "games":
            raise mishap

    monkeypatch.setitem(export.WRITERS, "csv", write_some)
    for folder in ("old", "new"):
        assert cli("export", "--out", folder, "--force").returncode == status
    assert contents("old") == before
    assert not Path("new").exists()


STALLING = """
import sys
from eloworld.cli.app import main
from eloworld.store.export import WRITERS

def stall(path, *_):
    path.write_text("half")
    print("writing", flush=True)
    sys.stdin.read()

WRITERS["csv"] = stall
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "left"), [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_only_a_dead_exports_drafts_are_removed(cli, recorded_sqlite, ending, left):
    def drafts():
        return len(list(Path("x").glob(".exporting-*")))

    words = ("export", "--out", "x", "--force", "--db", recorded_sqlite)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLING, *words], **pipes) as stalled:
        assert stalled.stdout.readline()
        printed(cli(*words))
        assert drafts() == 1
        stalled.send_signal(ending)
        stalled.wait()
    assert drafts() == left
    printed(cli(*words))
    assert drafts() == 0
