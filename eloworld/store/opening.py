"""Opening a database: telling whose it is, and creating or upgrading it through Alembic."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from eloworld.errors import InputError, NotFoundError, StorageError
from eloworld.store import location, schema
from eloworld.store.database import Database, driver_of
from eloworld.store.location import Location

MIGRATION_LOCK = 0x656C6F776F726C64  # "eloworld"
OWN_TABLES = {"runs", "game_log"}
_alembic_in_use = threading.Lock()  # Alembic keeps its context in module globals


def open_database(db: Location = None, *, create: bool = False) -> Database:
    """Open a SQLite file or a Postgres URL; by default ELOWORLD_DB, else ./eloworld.db.

    A database from an older release is upgraded. One from a newer release, or from another
    program, is refused untouched.
    """
    database = connect(db, create=create)
    try:
        found = revision(database)
        if found is None and not create:
            raise NotFoundError(f"{database.label} holds no runs yet; start one with: eloworld run")
        if found != schema.REVISIONS[-1]:
            upgrade(database)
    except BaseException as error:
        database.close()
        if isinstance(error, StorageError):
            raise InputError(f"cannot open {error}") from error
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
    return Database(url)


def revision(database: Database) -> str | None:
    """The schema's revision, or None if Eloworld may create its schema here."""
    try:
        with database.read() as connection:
            return _revision(database, connection)
    except StorageError as error:
        raise InputError(f"cannot open {error}") from error


def upgrade(database: Database, target: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
    with _alembic_in_use, migrating(database) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, target)


@contextmanager
def migrating(database: Database) -> Iterator[sa.Connection]:
    """The one transaction in which the schema may change; other migrators wait their turn."""
    revision(database)
    if database.is_sqlite:
        with database.read() as connection:
            driver_of(connection).rollback()
            database.when_unlocked(connection, "pragma journal_mode = wal")
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        _revision(database, connection)
        yield connection


def _revision(database: Database, connection: sa.Connection) -> str | None:
    inspector = sa.inspect(connection)
    names = {*inspector.get_table_names(), *inspector.get_view_names()}
    found = None
    if "alembic_version" in names:
        found = connection.scalar(sa.text("select version_num from alembic_version"))
    if found is not None and names >= OWN_TABLES:
        if found not in schema.REVISIONS:
            raise InputError(
                f"{database.label} was written by a newer Eloworld (schema {found}); "
                "upgrade the package to open it"
            )
        return str(found)
    # A Postgres database may be shared with other tables, so long as no name is taken.
    ours = {*schema.metadata.tables, *(view.name for view in schema.VIEWS)}
    in_the_way = names - {"alembic_version"} if database.is_sqlite else names & ours
    if in_the_way or found is not None:
        raise InputError(
            f"{database.label} is not an Eloworld database (it has the table "
            f"'{min(in_the_way or {'alembic_version'})}'); choose another with --db"
        )
    return None


def _migrations() -> Path:
    """A wheel carries them inside the package; a checkout has them at its top."""
    here = Path(__file__).parent
    packaged = here / "migrations"
    return packaged if packaged.is_dir() else here.parents[1] / "migrations"
