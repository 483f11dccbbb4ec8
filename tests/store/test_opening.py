import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier
from urllib.parse import quote

import pytest
import sqlalchemy as sa
from alembic.script import ScriptDirectory

import eloworld
from eloworld import InputError, open_database
from eloworld.store import schema
from eloworld.store.opening import connect, reopen
from scripts.benchmarks.postgres_server import free_port
from tests.support.logs import stored_log

ROOT = Path(__file__).parents[2]


def alembic(location, *arguments):
    command = [sys.executable, "-m", "alembic", "-x", f"db={location}", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.slow
def test_alembic_upgrades_and_finds_no_drift(location):
    assert alembic(location, "upgrade", "head").returncode == 0
    assert "No new upgrade operations" in alembic(location, "check").stdout
    assert eloworld.run(db=location, until=5).status == "finished"


def test_the_listed_revisions_are_the_migrations():
    scripts = ScriptDirectory(str(ROOT / "migrations")).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == schema.REVISIONS


def test_the_views_have_the_declared_columns(database):
    with database.read() as connection:
        for view in schema.VIEWS:
            found = connection.exec_driver_sql(f"select * from {view.name}").keys()
            assert list(found) == view.c.keys()


@pytest.mark.parametrize(
    "script",
    [
        "create table recipes (name)",
        "create table runs (miles)",
        "create table alembic_version (version_num); insert into alembic_version values ('0001')",
    ],
)
def test_someone_elses_file_is_refused_untouched(script, tmp_path):
    with closing(sqlite3.connect("theirs.db")) as theirs:
        theirs.executescript(script)
    before = Path("theirs.db").read_bytes()
    with pytest.raises(InputError, match="not an Eloworld database"):
        open_database("theirs.db", create=True)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("theirs.db", before)
    ]


def test_a_file_that_is_no_database_is_refused_untouched():
    Path("notes.txt").write_text("Dear diary, " * 100)
    with pytest.raises(InputError, match="not a database"):
        open_database("notes.txt", create=True)
    assert Path("notes.txt").read_text() == "Dear diary, " * 100


def test_a_newer_database_is_refused(database):
    with database.write() as connection:
        connection.execute(sa.text("update eloworld_version set version_num = '9999'"))
    with pytest.raises(InputError, match=r"newer Eloworld.*upgrade the package"):
        eloworld.run(db=database.location)


def test_postgres_may_hold_other_tables_but_not_under_our_names(new_postgres_url):
    shared, taken = new_postgres_url(), new_postgres_url()
    for url, table in ((shared, "recipes"), (taken, "games")):
        with connect(url) as database, database.write() as connection:
            connection.exec_driver_sql(f"create table {table} (name text)")
    assert eloworld.run(db=shared.replace("postgresql:", "postgres:"), until=1).id == 1
    with pytest.raises(InputError, match="it has the table 'games'"):
        open_database(taken, create=True)


