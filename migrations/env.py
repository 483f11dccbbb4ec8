"""Alembic's entry point, both for its own command and for Eloworld opening a database."""

import sys

import sqlalchemy as sa
from alembic import context

from eloworld.errors import EloworldError
from eloworld.store.opening import connect, migrating
from eloworld.store.revisions import VERSION_TABLE
from eloworld.store.schema import metadata


def is_ours(name: str | None, kind: str, parents: object) -> bool:
    """A Postgres database may hold other programs' tables too."""
    return kind != "table" or name in metadata.tables


def migrate(connection: sa.Connection) -> None:
    context.configure(
        connection,
        target_metadata=metadata,
        transactional_ddl=True,
        include_name=is_ours,
        version_table=VERSION_TABLE,
    )
    context.run_migrations()


if handed_over := context.config.attributes.get("connection"):
    migrate(handed_over)
elif context.is_offline_mode():
    sys.exit("error: Eloworld's migrations need a connection; --sql is not supported")
else:
    try:
        location = context.get_x_argument(as_dictionary=True).get("db")
        with connect(location, create=True) as database, migrating(database) as opened:
            migrate(opened)
    except EloworldError as error:
        sys.exit(f"error: {error}")
