"""Databases as earlier releases left them, and a later release to open them with."""

import gzip
import shutil
from pathlib import Path

from eloworld.store import opening, schema
from eloworld.store.database import driver_of

RELEASED = Path(__file__).with_name("released")
MIGRATION = """
from alembic import op

revision, down_revision = "later", "{newest}"

def upgrade():
    op.execute("create table later (id int)")
    op.execute("{statement}")
"""


def restore(folder, location):
    with opening.connect(location, create=True) as database:
        if database.is_sqlite:
            database.path.write_bytes(gzip.decompress((folder / "sqlite.db.gz").read_bytes()))
        else:
            with database.write() as connection:
                script = gzip.decompress((folder / "postgres.sql.gz").read_bytes())
                driver_of(connection).execute(script)


def add_migration(monkeypatch, folder, statement="insert into later values (1)"):
    """Make this a release with one more migration, which adds the table `later`."""
    shutil.copytree(opening._migrations(), folder)
    script = MIGRATION.format(newest=schema.REVISIONS[-1], statement=statement)
    (folder / "versions" / "later.py").write_text(script)
    monkeypatch.setattr(opening, "_migrations", lambda: folder)
    monkeypatch.setattr(schema, "REVISIONS", (*schema.REVISIONS, "later"))