def test_reading_creates_nothing(location, tmp_path):
    with pytest.raises(InputError, match="eloworld run"):
        eloworld.list_runs(db=location)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/x",
        "postgresql://me@127.0.0.1:{port}/x?password=hunter2",
        "postgresql://me:hun@ter2@127.0.0.1:{port}/x",
        "postgresql://me:hunter2@127.0.0.1:port/x",
        "postgresql:/me:hunter2@127.0.0.1/x",
        "postgresql://me:hunter2@127.0.0.1/x?port=x",
        "postgresql://me:hunter2@127.0.0.1:{port}/\udcff",
        "mysql://me:hunter2@127.0.0.1/x",
        "host=127.0.0.1 port={port} password=hunter2",
        "host=127.0.0.1 port={port} password=hun ter2",
        "host=127.0.0.1 port={port} password='hunter2",
        "host=127.0.0.1 port=x password=hunter2",
        "host=127.0.0.1 port={port} sslpassword=hunter2",
        "postgresql://me:hunter2@127.0.0.1:{port},127.0.0.1:{port}/x",
        "postgresql://me:hun@ter2,@127.0.0.1:{port}/x",
        "postgresql://me:hun,ter2%@127.0.0.1:{port}/x",
        "postgresql://me:hunter2@%zz/x",
    ],
)
def test_a_bad_server_is_refused_without_its_password(url):
    with pytest.raises(InputError) as refusal:
        open_database(url.format(port=free_port()), create=True)
    assert "ter2" not in str(refusal.value)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "form",
    [
        "host=127.0.0.1 port={port} user=postgres dbname={name} password=hunter2",
        "dbname = '{name}' host=127.0.0.1,127.0.0.1 port={port} user=postgres",
        "postgresql://postgres:hunter2@127.0.0.1:{closed},127.0.0.1:{port}/{name}",
        "postgresql://postgres@/{name}?host=127.0.0.1,127.0.0.1&port={closed},{port}",
        "postgresql://postgres@/{name}?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
        "postgresql://postgres:hunter2@{socket}:{port}/{name}",
        "postgresql://postgres@{socket}/{name}?port={port}",
    ],
)
def test_libpqs_addresses_work(form, postgres_url):
    if os.environ.get("ELOWORLD_TEST_POSTGRES_URL"):
        pytest.skip("these addresses are those of the throwaway server")
    url = sa.make_url(postgres_url)
    with connect(postgres_url) as plain, plain.read() as connection:
        socket = quote(connection.scalar(sa.text("show unix_socket_directories")), safe="")
    address = form.format(port=url.port, closed=free_port(), name=url.database, socket=socket)
    with open_database(address, create=True) as database:
        assert "ter2" not in database.label
        for same in (postgres_url, database.label, database.location):
            assert eloworld.list_runs(db=same) == []
    assert not list(Path().iterdir())


def test_a_file_that_looks_like_libpqs_keywords_still_opens(caplog):
    for name in ("k=16", "user=ada.db", "./host=a dbname=b"):
        eloworld.run(db=name, until=1)
    assert len(eloworld.list_runs(db="host=a dbname=b")) == 1
    assert "taken for the SQLite file" in caplog.text


def test_a_server_that_rounds_floats_loses_no_digits(postgres_url):
    with connect(postgres_url) as database, database.write() as connection:
        name = database.url.database
        connection.exec_driver_sql(f"alter database {name} set extra_float_digits = 0")
    for db in (postgres_url, "exact.db"):
        eloworld.run("duel", db=db, seed=1, until=20)
    assert stored_log(postgres_url, 1) == stored_log("exact.db", 1)


def test_an_old_sqlite_reads_and_says_why_it_cannot_write(monkeypatch):
    eloworld.run(until=1)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert len(eloworld.list_runs()) == 1
    for db in ("eloworld.db", "new.db"):
        with pytest.raises(eloworld.EloworldError, match=r"needs SQLite 3\.35 or newer"):
            eloworld.run(until=1, db=db)


def test_odd_file_names_work():
    for name in ("100% real?.db", "sqlite:///by-url.db"):
        eloworld.run(db=name, until=1)
    assert {file.name for file in Path().iterdir()} == {"100% real?.db", "by-url.db"}


def test_threads_may_create_one_database_at_once(location):
    start = Barrier(4)

    def create(_):
        start.wait()
        return eloworld.run(db=location, until=1).id

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(create, range(4))) == [1, 2, 3, 4]


def test_a_worker_sees_its_file_as_it_is_at_each_job():
    path = Path("jobs.db").resolve()

    def count_runs():
        with reopen(str(path)) as database:
            return len(eloworld.list_runs(db=database))

    eloworld.run("duel", until=1, db=path)
    assert count_runs() == 1
    path.rename("kept.db")
    with pytest.raises(InputError, match="no database at"):
        count_runs()
    assert not path.exists()
    with closing(sqlite3.connect(path)) as other:
        other.execute("create table runs (x)")
    with pytest.raises(InputError, match="not an Eloworld database"):
        count_runs()
    Path("kept.db").replace(path)
    assert count_runs() == 1
