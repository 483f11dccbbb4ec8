"""A SQLite file in a folder that its reader, who is not root, cannot write in."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import eloworld
from eloworld.errors import StorageError
from eloworld.store.copies import private_copy
from tests.store.databases import RELEASED, restore
from tests.store.namespaces import unshare
from tests.support.terminal import printed

DB = "archive/runs.db"
COUNT = ("sql", "select count(*) as n from runs", "--format", "csv")
THIS_RELEASE = "from eloworld.cli.app import main; main()"
LATER_RELEASE = f"""
import pathlib, pytest, tempfile
from tests.store.databases import add_migration
add_migration(pytest.MonkeyPatch(), pathlib.Path(tempfile.mkdtemp(dir="."), "migrations"))
{THIS_RELEASE}
"""


def contents():
    return {path.name: path.read_bytes() for path in Path("archive").iterdir()}


@pytest.fixture
def reader(tmp_path):
    """Runs a command with the archive read-only, and checks that it leaves no trace."""
    user = unshare("--map-user=65534") if os.geteuid() == 0 else []
    archive, temporary = tmp_path / "archive", tmp_path / "temporary"
    archive.mkdir()
    temporary.mkdir()
    env = {**os.environ, "TMPDIR": str(temporary), "PYTHONPATH": str(Path(__file__).parents[2])}

    def call(*words, release=THIS_RELEASE):
        modes = {path: path.stat().st_mode for path in (archive, *archive.iterdir())}
        for path, mode in modes.items():
            path.chmod(mode & 0o555)
        command = [*user, sys.executable, "-c", release, *words, "--db", DB]
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        for path, mode in modes.items():
            path.chmod(mode)
        assert not list(temporary.iterdir())
        return result

    return call


@pytest.mark.slow
def test_it_is_read_and_never_seems_to_be_written(reader):
    eloworld.run("duel", until=5, db=DB)
    before, result = contents(), reader(*COUNT)
    assert printed(result) == "n\n1\n"
    assert f"warning: reading a temporary copy of {DB}" in result.stderr
    refused = reader("delete", "1", "--yes")
    assert refused.returncode == 1
    assert "it is read-only here" in refused.stderr
    assert contents() == before


@pytest.mark.slow
def test_commits_that_are_only_in_the_journal_are_read(reader):
    with eloworld.open_database(DB, create=True) as writer:
        eloworld.run("duel", until=5, db=writer)
        live = reader(*COUNT)
        assert (live.stdout, live.stderr) == ("n\n1\n", "")
        crashed = contents()
    for name in ("runs.db", "runs.db-wal"):
        Path("archive", name).write_bytes(crashed[name])
    assert printed(reader(*COUNT)) == "n\n1\n"


@pytest.mark.slow
@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_later_release_reads_an_upgraded_copy(reader, journal):
    restore(RELEASED / "0001", DB)
    sqlite3.connect(DB).execute(f"pragma journal_mode = {journal}").connection.close()
    before = contents()
    result = reader("sql", "select count(*) from runs, later", release=LATER_RELEASE)
    assert printed(result).split()[-1] == "4"
    assert "temporary copy" in result.stderr
    assert "cannot upgrade" in reader("db", "upgrade", release=LATER_RELEASE).stderr
    assert contents() == before


def test_a_copy_that_a_writer_disturbs_is_not_used(monkeypatch):
    eloworld.run("duel", until=1)
    copy_file, writes = shutil.copyfile, [True]

    def copy_then_write(*paths):
        copy_file(*paths)
        if writes and writes.pop():
            eloworld.run("duel", until=1)

    monkeypatch.setattr(shutil, "copyfile", copy_then_write)
    with private_copy(Path("eloworld.db")) as copy:
        assert len(eloworld.list_runs(db=copy)) == 2
    writes += [True] * 10
    with pytest.raises(StorageError, match="keeps changing"), private_copy(Path("eloworld.db")):
        pass
