"""Connections and transactions that behave alike on SQLite and Postgres."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from eloworld.errors import StorageError
from eloworld.store import location
from eloworld.store.copies import private_copy
from eloworld.store.schema import REVISIONS

LOCK_PATIENCE = 3600.0
READ_BUSY_MS = 30_000
# Writers wait in short turns, so that they hear Ctrl-C and catch brief gaps between other writers.
WRITE_BUSY_MS = 10
CANCEL_SECONDS = 0.2
CACHE_KIB = 16_000
SQLITE_SETUP = (
    "pragma synchronous = normal",
    "pragma foreign_keys = on",
    f"pragma cache_size = -{CACHE_KIB}",
    "pragma temp_store = file",
)
# The write-ahead log is folded in at this size, and cut back to it after a long reader.
WAL_BYTES = 32 * 2**20
OLDEST_SQLITE = (3, 35)  # for RETURNING
SQLITE_EXHAUSTED = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM}
POSTGRES_EXHAUSTED = {"53100", "53200", "58030"}  # disk_full, out_of_memory, io_error


class GaveUpError(StorageError):
    """A write was abandoned, and rolled back."""


class ExhaustedError(StorageError):
    """The disk is full or failing, or memory ran out. Unlike a wrong path, it is not bad input."""


class Database:
    """An open database. Get one from `open_database`."""

    def __init__(self, url: sa.URL, *, copied: bool = False) -> None:
        """If `copied`, a temporary copy of the SQLite file is read, and nothing can be written."""
        self.url = url
        self.label = location.label(url)
        self.path = location.file_of(url)
        self.is_sqlite = self.path is not None
        self._held = ExitStack()
        self.copy: Path | None = None
        if self.path and copied:
            self.copy = self._held.enter_context(private_copy(self.path))
        self.engine = _sqlite_engine(url, self.copy) if self.is_sqlite else _postgres_engine(url)
        # COPY and PRAGMA go past SQLAlchemy, and raise the driver's own errors.
        self.driver_errors: tuple[type[Exception], ...] = (
            DBAPIError,
            self.engine.dialect.loaded_dbapi.Error,
        )

    @property
    def location(self) -> str:
        """What another process needs to open it. This holds the password: never print it."""
        return location.as_location(self.url)

    def close(self) -> None:
        self.engine.dispose()
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Database({self.label!r})"

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A transaction that sees one moment of the database and holds up no writer."""
        with self._reporting(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("begin")
            else:
                connection.execution_options(
                    isolation_level="REPEATABLE READ", postgresql_readonly=True
                )
            yield connection

    @contextmanager
    def write(self, give_up: Callable[[], bool] | None = None) -> Iterator[sa.Connection]:
        """A transaction, committed at the end. It waits for others' locks until told to give up."""
        self.check_writable()
        with self._reporting(), self.engine.begin() as connection:
            if self.is_sqlite:
                self.when_unlocked(connection, "begin immediate", give_up)
                yield connection
                return
            # A writer that is frozen in mid-transaction must not hold its run for ever.
            connection.exec_driver_sql("set local idle_in_transaction_session_timeout = '60s'")
            with self._cancelling(connection, give_up) if give_up else nullcontext():
                yield connection

    def check_writable(self) -> None:
        if self.copy:
            raise StorageError(f"{self.label}: it is read-only here; copy it to a writable folder")
        if self.is_sqlite and sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StorageError(
                f"{self.label}: writing needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or newer, "
                f"and this Python has {sqlite3.sqlite_version}; use a newer Python, or Postgres"
            )

    @contextmanager
    def _cancelling(self, connection: sa.Connection, give_up: Callable[[], bool]) -> Iterator[None]:
        """Postgres may wait for a lock in any statement, so a thread stands by to cancel it."""
        driver, is_over = driver_of(connection), threading.Event()

        def stand_by() -> None:
            while not is_over.wait(CANCEL_SECONDS):
                if give_up():
                    with suppress(*self.driver_errors):
                        driver.cancel_safe(timeout=1)

        thread = threading.Thread(target=stand_by, daemon=True)
        thread.start()
        try:
            yield
        except self.driver_errors as error:
            if give_up():
                raise GaveUpError(f"another program holds a lock in {self.label}") from error
            raise
        finally:
            is_over.set()
            thread.join()

    def when_unlocked(
        self, connection: sa.Connection, statement: str, give_up: Callable[[], bool] | None = None
    ) -> None:
        """Run a statement that needs SQLite's write lock, as soon as that is free."""
        driver, deadline = driver_of(connection), time.monotonic() + LOCK_PATIENCE
        driver.execute(f"pragma busy_timeout = {WRITE_BUSY_MS}")
        try:
            while True:
                try:
                    driver.execute(statement).close()
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                        raise
                if (give_up and give_up()) or time.monotonic() > deadline:
                    raise GaveUpError(f"another program keeps writing to {self.label}")
                time.sleep(0.001)
        finally:
            driver.execute(f"pragma busy_timeout = {READ_BUSY_MS}")

    def explain(self, error: Exception) -> str:
        """The driver's own words, on one line."""
        lines = str(getattr(error, "orig", error)).strip().splitlines() or [type(error).__name__]
        return lines[0]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except self.driver_errors as error:
            kind = ExhaustedError if is_exhaustion(error) else StorageError
            raise kind(f"{self.label}: {self.explain(error)}") from error


def is_exhaustion(error: Exception) -> bool:
    cause = getattr(error, "orig", error)
    return (
        getattr(cause, "sqlite_errorcode", 0) & 0xFF in SQLITE_EXHAUSTED
        or getattr(cause, "sqlstate", None) in POSTGRES_EXHAUSTED
    )


def driver_of(connection: sa.Connection) -> Any:
    return connection.connection.driver_connection


def _sqlite_engine(url: sa.URL, copy: Path | None) -> sa.Engine:
    # The driver would begin no transaction for a SELECT or DDL, so `read` and `write` begin them.
    engine = sa.create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": READ_BUSY_MS / 1000},
        max_overflow=-1,
    )

    @sa.event.listens_for(engine, "do_connect")
    def redirect(_dialect: object, _record: object, arguments: list[str], _options: object) -> None:
        # The engine keeps the file's own URL, by which a run finds its way back to it.
        if copy:
            arguments[0] = str(copy)

    @sa.event.listens_for(engine, "connect")
    def set_up(driver: sqlite3.Connection, _: object) -> None:
        for pragma in SQLITE_SETUP:
            driver.execute(pragma)
        driver.execute(f"pragma wal_autocheckpoint = {WAL_BYTES // 4096}")
        driver.execute(f"pragma journal_size_limit = {WAL_BYTES}")

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    name = f"eloworld {REVISIONS[-1]}"
    defaults = {"connect_timeout": "10", "application_name": name, "client_encoding": "utf8"}
    unset = {key: value for key, value in defaults.items() if key not in url.query}
    engine = sa.create_engine(
        url,
        # A prepared statement's generic plan can scan a whole run for one agent.
        connect_args={**unset, "prepare_threshold": None},
        pool_pre_ping=True,
        max_overflow=-1,
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(driver: Any, _: object) -> None:
        driver.execute("set extra_float_digits = 3")  # at 0 the server rounds what it sends
        driver.execute("set jit = off")  # compiling a join of views takes longer than running it
        driver.commit()

    return engine
