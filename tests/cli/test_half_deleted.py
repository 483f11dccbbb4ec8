"""After Ctrl-C in `delete`, the run can be listed and deleted, and nothing else."""

from pathlib import Path

import pytest

import eloworld
from eloworld.store.runs import deletion
from eloworld.store.runs.catalog import update_run
from eloworld.store.runs.sweeps import add_sweep
from tests.support.service import read, serving
from tests.support.terminal import assert_refused, json_rows, printed

READERS = (
    *("show", "standings", "standings --at 5", "standings --every 5", "career 1", "replay"),
    *("rate", "verify", "metrics", "resume", "report --out x.html"),
    *("export --out x", "export --sweep s --out x"),
)


@pytest.fixture
def half_deleted(database, cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setenv("ELOWORLD_DB", database.location)
    for _ in range(2):
        run = eloworld.run("duel", until=10)
    with database.write() as connection:
        sweep = add_sweep(connection, "{}", "s", "s")
        for run_id in (1, 2):
            update_run(connection, run_id, sweep_id=sweep.id)
    with monkeypatch.context() as patch:
        patch.setattr(deletion, "_delete_chunk", interrupt)
        assert cli("delete", 2, "--yes").returncode == 130
    return run


@pytest.mark.slow
def test_the_commands_only_list_and_delete_it(cli, half_deleted):
    for command in READERS:
        assert_refused(cli(*command.split()), "run 2 cannot be used")
    assert not Path("x").exists()
    assert "warning: run 2 has only some of its rows" in cli("sql", "select 1").stderr
    assert [run["status"] for run in json_rows(cli, "runs")] == ["finished", "failed"]
    printed(cli("delete", 2, "--yes"))
    assert [run["id"] for run in json_rows(cli, "runs")] == [1]


def test_the_library_refuses_it(half_deleted):
    for call in (eloworld.standings, eloworld.resume, lambda run: eloworld.career(1, run)):
        with pytest.raises(eloworld.InputError, match="delete it again"):
            call(half_deleted)


@pytest.mark.slow
def test_every_route_of_a_run_refuses_it(database, half_deleted):
    with serving(database) as client:
        assert len(read(client, "runs")["items"]) == 2
        paths = read(client, "openapi.json")["paths"]
        routes = [(method, path) for path in paths if "{run}" in path for method in paths[path]]
        assert len(routes) > 10
        for method, path in routes:
            response = client.request(method, path.format(run=2, agent=1))
            assert "delete it again" in response.json()["detail"], path
