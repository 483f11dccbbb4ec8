"""Getting a database to oneself, so that its schema may change."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import sqlalchemy as sa

from eloworld.errors import RunHeldError, notices
from eloworld.store import schema
from eloworld.store.database import Database, GaveUpError, driver_of
from eloworld.store.revisions import read_revision
from eloworld.store.runs.lease import surviving_holders
from eloworld.store.runs.status import Status

MIGRATION_LOCK = 0x656C6F776F726C64  # "eloworld"
# Longer than Postgres's deadlock_timeout, after which a vacuum gives way.
QUIET_SECONDS = 2.0
WAIT_SECONDS = 30.0
LOCK_REFUSED = ("55P03", "40P01")  # lock_not_available, deadlock_detected
OLDER_APPLICATION = "eloworld"  # as releases before schema 0003 name themselves to Postgres


@contextmanager
def sole_transaction(database: Database) -> Iterator[sa.Connection]:
    """One in which nobody else writes. It is refused while an older release is at work."""
    database.check_writable()
    _refuse_older_sweep(database)
    transaction = _sqlite_transaction if database.is_sqlite else _postgres_transaction
    with transaction(database, _patience(database)) as connection:
        _refuse_older_writer(database, connection)
        yield connection


def _patience(database: Database) -> Callable[[], bool]:
    """Called while another program holds a lock: it says so once, and in the end gives up."""
    began, has_said = time.monotonic(), False

    def keep_waiting() -> bool:
        nonlocal has_said
        if (waited := time.monotonic() - began) > WAIT_SECONDS:
            raise GaveUpError(
                f"{database.label}: another program has held a lock for {WAIT_SECONDS:g} seconds; "
                "end its transaction, and try again. Nothing was changed"
            )
        if waited >= QUIET_SECONDS and not has_said:
            has_said = True
            notices.warning(
                f"waiting up to {WAIT_SECONDS:g} seconds to change the schema of "
                f"{database.label}, in which another program holds a lock"
            )
        return True

    return keep_waiting


@contextmanager
def _sqlite_transaction(
    database: Database, keep_waiting: Callable[[], bool]
) -> Iterator[sa.Connection]:
    with Database(database.url) as own:
        with own.read() as connection:  # the pool's one connection, which `write` gets next
            (driver := driver_of(connection)).rollback()
            own.when_unlocked(connection, "pragma journal_mode = wal", lambda: not keep_waiting())
            # Or rebuilding a table would delete the rows of users' tables that refer to it.
            driver.execute("pragma foreign_keys = off")
        with own.write(lambda: not keep_waiting()) as connection:
            yield connection


@contextmanager
def _postgres_transaction(
    database: Database, keep_waiting: Callable[[], bool]
) -> Iterator[sa.Connection]:
    """Locks are asked for in short turns, since every reader queues behind the request."""
    with database.write() as connection:
        connection.exec_driver_sql(f"set local lock_timeout = {QUIET_SECONDS * 1000:.0f}")
        while not _lock_tables(database, connection):
            keep_waiting()
        connection.exec_driver_sql(f"set local lock_timeout = {WAIT_SECONDS * 1000:.0f}")
        yield connection


def _lock_tables(database: Database, connection: sa.Connection) -> bool:
    try:
        with connection.begin_nested():
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            _refuse_older_writer(database, connection)  # now, so as not to hold it up
            if _is_older(database, connection):
                ours = schema.metadata.tables.keys() & sa.inspect(connection).get_table_names()
                connection.exec_driver_sql(f"lock table {', '.join(sorted(ours))}")
    except sa.exc.OperationalError as error:
        if getattr(error.orig, "sqlstate", None) in LOCK_REFUSED:
            return False
        raise
    return True


def _is_older(database: Database, connection: sa.Connection) -> bool:
    return read_revision(connection, database.label) not in (None, schema.REVISIONS[-1])


def _refuse_older_writer(database: Database, connection: sa.Connection) -> None:
    for holder in surviving_holders(connection) if _is_older(database, connection) else ():
        writer = f"process {holder.pid} on {holder.host}"
        raise _in_use(database, f"an older release is writing run {holder.run_id} ({writer})")


def _refuse_older_sweep(database: Database) -> None:
    """Between two of its runs, a sweep or a server holds no lease, but it stays connected."""
    queued = sa.select(schema.runs.c.id).where(schema.runs.c.status == Status.QUEUED).limit(1)
    deadline = time.monotonic() + QUIET_SECONDS
    while True:
        with database.read() as connection:
            if not (_is_older(database, connection) and connection.scalar(queued)):
                return
        if not _may_have_older_client(database):
            return
        if time.monotonic() > deadline:
            raise _in_use(
                database,
                "it has queued runs, and is open in another program, such as a sweep or a server "
                "of an older release",
            )
        time.sleep(random.uniform(0.05, 0.2))  # it may be another migrator, who is also looking


def _may_have_older_client(database: Database) -> bool:
    if database.path is None:
        clients = "select application_name from pg_stat_activity where datname = current_database()"
        with database.read() as connection:
            return OLDER_APPLICATION in connection.scalars(sa.text(clients)).all()
    database.engine.dispose()
    try:  # every connection to a file with a write-ahead log keeps a shared lock on it
        with closing(sqlite3.connect(database.path, timeout=0)) as alone:
            alone.executescript("pragma locking_mode = exclusive; begin exclusive; rollback")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def _in_use(database: Database, reason: str) -> RunHeldError:
    return RunHeldError(
        f"cannot upgrade {database.label} yet: {reason}. Let that finish, or end it with Ctrl-C; "
        "until then, read the database with the older release"
    )
