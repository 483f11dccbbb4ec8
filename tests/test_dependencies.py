"""One real use of each dependency. scripts/compatibility.py runs these, at the lowest versions."""

from importlib import import_module
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

import eloworld
from eloworld.imports.formats.packing import ZSTD
from tests.support.service import read, serving
from tests.support.terminal import assert_refused, json_rows, printed

pytestmark = pytest.mark.slow


def test_a_run_is_stored_resumed_verified_and_exported(cli, location, monkeypatch):
    from pyarrow.parquet import read_table

    monkeypatch.setenv("ELOWORLD_DB", location)
    printed(cli("run", "arena", "--seed", 1, "--until", 10, "--set", "rating.system=glicko2"))
    for command in ("resume --until 20", "verify", "show", "career 1", "replay --to 2"):
        assert printed(cli(*command.split()))
    printed(cli("export", "--out", "x", "--format", "parquet"))
    games = json_rows(cli, "sql", "-- all\nselect * from games order by seq")
    assert read_table("x/games.parquet").to_pylist() == games != []
    assert_refused(cli("sql", "select 1; select 2"), "only a single read-only query")


def test_a_compressed_workbook_is_imported():
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string" office:string-value="{cell}"/>'
            for cell in row.split()
        )
        + "</table:table-row>"
        for row in ("winner loser", "Ann Bo", "Bo Cy")
    )
    with ZipFile(data := BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Games">{rows}</table:table>')
    Path("games.ods.zst").write_bytes(import_module(ZSTD).compress(data.getvalue()))
    assert eloworld.import_games("games.ods.zst").totals.games == 2


def test_help_and_refusals(cli):
    assert "--seed" in printed(cli("run", "--help"))
    assert cli("run", "--sed", 1).returncode == 2
    assert_refused(cli("run", "--set", "world.width=wide"), "world.width")


def test_a_sweep_on_a_cluster_is_compared_and_reported(cli, postgres_url, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setenv("ELOWORLD_DB", postgres_url)
    sweep = "sweep flat --vary rating.k=8,32 --agents 12 --seeds 2 --until 30 --name k"
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        printed(cli(*sweep.split(), "--scheduler", cluster.scheduler_address))
    assert "rating.k" in printed(cli("compare", "k"))
    for subject in (["1"], ["--sweep", "k", "--metric", "games"]):
        printed(cli("report", *subject, "--out", "x.html"))
        assert "image/svg" in Path("x.html").read_text(encoding="utf-8")


def test_the_service_describes_itself_and_answers(sqlite):
    eloworld.run("duel", db=sqlite, until=10)
    with serving(sqlite) as client:
        assert "/api/runs" in read(client, "openapi.json")["paths"]
        assert read(client, "runs/1/summary")["run"]["id"] == 1
        assert read(client, "runs/1/agents/1")["id"] == 1
        assert client.post("/api/runs", json={"scenario": "duel"}).status_code == 201
        assert client.post("/api/sql", json={"query": "select 1"}).json()["rows"] == [[1]]
        assert client.get("/").status_code == 200
