"""A new SQLite file is made from a script. ELOWORLD_RECORD=1 rewrites that from the migrations."""

import os
import re
import sqlite3
from contextlib import closing

from eloworld.store import opening

HEADING = "-- Made from the migrations by tests/store/test_new_file.py. Do not edit.\n"


def as_script(path):
    with closing(sqlite3.connect(path)) as connection:
        schema = connection.execute(
            "select sql from sqlite_master where name not like 'sqlite%' order by rowid"
        )
        statements = [*(sql for (sql,) in schema), "analyze sqlite_master"]
        for table in ("eloworld_version", "sqlite_stat1"):
            for row in connection.execute(f"select * from {table}"):
                statements.append(f"insert into {table} values ({', '.join(map(repr, row))})")
    script = ";\n".join([*statements, "analyze sqlite_master"])  # which loads the statistics
    return HEADING + re.sub(r"(?m) +$", "", script) + "\n"


def test_the_script_makes_what_the_migrations_make(tmp_path, monkeypatch):
    with opening.connect(tmp_path / "migrated.db", create=True) as database:
        opening.upgrade(database)
    migrated = as_script(database.path)
    if os.environ.get("ELOWORLD_RECORD"):
        opening.newest_sqlite_script().write_text(migrated, encoding="utf-8")
    monkeypatch.delattr(opening, "upgrade")
    opening.open_database(tmp_path / "new.db", create=True).close()
    assert as_script(tmp_path / "new.db").split() == migrated.split()
