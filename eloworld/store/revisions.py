"""Whose a database is, and at which revision of the schema."""

import sqlalchemy as sa

from eloworld.errors import InputError
from eloworld.store import schema

VERSION_TABLE = "eloworld_version"
# The first release kept its revision under Alembic's default name, which others use too.
DEFAULT_VERSION_TABLE = "alembic_version"
FIRST_REVISION = schema.REVISIONS[0]
OWN_TABLES = {"runs", "run_totals", "game_log", "keyframes"}


def read_revision(connection: sa.Connection, label: str) -> str | None:
    """The schema's revision, or None if Eloworld may create its schema here."""
    names = _names(connection)
    if _is_of_first_release(names):
        return FIRST_REVISION
    if VERSION_TABLE in names and (found := _versions(connection, VERSION_TABLE)):
        if found[0] not in schema.REVISIONS:
            raise InputError(
                f"{label} was written by a newer Eloworld (schema {found[0]}); "
                "upgrade the package to open it"
            )
        return found[0]
    if connection.dialect.name == "sqlite":
        tables = names & {VERSION_TABLE, DEFAULT_VERSION_TABLE}
        in_the_way = names - {table for table in tables if not _versions(connection, table)}
    else:  # it may be shared with other tables, so long as no name is taken
        in_the_way = names & {*schema.metadata.tables, *(view.name for view in schema.VIEWS)}
    if in_the_way:
        raise InputError(
            f"{label} is not an Eloworld database (it has the table '{min(in_the_way)}'); "
            "choose another with --db"
        )
    return None


def adopt_first_release(connection: sa.Connection) -> None:
    """Give a database of the first release a version table of our own."""
    if not _is_of_first_release(_names(connection)):
        return
    old, new, run = DEFAULT_VERSION_TABLE, VERSION_TABLE, connection.exec_driver_sql
    if _versions(connection, old) == [FIRST_REVISION]:
        run(f"alter table {old} rename to {new}")  # which keeps what roles were granted on it
        if connection.dialect.name != "sqlite":
            run(f"alter index if exists {old}_pkc rename to {new}_pkc")
    else:  # another program has since taken the table over
        run(f"create table {new} (version_num varchar(32) not null primary key)")
        run(f"insert into {new} values ('{FIRST_REVISION}')")


def _is_of_first_release(names: set[str]) -> bool:
    return VERSION_TABLE not in names and names >= {DEFAULT_VERSION_TABLE, *OWN_TABLES}


def _names(connection: sa.Connection) -> set[str]:
    inspector = sa.inspect(connection)
    return {*inspector.get_table_names(), *inspector.get_view_names()}


def _versions(connection: sa.Connection, table: str) -> list[str]:
    return list(connection.scalars(sa.text(f"select version_num from {table}")))
