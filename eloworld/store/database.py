"""Connections and transactions that behave alike on SQLite and Postgres."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from eloworld.errors import StorageError
from eloworld.store import location

LOCK_PATIENCE = 3600.0
READ_BUSY_MS = 30_000
# Writers wait in short turns, so that they hear Ctrl-C and catch brief gaps between other writers.
WRITE_BUSY_MS = 10
CANCEL_SECONDS = 0.2
SQLITE_SETUP = (
    "pragma synchronous = normal",
    "pragma foreign_keys = on",
    "pragma cache_size = -16000",
    "pragma temp_store = file",
)
# The write-ahead log is folded in at this size, and cut back to it after a long reader.
WAL_BYTES = 32 * 2**20


class GaveUpError(StorageError):
    """A write was abandoned, and rolled back."""


class Database:
    """An open database. Get one from `open_database`."""

    def __init__(self, url: sa.URL) -> None:
        self.url = url
        self.label = location.label(url)
        self.path = location.file_of(url)
        self.is_sqlite = self.path is not None
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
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
        with self._reporting(), self.engine.begin() as connection:
            if self.is_sqlite:
                self.when_unlocked(connection, "begin immediate", give_up)
                yield connection
                return
            # A writer that is frozen in mid-transaction must not hold its run for ever.
            connection.exec_driver_sql("set local idle_in_transaction_session_timeout = '60s'")
            with self._cancelling(connection, give_up) if give_up else nullcontext():
                yield connection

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
            raise StorageError(f"{self.label}: {self.explain(error)}") from error


def driver_of(connection: sa.Connection) -> Any:
    return connection.connection.driver_connection


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    # The driver would begin no transaction for a SELECT or DDL, so `read` and `write` begin them.
    engine = sa.create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": READ_BUSY_MS / 1000},
        max_overflow=-1,
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(driver: sqlite3.Connection, _: object) -> None:
        for pragma in SQLITE_SETUP:
            driver.execute(pragma)
        driver.execute(f"pragma wal_autocheckpoint = {WAL_BYTES // 4096}")
        driver.execute(f"pragma journal_size_limit = {WAL_BYTES}")

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    defaults = {"connect_timeout": "10", "application_name": "eloworld", "client_encoding": "utf8"}
    return sa.create_engine(
        url.set(query={**defaults, **url.query}),
        # A prepared statement's generic plan can scan a whole run for one agent.
        connect_args={"prepare_threshold": None},
        pool_pre_ping=True,
        max_overflow=-1,
    )
