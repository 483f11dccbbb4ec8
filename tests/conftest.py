"""Fixtures for every test: databases of both kinds, and the real command."""

import gc
import os
import shutil
import signal
import subprocess
import sys
import uuid
from functools import cache

import pytest
import sqlalchemy as sa
import typer.main
from hypothesis import settings

import eloworld.claims.measures  # noqa: F401 (its metrics stay registered in every test)
from eloworld.analysis.metrics import survey
from eloworld.analysis.metrics.registry import METRICS
from eloworld.model.registry import REGISTRIES
from eloworld.runs import driver
from eloworld.store.location import resolve
from eloworld.store.opening import open_database
from scripts.benchmarks.postgres_server import Server
from tests.support.postgres import skip_or_fail

pytest.register_assert_rewrite("tests.released.records")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
SLOW_FIXTURES = {"postgres_server", "browser", "eloworld_process"}
build_commands_once = cache(typer.main.get_command)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs Postgres, a browser or a process of its own is not quick."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        on_postgres = any(isinstance(each, str) and each == "postgres" for each in parameters)
        if on_postgres or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # or every collection would walk through all that the tests import


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's database, another test's files or another test's plugins."""
    monkeypatch.delenv("ELOWORLD_DB", raising=False)
    monkeypatch.delenv("ELOWORLD_COMMAND", raising=False)
    monkeypatch.chdir(tmp_path)
    for registry in REGISTRIES.values():
        monkeypatch.setattr(registry, "plugins", {})
    monkeypatch.setattr(METRICS, "plugins", dict(METRICS.plugins))
    monkeypatch.setattr(driver, "_batch_size", driver._batch_size)  # the sweeps' plugin sets it


@pytest.fixture(scope="session")
def postgres_server():
    """The URL of a server on which tests may create databases."""
    if url := os.environ.get("ELOWORLD_TEST_POSTGRES_URL"):
        yield url
        return
    if not Server.is_available():
        skip_or_fail("no Postgres: install it, or set ELOWORLD_TEST_POSTGRES_URL")
    with Server() as server:
        yield server.url


@pytest.fixture(scope="session")
def new_postgres_url(postgres_server):
    """Makes an empty database each time it is called; all are dropped at the end."""
    admin = sa.create_engine(resolve(postgres_server), isolation_level="AUTOCOMMIT")
    names = []

    def create(template="template1"):
        names.append(f"eloworld_test_{uuid.uuid4().hex}")
        with admin.connect() as connection:
            connection.exec_driver_sql(f"create database {names[-1]} template {template}")
        url = sa.make_url(postgres_server).set(database=names[-1])
        return url.render_as_string(hide_password=False)

    yield create
    # A throwaway server takes its databases with it.
    if os.environ.get("ELOWORLD_TEST_POSTGRES_URL"):
        with admin.connect() as connection:
            for name in names:
                connection.exec_driver_sql(f"drop database {name} with (force)")
    admin.dispose()


@pytest.fixture(scope="session")
def empty_postgres(new_postgres_url):
    """Its name. Copying it is quicker than migrating a new database."""
    open_database(url := new_postgres_url(), create=True).close()
    return sa.make_url(url).database


@pytest.fixture
def postgres_url(new_postgres_url, request):
    if "database" in request.fixturenames:
        return new_postgres_url(request.getfixturevalue("empty_postgres"))
    return new_postgres_url()


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """Where a database of each kind can be made. Nothing is there yet."""
    if request.param == "sqlite":
        return str(tmp_path / "test.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture(scope="session")
def empty_sqlite(tmp_path_factory):
    """Copying it is quicker than migrating a new file."""
    path = tmp_path_factory.mktemp("empty") / "empty.db"
    open_database(path, create=True).close()
    return path


@pytest.fixture
def database(location, empty_sqlite):
    """An open, empty database of each kind."""
    if "://" not in location:
        shutil.copy(empty_sqlite, location)
    with open_database(location, create=True) as opened:
        yield opened


@pytest.fixture
def sqlite(tmp_path, empty_sqlite):
    """An open, empty SQLite database, for tests in which the kind plays no part."""
    with open_database(shutil.copy(empty_sqlite, tmp_path / "eloworld.db")) as opened:
        yield opened


@pytest.fixture
def few_samples(monkeypatch):
    """The start, the middle and the end: in a small run, the samples are most of the cost."""
    every_time = survey.sample_times
    monkeypatch.setattr(survey, "sample_times", lambda span: every_time(span)[::10])


@pytest.fixture
def plain_figures(monkeypatch):
    """For tests that do not look at a report's layout, which takes most of its time."""
    from eloworld.analysis.report.drawing import STYLE

    monkeypatch.setitem(STYLE, "figure.constrained_layout.use", False)


@pytest.fixture
def eloworld_process():
    """Starts the real command in a process of its own; any still running is killed at the end."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "eloworld", *map(str, arguments)]
        started.append(subprocess.Popen(command, **{**pipes, **options}))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, which is quicker; gives .returncode, .stdout, .stderr."""
    from eloworld.cli.app import main

    monkeypatch.setattr(typer.main, "get_command", build_commands_once)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["eloworld", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(arguments, ending.value.code or 0, *capsys.readouterr())

    return call
