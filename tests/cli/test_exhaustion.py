"""With the disk or the memory full, a command says so in one line and exits 1."""

import os
import subprocess
import sys

import pytest

import eloworld
from eloworld.runs.workers import Worker, WorkerDiedError
from tests.store.namespaces import unshare

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits")

CRAMPED = """
import resource, psutil, eloworld.api.simulating, eloworld.cli.commands.session
from eloworld.cli.app import main
limit = psutil.Process().memory_info().vms + {megabytes} * 2**20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
main()
"""


def finished(*command, **options):
    """The time limit only ends a hang."""
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=120, **options)


def assert_failed(result, cause):
    assert result.returncode == 1, result.stderr
    assert "Traceback" not in result.stderr
    [message] = [line for line in result.stderr.splitlines() if line.startswith("error: ")]
    assert cause in message


@pytest.mark.slow
@pytest.mark.parametrize("megabytes", [10, 60, 120])
def test_a_world_too_large_for_the_memory(megabytes):
    script = CRAMPED.format(megabytes=megabytes)
    result = finished(sys.executable, "-c", script, "run", "--agents", "1000000", "--until", "3")
    assert_failed(result, "out of memory")


def test_the_writing_thread_runs_out_of_memory(cli, monkeypatch):
    monkeypatch.setattr("eloworld.runs.committer.store_batch", lambda *_: bytes(2**60))
    assert_failed(cli("run", "duel"), "out of memory")
    assert eloworld.list_runs()[0].status == "failed"


def test_a_worker_runs_out_of_memory(capfd):
    with pytest.raises(WorkerDiedError, match="ran out of memory"):
        Worker().call(bytes, 2**60)
    assert capfd.readouterr().err == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run duel --db full/new.db", "disk"),
        ("runs --db full/old.db", "disk"),
        ("export --out full/x", "No space left"),
        ("runs > full/out", "No space left"),
        ("show > full/out", "No space left"),
        ("sql 'select * from moves' --format csv > full/out", "No space left"),
    ],
)
def test_a_full_disk(command, cause, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    eloworld.run("duel", until=200)
    os.mkdir("full")
    script = f"""
        mount -t tmpfs -o size=1m none full && cp eloworld.db full/old.db
        head -c 1m /dev/zero > full/zeros 2> /dev/null
        "$0" -m eloworld {command}"""
    alone = unshare("--map-root-user", "--mount")
    assert_failed(finished(*alone, "sh", "-c", script, sys.executable), cause)
