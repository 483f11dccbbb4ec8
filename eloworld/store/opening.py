"""Opening a database: telling whose it is, and creating or upgrading it through Alembic."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from eloworld.errors import InputError, NotFoundError, StorageError, notices
from eloworld.store import location, schema
from eloworld.store.database import Database, ExhaustedError
from eloworld.store.exclusion import sole_transaction
from eloworld.store.location import Location
from eloworld.store.revisions import adopt_first_release, read_revision

_alembic_in_use = threading.Lock()  # Alembic keeps its context in module globals


def open_database(db: Location = None, *, create: bool = False) -> Database:
    """Open a SQLite file or a Postgres URL; by default ELOWORLD_DB, else ./eloworld.db.

    A database from an older release is upgraded. One from a newer release, or from another
    program, is refused untouched. A read-only file that needs it is read from a temporary copy.
    """
    database = connect(db, create=create)
    try:
        found = revision(database)
        if found is None and not create:
            raise NotFoundError(f"{database.label} has no runs yet; start one with: eloworld run")
        if found == schema.REVISIONS[-1] or (found is None and _create_quickly(database)):
            return database
        if found is not None and _is_read_only(database):
            database = _copied(database, "it is read-only, and from an older release")
            with Database(location.resolve(database.copy)) as copy:
                upgrade(copy)
        elif before := upgrade(database):
            notices.warning(describe_upgrade(database, before))
    except BaseException:
        database.close()
        raise
    return database


def connect(db: Location = None, *, create: bool = False) -> Database:
    """A database whose schema has not been looked at."""
    url = location.resolve(db)
    if path := location.file_of(url):
        name = location.label(url)
        try:
            if path.is_dir():
                raise InputError(f"{name} is a folder; name a file in it")
            if not create and not path.exists():
                raise NotFoundError(f"no database at {name}; start one with: eloworld run")
            if not path.parent.is_dir():
                raise InputError(f"cannot create {name}: there is no folder {path.parent}")
        except OSError as error:
            raise InputError(f"cannot open {name}: {error.strerror}") from None
    database = Database(url)
    if _is_read_only(database):
        try:
            with database.read() as connection:
                connection.exec_driver_sql("pragma schema_version")
        except StorageError:
            # Unless a writer has it open, even a reader must make SQLite's -shm file beside it.
            if path and os.access(path, os.R_OK):
                return _copied(database, "its folder is read-only")
    return database


@lru_cache(maxsize=1)
def reconnect(location: str) -> Database:
    """For a worker's calls. Closing it drops its connections, and keeps its compiled SQL."""
    return connect(location)


@contextmanager
def reopen(location: str) -> Iterator[Database]:
    """`reconnect`, for a database that may have gone, or been upgraded, since the last call."""
    with reconnect(location) as database:
        is_gone = database.path and not database.path.exists()
        if is_gone or revision(database) != schema.REVISIONS[-1]:
            database.close()
            open_database(location).close()
        yield database


def revision(database: Database) -> str | None:
    """The schema's revision, or None if Eloworld may create its schema here."""
    with _refusing("cannot open"), database.read() as connection:
        return read_revision(connection, database.label)


def upgrade(database: Database, target: str = "head") -> str | None:
    """Give the older revision that it had, unless it had none or another process was first."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
    database.engine.dispose()  # or a thread that waits here would be taken for an older release
    with _alembic_in_use, migrating(database) as connection:
        before = read_revision(connection, database.label)
        config.attributes["connection"] = connection
        command.upgrade(config, target)
    return None if before == schema.REVISIONS[-1] else before


def describe_upgrade(database: Database, before: str) -> str:
    return (
        f"Upgraded {database.label} from schema {before} to {schema.REVISIONS[-1]}. "
        "Older releases of Eloworld can no longer open it."
    )


def newest_sqlite_script() -> Path:
    """What the migrations make of an empty SQLite file. A test writes it, and keeps it true."""
    return Path(__file__).with_name(f"sqlite_{schema.REVISIONS[-1]}.sql")


def _create_quickly(database: Database) -> bool:
    """Say whether that could be done. Importing Alembic takes a quarter of a short run."""
    script = newest_sqlite_script()
    if not (database.is_sqlite and script.exists()):
        return False
    with migrating(database) as connection:
        if sa.inspect(connection).get_table_names():  # another process was first, or Alembic
            return False
        for statement in script.read_text(encoding="utf-8").split(";\n"):
            connection.exec_driver_sql(statement)
    return True


@contextmanager
def migrating(database: Database) -> Iterator[sa.Connection]:
    """The one transaction in which the schema may change."""
    failure = "cannot open" if revision(database) is None else "cannot upgrade"
    with _refusing(failure), sole_transaction(database) as connection:
        adopt_first_release(connection)
        yield connection


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    """A database that cannot be opened is the wrong one, unless the machine is at fault."""
    try:
        yield
    except StorageError as error:
        kind = ExhaustedError if isinstance(error, ExhaustedError) else InputError
        raise kind(f"{what} {error}") from error


def _is_read_only(database: Database) -> bool:
    if database.path is None or not database.path.exists():
        return False
    file = database.path.resolve()
    return not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))


def _copied(database: Database, reason: str) -> Database:
    if database.copy:
        return database
    database.close()
    notices.warning(f"reading a temporary copy of {database.label}, because {reason}")
    return Database(database.url, copied=True)


def _migrations() -> Path:
    """A wheel carries them inside the package; a checkout has them at its top."""
    here = Path(__file__).parent
    packaged = here / "migrations"
    return packaged if packaged.is_dir() else here.parents[1] / "migrations"
